"""From rings on their planes to flat triangle meshes: arrange, clip and flip."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrange import Boundary, filled_boundary
from .arrays import Bools, Ints, changes, dense_ids, inverse, owners, ring_successors, where
from .clip import triangulate_regions, unit_zoom
from .flip import faces_a_sliver, flip_edges
from .graph import Graph
from .halfedges import twins
from .noding import split_at_contacts
from .outline import Paint
from .rings import Rings
from .surface import Planes, Surface


def fill_flat(
    rings: Rings,
    ring_patch: Ints,
    planes: Planes,
    even_odd: Bools,
    delaunay: bool,
    progress: Callable[[float], None],
    paints: dict[int, Paint] | None = None,
) -> Surface | None:
    """None when nothing is filled. Rings come patch by patch, and `even_odd` is given per patch."""
    ring = owners(rings.counts)
    patch = ring_patch[ring]
    xy = planes.project(rings.points, patch)
    zoom = unit_zoom(xy, patch)
    corners = np.arange(len(xy))
    graph = Graph(
        rings.points, xy * zoom[patch], patch, corners, corners, ring_successors(rings.starts), ring
    )
    graph.merge_equal_points()
    edges = split_at_contacts(graph, planes, zoom, ring)
    progress(0.3)
    boundary = filled_boundary(graph, edges, even_odd, rings.materials, planes.shape, paints or {})
    if not len(boundary.tails):
        return None
    progress(0.4)
    triangles, materials = _clip_each_material(graph, boundary, delaunay, planes.tolerance > 0)

    used = _used_vertices(graph, boundary.tails)
    source = np.concatenate([rings.source, np.full(len(graph.xy) - len(xy), -1)])[used]
    patch = graph.patch[used]
    triangles = _positions(used, len(graph.xy))[triangles]
    xy = graph.xy[used] * (1 / zoom)[patch]
    return Surface(planes, graph.points.take(used, axis=0), xy, patch, source, triangles, materials)


def _used_vertices(graph: Graph, tails: Ints) -> Ints:
    """Patch by patch: the input's points in their order, then new ones."""
    used = where(np.bincount(tails) > 0)
    by_patch: Ints = used[graph.patch[used].argsort(kind="stable")]
    return by_patch


def _positions(chosen: Ints, count: int) -> Ints:
    positions = np.empty(count, np.int64)
    positions[chosen] = np.arange(len(chosen))
    return positions


def _clip_each_material(graph: Graph, boundary: Boundary, delaunay: bool, tilted: Bools) -> tuple[Ints, Ints]:
    """Triangles and their materials. Each material of a patch is clipped with vertices of its own."""
    if boundary.materials.any():
        ends, materials = np.concatenate([boundary.tails, boundary.heads]), np.tile(boundary.materials, 2)
        region = dense_ids(graph.patch[ends] << 32 | materials)[0]
        copies, sample = dense_ids(region << 32 | ends)
        vertex, material, region = ends[sample], materials[sample], region[sample]
        rank = inverse((region << 32 | graph.rank[vertex]).argsort())
        tails, heads = np.split(copies, 2)
    else:
        vertex = _used_vertices(graph, boundary.tails)
        material, rank = np.zeros_like(vertex), graph.rank[vertex]
        region = changes(graph.patch[vertex]).cumsum() - 1
        copy_of = _positions(vertex, len(graph.xy))
        tails, heads = copy_of[boundary.tails], copy_of[boundary.heads]
    xy = graph.xy[vertex]
    triangles = triangulate_regions(xy, region, rank, tails, heads, delaunay)
    if not delaunay and tilted.any():
        # Points in line on a tilted plane are a hair out of line, and an ear of them has no sure side.
        blurred = where(tilted[graph.patch[vertex[triangles[:, 0]]]])
        corners = triangles[blurred].ravel()
        flip_edges(xy, corners, twins(corners), illegal=faces_a_sliver)
        triangles[blurred] = corners.reshape(-1, 3)
    return vertex[triangles], material[triangles[:, 0]]
