"""Whether someone else has changed the shape of a live mesh since it was built, which no rebuild can keep."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.base.arrays import Floats
from . import wiring
from .digest import NO_RECIPE, mesh_digests, noted_digests


def note_mesh(obj: Any, recipe: str = NO_RECIPE) -> None:
    """Note the mesh as it is now as Earclip's own work, built from the recipe with this digest."""
    mesh = obj.data
    digests, positions = mesh_digests(mesh, recipe)
    mesh.earclip.digest = "".join(digests)
    mesh.earclip.centre = _centre(positions)
    _note_surroundings(obj)


def is_in_use(obj: Any) -> bool:
    """Whether the mesh is in a mode whose changes reach its arrays only when the mode is left."""
    return bool(obj.data.is_editmode or obj.mode == "SCULPT")


def was_edited(obj: Any) -> bool:
    """Whether the topology or the shape differs from the notes. If not, they are brought up to date."""
    noted = noted_digests(obj.data)
    if not noted.topology:
        return True  # it was given another mesh
    now, positions = mesh_digests(obj.data, noted.recipe)
    if noted == now:
        if _was_converted(obj):
            return True
        _note_surroundings(obj)
    elif _transform_was_applied(obj, positions, noted.topology == now.topology):
        if noted.topology != now.topology:
            obj.data.flip_normals()  # back, so that each corner has the values that it was built with
        note_mesh(obj)
    else:
        return True
    return False


def _transform_was_applied(obj: Any, positions: Floats, same_topology: bool) -> bool:
    """Apply Transform and Set Origin move the vertices one way and the object the other."""
    notes = obj.data.earclip
    before, after = np.array(notes.basis), np.array(obj.matrix_basis)
    if np.array_equal(before, after) or not len(positions):
        return False
    mirrored = np.linalg.det(before) * np.linalg.det(after) < 0  # then Blender turns the faces round
    shift = after @ (*_centre(positions), 1) - before @ (*notes.centre, 1)
    size = np.abs(after).max() * (1 + np.abs(positions).max()) + np.abs(before).max()
    return bool(np.abs(shift).max() <= 1e-5 * size and (mirrored or same_topology))


def _was_converted(obj: Any) -> bool:
    """Convert to Mesh may change no face, but it clears the modifiers and the active face together."""
    faces = obj.data.polygons
    return bool(faces.active < 0 and faces and wiring.MODIFIER not in obj.modifiers)


def note_basis(obj: Any) -> None:
    if obj.data.earclip.basis != obj.matrix_basis:
        obj.data.earclip.basis = obj.matrix_basis


def _note_surroundings(obj: Any) -> None:
    """What the two tests above compare with."""
    mesh = obj.data
    note_basis(obj)
    if mesh.polygons.active < 0 and mesh.polygons:
        mesh.polygons.active = 0
    if not obj.earclip.has_notes:
        obj.earclip.has_notes = True


def _centre(positions: Floats) -> list[float]:
    centre: list[float] = (positions.sum(axis=0, dtype=np.float64) / max(len(positions), 1)).tolist()
    return centre
