"""The core's merged mesh, completed with the materials, the UVs and the shading of its target."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, mirrored, ring_successors, where
from ..core.base.halfedges import pair_up
from ..core.base.vectors import in_3d, jumps, unit
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..formats.base_slot import with_base_slot
from ..formats.colors import Color
from ..formats.model import ModelObject, Slots
from .inheriting import Inheritance
from .marks import EDGE_CREASE, GROUPS, VERTEX_CREASE
from .materials import INLAY_COLOR
from .mesh import pair_keys
from .normals import UV_SEAM
from .target import MATERIAL_INDEX, SEAM, SHARP_FACE, Attribute, MergedMesh, TargetLayers, TargetObject

_AS_TARGET = -1  # in place of a slot, for faces that look like the target under them


def merged(
    fill: Mesh, slots: Slots, target: TargetObject, outline_to_world: Floats, options: Options
) -> tuple[MergedMesh, Slots]:
    """Returns the finished mesh, in the target's space, and its slots, of which the target's come first.

    Where the result has no material it looks like the target under it, unless that would leave it unseen.
    """
    fill = _in_target_space(fill, target, outline_to_world)
    assert fill.inherited and target.layers and fill.is_target is not None
    inheritance = Inheritance(fill, fill.inherited, target.mesh)
    attributes = {
        name: each._replace(values=inheritance.values(each.domain, each.values))
        for name, each in target.layers.attributes.items()
    }
    weights = {name: _weights(inheritance, each) for name, each in target.layers.weights.items()}
    layers = target.layers._replace(attributes=attributes, weights=weights)

    is_paint = fill.flat is None or not fill.flat[:, 2].any()
    is_flush = is_paint or options.relief == "INLAY"
    own_slot, slots = _own_slots(fill, slots, target.slots, INLAY_COLOR if is_flush else None)
    materials = _attribute(layers, MATERIAL_INDEX, "INT", "FACE", np.zeros(len(own_slot), np.int32))
    materials.clip(0, max(len(target.slots) - 1, 0), out=materials)  # as Blender shows them
    np.copyto(materials, own_slot, where=own_slot != _AS_TARGET, casting="unsafe")

    layers = _with_uvs(layers, fill, own_slot != _AS_TARGET, inheritance)
    layers = _with_shading(layers, fill, inheritance)
    _add_marks(layers, fill, inheritance)
    kept = ("vertices", "triangles", "corners", "face_starts", "source", "flat", "is_target", "normal")
    values = {name: getattr(fill, name) for name in (*kept, "gaps_closed", "warnings")}
    smooth = ~attributes[SHARP_FACE].values
    was_ground = target.mesh.is_ground
    is_ground = np.ones_like(smooth) if was_ground is None else inheritance.values("FACE", was_ground)
    is_ground[inheritance.later_face[~inheritance.is_on_surface]] = is_paint
    return MergedMesh(**values, is_ground=is_ground, materials=materials, smooth=smooth, layers=layers), slots


def _in_target_space(fill: Mesh, target: TargetObject, outline_to_world: Floats) -> Mesh:
    """Returns the mesh in the target's space, where the target's own vertices are exactly as they were."""
    inherited = fill.inherited
    assert inherited and fill.normals is not None
    matrix = np.linalg.solve(target.to_world, outline_to_world)
    linear, old, new = matrix[:3, :3], inherited.vertices, where(inherited.vertices < 0)
    vertices = target.mesh.points.take(old, axis=0).astype(np.float32, copy=False)
    vertices[new] = in_3d(fill.vertices[new]) @ linear.T + matrix[:3, 3]
    first = fill.face_starts[len(inherited.whole)]
    normals, for_normals = fill.normals.copy(), np.linalg.pinv(linear)
    normals[first:] = unit(normals[first:] @ for_normals)
    fill = replace(fill, vertices=vertices, normals=normals, normal=unit(fill.normal[None] @ for_normals)[0])
    if np.linalg.det(linear) >= 0:
        return fill
    order = mirrored(fill.face_starts)
    order[:first], later = inherited.whole_corners.argsort(kind="stable"), order[first:] - first
    return replace(
        fill,
        corners=fill.corners[order],
        triangles=fill.triangles[:, ::-1],
        normals=normals[order],
        uvs=None if fill.uvs is None else fill.uvs[order],
        inherited=inherited._replace(
            whole_corners=inherited.whole_corners[order[:first]],
            corners=inherited.corners[later],
            weights=inherited.weights[later],
        ),
    )


def _attribute(layers: TargetLayers, name: str, kind: str, domain: str, default: Any) -> Any:
    """Returns the values of an attribute, which is added with the `default` ones if it is missing."""
    return layers.attributes.setdefault(name, Attribute(kind, domain, default)).values


def _weights(inheritance: Inheritance, given: Floats) -> Floats:
    weights = inheritance.values("POINT", np.nan_to_num(given))
    return np.where((weights > 0) | inheritance.values("POINT", ~np.isnan(given)), weights, np.nan)


def _own_slots(fill: Mesh, slots: Slots, of_target: Slots, unset: Color | None) -> tuple[Ints, Slots]:
    """Returns the slot of each face, or `_AS_TARGET`, and all the slots. `unset` stands for no material."""
    assert fill.is_target is not None
    own = where(~fill.is_target)
    by_face = {
        name: each[own]
        for name in ("materials", "parts", "is_base")
        if (each := getattr(fill, name)) is not None
    }
    result, slots = ModelObject(*with_base_slot(replace(fill, **by_face), slots or [None])).slotted()
    assert result
    every = list(of_target or [None])
    number = np.full(max(len(slots), int(result.materials.max(initial=0)) + 1), _AS_TARGET)
    for index in range(len(number)) if fill.parts is not None else np.unique(result.materials).tolist():
        material = (slots[index] if index < len(slots) else None) or unset
        if fill.parts is not None:  # each part is to have a slot to itself
            number[index] = len(every)
            every.append(material or every[0])
        elif material:
            every += [material] * (material not in every)
            number[index] = every.index(material)
    slot = np.full(len(fill.is_target), _AS_TARGET)
    slot[own] = number[result.materials]
    return slot, every if len(every) > 1 else of_target


def _later_sides(fill: Mesh, inheritance: Inheritance) -> tuple[Ints, Ints, Ints]:
    """Returns the two corners that begin each edge between later faces, and each corner's next one."""
    corners, onward = fill.corners[inheritance.first_corner :], ring_successors(inheritance.later_starts)
    corners = corners.astype(np.int64)
    mate = pair_up(corners, corners[onward])
    one = where(mate > np.arange(len(mate)))
    return one, mate[one], onward


