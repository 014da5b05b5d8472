"""Bevels and roofs: the front as a height field over the straight skeleton of its rim.

`cells` runs the skeleton -> `net` -> `ledges` -> `contours` -> `meshing`, which gives triangles with the
ridges and contours among their edges. `field` then lifts each corner by the `profile`, with normals and UVs
from `shading`.
"""

from .field import Bevel

__all__ = ["Bevel"]
