"""The parents and the collections that objects are in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .attributes import column

_ROUNDING = 1e-6  # what a product of a float32 matrix and its inverse leaves, as a share of its terms


def ancestors(obj: Any) -> list[Any]:
    """Returns an object's parent, that one's parent, and so on."""
    return [obj.parent, *ancestors(obj.parent)] if obj.parent else []


def parent_space(obj: Any) -> Matrix:
    """Returns the matrix to the world from the space that an object's transform and keys are in."""
    return obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()


def are_inverses(first: Matrix, second: Matrix) -> bool:
    """Returns whether two matrices cancel but for rounding, which grows with the distance from the origin."""
    left, right = np.array(first), np.array(second)
    return bool((abs(left @ right - np.eye(4)) <= _ROUNDING * np.maximum(abs(left) @ abs(right), 1)).all())


def set_parent(obj: Any, parent: Any, space: Matrix | None = None) -> None:
    """Gives an object another parent or none, and keeps its place. `space` stands in for `parent_space`."""
    space = parent_space(obj) if space is None else space
    obj.parent = parent
    if parent:
        obj.matrix_parent_inverse = parent.matrix_world.inverted_safe() @ space
    elif not are_inverses(space @ obj.matrix_basis, obj.matrix_basis.inverted_safe()):
        obj.matrix_basis = space @ obj.matrix_basis


def all_collections() -> list[Any]:
    """Returns the file's collections, with each scene's own."""
    return [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]


def editable(collections: Iterable[Any]) -> list[Any]:
    """Returns the collections that an object may be put in: not a library's, nor the rigid bodies'."""
    scenes: Any = bpy.data.scenes
    simulated = [scene.rigidbody_world.collection for scene in scenes if scene.rigidbody_world]
    return [each for each in collections if not (each.library or each.override_library or each in simulated)]


def collections_by_uid(collections: Iterable[Any]) -> defaultdict[int, list[Any]]:
    """Returns which of these each object is in, by session_uid. `users_collection` is slow for many."""
    found = defaultdict(list)
    for collection in collections:
        for uid in column(collection.objects, "session_uid", np.int32).tolist():
            found[uid].append(collection)
    return found
