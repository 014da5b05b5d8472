"""The user's work on a live mesh, which each rebuild carries over.

Work is what differs from the layers that Earclip built. It is stored with the geometry on which it was
done, and every later mesh takes it from there, so it does not wear away as the outline changes.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import Bools, Floats, Ints, owners
from ..core.base.vectors import unit
from ..core.model.outline import Outline
from ..scene.attributes import vectors
from ..scene.marks import GROUPS
from ..scene.mesh import pair_keys
from .groups import marked_groups, present_names
from .layers import (
    FLAT,
    MARKS,
    MATERIALS,
    NORMALS,
    SHAPE_KEY,
    SHARP,
    STORED_NORMALS,
    UV,
    WEIGHT,
    ZERO_IF_ABSENT,
    Layers,
    checksum,
    color_roles,
    corner_normals,
    read_layers,
    write_layer,
)
from .nearest import Match, Surface
from .packing import pack, unpack
from .slots import follow_slots, slots_changed

_BLENDED = ("FLOAT ", "FLOAT2 ", "FLOAT4 ", "FLOAT_", "BYTE_COLOR", "WEIGHT", "SHAPE_KEY", "NORMAL")
_MITRE = 2.0  # the corner of a bevel or an offset moves further than the outline's own
_MOVED_AS_ONE = 0.05  # the share of an outline's squared movement that a turn, scale and shift may leave over


class Basis(NamedTuple):
    """What a mesh was built on, by which two meshes are brought into one place."""

    points: Floats  # of the outline; none for a combination
    starts: Ints
    thickness: float

    @staticmethod
    def of(outline: Outline | None, thickness: float) -> Basis:
        outline = outline or Outline(np.empty((0, 3)), np.zeros(1, np.int64))
        return Basis(outline.points, outline.starts, thickness)


class Built(NamedTuple):
    """A mesh as Earclip built it."""

    points: Floats
    basis: Basis
    layers: Layers  # under the keys of `built_key`
    owned: Layers  # for each layer that took work, the elements that did


class Work(NamedTuple):
    """The layers that the user changed, and the mesh that they were changed on."""

    surface: Surface
    basis: Basis
    layers: Layers  # materials are (faces, 2): the user's slot, and Earclip's
    owned: Layers  # the elements that are the user's
    names: dict[str, list[str]]  # of all vertex groups and shape keys, so that renamed ones are found
    colors: list[str]


def built_key(key: str, marked: list[str]) -> str:
    """Returns the key that Earclip's own values for a layer have, whatever the user has named it."""
    if key.startswith(WEIGHT):
        name = key.removeprefix(WEIGHT)
        return WEIGHT + GROUPS[marked.index(name)] if name in marked else ""
    return UV if key.startswith(UV) else key


def note_built(obj: Any, basis: Basis, generated: Layers, present: Layers, owned: Layers) -> None:
    """Note the layers that Earclip `generated`, and those that are `present` with the work on them."""
    mesh, marked = obj.data, marked_groups(obj)
    layers = {built_key(key, marked): values for key, values in generated.items() if values.any()}
    layers.pop("", None)
    layers |= {key: present[key] for key in (NORMALS, STORED_NORMALS) if key in present}
    mesh.earclip.built = pack(Built(vectors(mesh, "position"), basis, layers, owned))
    mesh.earclip.checksum = checksum(mesh, present)


def collect(obj: Any) -> Work | None:
    """Returns the work on a mesh that is about to be replaced, and stores what is new of it."""
    mesh, notes = obj.data, obj.data.earclip
    work = _loaded(notes.work)
    layers = read_layers(obj) if mesh.polygons else {}
    is_changed = bool(mesh.polygons) and checksum(mesh, layers) != notes.checksum
    if not is_changed and not slots_changed(obj):
        return work
    points, basis, generated, owned = unpack(notes.built)
    zeros = np.zeros(len(mesh.polygons), np.int32)
    before, now = generated.get(MATERIALS, zeros), layers.get(MATERIALS, zeros)
    is_earclips = ~owned.get(MATERIALS, zeros > 0)
    moved = follow_slots(obj, before[is_earclips], now[is_earclips])
    if is_changed:
        generated[MATERIALS] = moved.take(before, mode="clip")
        work = _changes(obj, layers, Built(points, Basis(*basis), generated, owned), work)
    elif work and MATERIALS in work.layers:
        slots = work.layers[MATERIALS] = moved.take(work.layers[MATERIALS], mode="clip")
        work.owned[MATERIALS] = work.owned[MATERIALS] & (slots[:, 0] >= 0)
    notes.work = pack(work) if work else b""
    return work


