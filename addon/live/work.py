"""Finding and storing the user's work on a live mesh: whatever differs from the layers that Earclip built.

Each layer is stored with the geometry on which it was last changed, and every later mesh takes it from there.
So it does not wear away as the outline changes, nor when the user works on another layer.
"""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints
from ..core.model.mesh import Mesh
from ..core.model.outline import Outline
from ..scene.attributes import vectors
from ..scene.marks import GROUPS
from ..scene.normals import HAS_ANGLES
from .kinds import Recipe
from .layers import MATERIALS, NORMALS, UV, WEIGHT, ZERO_IF_ABSENT, Layers, corner_normals, read_layers
from .merging import LiveMerged
from .names import marked_groups, present_names
from .nearest import Surface
from .normals import normals_were_edited
from .slots import follow_slots, slots_changed


class Origin(NamedTuple):
    """Holds what a mesh was built from, by which two meshes are brought into one place."""

    points: Floats  # of the outline; none for a combination
    starts: Ints
    thickness: float
    part_materials: bool
    # These are empty unless it lies on a target, and all but the first unless it is merged with that.
    flat: Floats = np.empty((0, 3))  # (vertices, 3) where they lay before they were wrapped
    is_target: Bools = np.empty(0, np.bool_)  # (faces,)
    anchors: Ints = np.empty(0, np.int64)  # (vertices,) the target's vertex that each is, or -1
    target_vertices: int = 0  # how many it had
    is_mirrored: bool = False  # which the outline's flat points cannot tell from being turned over

    @staticmethod
    def of(recipe: Recipe, fill: Mesh | None = None) -> Origin:
        """Returns the origin of the mesh that a recipe gives."""
        outline, options = recipe.outline or Outline(np.empty((0, 3)), np.zeros(1, np.int64)), recipe.options
        origin = Origin(outline.points, outline.starts, options.thickness, options.part_materials)
        origin = origin._replace(is_mirrored=recipe.is_mirrored)
        if fill and fill.flat is not None:
            origin = origin._replace(flat=fill.flat.astype(np.float32))
        if fill and fill.is_target is not None:
            origin = origin._replace(is_target=fill.is_target)
        if isinstance(fill, LiveMerged) and recipe.onto:
            origin = origin._replace(
                anchors=fill.anchors.astype(np.int32), target_vertices=len(recipe.onto.target.mesh.points)
            )
        return origin


class Built(NamedTuple):
    """Holds a mesh as Earclip built it."""

    points: Floats
    origin: Origin
    layers: Layers  # under the keys of `_built_key`
    owned: Layers  # for each layer that took work, the elements that did


class Work(NamedTuple):
    """Holds layers that the user changed, and the mesh that they were changed on."""

    surface: Surface
    origin: Origin
    layers: Layers  # materials are (faces, 2): the user's slot, and Earclip's
    owned: Layers  # the elements that are the user's


def note_built(
    recipe: Recipe, generated: Layers, present: Layers, owned: Layers, fill: Mesh | None = None
) -> None:
    """Notes the layers that Earclip `generated`, and those that are `present` with the work on them."""
    mesh, marked = recipe.obj.data, marked_groups(recipe.obj)
    layers = {own: values for key, values in generated.items() if (own := _built_key(key, marked, mesh))}
    if NORMALS in present:
        layers[NORMALS] = present[NORMALS]
    built = Built(vectors(mesh, "position"), Origin.of(recipe, fill), layers, owned)
    _store_built(mesh.earclip, built, _checksums(present))


def note_moved(recipe: Recipe, fill: Mesh) -> None:
    """Notes the vertices and the UVs of a mesh that `is_as_noted` but for having been given the fill's."""
    mesh = recipe.obj.data
    _, _, layers, owned = _unpack(mesh.earclip.built)
    checksums = json.loads(mesh.earclip.checksums)
    if fill.uvs is not None:
        layers[UV] = np.ascontiguousarray(fill.uvs, np.float32)
        checksums |= _checksums({UV + mesh.uv_layers[0].name: layers[UV]})
    if NORMALS in layers and not HAS_ANGLES:  # so they are read as directions, which turn a little
        layers[NORMALS] = corner_normals(mesh)
        checksums |= _checksums({NORMALS: layers[NORMALS]})
    _store_built(
        mesh.earclip, Built(vectors(mesh, "position"), Origin.of(recipe, fill), layers, owned), checksums
    )


def _store_built(notes: Any, built: Built, checksums: dict[str, int]) -> None:
    notes.property_unset("built")  # Blender takes four times the memory to resize a byte string
    notes.built, notes.checksums = _pack(built), json.dumps(checksums)


def is_as_noted(obj: Any) -> bool:
    """Returns whether the user has done no work on a mesh since it was built."""
    return not slots_changed(obj) and _has_noted_layers(obj)


def has_work(obj: Any) -> bool:
    """Returns whether a mesh's layers hold any work, whatever is in its slots."""
    if _has_noted_layers(obj):
        return bool(obj.data.earclip.work)
    return slots_changed(obj) or bool(collect(obj))  # another Blender reads the same normals differently


def _has_noted_layers(obj: Any) -> bool:
    return bool(json.loads(obj.data.earclip.checksums) == _checksums(read_layers(obj)))


def worked_layers(obj: Any) -> list[str]:
    """Returns the keys of the layers that have work stored."""
    stored = obj.data.earclip.work
    return [key for _, _, layers, _ in _unpack(stored) for key in layers] if stored else []


