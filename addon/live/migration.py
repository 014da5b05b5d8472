"""Live objects of formats 1 and 2, brought up to the present format without a rebuild.

A library's object cannot be saved, so it comes through here each time that it is loaded.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..core.model.mesh import Mesh
from ..formats.model import in_part_slots
from ..scene.attributes import column, vectors
from ..scene.marks import write_marks
from ..scene.mesh import write_mesh
from ..scene.normals import CUSTOM_NORMAL
from ..scene.objects import remove_objects
from . import edits
from .digest import NO_RECIPE, mesh_digests, noted_digests
from .groups import marked_groups
from .kinds import Recipe
from .layers import FLAT, MARKS, MATERIALS, UV, WEIGHT, Layers, read_layers
from .nearest import Match, Surface
from .packing import pack
from .settings import FORMAT_VERSION
from .slots import note_new_slots
from .work import Basis, Work, note_built

_UV_ROUNDING = 1e-5  # between machines


def upgrade(obj: Any) -> None:
    """Raise an object's format, and give a mesh of format 1 the notes of format 2, unless it was edited."""
    settings, notes, noted = obj.earclip, obj.data.earclip, noted_digests(obj.data)
    if settings.version < FORMAT_VERSION:
        settings.version = FORMAT_VERSION
    # Format 1 noted just the vertices, and those only once it had built them.
    is_format_1 = not noted.topology and not settings.has_notes
    if is_format_1 and noted.vertices in ("", mesh_digests(obj.data, "")[0].vertices):
        notes["built_shading"] = "MIXED" if settings.thickness else "FLAT"
        notes.built_without_uvs = settings.uv == "NONE"
        edits.note_mesh(obj, noted.recipe or NO_RECIPE)


def is_due(obj: Any) -> bool:
    """Returns whether the mesh lacks the notes that tell the user's work from Earclip's."""
    return not obj.data.earclip.checksum


def note_work(recipe: Recipe, fill: Mesh | None) -> None:
    """Make those notes, by comparing the mesh with a `fill` of its recipe."""
    obj, mesh, notes = recipe.obj, recipe.obj.data, recipe.obj.data.earclip
    front_slots = notes.pop("front_slots", 0)
    built_shading, user_shading = (notes.pop(name, "") for name in ("built_shading", "user_shading"))
    basis = Basis.of(recipe.outline, recipe.options.thickness)
    note_new_slots(obj, recipe.materials, front_slots)
    _free_normals(mesh, fill)
    present = read_layers(obj) if mesh.polygons else {}
    # Where the fill cannot tell, all that Earclip may have made is taken for its own.
    own_uvs = [UV + layer.name for layer in mesh.uv_layers[: not notes.built_without_uvs]]
    keys = {MATERIALS, FLAT, *MARKS, *own_uvs, *(WEIGHT + name for name in marked_groups(obj))}
    generated, owned = {key: present[key] for key in keys & present.keys()}, {}
    if fill is not None and mesh.polygons:
        slotted = in_part_slots(fill, front_slots) if front_slots else replace(fill, parts=None)
        generated = _as_generated(obj, slotted, generated, own_uvs)
    flat = present.get(FLAT, np.zeros(1, np.bool_))
    shading = "FLAT" if flat.all() else "MIXED" if flat.any() else "SMOOTH"
    if mesh.polygons and shading != "MIXED" and (shading != built_shading or shading == user_shading):
        owned[FLAT] = np.ones(len(mesh.polygons), np.bool_)
    elif user_shading and not mesh.polygons:
        notes.work = pack(_shading_alone(user_shading == "FLAT"))
    note_built(obj, basis, generated, present, owned)
    notes.checksum = "unknown"  # so that the next rebuild looks for work


def _free_normals(mesh: Any, fill: Mesh | None) -> None:
    """Make the normals of a bevel follow its surface. Format 2 fixed them in object space."""
    found = mesh.attributes.get(CUSTOM_NORMAL)
    is_earclips = found and found.data_type == "FLOAT_VECTOR" and fill and fill.normals is not None
    if is_earclips and not (mesh.library or mesh.override_library):
        normals = column(mesh.corner_normals, "vector", np.float32, 3)
        mesh.attributes.remove(found)
        mesh.normals_split_custom_set(normals.tolist())


def _as_generated(obj: Any, fill: Mesh, assumed: Layers, own_uvs: list[str]) -> Layers:
    """Returns the layers of the fill for the elements of the mesh, or those `assumed` if the two differ."""
    fresh: Any = bpy.data.objects.new("Earclip", bpy.data.meshes.new("Earclip"))
    try:
        write_mesh(fresh.data, fill)
        write_marks(fresh, fill, marked_groups(obj))
        layers, match = read_layers(fresh), Match(Surface.of(fresh.data), Surface.of(obj.data), fill.normal)
    finally:
        remove_objects([fresh])
    old, new = match.old.points, vectors(obj.data, "position")
    rounding = 1e-5 * np.abs(old).max()
    if match.is_exact and np.allclose(old, new, rtol=0, atol=rounding):
        layers = {key: values[match.samples(key.split(" ")[1]).nearest] for key, values in layers.items()}
        if (uvs := layers.pop(UV + "UVMap", None)) is not None and own_uvs:
            is_kept = np.isclose(uvs, assumed[own_uvs[0]], _UV_ROUNDING, _UV_ROUNDING)
            uvs = np.where(is_kept, assumed[own_uvs[0]], uvs)
        return layers if uvs is None else layers | {UV: uvs}
    if np.allclose([old.min(axis=0), old.max(axis=0)], [new.min(axis=0), new.max(axis=0)], 0, rounding):
        return assumed | {MATERIALS: fill.materials[match.samples("FACE").nearest].astype(np.int32)}
    return assumed


def _shading_alone(is_flat: bool) -> Work:
    """Returns Shade Flat or Smooth as work on one triangle, for a mesh that was saved while it was empty."""
    corners = np.arange(3)
    surface = Surface(np.eye(3), np.array([(0, 1), (1, 2), (2, 0)]), corners, np.array([3]), corners[None])
    names: dict[str, list[str]] = {}
    return Work(
        surface, Basis.of(None, 0), {FLAT: np.array([is_flat])}, {FLAT: np.array([True])}, names, ["", ""]
    )
