"""Convex faces that are being split into smaller ones, with what their corners and edges carry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import (
    Floats,
    Ints,
    dense_ids,
    first_extremes,
    owners,
    ranges,
    reversed_corners,
    ring_successors,
    starts_of,
    where,
)
from ..base.keys import edge_keys
from ..base.vectors import crosses, dots
from ..polygons import fans

UNCHECKED = 1
"""The mark of an edge that a split has drawn, and that is not yet known to follow the surface."""

FIXED = 2
"""The mark of an edge that is shared with the target, and so may not be split."""


class Faces(NamedTuple):
    """Holds faces, whose corners index vertices that are kept elsewhere."""

    corners: Ints  # (c,)
    starts: Ints  # (faces + 1,)
    face: Ints  # (faces,) the face of the unsplit mesh that each lies in
    values: Floats  # (c, k) which vary linearly along each edge
    marks: Ints  # (c,) bits of the edge that begins at each corner

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @property
    def heads(self) -> Ints:
        """Returns the vertex that follows each corner."""
        return self.corners[ring_successors(self.starts)]

    def take(self, faces: Ints) -> Faces:
        sizes = self.sizes[faces]
        rows = ranges(self.starts[faces], sizes)
        return Faces(
            self.corners[rows],
            starts_of(sizes),
            self.face[faces],
            self.values.take(rows, axis=0),
            self.marks[rows],
        )

    @staticmethod
    def joined(parts: Sequence[Faces]) -> Faces:
        corners, _, *rest = map(np.concatenate, zip(*parts, strict=True))
        return Faces(corners, starts_of(np.concatenate([part.sizes for part in parts])), *rest)

    def turned_over(self) -> Faces:
        """Returns the faces with their corners running the other way round."""
        rows = reversed_corners(self.starts)
        marks = self.marks[rows[ring_successors(self.starts)]]
        return self._replace(corners=self.corners[rows], values=self.values.take(rows, axis=0), marks=marks)

    def edges(self, corners: Ints) -> tuple[Ints, Ints, Ints]:
        """Returns the edge that begins at each of these corners, and the lower and higher end of each."""
        tails, heads = self.corners[corners], self.heads[corners]
        edge, sample = dense_ids(edge_keys(tails, heads))
        return edge, np.minimum(tails, heads)[sample], np.maximum(tails, heads)[sample]


class Cuts(NamedTuple):
    """Holds new vertices on edges: edge after edge, and from the lower end of each to its higher."""

    edge: Ints
    along: Floats
    vertex: Ints


def with_cuts(pieces: Faces, corners: Ints, edge: Ints, cuts: Cuts) -> tuple[Faces, Ints]:
    """Returns the faces with more corners along their sides, and how many follow each corner that they had.

    `edge` is the one that begins at each of the given `corners`.
    """
    per_edge = np.bincount(cuts.edge, minlength=edge.max(initial=-1) + 1)
    counts, first = np.zeros((2, len(pieces.corners)), np.int64)
    counts[corners], first[corners] = per_edge[edge], starts_of(per_edge)[edge]
    owner, places, onward = owners(counts + 1), starts_of(counts + 1), ring_successors(pieces.starts)
    tail = owners(counts)
    step = ranges(np.zeros_like(counts), counts)
    is_backward = pieces.corners[tail] > pieces.corners[onward[tail]]
    cut = first[tail] + np.where(is_backward, counts[tail] - 1 - step, step)
    share = np.where(is_backward, 1 - cuts.along[cut], cuts.along[cut]).astype(pieces.values.dtype)
    vertex, values, new = pieces.corners[owner], pieces.values.take(owner, axis=0), places[tail] + 1 + step
    vertex[new] = cuts.vertex[cut]
    values[new] += share[:, None] * (pieces.values.take(onward[tail], axis=0) - values[new])
    return Faces(vertex, places[pieces.starts], pieces.face, values, pieces.marks[owner]), counts


def split(pieces: Faces, corners: Ints, edge: Ints, cuts: Cuts, points: Floats) -> Faces:
    """Returns triangles that fill the faces and have the cuts among their vertices, which are at `points`."""
    rings, counts = with_cuts(pieces, corners, edge, cuts)
    sizes = rings.sizes
    triangles = fans(rings.starts)
    if len(cut := where(sizes > pieces.sizes)):
        most = first_extremes(counts, pieces.starts[:-1], np.maximum)[cut]
        rows = ranges(starts_of(sizes - 2)[cut], sizes[cut] - 2)
        triangles[rows] = _ladders(rings, cut, starts_of(counts + 1)[most], counts[most], points)
    rows = triangles.ravel()
    is_side = ring_successors(rings.starts)[rows] == triangles[:, [1, 2, 0]].ravel()
    marks = np.where(is_side, rings.marks[rows] & ~UNCHECKED, UNCHECKED)
    face = pieces.face.repeat(sizes - 2)
    return Faces(
        rings.corners[rows], 3 * np.arange(len(face) + 1), face, rings.values.take(rows, axis=0), marks
    )


def _ladders(rings: Faces, faces: Ints, side: Ints, on_side: Ints, points: Floats) -> Ints:
    r"""Returns the (t, 3) corners of triangles between the side that has most cuts and the rest of each face.

    o---o-------o---o     The side's own ends have one triangle each, so none has three corners in line.
    | \ | \   / | / |
    s---o---o---o---e
    """
    first, sizes = rings.starts[faces], rings.sizes[faces]

    def corner(face: Ints, steps: Ints) -> Ints:
        return np.asarray(first[face] + (side[face] - first[face] + steps) % sizes[face])

    def point(face: Ints, steps: Ints) -> Floats:
        return points.take(rings.corners[corner(face, steps)], axis=0)

    # Each triangle moves on by one edge: along the side, counted forward from its start, or backward.
    every, face = np.arange(len(faces)), owners(sizes - 2)
    starts = starts_of(sizes - 2)
    step = np.arange(len(face)) - starts[face]
    is_forward = step <= on_side[face]
    steps = np.where(is_forward, step, on_side[face] - step - 1)
    heading = (point(every, on_side + 1) - point(every, 0 * every)).take(face, axis=0)
    middle = dots(point(face, steps) + point(face, steps + 1), heading)
    middle[starts[:-1]], middle[starts[:-1] + on_side] = -np.inf, np.inf
    is_forward = is_forward[np.lexsort((middle, face))]
    forward = is_forward.cumsum() - is_forward
    forward -= forward[starts[face]]
    backward = forward - step - 1
    steps = np.stack([forward, np.where(is_forward, forward + 1, backward - 1), backward])
    return corner(face, steps).T


def with_centres(triangles: Faces, vertex: Ints, weights: Floats) -> Faces:
    """Returns three triangles for each, round a new vertex at its (t, 3) barycentric weights."""
    values = triangles.values.reshape(len(vertex), 3, -1)
    centres = np.einsum("tk,tkd->td", weights.astype(values.dtype), values).repeat(3, axis=0)
    onward, marks = ring_successors(triangles.starts), np.full((len(triangles.corners), 3), UNCHECKED)
    marks[:, 0] = triangles.marks
    return Faces(
        np.stack([triangles.corners, triangles.heads, vertex.repeat(3)], axis=1).ravel(),
        3 * np.arange(len(marks) + 1),
        triangles.face.repeat(3),
        np.stack([triangles.values, triangles.values[onward], centres], axis=1).reshape(marks.size, -1),
        marks.ravel(),
    )


def in_order(triangles: Faces, points: Floats, as_quads: bool) -> Faces:
    """Returns the triangles sorted by `face`, and merged into quads where that is wanted and possible."""
    ordered = triangles.take(triangles.face.argsort(kind="stable"))
    return _paired(ordered, points) if as_quads else ordered


def _paired(triangles: Faces, points: Floats) -> Faces:
    """Returns the faces with each two successive triangles of one `face` merged, if the quad is convex."""
    tails, heads = triangles.corners.reshape(-1, 3), triangles.heads.reshape(-1, 3)
    is_shared = (tails[:-1, :, None] == heads[1:, None]) & (heads[:-1, :, None] == tails[1:, None])
    first, mine, theirs = (is_shared & (np.diff(triangles.face) == 0)[:, None, None]).nonzero()
    own, other = 3 * first[:, None], 3 * first[:, None] + 3
    quads = np.hstack([other + (theirs[:, None] + [1, 2]) % 3, own + (mine[:, None] + [1, 2]) % 3])
    sides = points[triangles.corners[np.roll(quads, -1, axis=1)]] - points[triangles.corners[quads]]
    turns = crosses(sides, np.roll(sides, -1, axis=1))
    straight = 0.01 * np.sqrt(dots(sides, sides) * np.roll(dots(sides, sides), -1, axis=1))
    normal = turns.sum(axis=1, keepdims=True)
    convex = where((dots(turns, normal) > straight * np.sqrt(dots(normal, normal))).all(axis=1))
    # Of a run of such pairs, every second one is taken.
    run = first[convex] - np.arange(len(convex))
    taken = convex[(np.arange(len(convex)) - run.searchsorted(run)) % 2 == 0]
    is_single = np.ones(len(tails), np.bool_)
    is_single[first[taken]] = is_single[first[taken] + 1] = False
    rows, starts = quads[taken].ravel(), 4 * np.arange(len(taken) + 1)
    merged = Faces(
        triangles.corners[rows],
        starts,
        triangles.face[first[taken]],
        triangles.values[rows],
        triangles.marks[rows],
    )
    return Faces.joined([merged, triangles.take(where(is_single))])