def collect(obj: Any) -> list[Work]:
    """Returns all the work on a mesh that is about to be replaced, and stores what is new of it."""
    notes, layers = obj.data.earclip, read_layers(obj)
    stored = _unpack(notes.work) if notes.work else []
    works = [Work(Surface(*surface), Origin(*origin), *rest) for surface, origin, *rest in stored]
    noted, now = json.loads(notes.checksums), _checksums(layers)
    if noted == now and not slots_changed(obj):
        return works
    points, origin, *rest = _unpack(notes.built)
    built = Built(points, Origin(*origin), *rest)
    _renumber_slots(obj, layers, built, works)
    changed = [key for key in now | noted if noted.get(key) != now.get(key)]
    if obj.data.polygons:
        new, outdated = _new_work(obj, layers, built, changed)
        works = [*(_with_keys(work, dict.fromkeys(outdated, "")) for work in works), new]
    else:  # an empty mesh still has its vertex groups and shape keys, to rename or remove
        keys = zip(noted, present_names(list(noted), list(now)), strict=True)
        renamed = {before: key if key in now else "" for before, key in keys}
        works = [_with_keys(work, renamed) for work in works]
    works = [work for work in works if work.layers]
    store(notes, works)
    return works


def store(notes: Any, works: list[Work]) -> None:
    """Stores the work in a mesh's notes."""
    notes.work = _pack(works) if works else b""


def _checksums(layers: Layers) -> dict[str, int]:
    return {key: zlib.crc32(np.ascontiguousarray(values).data) for key, values in layers.items()}


def _built_key(key: str, marked: Sequence[str], mesh: Any) -> str:
    """Returns the key of Earclip's own values for a layer, whatever the user has named it, or ""."""
    if mesh.earclip.is_merged:  # its layers are the target's, and go by their names there
        return key
    if key.startswith(WEIGHT):
        name = key.removeprefix(WEIGHT)
        return WEIGHT + GROUPS[marked.index(name)] if name in marked else ""
    return UV if key.startswith(UV) else key


def _with_keys(work: Work, renamed: dict[str, str]) -> Work:
    """Returns the work with some layers renamed, and without those that are renamed to ""."""
    keys = {new: key for key in work.layers if (new := renamed.get(key, key))}
    layers, owned = ({new: each[key] for new, key in keys.items()} for each in (work.layers, work.owned))
    return work._replace(layers=layers, owned=owned)


def _renumber_slots(obj: Any, layers: Layers, built: Built, works: list[Work]) -> None:
    """Renumbers the stored materials of faces, as the user may have moved or removed slots."""
    zeros = np.zeros(len(obj.data.polygons), np.int32)
    before, now = built.layers.get(MATERIALS, zeros), layers.get(MATERIALS, zeros)
    is_earclips = ~built.owned.get(MATERIALS, zeros > 0)
    moved = follow_slots(obj, before[is_earclips], now[is_earclips])
    built.layers[MATERIALS] = moved.take(before, mode="clip")
    for work in works:
        if MATERIALS in work.layers:
            slots = work.layers[MATERIALS] = moved.take(work.layers[MATERIALS], mode="clip")
            work.owned[MATERIALS] = work.owned[MATERIALS] & (slots[:, 0] >= 0)


def _new_work(obj: Any, layers: Layers, built: Built, changed: list[str]) -> tuple[Work, list[str]]:
    """Returns the work in the layers that have `changed`, and the keys of the older work that it replaces."""
    mesh, marked = obj.data, marked_groups(obj)
    surface = Surface.of(mesh)._replace(points=built.points.astype(np.float64))  # before any Apply Transform
    work, keys = Work(surface, built.origin, {}, {}), [key for key in changed if key != NORMALS]
    for key in keys:
        if key not in layers and key not in ZERO_IF_ABSENT:
            continue
        kind, domain, _ = key.split(" ", 2)
        dtype = {"INT": np.int32, "FLOAT": np.float32}.get(kind, np.bool_)
        values, own_key = (
            layers.get(key, np.zeros(surface.count(domain), dtype)),
            _built_key(key, marked, mesh),
        )
        starts_at_zero = key in ZERO_IF_ABSENT or (kind == "WEIGHT" and (own_key or not values.any()))
        own = built.layers.get(own_key, np.zeros(1) if starts_at_zero else None)
        owned = np.ones(len(values), np.bool_)
        if own is not None:
            owned = (values != own).reshape(len(values), -1).any(axis=1)
        if owned.any() and (values == values[0]).all():  # as after Shade Smooth, which is meant for all faces
            owned[:] = True
        owned |= built.owned.get(key, False)
        if owned.any():
            work.owned[key] = owned
            work.layers[key] = np.column_stack([values, np.asarray(own)]) if key == MATERIALS else values
    if NORMALS in changed and normals_were_edited(mesh, built.layers, layers, surface, work.owned):
        work.layers[NORMALS] = corner_normals(mesh) * mesh.has_custom_normals
        work.owned[NORMALS] = np.ones(len(surface.corners), np.bool_)
        keys.append(NORMALS)
    return work, keys


def _pack(value: Any) -> bytes:
    """Returns a line of JSON in which each array stands as its type, shape and offset, then the arrays.

    Unlike a pickle, that cannot carry code.
    """
    arrays: list[Any] = []

    def reference(array: Any) -> dict[str, Any]:
        offset = sum(each.nbytes for each in arrays)
        arrays.append(np.ascontiguousarray(array))
        return {"array": [array.dtype.str, array.shape, offset]}

    return b"".join([json.dumps(value, default=reference).encode(), b"\n", *arrays])


def _unpack(data: bytes) -> Any:
    """Returns what was packed, with its arrays read-only."""
    end = data.index(b"\n")

    def resolved(found: dict[str, Any]) -> Any:
        if "array" not in found:
            return found
        dtype, shape, offset = found["array"]
        return np.frombuffer(data, dtype, math.prod(shape), end + 1 + offset).reshape(shape)

    return json.loads(data[:end], object_hook=resolved)
