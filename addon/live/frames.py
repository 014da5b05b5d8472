"""The mesh of a result that carries its source, moved to where that source stands.

They stand in one place until the user applies the result's transform, sets its origin, or moves the source.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..core.base.arrays import Floats, Ints, owners
from ..core.base.vectors import in_3d, unit
from ..core.model.mesh import Domain, Mesh
from ..scene.hierarchy import are_inverses
from ..scene.target import MergedMesh, TargetLayers

_Mesh = TypeVar("_Mesh", bound=Mesh)


def frame_of(result: Any, anchor: Any, depsgraph: Any) -> Floats | None:
    """Returns the (4, 4) matrix from the space of a fill's source, or of the target that it is merged with.

    It leads to the result's own space, and is None where the two are the same.
    """
    if not result.earclip.carries:
        return None
    placed = anchor.evaluated_get(depsgraph)
    # The evaluated parent goes with the evaluated matrices, even if it has only just been made a child.
    if placed.parent and placed.parent.original == result and not anchor.constraints:
        outer, inner = placed.matrix_parent_inverse, placed.matrix_basis  # moving both changes neither
    else:
        outer, inner = result.evaluated_get(depsgraph).matrix_world.inverted_safe(), placed.matrix_world
    return None if are_inverses(outer, inner) else np.array(outer, np.float64) @ np.array(inner, np.float64)


def in_frame(fill: _Mesh | None, frame: Floats | None) -> _Mesh | None:
    """Returns the fill moved by a (4, 4) matrix. Its faces still point outward if that mirrors it."""
    if fill is None or frame is None:
        return fill
    axes = frame[:3, :3]
    turn = np.linalg.pinv(axes)  # of normals, as rows
    changes: dict[str, Any] = {"vertices": in_3d(fill.vertices) @ axes.T + frame[:3, 3]}
    if fill.pivots is not None:
        changes["pivots"] = fill.pivots @ axes.T + frame[:3, 3]
    if fill.normals is not None:
        changes["normals"] = unit(fill.normals @ turn).astype(np.float32)
    if fill.flat is None:  # or else the normal is that of `flat`, which stays in the source's space
        changes["normal"] = unit(fill.normal[None] @ turn)[0]
    if isinstance(fill, MergedMesh):
        changes["layers"] = _turned(fill.layers, turn)
    moved = replace(fill, **changes)
    return _reversed(moved) if np.linalg.det(axes) < 0 else moved


def _turned(layers: TargetLayers, turn: Floats) -> TargetLayers:
    normals = unit(layers.normals @ turn).astype(np.float32)
    return layers._replace(normals=normals, is_changed=layers.is_changed | layers.has_custom_normals)


def _reversed(fill: _Mesh) -> _Mesh:
    """Returns the fill with each face's corners in the other order, from the same first one."""
    sizes = np.diff(fill.face_starts)
    face = owners(sizes)
    first = fill.face_starts[face]
    order = first + (first - np.arange(len(face))) % sizes[face]
    changes: dict[str, Any] = {
        name: values[order] for name, domain, values in fill.attributes() if domain is Domain.CORNER
    }
    if isinstance(fill, MergedMesh):
        edges = first + (order - first - 1) % sizes[face]  # each now begins at the corner where it ended
        changes["layers"] = _reordered(fill.layers, {"CORNER": order, "EDGE": edges})
    return replace(fill, corners=fill.corners[order], triangles=fill.triangles[:, ::-1], **changes)


def _reordered(layers: TargetLayers, rows: dict[str, Ints]) -> TargetLayers:
    attributes = {
        name: each._replace(values=each.values[rows[each.domain]]) if each.domain in rows else each
        for name, each in layers.attributes.items()
    }
    return layers._replace(attributes=attributes, normals=layers.normals[rows["CORNER"]])
