"""Mesh edges, chained into polylines through the vertices that they share."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints, owners, starts_of, where
from ..core.outline import Outline
from .source import check_size

_CANCELLED = 1e-3  # normals that add up to less than this share of their length point nowhere


@dataclass
class Edges:
    """The edges of an outline. One that borders a face runs the way that face does."""

    index: Ints  # (k,) in the mesh
    ends: Ints  # (k, 2) vertex indices
    normals: Floats  # (k, 3) of the face beside each; zero where there is none
    materials: Ints  # (k,)

    def only(self, kept: Bools) -> Edges:
        return Edges(self.index[kept], self.ends[kept], self.normals[kept], self.materials[kept])


@np.errstate(invalid="ignore")  # an infinite coordinate is for the core to report
def chained(positions: Floats, edges: Edges) -> tuple[Outline, Ints]:
    """The outline, and the vertex index of each of its points.

    A chain stops where other than two edges meet. It runs the way that most of its edges do.
    """
    check_size(len(edges.ends))
    vertex_at = edges.ends.ravel()  # edge e has the ends 2e and 2e + 1
    entries, counts = _walk(_partners(vertex_at))
    starts, chain = starts_of(counts), owners(counts)
    backward = (2 * np.bincount(chain, entries & 1) > counts)[chain]
    mirrored = (starts[:-1] + starts[1:] - 1)[chain] - np.arange(len(entries))
    entries = np.where(backward, entries[mirrored] ^ 1, entries)

    last = vertex_at[entries[starts[1:] - 1] ^ 1]
    closed: Bools = last == vertex_at[entries[starts[:-1]]]
    vertices = np.insert(vertex_at[entries], starts[1:][~closed], last[~closed])
    edge = entries >> 1
    outline = Outline(positions[vertices], starts_of(counts + ~closed), None if closed.all() else closed)
    if edges.materials.any():
        outline.materials = _commonest(edges.materials[edge], chain)
    if edges.normals.any():
        lengths = np.linalg.norm(np.diff(positions[edges.ends[edge]].astype(np.float64), axis=1), axis=2)
        sides = np.add.reduceat(edges.normals[edge] * lengths, starts[:-1])
        sides[np.linalg.norm(sides, axis=1) < _CANCELLED * np.bincount(chain, lengths[:, 0])] = 0
        outline.sides = sides
    return outline, vertices


def _partners(vertex_at: Ints) -> Ints:
    """For each end of an edge, the only other end at its vertex, or -1."""
    order = vertex_at.argsort(kind="stable")
    paired = order[where(np.bincount(vertex_at)[vertex_at[order]] == 2)]
    partners = np.full(len(vertex_at), -1)
    partners[paired] = paired.reshape(-1, 2)[:, ::-1].ravel()
    return partners


def _walk(partners: Ints) -> tuple[Ints, Ints]:
    """The end by which each edge is entered, chain by chain, and the edges in each chain."""
    partner_of = partners.tolist()
    seen = bytearray(len(partners) // 2)
    chains = []
    for end in [*where(partners < 0).tolist(), *range(0, len(partners), 2)]:
        if not seen[end >> 1]:
            chain = []
            while end >= 0 and not seen[end >> 1]:
                seen[end >> 1] = True
                chain.append(end)
                end = partner_of[end ^ 1]
            chains.append(chain)
    chains.sort(key=min)  # open and closed ones alike keep the order of their edges
    entries = np.array([end for chain in chains for end in chain], np.int64)
    return entries, np.array([len(chain) for chain in chains], np.int64)


def _commonest(values: Ints, group: Ints) -> Ints:
    """The most frequent value in each group."""
    pairs, counts = np.unique(np.column_stack([group, values]), axis=0, return_counts=True)
    by_count = pairs[counts.argsort(kind="stable")]
    commonest = np.zeros(group[-1] + 1, np.int64)
    commonest[by_count[:, 0]] = by_count[:, 1]
    return commonest
