"""The names and the places of the pieces' objects."""

from __future__ import annotations

from typing import Any

from mathutils import Matrix

from ..core.base.arrays import Floats
from ..scene.names import cut_to_bytes, plain_name

_LONGEST_STEM, _LONGEST_TEXT = 30, 22  # bytes. With a number and Blender's .001 they fit Blender 4's 63


def piece_name(parent: str, number: int | None, count: int, text: str) -> str:
    """Returns a name such as "Text_fill 01 H", which sorts in reading order. A spare piece has no number."""
    label = "spare" if number is None else f"{number + 1:0{max(len(str(count)), 2)}d}"
    stem, ending = cut_to_bytes(parent, _LONGEST_STEM), cut_to_bytes(text, _LONGEST_TEXT)
    return plain_name(f"{stem} {label} {ending}".rstrip())


def add_child(parent: Any, child: Any, place: Floats, collections: list[Any]) -> None:
    """Puts a new object at a place under its parent, and into these collections."""
    child.parent = parent
    matrix = Matrix(place.tolist())
    child.matrix_world = parent.matrix_world @ matrix  # so that it is right before any evaluation
    child.matrix_basis = matrix
    for collection in collections:
        collection.objects.link(child)
