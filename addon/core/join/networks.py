"""Sorts edges into networks: the biconnected components of the graph, each on one plane if it can be."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, dense_ids, starts_of, where
from ..base.keys import pack
from ..base.vectors import dots, norms, principal_axes
from .linework import LineGraph, Linework, Walks, both_ways

_FLAT = 1e-3  # of a network's size: as much as the automatic gap forgives
_MOST_PLANES = 32  # each costs a pass over the network; one with more is curved rather than folded
_PAIRED = 4  # other edges that each is tried with for a plane, so that a hub costs no more per spoke


@dataclass
class Networks:
    """Holds edges of a graph, network by network. Each is a *member*; one on a fold is in two networks."""

    graph: LineGraph
    edge: Ints  # (m,)
    network: Ints  # (m,) counts up from 0

    def only(self, kept: Bools) -> Networks:
        """Returns the networks that are `kept`, numbered anew."""
        members = where(kept[self.network])
        return Networks(self.graph, self.edge[members], changes(self.network[members]).cumsum() - 1)

    def any(self, flags: Bools) -> Bools:
        """Returns for each network whether one of its members has a flag set, of (m,) or (m, 2) flags."""
        return np.bincount(self.network, flags if flags.ndim == 1 else flags.any(axis=1)) > 0

    @cached_property
    def vertex(self) -> Ints:
        """Returns the (2m,) vertices at the two ends of each member."""
        return self.graph.vertex[both_ways(self.edge)]

    @cached_property
    def nodes(self) -> Ints:
        """Returns `vertex`, numbered anew so that no two networks share a number."""
        return dense_ids(pack(self.network.repeat(2), self.vertex))[0]

    def degrees(self, counted: Bools | None = None) -> Ints:
        """Returns how many members, or `counted` ones, meet at the (m, 2) ends of each member."""
        degree = np.bincount(self.nodes, None if counted is None else counted.repeat(2)).astype(np.int64)
        return degree[self.nodes].reshape(-1, 2)


def find_networks(graph: LineGraph, chains: Walks) -> Networks:
    """Returns the networks among the chains' edges. An edge that lies on no cycle is in none."""
    tails, heads = graph.vertex[chains.ends].T
    block = np.where(tails == heads, np.arange(len(tails)), -1)
    inner = where((tails != heads) & (graph.degree[tails] > 1) & (graph.degree[heads] > 1))
    found = _blocks(dense_ids(graph.vertex[chains.ends[inner]].ravel())[0])
    block[inner] = np.where(found < 0, -1, inner[found])
    members = where(block[chains.owner] >= 0)
    members = members[block[chains.owner[members]].argsort(kind="stable")]
    return Networks(graph, chains.edges[members], changes(block[chains.owner[members]]).cumsum() - 1)


def _blocks(node: Ints) -> Ints:
    """Returns for each edge one edge of its biconnected component, or -1 for a bridge.

    This is Hopcroft and Tarjan's search, on edges that run from `node[2e]` to `node[2e + 1]`.
    """
    starts = starts_of(np.bincount(node)).tolist()
    half_edges, nodes, cursor = node.argsort(kind="stable").tolist(), node.tolist(), starts[:-1]
    depth, lowest, block = [-1] * len(cursor), [0] * len(cursor), [-1] * (len(nodes) // 2)
    pending: list[int] = []
    for root in range(len(cursor)):
        if depth[root] >= 0:
            continue
        depth[root], here = 0, root
        # The half-edges that lead here, each with the number of edges that were pending before it.
        path: list[tuple[int, int]] = []
        while True:
            if cursor[here] < starts[here + 1]:
                half_edge = half_edges[cursor[here]]
                cursor[here] += 1
                onward = nodes[half_edge ^ 1]
                if depth[onward] < 0:
                    path.append((half_edge, len(pending)))
                    pending.append(half_edge >> 1)
                    depth[onward] = lowest[onward] = len(path)
                    here = onward
                elif depth[onward] < depth[here] and half_edge != path[-1][0] ^ 1:
                    pending.append(half_edge >> 1)
                    lowest[here] = min(lowest[here], depth[onward])
            elif path:
                half_edge, earlier = path.pop()
                reached, here = lowest[here], nodes[half_edge]
                lowest[here] = min(lowest[here], reached)
                if reached == depth[here]:
                    for edge in pending[earlier:]:
                        block[edge] = half_edge >> 1
                if reached >= depth[here]:
                    del pending[earlier:]
            else:
                break
    return np.array(block, np.int64)


def in_own_planes(lines: Linework, networks: Networks) -> tuple[Floats, Bools]:
    """Returns the (2m, 3) ends of the members in the frame of their network, and which networks are flat.

    The first coordinate is the height above the plane that fits the network best.
    """
    network = networks.network.repeat(2)
    firsts = where(changes(network))
    points = lines.points[networks.vertex]
    points = points - points[firsts][network]
    points -= (np.add.reduceat(points, firsts) / np.bincount(network)[:, None])[network]
    axes = principal_axes(points, firsts)[1]
    local = np.stack([dots(points, axes[network, k]) for k in range(3)], axis=1)
    height, _, size = np.maximum.reduceat(np.abs(local), firsts).T
    return local, height <= _FLAT * size + 2 * lines.lengths.ulp


def unfolded(lines: Linework, networks: Networks) -> Networks:
    """Returns the networks with each that is folded, as a floor with walls is, split into its planes."""
    folded = networks.any(networks.degrees() > 2) & ~in_own_planes(lines, networks)[1]
    starts = starts_of(np.bincount(networks.network))
    found = [networks.only(~folded)]
    for network in where(folded):
        edges = networks.edge[starts[network] : starts[network + 1]]
        found += _by_plane(lines, edges) or [Networks(networks.graph, edges, np.zeros_like(edges))]
    numbers = np.concatenate([changes(each.network) for each in found]).cumsum() - 1
    return Networks(networks.graph, np.concatenate([each.edge for each in found]), numbers)


def _by_plane(lines: Linework, edges: Ints) -> list[Networks]:
    """Returns the networks on the planes that the edges' corners span, or none unless they use every edge."""
    graph = lines.graph
    half_edges = both_ways(edges)
    points = graph.points[graph.vertex[half_edges]]
    steps = points[np.arange(len(half_edges)) ^ 1] - points
    order = graph.vertex[half_edges].argsort()
    one, other = np.concatenate([[order[:-k], order[k:]] for k in range(1, _PAIRED + 1)], axis=1)
    normals = np.cross(steps[one], steps[other])
    areas = norms(normals)
    untried = graph.vertex[half_edges[one]] == graph.vertex[half_edges[other]]
    untried &= areas > 0.01 * norms(steps[one]) * norms(steps[other])
    slack = 0.1 * _FLAT * float(np.ptp(points, axis=0).max()) + 4 * lines.lengths.ulp

    found: list[Networks] = []
    while untried.any():
        if len(found) == _MOST_PLANES:
            return []
        corner = (areas * untried).argmax()
        offsets, normal = points - points[one[corner]], normals[corner] / areas[corner]
        for _ in range(2):  # a small corner gives only a rough plane
            on_plane = (np.abs(offsets @ normal) <= slack).reshape(-1, 2).all(axis=1)
            normal = principal_axes(offsets[on_plane.repeat(2)])[1][0, 0]
        untried &= ~(on_plane[one >> 1] & on_plane[other >> 1])
        found.append(find_networks(graph, graph.chains_among(edges[on_plane])))
    return found if found and np.isin(edges, np.concatenate([each.edge for each in found])).all() else []
