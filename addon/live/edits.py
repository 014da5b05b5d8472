"""Baking a live mesh, and telling whether someone has changed its shape, which no rebuild can keep."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..scene.attributes import column, face_starts, vectors
from . import registry, reveal, selection, status, wiring
from .settings import erase, selections_of

_LENGTH = 40  # of a digest
NO_RECIPE = "0" * _LENGTH  # equals no recipe's digest, so the mesh is rebuilt
_ROUNDING = 1e-5  # as a share of the coordinates' size: float32 after two matrix products, with room to spare


class Digests(NamedTuple):
    """Holds the three digests that `Mesh.earclip.digest` has end to end. One that it lacks is ""."""

    recipe: str
    vertices: str
    topology: str


def bake(objects: Sequence[Any], depsgraph: Any) -> None:
    """Makes live objects ordinary, each with the mesh that it has and its place in the depsgraph."""
    for obj in objects:
        settings = obj.earclip
        selections = selections_of(settings)
        placed_by = wiring.followed_transform(obj)
        if placed_by and placed_by.constraints:
            obj.matrix_world = placed_by.evaluated_get(depsgraph).matrix_world
        reveal.hide_again(settings, depsgraph.view_layer)
        wiring.disconnect(obj)
        for child in filter(None, (piece.object for piece in settings.pieces)):
            _release_piece(child)
        registry.discard(obj)
        status.clear(obj)
        erase(obj)
        if obj.type == "MESH":  # Convert may have made it a curve
            if obj.data.users > 1 and any(w.obj.data == obj.data for w in registry.watches().values()):
                obj.data = obj.data.copy()
            erase(obj.data)
        for source, name in selections:
            selection.discard(source, name)
        obj.update_tag()


def _release_piece(child: Any) -> None:
    wiring.disconnect(child)
    if child.earclip.carried_as == "NONE":  # or else another fill has it as its source
        erase(child)
    if child.type == "MESH":
        erase(child.data)


def sha1(*chunks: Any) -> str:
    """Returns the SHA-1 digest of bytes and arrays, end to end, in 40 hexadecimal digits."""
    digest = hashlib.sha1(usedforsecurity=False)
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def noted_digests(mesh: Any) -> Digests:
    """Returns the digests of the last rebuild."""
    text = mesh.earclip.digest
    return Digests(text[:_LENGTH], text[_LENGTH : 2 * _LENGTH], text[2 * _LENGTH :])


def mesh_digests(mesh: Any, recipe: str, topology: str = "") -> tuple[Digests, Floats]:
    """Returns the mesh's digests and its (n, 3) vertices. The digest of its `topology` may be given."""
    positions = vectors(mesh, "position")
    return Digests(recipe, sha1(positions), topology or _topology_digest(mesh)), positions


def _topology_digest(mesh: Any) -> str:
    counts = b"%d %d " % (len(mesh.vertices), len(mesh.edges))
    if not mesh.polygons:
        return sha1(counts)
    return sha1(
        counts, face_starts(mesh)[:-1], column(mesh.attributes[".corner_vert"].data, "value", np.int32)
    )


def note_mesh(obj: Any, recipe: str = NO_RECIPE, has_same_faces: bool = False) -> None:
    """Notes the mesh's shape as Earclip's own, built from the recipe with this digest."""
    digests, positions = mesh_digests(obj.data, recipe, noted_digests(obj.data).topology * has_same_faces)
    obj.data.earclip.digest, obj.data.earclip.centre = "".join(digests), _centre(positions)
    _note_surroundings(obj)


def is_in_use(obj: Any) -> bool:
    """Returns whether the mesh is in a mode whose changes reach its arrays only when that is left."""
    return bool(obj.data.is_editmode or obj.mode == "SCULPT")


def was_edited(obj: Any) -> bool:
    """Returns whether the topology or the shape has changed since the rebuild. If not, renews the notes."""
    noted = noted_digests(obj.data)
    if not noted.topology:
        return True  # it was given another mesh
    now, positions = mesh_digests(obj.data, noted.recipe)
    if noted == now and not _was_converted(obj):
        _note_surroundings(obj)
    elif noted != now and _transform_was_applied(obj, positions, noted.topology == now.topology):
        if noted.topology != now.topology:
            obj.data.flip_normals()  # back, so that each corner has the values that it was built with
        if obj.earclip.kind == "FILE":  # its drawing stays where it is, as a carried source would
            obj.earclip.frame = obj.matrix_basis.inverted_safe() @ obj.data.earclip.basis @ obj.earclip.frame
        note_mesh(obj)
    else:
        return True
    return False


def _transform_was_applied(obj: Any, positions: Floats, same_topology: bool) -> bool:
    """Returns whether the vertices moved one way and the object the other, as in Apply Transform."""
    notes = obj.data.earclip
    before, after = np.array(notes.basis), np.array(obj.matrix_basis)
    if np.array_equal(before, after) or not len(positions):
        return False
    mirrored = np.linalg.det(before) * np.linalg.det(after) < 0  # then Blender turns the faces round
    shift = after @ (*_centre(positions), 1) - before @ (*notes.centre, 1)
    size = np.abs(after).max() * (1 + np.abs(positions).max()) + np.abs(before).max()
    return bool(np.abs(shift).max() <= _ROUNDING * size and (mirrored or same_topology))


def _was_converted(obj: Any) -> bool:
    """Returns whether Convert to Mesh was used, which clears the modifiers and the active face."""
    faces = obj.data.polygons
    return bool(faces.active < 0 and faces and wiring.MODIFIER not in obj.modifiers)


def note_basis(obj: Any) -> None:
    """Notes the object's local transform, against which Apply Transform is recognised."""
    if obj.data.earclip.basis != obj.matrix_basis:
        obj.data.earclip.basis = obj.matrix_basis


def _note_surroundings(obj: Any) -> None:
    """Notes the state from which to detect Apply Transform, Convert to Mesh or a swapped mesh later."""
    mesh = obj.data
    note_basis(obj)
    if mesh.polygons.active < 0 and mesh.polygons:
        mesh.polygons.active = 0
    if not obj.earclip.has_notes:
        obj.earclip.has_notes = True


def _centre(positions: Floats) -> list[float]:
    centre: list[float] = [each.sum(dtype=np.float64) / max(len(positions), 1) for each in positions.T]
    return centre
