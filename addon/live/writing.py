"""Writing a new fill into a live mesh, with the user's work transferred to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
import bmesh
import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import Bools, Floats, starts_of
from ..core.base.vectors import norms, unit
from ..core.model.mesh import Mesh
from ..scene.attributes import vectors
from ..scene.marks import vertex_groups, write_marks
from ..scene.mesh import pair_keys, write_mesh
from ..scene.objects import remove_objects
from . import edits, names
from .kinds import Recipe
from .layers import (
    MARKS,
    MATERIALS,
    NORMALS,
    SELECTED_OR_HIDDEN,
    SHAPE_KEY,
    UV,
    WEIGHT,
    ZERO_IF_ABSENT,
    Layers,
    read_layers,
    write_layer,
)
from .merging import LiveMerged
from .nearest import Match, Surface
from .normals import refitted_normals
from .slots import by_use, fit_slots
from .stretching import note_originals, stretch
from .work import Origin, Work, collect, note_built
from .wrapped import Elements, result_parts, target_parts

_BLENDED = ("FLOAT", "BYTE_COLOR", "WEIGHT", "SHAPE_KEY", "NORMAL", "SKIN POINT radius")
_MITRE = 2.0  # the corner of a bevel or an offset moves further than the outline's own: twice at 60 degrees
_ROUNDING = 1e-6  # of an outline's points, as a share of their size: a few steps of float32
_MOVED_AS_ONE = 0.05  # the share of an outline's squared movement that a turn, scale and shift may leave over


def write(recipe: Recipe, fill: Mesh | None, digest: str = edits.NO_RECIPE) -> None:
    """Replaces the mesh of the recipe's object with the fill or with nothing, and notes this digest."""
    if not (has_same_faces := stretch(recipe, fill)):
        _write_anew(recipe, fill)
    edits.note_mesh(recipe.obj, digest, has_same_faces)
    note_originals(recipe.obj.data, fill)


def _write_anew(recipe: Recipe, fill: Mesh | None) -> None:
    obj, mesh, notes = recipe.obj, recipe.obj.data, recipe.obj.data.earclip
    works, marked = collect(obj), names.marked_groups(obj)
    if mesh.polygons:
        names.note_roles(mesh)
    if fill is not None:
        uses = (fill.materials, fill.uses) if isinstance(fill, LiveMerged) else by_use(fill, recipe.materials)
        fill = replace(fill, materials=fit_slots(obj, *uses, recipe.materials, recipe.operands is not None))
    generated: Layers = {}
    transferred: Layers = {}
    owned: Layers = {}
    with _emptied(obj) as empty:
        if fill is not None:
            write_mesh(empty.data, fill)
            write_marks(empty, fill, marked)
            if not isinstance(fill, LiveMerged):
                names.restore_uv_maps(empty.data, notes, [key for work in works for key in work.layers])
            generated = read_layers(empty, _new_weights(empty, fill, marked))
            if works:
                transferred, owned = _transfer(works, empty, generated, recipe, fill)
    for block in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        points = vectors(mesh, "position")
        points += transferred.get(SHAPE_KEY + block.name, 0)
        block.data.foreach_set("co", points.ravel())
    present = generated
    if transferred or empty != obj or fill is None:
        mesh.attributes.active_color_name = notes.active_color
        mesh.attributes.default_color_name = notes.default_color
        weights = {key: values for key, values in (generated | transferred).items() if key.startswith(WEIGHT)}
        present = read_layers(obj, weights or None)
    _note_merging(mesh, fill)
    names.note_groups(obj, marked)
    note_built(recipe, generated, present, owned, fill)


def _note_merging(mesh: Any, fill: Mesh | None) -> None:
    """Notes whether the mesh is merged. Only while it is does it have its target's texture space."""
    if isinstance(fill, LiveMerged):
        mesh.use_auto_texspace = False
        mesh.texspace_location, mesh.texspace_size = fill.layers.texture_space
        if all(fill.layers.colors):
            mesh.attributes.active_color_name, mesh.attributes.default_color_name = fill.layers.colors
    elif mesh.earclip.is_merged:
        mesh.use_auto_texspace = True
    mesh.earclip.is_merged = isinstance(fill, LiveMerged)


def _new_weights(obj: Any, fill: Mesh, marked: Sequence[str]) -> Layers:
    """Returns the weights of a mesh that has just been given the fill, without reading them."""
    count = len(fill.vertices)
    weights = {WEIGHT + group.name: np.zeros((count, 2), np.float32) for group in obj.vertex_groups}
    for group, members in vertex_groups(obj, fill, marked):
        weights[WEIGHT + group.name][members] = 1
    for name, values in fill.layers.weights.items() if isinstance(fill, LiveMerged) else ():
        weights[WEIGHT + name][:] = np.column_stack([np.nan_to_num(values).clip(0, 1), ~np.isnan(values)])
    return weights