def _with_uvs(layers: TargetLayers, fill: Mesh, has_own: Bools, inheritance: Inheritance) -> TargetLayers:
    """Returns the layers with the result's seams, and its UVs where it `has_own` materials."""
    assert fill.is_target is not None
    first, is_result = inheritance.first_corner, ~fill.is_target[inheritance.later_face]
    if fill.uvs is None:
        return layers
    chosen = where(has_own[inheritance.later_face] if layers.uv_maps else is_result)
    if not layers.uv_maps:
        layers = layers._replace(uv_maps=("UVMap", "UVMap"))
        layers.attributes["UVMap"] = Attribute("FLOAT2", "CORNER", np.zeros(fill.uvs.shape, np.float32))
    for name in layers.uv_maps:
        uvs = layers.attributes[name].values[first:]
        uvs[chosen] = fill.uvs[first:][chosen]
    one, other, _ = sides = _later_sides(fill, inheritance)
    seams = _attribute(layers, SEAM, "BOOLEAN", "EDGE", np.zeros(len(fill.corners), np.bool_))[first:]
    seams[one[jumps(uvs, *sides, UV_SEAM) & (is_result[one] | is_result[other])]] = True
    return layers


def _with_shading(layers: TargetLayers, fill: Mesh, inheritance: Inheritance) -> TargetLayers:
    """Returns the layers with the target's normals on its surface and the result's elsewhere."""
    assert fill.normals is not None
    first, own = inheritance.first_corner, fill.normals[inheritance.first_corner :]
    is_off_surface = ~inheritance.is_on_surface
    normals = inheritance.values("CORNER", layers.normals)
    normals[first:] = np.where(is_off_surface[:, None], own, unit(normals[first:]))
    is_flat = _attribute(layers, SHARP_FACE, "BOOLEAN", "FACE", np.zeros(len(fill.materials), np.bool_))
    faces = inheritance.later_face[is_off_surface]
    is_flat[faces] = False if fill.smooth is None else ~fill.smooth[faces]
    is_changed = inheritance.values("POINT", layers.is_changed) | inheritance.welded(fill.corners)
    is_changed[fill.corners[first:]] = True
    return layers._replace(normals=normals, is_changed=is_changed)


def _add_marks(layers: TargetLayers, fill: Mesh, inheritance: Inheritance) -> None:
    """Adds the result's creases and vertex groups to the target's, to last through another merge."""
    first, count = inheritance.first_corner, len(fill.vertices)
    if fill.creases is not None and fill.is_creased is not None:
        corners = fill.corners[first:]
        edges = pair_keys(np.column_stack([corners, corners[ring_successors(inheritance.later_starts)]]))
        creases = _attribute(layers, EDGE_CREASE, "FLOAT", "EDGE", np.zeros(len(fill.corners), np.float32))
        creases[first:][np.isin(edges, pair_keys(fill.creases))] = 1
        _attribute(layers, VERTEX_CREASE, "FLOAT", "POINT", np.zeros(count, np.float32))[fill.is_creased] = 1
    for name, members in zip(GROUPS, (fill.on_rim, fill.on_line), strict=True):
        if members is not None:
            layers.weights.setdefault(name, np.full(count, np.nan, np.float32))[members] = 1