def _loaded(data: bytes) -> Work | None:
    if not data:
        return None
    surface, basis, *rest = unpack(data)
    return Work(Surface(*surface), Basis(*basis), *rest)


def _changes(obj: Any, layers: Layers, built: Built, earlier: Work | None) -> Work | None:
    """Returns what the mesh has that Earclip did not put there."""
    mesh, marked = obj.data, marked_groups(obj)
    surface = Surface.of(mesh)._replace(points=built.points.astype(np.float64))  # before any Apply Transform
    work = Work(surface, built.basis, {}, {}, _names(obj), color_roles(mesh))
    for key in sorted(ZERO_IF_ABSENT & (built.layers.keys() | built.owned.keys()) - layers.keys()):
        kind, domain, _ = key.split(" ")
        dtype = {"INT": np.int32, "FLOAT": np.float32}.get(kind, np.bool_)
        layers[key] = np.zeros(surface.count(domain), dtype)
    for key, values in layers.items():
        if key in (NORMALS, STORED_NORMALS):
            continue
        own_key = built_key(key, marked)
        starts_at_zero = key in ZERO_IF_ABSENT or (key.startswith(WEIGHT) and (own_key or not values.any()))
        own = built.layers.get(own_key, np.zeros(1) if starts_at_zero else None)
        owned = np.ones(len(values), np.bool_) if own is None else _differ(values, own)
        if owned.any() and (values == values[0]).all():  # as after Shade Smooth, which is meant for all faces
            owned[:] = True
        owned |= built.owned.get(key, False)
        if owned.any():
            work.owned[key] = owned
            work.layers[key] = np.column_stack([values, np.asarray(own)]) if key == MATERIALS else values
    is_reshaped = _normals_were_edited(mesh, layers, built, work)
    if is_reshaped or NORMALS in built.owned:
        were_cleared = not is_reshaped and earlier and not earlier.layers.get(NORMALS, np.ones(1)).any()
        work.layers[NORMALS] = corner_normals(mesh) * (mesh.has_custom_normals and not were_cleared)
        work.owned[NORMALS] = np.ones(len(surface.corners), np.bool_)
    return work if work.layers else None


def _differ(values: NDArray[Any], others: NDArray[Any]) -> Bools:
    return np.asarray((values != others).reshape(len(values), -1).any(axis=1))


def _normals_were_edited(mesh: Any, layers: Layers, built: Built, work: Work) -> bool:
    """Returns whether custom normals were added, cleared or changed, other than as a side effect."""
    before, now = (
        [key for key in (NORMALS, STORED_NORMALS) if key in each] for each in (built.layers, layers)
    )
    if not before or before != now:  # the two forms differ only between versions of Blender
        return bool(before) != bool(now)
    old, new = built.layers[now[0]], layers[now[0]]
    if old.shape != new.shape:
        return True
    if not np.array_equal(vectors(mesh, "position"), built.points):
        return False
    is_reshaded = _reshaded(work.surface, *(work.owned.get(key) for key in (SHARP, FLAT)))
    return bool((np.abs(new.astype(np.float32) - old).max(axis=1) > 1e-3)[~is_reshaded].any())


def _reshaded(surface: Surface, edges: Bools | None, faces: Bools | None) -> Bools:
    """Returns which corners lie at a vertex of these edges or faces."""
    touched = np.zeros(len(surface.points), np.bool_)
    if edges is not None:
        touched[surface.edges[edges]] = True
    if faces is not None:
        touched[surface.corners[np.repeat(faces, surface.sizes)]] = True
    return touched[surface.corners]


def _names(obj: Any) -> dict[str, list[str]]:
    keys = obj.data.shape_keys
    return {WEIGHT: obj.vertex_groups.keys(), SHAPE_KEY: keys.key_blocks.keys() if keys else []}


def carry(work: Work, obj: Any, basis: Basis, front: Floats, owner: Any) -> tuple[Layers, Layers]:
    """Put the work on the newly built mesh of `obj`, which is the live object `owner` or stands in for it.

    Returns the elements that took work, and the offsets of the shape keys, which are left to the caller.
    """
    mesh, present, new = obj.data, read_layers(obj), Surface.of(obj.data)
    old, turn = _in_place(work, new, basis, front)
    match, carried, owned = Match(old, new, front), {}, {}
    names = _names(owner)
    renamed = {
        kind + before: kind + now if now in names[kind] else ""
        for kind, noted in work.names.items()
        for before, now in zip(noted, present_names(noted, names[kind]), strict=True)
    }
    for old_key, values in work.layers.items():
        if key := renamed.get(old_key, old_key):
            values, owned[key] = _sampled(match, key, values, work.owned[old_key], present.get(key))
            carried[key] = unit(values @ turn) if key == NORMALS else values
    if mesh.has_custom_normals and NORMALS not in carried:
        carried |= _refitted_normals(mesh, new, present, carried)
    offsets = {key: carried.pop(key) for key in list(carried) if key.startswith(SHAPE_KEY)}
    for key in sorted(carried, key=NORMALS.__eq__):  # normals are stored relative to the sharp edges
        write_layer(obj, key, carried[key])
    return owned, offsets


