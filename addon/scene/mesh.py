"""Arrays into mesh datablocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Bools, Ints, is_among
from ..core.base.keys import edge_keys
from ..core.base.vectors import in_3d
from ..core.model.mesh import Mesh
from .attributes import read_attribute, write_attribute, write_seams
from .copies import has_shaded_originals, write_edges, write_stored_normals
from .normals import write_normals
from .target import MergedMesh
from .target_layers import write_target_layers


def write_mesh(mesh: bpy.types.Mesh, fill: Mesh) -> None:
    """Gives an empty mesh the geometry of the fill."""
    write_meshes([mesh], [fill])


def write_meshes(meshes: Sequence[bpy.types.Mesh], fills: Sequence[Mesh | None]) -> None:
    """Gives each empty mesh the geometry of its fill, if it has one."""
    pairs = [(mesh, fill) for mesh, fill in zip(meshes, fills, strict=True) if fill and len(fill.corners)]
    # Step by step, not mesh by mesh: the code that Blender runs for one step stays in the processor's cache.
    for step in (_allocate, _write_faces, _derive_edges, _write_attributes):
        for mesh, fill in pairs:
            step(mesh, fill)


def _allocate(mesh: Any, fill: Mesh) -> None:
    mesh.vertices.add(len(fill.vertices))
    mesh.loops.add(len(fill.corners))
    mesh.polygons.add(len(fill.face_starts) - 1)


def _write_faces(mesh: Any, fill: Mesh) -> None:
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", in_3d(fill.vertices))
    write_attribute(mesh, ".corner_vert", "INT", "CORNER", fill.corners)
    mesh.polygons.foreach_set("loop_start", fill.face_starts[:-1].astype(np.int32))


def _derive_edges(mesh: Any, fill: Mesh) -> None:
    if has_shaded_originals(fill):
        write_edges(mesh, fill)
    else:
        mesh.update(calc_edges=True)


def _write_attributes(mesh: Any, fill: Mesh) -> None:
    if fill.pieces is not None and fill.pivots is not None:
        write_attribute(mesh, "piece", "INT", "FACE", fill.pieces)
        write_attribute(mesh, "pivot", "FLOAT_VECTOR", "POINT", fill.pivots)
    if isinstance(fill, MergedMesh):
        write_target_layers(mesh, fill.layers)
        write_attribute(mesh, "material_index", "INT", "FACE", fill.materials)
        return
    # `shade_flat` does the same in a Python loop over the faces, which adds half to the time of a fill.
    is_flat = np.ones(len(fill.face_starts) - 1, np.bool_) if fill.smooth is None else ~fill.smooth
    write_attribute(mesh, "sharp_face", "BOOLEAN", "FACE", is_flat)
    if np.count_nonzero(fill.materials):
        write_attribute(mesh, "material_index", "INT", "FACE", fill.materials)
    if fill.uvs is not None:
        write_attribute(mesh, "UVMap", "FLOAT2", "CORNER", fill.uvs)
    if fill.sharp_edges is not None and len(fill.sharp_edges):
        write_attribute(mesh, "sharp_edge", "BOOLEAN", "EDGE", edges_among(mesh, fill.sharp_edges))
    if fill.seams is not None and len(fill.seams):
        write_seams(mesh, edges_among(mesh, fill.seams))
    if has_shaded_originals(fill):
        write_stored_normals(mesh, fill)
    elif fill.normals is not None:
        write_normals(mesh, fill.normals, uvs=fill.uvs)


def edges_among(mesh: Any, pairs: Ints) -> Bools:
    """Returns whether each of the mesh's edges joins one of these (k, 2) pairs of vertices."""
    return is_among(pair_keys(read_attribute(mesh.attributes[".edge_verts"])), pair_keys(pairs))


def pair_keys(pairs: np.ndarray[Any, Any]) -> Ints:
    """Returns a number for each pair of vertices, the same in either direction."""
    return edge_keys(*pairs.astype(np.int64).T)