@contextmanager
def _emptied(obj: Any) -> Iterator[Any]:
    """Yields an empty object with the vertex groups of `obj`. What is written to it goes to `obj`.

    That is `obj` itself where it can be. But Blender drops bulk writes to a library's mesh and then crashes
    on it, and does not resize shape keys. BMesh does both.
    """
    mesh, active = obj.data, obj.vertex_groups.active_index
    groups = [(group.name, group.lock_weight) for group in obj.vertex_groups]
    if not (mesh.library or mesh.override_library or mesh.shape_keys):
        mesh.clear_geometry()
        _add_groups(obj, groups, active)
        yield obj
        return
    carrier = bmesh.new()
    with scratch_object() as stand_in:
        _add_groups(stand_in, groups, active)
        yield stand_in
        if mesh.shape_keys and mesh.vertices:
            # Blender prints a warning for each key that the BMesh has no layer for. One vertex brings them.
            mesh.clear_geometry()
            mesh.vertices.add(1)
            carrier.from_mesh(mesh)
            carrier.verts.remove(*carrier.verts)
        carrier.from_mesh(stand_in.data)
        carrier.to_mesh(mesh)
        _add_groups(obj, [(group.name, group.lock_weight) for group in stand_in.vertex_groups], active)
        mesh.update()


@contextmanager
def scratch_object() -> Iterator[Any]:
    """Yields an empty mesh object, which is removed afterwards."""
    obj = bpy.data.objects.new("Earclip", bpy.data.meshes.new("Earclip"))
    try:
        yield obj
    finally:
        remove_objects([obj])


def _add_groups(obj: Any, groups: list[tuple[str, bool]], active: int) -> None:
    """Adds those of the (name, locked) groups that the object lacks."""
    for name, is_locked in groups[len(obj.vertex_groups) :]:
        obj.vertex_groups.new(name=name).lock_weight = is_locked
    if groups:
        obj.vertex_groups.active_index = active


def _transfer(works: list[Work], obj: Any, own: Layers, recipe: Recipe, fill: Mesh) -> tuple[Layers, Layers]:
    """Returns the layers that the work gives a new mesh, and the elements that took work.

    It writes them over the mesh's `own` layers, except for the shape keys.
    """
    new, origin = Surface.of(obj.data), Origin.of(recipe, fill)
    transferred: Layers = {}
    owned: Layers = {}
    for whole in works:
        is_exact = whole.surface.has_faces_of(new)
        for work, match, elements, turn in _matches(whole, new, origin, recipe, fill.normal):
            for key in work.layers:
                if key in SELECTED_OR_HIDDEN and not is_exact:
                    continue
                at, count = elements[domain := key.split(" ")[1]], new.count(domain)
                values, taken = _sampled(match, work, key, own[key][at] if key in own else None, origin)
                if key == NORMALS or key.startswith(SHAPE_KEY):
                    values = values @ turn
                if key not in transferred:
                    blank = np.zeros((count, *values.shape[1:]), values.dtype)
                    transferred[key] = own[key].copy() if key in own and key != NORMALS else blank
                    owned[key] = np.zeros(count, np.bool_)
                transferred[key][at], owned[key][at] = unit(values) if key == NORMALS else values, taken
    if NORMALS in own and NORMALS not in transferred:
        transferred |= refitted_normals(obj.data, new, own, transferred)
    for key in sorted(transferred, key=NORMALS.__eq__):  # normals are stored relative to the sharp edges
        if not key.startswith(SHAPE_KEY):
            write_layer(obj, key, transferred[key])
    return transferred, owned


def _matches(
    whole: Work, new: Surface, origin: Origin, recipe: Recipe, front: Floats
) -> Iterator[tuple[Work, Match, Elements, Floats]]:
    """Yields for each part of a mesh its work, its match, its elements in the new mesh, and its turn."""
    if recipe.onto:
        for work, part, elements, _ in target_parts(whole, new, origin, recipe.onto.target.mesh.points):
            yield work, Match(work.surface, part, 0 * front), elements, np.eye(3)
    for work, part, elements, true_points in result_parts(whole, new, origin):
        old, turn = _in_place(work, part, origin, front)
        match = Match(old, part, front)
        match.is_exact &= origin.is_mirrored == work.origin.is_mirrored  # or like faces have swapped sides
        has_directions = any(key == NORMALS or key.startswith(SHAPE_KEY) for key in work.layers)
        if has_directions and (len(origin.flat) or len(work.origin.flat)):  # it turns as it slides
            turn, _ = _fit(match.samples("POINT").blend(true_points), new.points[elements["POINT"]])
        yield work, match, elements, turn


