"""Contours: closed walks along edges, whose right side is about to be swept.

Where several edges meet, a contour keeps to the wedge on its right. So only a wedge of more than
180 degrees gets a join, whichever rings or lines its two edges came from.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..arrangement import loops_of
from ..base.arrays import Bools, Floats, Ints, inverse, mirrored, ranges, ring_successors, starts_of, where
from ..base.vectors import ring_areas
from ..model.regions import EMPTY, Edges, Regions
from ..model.rings import Rings
from ..model.vertices import Vertices
from ..pen.raw import Corners

_DOUBLES_BACK = np.pi - 1e-3  # a half turn, less what rounding does to the angle between short edges


class CornerRole(IntEnum):
    """Says what a corner gets if it turns left."""

    JOIN = 0
    CAP = 1  # the loose end of a line
    NOTHING = 2  # the tip of a slit, which only seems to turn left


@dataclass
class Contours:
    """Holds closed walks along edges, patch by patch."""

    vertices: Vertices
    vertex: Ints  # (corners,)
    label: Ints  # (corners,) of the edge that leaves each
    role: Ints  # (corners,)
    starts: Ints  # (contours + 1,)

    @cached_property
    def corners(self) -> Corners:
        return Corners.of(self.vertices.xy[self.vertex], self.starts)

    @property
    def counts(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def patch(self) -> Ints:
        return self.vertices.patch[self.vertex[self.starts[:-1]]]

    def label_changes(self) -> Bools:
        """Returns for each corner whether it lies between edges of two labels."""
        changed: Bools = self.label != self.label[inverse(ring_successors(self.starts))]
        return changed

    def hole_radii(self) -> Floats:
        """Returns for each clockwise contour a radius that no circle in it exceeds, and else infinity."""
        firsts, zoom = self.starts[:-1], self.vertices.zoom()[self.patch]
        xy = self.vertices.xy[self.vertex]
        rays = (xy - xy[firsts].repeat(self.counts)) * zoom.repeat(self.counts)
        areas = ring_areas(rays, self.starts)
        axes = rays.view(np.float64).reshape(-1, 2)
        width = (np.maximum.reduceat(axes, firsts) - np.minimum.reduceat(axes, firsts)).min(axis=1)
        radii = np.minimum(width / 2, np.sqrt(np.abs(areas) / np.pi)) / zoom
        return np.where(areas < 0, radii, np.inf)

    def are_convex(self) -> Bools:
        """Returns whether each contour goes round just once and never turns back, so cannot cross itself."""
        return np.add.reduceat(np.abs(self.corners.turn), self.starts[:-1]) < 2 * np.pi + 1e-3

    def rings(self) -> Rings:
        """Returns the contours as rings, each with the label of its first edge."""
        vertices, labels = self.vertices, self.label[self.starts[:-1]]
        points, source = vertices.points.take(self.vertex, axis=0), vertices.source[self.vertex]
        return Rings.on_planes(vertices.planes, points, self.starts, self.patch, labels, source)

    def only(self, wanted: Bools) -> Contours:
        return self if wanted.all() else self.take(where(wanted))

    def take(self, contours: Ints) -> Contours:
        counts = self.counts[contours]
        return self._select(ranges(self.starts[contours], counts), starts_of(counts))

    def through(self, corners: Ints) -> Contours:
        """Returns the same contours with only these corners, which are given in order."""
        return self._select(corners, corners.searchsorted(self.starts))

    def _select(self, corners: Ints, starts: Ints) -> Contours:
        return Contours(self.vertices, self.vertex[corners], self.label[corners], self.role[corners], starts)


def rim_contours(regions: Regions, outward: bool) -> Contours:
    """Returns the rims, with the empty side on their right or, if not `outward`, the filled one."""
    rims = where(regions.right == EMPTY)
    tails, heads, labels = regions.tails[rims], regions.heads[rims], regions.left[rims]
    if outward:
        tails, heads, labels = heads[::-1], tails[::-1], labels[::-1]
    return _against_loops(Edges(regions.vertices, tails, heads, labels, np.full(len(rims), EMPTY)))


def line_contours(lines: Edges) -> Contours:
    """Returns the contours along both sides of edges that have one label, and may cross and overlap."""
    contours = _against_loops(lines)
    degree = np.bincount(contours.vertex)[contours.vertex]
    # Between two edges that overlap, a contour turns back just as it does round the tip of both.
    turn = contours.corners.turn
    is_tip = np.bincount(contours.vertex, np.abs(turn) <= _DOUBLES_BACK)[contours.vertex] == 0
    is_slit = (turn > _DOUBLES_BACK) & ~is_tip
    role = np.select([degree == 1, is_slit], [CornerRole.CAP, CornerRole.NOTHING], CornerRole.JOIN)
    return replace(contours, role=role)


def _against_loops(edges: Edges) -> Contours:
    sides, (members, starts) = edges.sides(), loops_of(edges)
    members = members[mirrored(starts)]
    role = np.full(len(members), CornerRole.JOIN)
    contours = Contours(edges.vertices, sides.heads[members], sides.labels[members], role, starts)
    return contours.take(contours.patch.argsort(kind="stable"))
