"""Earclip's triangulator. It needs NumPy alone, and works without Blender."""

from .api import Result, triangulate, triangulate_many
from .measures import point_in_triangle, signed_area
from .model.errors import OutlineError

__all__ = ["OutlineError", "Result", "point_in_triangle", "signed_area", "triangulate", "triangulate_many"]