def _fit(before: Floats, now: Floats) -> tuple[Floats, float]:
    """Returns the (3, 3) turn and the scale that best take some points to others, by Kabsch's fit."""
    before, now = before - before.mean(axis=0), now - now.mean(axis=0)
    left, sizes, right = np.linalg.svd(before.T @ now)
    left[:, 2] *= np.linalg.det(left @ right)
    return left @ right, sizes.sum() / (np.square(before).sum() or 1.0)


def _sampled(
    match: Match, work: Work, key: str, own: NDArray[Any] | None, origin: Origin
) -> tuple[NDArray[Any], Bools]:
    """Returns a layer for the new mesh, and which elements took work. The rest keep their `own` values."""
    samples, values, owned = match.samples(key.split(" ")[1]), work.layers[key], work.owned[key]
    taken, is_uv = owned[samples.nearest], key.startswith(UV)
    is_blended = key.startswith(_BLENDED) and key not in MARKS
    values = samples.blend(values, extend=is_uv) if is_blended else values[samples.nearest]
    if own is None or key == NORMALS:
        own = np.zeros(len(values), values.dtype) if key in ZERO_IF_ABSENT else values
    if key == MATERIALS:  # the faces of another source or part keep their own
        is_same_use = (values[:, 1] == own) | (work.origin.part_materials != origin.part_materials)
        taken, values = taken & is_same_use, values[:, 0]
    elif key.startswith(WEIGHT):  # as Blender will hold them
        values = np.column_stack([values[:, 0].clip(0, 1), values[:, 1] > 0])
    elif key in MARKS and not owned.all():
        taken = taken & samples.is_alike
    elif is_uv:  # a layout is one piece of work, so only a new topology may take faces out of it
        faces = match.samples("FACE")
        is_edited = np.logical_or.reduceat(owned, starts_of(match.old.sizes)[:-1])
        taken = np.repeat(is_edited[faces.nearest] & faces.is_alike, match.new.sizes)
    chosen = taken | (is_uv and match.is_exact)
    return np.where(chosen.reshape(-1, *[1] * (values.ndim - 1)), values, own), taken


def _in_place(work: Work, new: Surface, origin: Origin, front: Floats) -> tuple[Surface, Floats]:
    """Returns the old mesh, moved as its outline has and as thick as the new one, and its (3, 3) turn."""
    old, points, thickness = work.surface, work.surface.points, work.origin.thickness
    turn: Floats = np.eye(3)
    before, now = (each.points.astype(np.float64) for each in (work.origin, origin))
    if len(now) and np.array_equal(origin.starts, work.origin.starts):
        start, end = before.mean(axis=0), now.mean(axis=0)
        fitted, scale = _fit(before, now)
        left_over = np.square((before - start) @ fitted * scale + end - now).sum()
        if left_over < _MOVED_AS_ONE * np.square(before - now).sum():
            turn, thickness = fitted, thickness * scale
            if origin.is_mirrored != work.origin.is_mirrored:  # the fit has turned it over, front to back
                normal = unit(np.cross(before[1:2] - before[0], before[2:3] - before[0]))
                turn = (np.eye(3) - 2 * normal.T @ normal) @ turn
                old = old._replace(triangles=old.triangles[:, ::-1])
            points = (points - start) @ turn * scale + end
        elif _vertices_correspond(old, new, np.abs(now - before).max() + abs(origin.thickness - thickness)):
            return old._replace(points=new.points), turn
    elif len(now) and len(before):
        points = points + _common_shift(before, now)
    if thickness != origin.thickness:
        heights, wanted = points @ front, new.points @ front
        stretch = np.ptp(wanted) / np.ptp(heights) if thickness and origin.thickness else 1.0
        points = points + np.outer(wanted.max() + (heights - heights.max()) * stretch - heights, front)
    return old._replace(points=points), turn


def _common_shift(before: Floats, now: Floats) -> Floats:
    """Returns the shift that most of an outline's first points share, as when a centred text is retyped."""
    shifts, rounding = now[: len(before)] - before[: len(now)], _ROUNDING * np.abs(now).max()
    is_shared = (norms(shifts - shifts[0]) <= rounding).mean() > 0.5
    is_renumbered = norms(before - now[0]).min() <= rounding  # as when the first of a row of copies goes
    return np.asarray(shifts[0] * (is_shared and not is_renumbered))


def _vertices_correspond(old: Surface, new: Surface, shift: float) -> bool:
    """Returns whether the vertices have kept their numbers while the outline has moved by up to `shift`."""
    if len(old.points) != len(new.points) or np.abs(new.points - old.points).max() > _MITRE * shift:
        return False
    # Diagonals may flip, so most of the edges will do.
    return old.has_faces_of(new) or bool(np.isin(pair_keys(new.edges), pair_keys(old.edges)).mean() > 0.5)
