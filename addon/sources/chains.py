"""Mesh edges, chained into polylines through the vertices that they share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, mirrored, owners, ranges, starts_of
from ..core.base.connectivity import chains
from ..core.model.outline import Outline
from .source import check_size

_CANCELLED = 1e-3  # of their length: normals that add up to less, as round a tube, leave only rounding


@dataclass
class MeshEdges:
    """Holds the edges that make an outline. One that borders a chosen face runs the way that face does."""

    index: Ints  # (k,) in the mesh
    ends: Ints  # (k, 2) vertex indices
    normals: Floats  # (k, 3) of that face; zero where there is none
    materials: Ints  # (k,)

    def only(self, kept: Bools) -> MeshEdges:
        return MeshEdges(self.index[kept], self.ends[kept], self.normals[kept], self.materials[kept])


class Chains(NamedTuple):
    outline: Outline
    vertices: Ints  # (n,) the mesh's vertex at each of the outline's points
    edges: Ints  # (n,) the mesh's edge from each point to the next; -1 at the end of an open polyline


@np.errstate(invalid="ignore")  # an infinite coordinate is for the core to report
def chained(positions: Floats, edges: MeshEdges) -> Chains:
    """Returns the edges as polylines through the mesh's (v, 3) positions.

    A chain stops where other than two edges meet. It runs the way that most of its edges do.
    """
    check_size(len(edges.ends))
    vertex_at = edges.ends.ravel()  # edge e has the ends 2e and 2e + 1
    entries, starts = chains(vertex_at)
    order = np.minimum.reduceat(entries, starts[:-1]).argsort()  # open or closed, by their first edge
    counts = np.diff(starts)[order]
    entries = entries[ranges(starts[order], counts)]
    starts, chain = starts_of(counts), owners(counts)
    backward = (2 * np.bincount(chain, entries & 1) > counts)[chain]
    entries = np.where(backward, entries[mirrored(starts)] ^ 1, entries)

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
        outline.fronts = sides
    return Chains(outline, vertices, np.insert(edges.index[edge], starts[1:][~closed], -1))


def _commonest(values: Ints, group: Ints) -> Ints:
    """Returns the most frequent of the (k,) values in each group. `group` (k,) counts up from 0."""
    pairs, counts = np.unique(np.column_stack([group, values]), axis=0, return_counts=True)
    by_count = pairs[counts.argsort(kind="stable")]
    commonest = np.zeros(group[-1] + 1, np.int64)
    commonest[by_count[:, 0]] = by_count[:, 1]
    return commonest