def restore_colors(work: Work, mesh: Any) -> None:
    mesh.attributes.active_color_name, mesh.attributes.default_color_name = work.colors


def _sampled(
    match: Match, key: str, values: NDArray[Any], owned: Bools, own: NDArray[Any] | None
) -> tuple[NDArray[Any], Bools]:
    """Returns a layer for the new mesh, and which elements took work. The rest keep their `own` values."""
    samples = match.samples(key.split(" ")[1])
    taken, is_uv = owned[samples.nearest], key.startswith(UV)
    if key.startswith(_BLENDED) and key not in MARKS:
        values = samples.blend(values, extend=is_uv)
    else:
        values = values[samples.nearest]
    if own is None:
        own = np.zeros(len(values), values.dtype) if key in ZERO_IF_ABSENT else values
    if key == MATERIALS:  # the faces of another source or part keep their own
        taken, values = taken & (values[:, 1] == own), values[:, 0]
    elif key in MARKS and samples.is_same is not None and not owned.all():
        taken = taken & samples.is_same
    elif is_uv:  # a layout is one piece of work, so only a new topology may take faces out of it
        faces = np.zeros(len(match.old.sizes), np.bool_)
        faces[owners(match.old.sizes.astype(np.int64))[owned]] = True
        taken = np.repeat(faces[match.samples("FACE").nearest], match.new.sizes)
    chosen = taken | (is_uv and match.is_exact)
    return np.where(chosen.reshape(-1, *[1] * (values.ndim - 1)), values, own), taken


def _refitted_normals(mesh: Any, surface: Surface, present: Layers, carried: Layers) -> Layers:
    """Returns Earclip's normals, with zero for Blender's own where the user's shading overrules them."""
    sharp, flat = (
        present.get(key, np.zeros(surface.count(domain), np.bool_))
        for key, domain in ((SHARP, "EDGE"), (FLAT, "FACE"))
    )
    now_sharp, now_flat = carried.get(SHARP, sharp), carried.get(FLAT, flat)
    if np.array_equal(sharp, now_sharp) and np.array_equal(flat, now_flat):
        return {}
    is_overruled = _reshaded(surface, sharp & ~now_sharp, None) | np.repeat(now_flat, surface.sizes)
    return {NORMALS: corner_normals(mesh) * ~is_overruled[:, None]}


def _in_place(work: Work, new: Surface, basis: Basis, front: Floats) -> tuple[Surface, Floats]:
    """Returns the old mesh, moved as its outline has and as thick as the new one, and its (3, 3) turn."""
    old, points, turn, scale = work.surface, work.surface.points, np.eye(3), 1.0
    if len(basis.points) and np.array_equal(basis.starts, work.basis.starts):
        before, now = (each.points.astype(np.float64) for each in (work.basis, basis))
        start, end = before.mean(axis=0), now.mean(axis=0)
        left, sizes, right = np.linalg.svd((before - start).T @ (now - end))  # Kabsch's fit
        left[:, 2] *= np.linalg.det(left @ right)
        factor = sizes.sum() / (np.square(before - start).sum() or 1.0)
        left_over = np.square((before - start) @ left @ right * factor + end - now).sum()
        if left_over < _MOVED_AS_ONE * np.square(before - now).sum():
            turn, scale = left @ right, factor
            points = (points - start) @ turn * scale + end
        elif _vertices_correspond(
            old, new, np.abs(now - before).max() + abs(basis.thickness - work.basis.thickness)
        ):
            return old._replace(points=new.points), turn
    if work.basis.thickness * scale != basis.thickness:
        heights, wanted = points @ front, new.points @ front
        stretch = np.ptp(wanted) / np.ptp(heights) if work.basis.thickness and basis.thickness else 1.0
        points = points + np.outer(wanted.max() + (heights - heights.max()) * stretch - heights, front)
    return old._replace(points=points), turn


def _vertices_correspond(old: Surface, new: Surface, shift: float) -> bool:
    """Returns whether the vertices have kept their numbers while the outline has moved by up to `shift`."""
    if len(old.points) != len(new.points) or np.abs(new.points - old.points).max() > _MITRE * shift:
        return False
    return bool(np.isin(pair_keys(new.edges), pair_keys(old.edges)).mean() > 0.5)  # diagonals may flip
