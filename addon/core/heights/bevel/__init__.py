"""Bevels and roofs: the front as a height field over the straight skeleton of its rim.

`cells` runs `slabs` -> `skeleton` -> `net` -> `ledges` -> `contours` -> `meshing`, which gives triangles with
the ridges and contours among their edges. `relief` then lifts each corner by the `profile`, with normals
and UVs from `shading`. Any valid triangulation lifted so is a closed solid that cannot cross itself.
"""

from .field import Relief, least_thickness

__all__ = ["Relief", "least_thickness"]
