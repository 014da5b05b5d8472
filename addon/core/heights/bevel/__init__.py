"""Drafts, bevels and roofs: the front as a height field over the straight skeleton of its rim.

`field` splits the regions into `terraces`, whose `sections` put the `profile`, named or `drawn`, on a wall.
For these, `cells` sets a `precision`, drops points by `thinning`, and runs the skeleton. Its arcs are welded
into a `graph`, rid of `ledges`, cut into `contours` at the `levels` and filled with `triangles`. `lifting`
then raises each corner by its section, with normals and UVs from `shading`.
"""
