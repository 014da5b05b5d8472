"""Array tools that every stage uses, and that know nothing of outlines.

`arrays` and `keys` index and sort, `vectors` and `predicates` measure, and `sweep` orders points. The rest
are textbook algorithms on index arrays: `connectivity`, `halfedges`, `matching` and `shortcuts`.
"""
