"""The cells of networks: the faces of each as a plane graph, which of them are filled, and their rims.

Here a half-edge is numbered by its place among the networks' members: member `k` has `2k` and `2k + 1`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, dense_ids, inverse, ring_successors, where
from ..base.connectivity import components, cycles
from ..base.keys import pack, unpack
from .linework import LineGraph, Linework, Walks, both_ways
from .networks import Networks, in_own_planes


class Drawn(NamedTuple):
    """Holds how each edge of the graph was drawn."""

    material: Ints  # (edges,)
    copies: Ints
    on_ring: Bools  # it lies along a closed ring, which is filled by the fill rule in any case


class FilledCells(NamedTuple):
    rims: Walks  # of the graph's half-edges
    area: Ints  # (rims,) the rims of one filled area share a number
    example: Ints  # (rims,) an edge with that area's material
    inner: Bools  # (m,) the member lies between two cells that nothing marks as different
    on_outside: Bools  # (m,) the member is on its network's silhouette


def fill_cells(lines: Linework, networks: Networks, drawn: Drawn, crossed: Bools) -> FilledCells:
    """Returns the rims of the networks' filled cells. `crossed` marks the networks in which lines cross."""
    graph, edge = lines.graph, networks.edge
    local, flat = in_own_planes(lines, networks)
    xy = local[:, 1] + 1j * local[:, 2]
    ahead = xy[np.arange(len(xy)) ^ 1]
    node = networks.nodes
    fans = np.lexsort((np.angle(ahead - xy), node))
    face = dense_ids(components(len(fans), fans ^ 1, _clockwise_neighbours(fans, node)))[0]
    network = np.empty(face.max() + 1, np.int64)
    network[face] = networks.network.repeat(2)
    by_area = np.lexsort((np.bincount(face, (xy.conj() * ahead).imag), network))
    outside = by_area[changes(network[by_area])][network]  # for each face, that of its network
    left, right = face[::2], face[1::2]
    on_outside = (left == outside[left]) | (right == outside[right])

    on_ring = drawn.on_ring[edge]
    filled, certain = _by_parity(left, right, outside, (drawn.copies[edge] % 2 == 0) & ~on_outside)
    certain &= ~(crossed | networks.any(on_ring))[network]
    filled = np.where(certain, filled, outside != np.arange(len(outside)))
    if on_ring.any():
        filled &= ~_left_to_rings(left, right, outside, on_ring, on_outside)

    half_edges = both_ways(edge)
    example = _main_edges(half_edges >> 1, face, drawn.material, graph.lengths)
    material = drawn.material[example]
    merges = filled[left] & filled[right] & (material[left] == material[right]) & flat[networks.network]
    area = components(len(filled), left[merges], right[merges])
    rims = _rims(fans[(area[left] != area[right])[fans >> 1]], node, filled[face])
    rim_area = area[face[rims.half_edges[rims.starts[:-1]]]]
    inner = ~on_outside & ~certain[left] & ~on_ring
    return FilledCells(
        Walks(half_edges[rims.half_edges], rims.starts), rim_area, example[rim_area], inner, on_outside
    )


def drawn_like(walks: Walks, graph: LineGraph, material: Ints) -> tuple[Walks, Ints]:
    """Returns the walks, each turned as most of it was drawn, and an edge of each with its main material."""
    example = _main_edges(walks.edges, walks.owner, material, graph.lengths)
    return walks.as_drawn(graph, np.arange(len(example))), example


def _main_edges(edge: Ints, group: Ints, material: Ints, lengths: Floats) -> Ints:
    """Returns for each group of edges one with the material that most of the group's length has.

    `edge` and `group` run side by side. `material` and `lengths` have a value for each edge of the graph.
    """
    keys, first, kind = np.unique(pack(group, material[edge]), return_index=True, return_inverse=True)
    groups = unpack(keys)[0]
    order = np.lexsort((-np.bincount(kind, lengths[edge]), groups))
    return edge[first[order[changes(groups)]]]


def _clockwise_neighbours(fans: Ints, node: Ints) -> Ints:
    """Returns for half-edges, sorted by node and then by angle, the one before each round its node.

    That is the half-edge by which a walk goes on, if it came against this one and keeps its face on the left.
    """
    return fans[inverse(ring_successors(np.append(where(changes(node[fans])), len(fans))))]


def _by_parity(left: Ints, right: Ints, outside: Ints, doubled: Bools) -> tuple[Bools, Bools]:
    """Returns whether each face is filled if every cell was drawn with its own rim, and whether that fits.

    A border is then drawn twice between two filled cells, and once round a courtyard.
    """
    # Face f is 2f if it is empty and 2f + 1 if it is filled. Each edge says which states go together.
    one, other = 2 * left, 2 * right + ~doubled
    state = components(2 * len(outside), np.append(one, one ^ 1), np.append(other, other ^ 1))
    return state[1::2] == state[2 * outside], state[::2] != state[1::2]


def _left_to_rings(left: Ints, right: Ints, outside: Ints, on_ring: Bools, on_outside: Bools) -> Bools:
    """Returns which faces lie in closed rings that reach the silhouette. The fill rule decides for others."""
    zone = components(len(outside), left[~on_ring], right[~on_ring])
    within = zone != zone[outside]
    both = within[left] & within[right]
    cluster = components(len(outside), left[both], right[both])
    reached: Bools = within & np.isin(cluster, cluster[np.append(left[on_outside], right[on_outside])])
    return reached


def _rims(fans: Ints, node: Ints, has_filled_left: Bools) -> Walks:
    """Returns the closed walks round filled areas, from the sorted half-edges that lie between areas."""
    following = np.full(len(node), -1)
    following[fans ^ 1] = _clockwise_neighbours(fans, node)
    return Walks(*cycles(np.where(has_filled_left, following, -1)))
