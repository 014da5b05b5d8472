"""A fill's creases and vertex groups, written to Blender."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..core.base.arrays import where
from ..core.model.mesh import Mesh
from .attributes import write_attribute
from .mesh import edges_among
from .target import MergedMesh
from .target_layers import write_weights

GROUPS = ("Rim", "Lines")
EDGE_CREASE, VERTEX_CREASE = "crease_edge", "crease_vert"


def write_marks(obj: Any, fill: Mesh | None, groups: Sequence[str] = GROUPS) -> None:
    """Writes the fill's creases and vertex groups to its new mesh. An existing group keeps its place."""
    if fill is None:
        return
    if isinstance(fill, MergedMesh):
        write_weights(obj, fill.layers)
    mesh = obj.data
    if fill.creases is not None and fill.is_creased is not None:
        write_attribute(mesh, EDGE_CREASE, "FLOAT", "EDGE", edges_among(mesh, fill.creases))
        write_attribute(mesh, VERTEX_CREASE, "FLOAT", "POINT", fill.is_creased)
    for group, members in vertex_groups(obj, fill, groups):
        group.add(members, 1.0, "REPLACE")


def vertex_groups(obj: Any, fill: Mesh, names: Sequence[str] = GROUPS) -> list[tuple[Any, list[int]]]:
    """Returns the groups for the fill's rim and lines, made if need be, each with its vertices."""
    return [
        (obj.vertex_groups.get(name) or obj.vertex_groups.new(name=name), where(members).tolist())
        for name, members in zip(names, (fill.on_rim, fill.on_line), strict=True)
        if members is not None
    ]
