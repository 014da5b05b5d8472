"""Earclip's triangulator. It needs NumPy alone, and works without Blender."""

from .errors import OutlineError
from .geometry import point_in_triangle, signed_area
from .outline import Result
from .triangulation import triangulate, triangulate_many

__all__ = ["OutlineError", "Result", "point_in_triangle", "signed_area", "triangulate", "triangulate_many"]
