"""Rings from chains, where three or more may meet.

A chain that lies on no cycle, such as a dangling tail, is left over. The others form networks.
Where an even number meet at every node, a network is rings that touch. Any other is a map of
cells, and gives a ring per cell.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Ints, ranges, starts_of, where
from .graph import Graph, graph_of, split_networks
from .pieces import Pieces, Walks

_CHOICES = 8  # darts compared at a node, so that a hub costs no more per spoke


class Resolved(NamedTuple):
    rings: Walks  # of the pieces' darts
    leftover: Ints  # the chains in no ring
    odd_ends: list[int]  # a piece's end at a junction of each network that can be read in several ways


def resolve(pieces: Pieces, chains: Walks, materials: Ints) -> Resolved:
    """Sort chains into rings and leftovers. `materials` has one per piece."""
    nodes = pieces.node[chains.ends]
    is_closed = nodes[:, 0] == nodes[:, 1]
    if is_closed.all():
        return Resolved(chains, where(~is_closed), [])

    is_tail = ~is_closed & (pieces.degree[chains.ends] == 1).any(axis=1)
    graph = graph_of(pieces, chains, materials, where(~is_closed & ~is_tail))
    rings = [[2 * chain] for chain in where(is_closed).tolist()]
    odd_ends = []
    networks, bridges = split_networks(graph)
    for darts in networks:
        odd = [dart for dart in darts if len(graph.around[graph.node[dart]]) % 2]
        if odd:
            cells, certain = _cells(graph, darts)
            rings += cells
            odd_ends += [] if certain else [int(chains.ends.flat[odd[0]])]
        else:
            rings += _touching_rings(graph, darts)
    is_tail[bridges] = True
    return Resolved(_in_pieces(Walks.of(rings), chains), where(is_tail), odd_ends)


def _cells(graph: Graph, darts: list[int]) -> tuple[list[list[int]], bool]:
    """The rings of a network's filled cells, and whether doubled borders left no doubt about them."""
    faces, outside = _faces(graph, darts)
    face_of = {dart: face for face, ring in enumerate(faces) for dart in ring}
    filled = {outside: False}
    certain = True
    queue = [outside]
    for face in queue:
        for dart in faces[face]:
            beyond = face_of[dart ^ 1]
            alike = graph.shared[dart >> 1] and outside not in (face, beyond)
            if beyond not in filled:
                filled[beyond] = filled[face] == alike
                queue.append(beyond)
            certain &= filled[beyond] == (filled[face] == alike)
    if not certain:
        # Only a cell that lies wholly within one other is plainly a hole.
        for face, ring in enumerate(faces):
            neighbours = {face_of[dart ^ 1] for dart in ring}
            filled[face] = face != outside and (len(neighbours) > 1 or outside in neighbours)
    return [ring for face, ring in enumerate(faces) if filled[face]], certain


def _faces(graph: Graph, darts: list[int]) -> tuple[list[list[int]], int]:
    """The faces of a network as it is drawn in its plane, and which of them is the outside."""
    headings = graph.heading[darts]
    right, up, _ = np.linalg.svd(headings.T @ headings)[2]
    angle = dict(zip(darts, np.arctan2(headings @ up, headings @ right).tolist(), strict=True))
    following: dict[int, int] = {}
    for node in dict.fromkeys(graph.node[dart] for dart in darts):
        fan = sorted(graph.around[node], key=angle.__getitem__)
        following |= {dart ^ 1: fan[place - 1] for place, dart in enumerate(fan)}

    faces = []
    for dart in darts:
        ring = []
        while dart in following:
            ring.append(dart)
            dart = following.pop(dart)
        faces += [ring] if ring else []

    walks = Walks.of(faces)
    tails, heads = (graph.tip[ends] - graph.tip[darts[0]] for ends in (walks.darts, walks.darts ^ 1))
    areas = (np.cross(tails, heads) + graph.swept[walks.darts]) @ np.cross(right, up)
    return faces, int(np.bincount(walks.owner, areas).argmin())


def _touching_rings(graph: Graph, darts: list[int]) -> list[list[int]]:
    """Cycles that pass no node twice, each keeping to its material, its direction and its course."""
    unused = {node: dict.fromkeys(graph.around[node]) for node in {graph.node[dart] for dart in darts}}
    directed = all(2 * sum(dart & 1 for dart in here) == len(here) for here in unused.values())

    def mismatch(last: int, dart: int) -> tuple[bool, bool, float]:
        other_material = graph.material[last >> 1] != graph.material[dart >> 1]
        against = directed and bool((last ^ dart) & 1)
        return other_material, against, float(graph.heading[last ^ 1] @ graph.heading[dart])

    rings = []
    for dart in darts:
        walk: list[int] = []
        left_at: dict[int, int] = {}
        while dart in unused[graph.node[dart]]:
            node = graph.node[dart ^ 1]
            del unused[graph.node[dart]][dart], unused[node][dart ^ 1]
            left_at[graph.node[dart]] = len(walk)
            walk.append(dart)
            if node in left_at:
                rings.append(walk[left_at[node] :])
                del walk[left_at[node] :]
                for step in rings[-1]:
                    del left_at[graph.node[step]]
            if walk:
                choices = zip(reversed(unused[node]), range(_CHOICES), strict=False)
                dart = min((mismatch(walk[-1], choice), choice) for choice, _ in choices)[1]
    return rings


def _in_pieces(rings: Walks, chains: Walks) -> Walks:
    """Walks along chains, as walks along their pieces."""
    chain, backward = rings.darts >> 1, rings.darts & 1
    counts = np.diff(chains.starts)[chain]
    firsts = np.where(backward, 1 - chains.starts[chain + 1], chains.starts[chain])
    darts = chains.darts[np.abs(ranges(firsts, counts))] ^ backward.repeat(counts)
    return Walks(darts, starts_of(counts)[rings.starts])
