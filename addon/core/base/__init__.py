"""Array tools that every stage uses, and that know nothing of outlines.

`arrays` and `keys` index and sort, `vectors`, `wedges` and `predicates` measure, and `sweep` orders points.
`connectivity`, `halfedges`, `matching`, `potentials` and `shortcuts` are textbook algorithms on index
arrays. `cache` keeps the results of stages, and `progress` reports on them.
"""
