"""Live objects of formats 1 and 2, brought up to the present format without a rebuild.

A library's object cannot be saved, so it comes through here each time that it is loaded.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.base.vectors import box_of
from ..core.model.mesh import Mesh
from ..formats.model import in_part_slots
from ..scene.attributes import column
from ..scene.marks import write_marks
from ..scene.mesh import write_mesh
from ..scene.normals import CUSTOM_NORMAL
from . import edits
from .kinds import Recipe
from .layers import (
    FLAT,
    MATERIALS,
    NORMALS,
    OWN_MARKS,
    SEAMS,
    UV,
    WEIGHT,
    Layers,
    corner_normals,
    read_layers,
)
from .names import marked_groups
from .nearest import FACINGS, Match, Surface
from .settings import FORMAT_VERSION, LOCKED
from .slots import note_new_slots
from .work import Origin, Work, note_built, store
from .writing import scratch_object

_UV_ROUNDING = 1e-4  # float32 UVs that are extended past a thin triangle; a tenth of a pixel in 1,000
_SAME_SIZE = 1e-3  # as a share of the size: another Blender draws a text's curves a little differently


def upgrade(obj: Any) -> None:
    """Raises an object's format, and gives a mesh of format 1 the notes of format 2, unless it was edited."""
    settings, notes = obj.earclip, obj.data.earclip
    if settings.version < FORMAT_VERSION:
        settings.version = FORMAT_VERSION
    if settings.has_notes:
        return
    # Format 1 noted just the vertices, and those only once it had built them.
    noted = edits.noted_digests(obj.data)
    if not noted.topology and noted.vertices in ("", edits.mesh_digests(obj.data, "")[0].vertices):
        notes["built_shading"] = "MIXED" if settings.thickness else "FLAT"
        notes.built_without_uvs = settings.uv == "NONE"
        edits.note_mesh(obj, noted.recipe or edits.NO_RECIPE)


def claim_lock(obj: Any) -> None:
    """Notes that Earclip set Lock Interface in a file of an older format, which kept no note of that."""
    for scene in obj.users_scene if obj.earclip.version < FORMAT_VERSION and not obj.library else ():
        setattr(scene, LOCKED, scene.render.use_lock_interface)


def is_due(obj: Any) -> bool:
    """Returns whether the mesh lacks the notes that tell the user's work from Earclip's."""
    return not obj.data.earclip.checksums


def note_work(recipe: Recipe, fill: Mesh | None) -> None:
    """Notes which of an older mesh's layers are the user's, by comparing it with a `fill` of its recipe."""
    obj, mesh, notes = recipe.obj, recipe.obj.data, recipe.obj.data.earclip
    front_slots = notes.pop("front_slots", 0)
    built_shading, user_shading = (notes.pop(name, "") for name in ("built_shading", "user_shading"))
    note_new_slots(obj, recipe.materials, front_slots)
    if not mesh.polygons:
        store(notes, [_shading_alone(recipe, user_shading == "FLAT")] if user_shading else [])
        note_built(recipe, {}, {}, {})
        return
    has_own_normals = fill is None or fill.normals is not None
    if has_own_normals:
        _free_normals(mesh)
    # Where the fill cannot tell, all that Earclip may have made is taken for its own.
    present, first_uvs = read_layers(obj), [UV + each.name for each in mesh.uv_layers[:1]]
    keys = {MATERIALS, FLAT, *OWN_MARKS, *(WEIGHT + name for name in marked_groups(obj))}
    generated, owned = {key: present[key] for key in keys & present.keys()}, {}
    if first_uvs and not notes.built_without_uvs:
        generated[UV] = present[first_uvs[0]]
    if fill is not None:
        slotted = in_part_slots(fill, front_slots) if front_slots else replace(fill, parts=None)
        generated = _as_generated(obj, slotted, generated)
    flat = present.get(FLAT, np.zeros(1, np.bool_))
    shading = "FLAT" if flat.all() else "MIXED" if flat.any() else "SMOOTH"
    if shading != "MIXED" and (shading != built_shading or shading == user_shading):
        owned[FLAT] = np.ones(len(mesh.polygons), np.bool_)
    unknown: Layers = dict.fromkeys(generated | owned, np.empty(0))  # so that the next rebuild looks at them
    if has_own_normals and NORMALS in present:
        unknown[NORMALS] = present[NORMALS]
    note_built(recipe, generated, unknown, owned)


def _free_normals(mesh: Any) -> None:
    """Makes the normals of a bevel follow its surface. Format 2 fixed them in object space."""
    found = mesh.attributes.get(CUSTOM_NORMAL)
    if found and found.data_type == "FLOAT_VECTOR" and not (mesh.library or mesh.override_library):
        normals = corner_normals(mesh)
        mesh.attributes.remove(found)
        mesh.normals_split_custom_set(normals.tolist())


def _as_generated(obj: Any, fill: Mesh, assumed: Layers) -> Layers:
    """Returns the fill's layers for the elements of the mesh, and those `assumed` where the two differ."""
    with scratch_object() as fresh:
        write_mesh(fresh.data, fill)
        write_marks(fresh, fill, marked_groups(obj))
        layers, match = read_layers(fresh), Match(Surface.of(fresh.data), Surface.of(obj.data), fill.normal)
    box, saved_box = box_of(match.old.points), box_of(match.new.points)
    if np.abs(box - saved_box).max() > _SAME_SIZE * np.ptp(box, axis=0).max():
        return assumed
    # A bevel's faces may differ from the fill's. There, what has no twin cannot be judged.
    is_sloped = np.abs(column(obj.data.polygon_normals, "vector", np.float32, 3) @ fill.normal) < FACINGS[-1]
    on_slope = is_sloped.repeat(match.new.sizes)
    by_slope = np.bincount(column(obj.data.loops, "edge_index", np.int32), on_slope) > 0
    generated = {}
    for key in layers.keys() - {NORMALS, UV + "UVMap"}:
        samples = match.samples(domain := key.split(" ")[1])
        values = generated[key] = layers[key][samples.nearest]
        stored, rest = assumed.get(key, np.zeros_like(values)), samples.rest
        if domain == "EDGE":
            values[~samples.is_alike] = 0
            rest = rest[by_slope[rest] | (values[rest] != 0)]
        if key != MATERIALS:
            values[rest] = stored[rest]
        if key in OWN_MARKS - {SEAMS} and fill.normals is not None and stored.any():
            values[stored == 0] = 0  # format 2 gave a bevel fewer creases and sharp edges
    if UV in assumed and fill.uvs is not None:
        samples = match.samples("CORNER")
        uvs = samples.blend(layers[UV + "UVMap"], extend=True)
        is_kept = np.isclose(uvs, assumed[UV], _UV_ROUNDING, _UV_ROUNDING)
        unknown = samples.rest[on_slope[samples.rest]]
        is_kept[unknown] = np.delete(is_kept, unknown, axis=0).all()  # they go with an edited layout
        generated[UV] = np.where(is_kept, assumed[UV], uvs)
    return generated


def _shading_alone(recipe: Recipe, is_flat: bool) -> Work:
    """Returns Shade Flat or Smooth as work on one triangle, for a mesh that was saved while it was empty."""
    corners = np.arange(3)
    surface = Surface(np.eye(3), np.array([(0, 1), (1, 2), (2, 0)]), corners, np.array([3]), corners[None])
    return Work(surface, Origin.of(recipe), {FLAT: np.array([is_flat])}, {FLAT: np.array([True])})
