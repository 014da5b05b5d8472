"""Bevels and roofs: the front as a height field over the straight skeleton of its rim.

`field` splits the regions into `terraces`. For these, `cells` sets a `precision`, drops points by `thinning`,
and runs the skeleton. Its arcs are welded into a `graph`, rid of `ledges`, cut at the `contours` and filled
with `triangles`. `field` then lifts each corner by the `profile`, with normals and UVs from `shading`.
"""
