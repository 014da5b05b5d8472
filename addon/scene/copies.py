"""The edges and the stored normals of a mesh of copies, which are worked out once for each original."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import Bools, Ints, dense_ids, end_to_end, ring_successors, starts_of
from ..core.base.keys import edge_keys
from ..core.base.vectors import newell_normals, unit
from ..core.model.mesh import Mesh
from .attributes import write_attribute
from .normals import Faces, Shading, shading_of, write_shading

_MOST_CORNERS = 500_000  # in an original; Blender finds the edges of a larger one with less memory


class _Derived(NamedTuple):
    """Holds what Blender keeps of a mesh besides the core's own arrays."""

    edges: Ints  # (edges, 2) vertices
    corner_edges: Ints
    normals: NDArray[Any]
    is_sharp: Bools
    is_seam: Bools


_derived: WeakKeyDictionary[Mesh, _Derived] = WeakKeyDictionary()  # for as long as the core caches each


def has_shaded_originals(fill: Mesh) -> bool:
    """Returns whether `write_edges` and `write_stored_normals` serve for the fill."""
    sizes = [len(each.corners) for each in fill.originals]
    return fill.normals is not None and len(sizes) > 1 and max(sizes) <= _MOST_CORNERS


def write_edges(mesh: Any, fill: Mesh) -> None:
    """Gives a mesh that has the fill's faces their edges."""
    derived = _derived_of(fill.originals)
    vertices = starts_of(np.array([len(each.vertices) for each in fill.originals])).tolist()
    edges = starts_of(np.array([len(each.edges) for each in derived])).tolist()
    mesh.edges.add(edges[-1])
    ends, of_corner = [each.edges for each in derived], [each.corner_edges for each in derived]
    write_attribute(mesh, ".edge_verts", "INT32_2D", "EDGE", end_to_end(ends, vertices))
    write_attribute(mesh, ".corner_edge", "INT", "CORNER", end_to_end(of_corner, edges))
    mesh.update()


def write_stored_normals(mesh: Any, fill: Mesh) -> None:
    """Gives a mesh that has had `write_edges` its normals, sharp edges and seams."""
    normals, is_sharp, is_seam = map(np.concatenate, [*zip(*_derived_of(fill.originals), strict=True)][2:])
    write_shading(mesh, Shading(normals, is_sharp, None if fill.uvs is None else is_seam))


def _derived_of(originals: Sequence[Mesh]) -> list[_Derived]:
    if new := [each for each in dict.fromkeys(originals) if each not in _derived]:
        _derived.update(zip(new, _derive(new), strict=True))
    return [_derived[each] for each in originals]


def _derive(meshes: list[Mesh]) -> list[_Derived]:
    """Returns what is derived of each mesh. They are worked on as one, to spread NumPy's cost per call."""
    whole = Mesh.joined(meshes)
    assert whole.normals is not None and whole.smooth is not None
    tails, starts = whole.corners.astype(np.int64), whole.face_starts.astype(np.int64)
    heads = tails[ring_successors(starts)]
    edge, sample = dense_ids(edge_keys(tails, heads))
    ends = np.stack([tails[sample], heads[sample]], axis=1).astype(np.int32)
    points = whole.vertices.astype(np.float32, copy=False)
    normals = unit(newell_normals(points.take(tails, axis=0), starts))
    faces = Faces(tails, edge, starts, points, normals.astype(np.float32), ~whole.smooth)
    stored, is_sharp, is_seam = shading_of(faces, len(ends), whole.normals, uvs=whole.uvs)
    is_seam = np.zeros_like(is_sharp) if is_seam is None else is_seam

    vertices, corners = (
        starts_of(np.array([len(getattr(each, name)) for each in meshes])) for name in ("vertices", "corners")
    )
    edges = ends[:, 0].searchsorted(vertices).tolist()  # in no order, but mesh after mesh
    return [
        _Derived(
            ends[first:end] - np.int32(vertex),
            (edge[run] - first).astype(np.int32),
            stored[run].copy(),
            is_sharp[first:end].copy(),
            is_seam[first:end].copy(),
        )
        for vertex, (first, end), run in zip(
            vertices, pairwise(edges), (slice(*each) for each in pairwise(corners)), strict=False
        )
    ]
