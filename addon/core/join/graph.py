"""Chains between junctions, as a graph. Here a dart is a whole chain, numbered as a piece's are."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, starts_of
from .pieces import Pieces, Walks, distances


@dataclass
class Graph:
    node: list[int]  # the node that each dart leaves
    around: dict[int, list[int]]  # the darts that leave each node
    tip: Floats  # (darts, 3) where each begins
    heading: Floats  # (darts, 3) its first direction
    swept: Floats  # (darts, 3) twice the vector area between it and its tip
    material: list[int]  # (chains,)
    shared: list[bool]  # (chains,) drawn an even number of times, as by the cells on both sides


def graph_of(pieces: Pieces, chains: Walks, materials: Ints, members: Ints) -> Graph:
    ends = chains.ends.ravel()
    node = pieces.node[ends].tolist()
    around = defaultdict(list)
    for chain in members.tolist():
        around[node[2 * chain]].append(2 * chain)
        around[node[2 * chain + 1]].append(2 * chain + 1)

    points = np.pad(pieces.points, ((0, 0), (0, 3 - pieces.points.shape[1])))
    tip, second = points[pieces.ends[ends]], points[pieces.ends[ends] + 1 - 2 * (ends & 1)]
    path, counts = pieces.along(chains.darts)
    firsts = starts_of(counts)[chains.starts]
    spokes = points[path] - tip[::2].repeat(np.diff(firsts), axis=0)
    swept = np.add.reduceat(np.cross(spokes, np.roll(spokes, -1, axis=0)), firsts[:-1])
    copies = np.minimum.reduceat(pieces.copies[chains.darts >> 1], chains.starts[:-1])
    return Graph(
        node=node,
        around=around,
        tip=tip,
        heading=(second - tip) / distances(second, tip)[:, None],
        swept=np.stack([swept, -swept], axis=1).reshape(-1, 3),
        material=materials[ends[::2] >> 1].tolist(),
        shared=(copies % 2 == 0).tolist(),
    )


def split_networks(graph: Graph) -> tuple[list[list[int]], list[int]]:
    """Remove the chains that lie on no cycle (Tarjan). Returns each network's darts, and those chains."""
    entered: dict[int, int] = {}
    lowest: dict[int, int] = {}
    pending: list[int] = []
    groups, bridges = [], []
    for root in graph.around:
        stack = [] if root in entered else [(root, -1, iter(graph.around[root]), len(pending))]
        while stack:
            node, way_back, darts, depth = stack[-1]
            if node not in entered:
                entered[node] = lowest[node] = len(entered)
                pending.append(node)
            for dart in darts:
                onward = graph.node[dart ^ 1]
                if onward not in entered:
                    stack.append((onward, dart ^ 1, iter(graph.around[onward]), len(pending)))
                    break
                if dart != way_back:
                    lowest[node] = min(lowest[node], entered[onward])
            else:
                stack.pop()
                if lowest[node] < entered[node]:
                    lowest[stack[-1][0]] = min(lowest[stack[-1][0]], lowest[node])
                    continue
                groups.append(pending[depth:])
                del pending[depth:]
                bridges += [way_back >> 1] if stack else []

    removed = set(bridges)
    for darts_here in graph.around.values():
        darts_here[:] = [dart for dart in darts_here if dart >> 1 not in removed]
    networks = [[dart for node in group for dart in graph.around[node]] for group in groups if len(group) > 1]
    return networks, bridges
