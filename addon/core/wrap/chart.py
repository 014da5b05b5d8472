"""A chart: triangles of a surface, laid out in flat space under an outline."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, grouped_order, where
from ..base.halfedges import following, half_edges_of, heads_of, others
from ..search.buckets import PlaneTriangles
from .frame import Frame
from .surface import Surface, blended, twins_of

# Every point is looked up this far aside, in sizes of the outline, so that none lies exactly on an edge.
_ASIDE = 1e-10 * (0.8191725 + 0.5735467j)
_SLIVER = 2e-4  # of the outline's size


class Places(NamedTuple):
    """Holds points of a chart."""

    triangle: Ints  # -1 for a point that the chart does not cover
    weights: Floats  # (n, 3) barycentric

    @property
    def corners(self) -> Ints:
        return half_edges_of(self.triangle).reshape(-1, 3)


class Crossings(NamedTuple):
    """Holds where segments cross the edges of a chart, segment by segment and in order along each."""

    segment: Ints
    along: Floats  # the share of the segment that comes before
    edge: Ints  # the half-edge by which it leaves a triangle
    across: Floats  # the share of that half-edge

    def blend(self, values: Floats) -> Floats:
        """Returns the values at the crossings, given a row for each corner of the chart."""
        tails = values.take(self.edge, axis=0)
        return tails + self.across[:, None] * (values.take(following(self.edge), axis=0) - tails)


@dataclass(frozen=True)
class Chart:
    """Holds counter-clockwise triangles. One of the surface may be here several times, or in pieces."""

    frame: Frame
    surface: Surface
    bounds: Floats  # (2, 2) the box round the outline
    parent: Ints  # (k,) the surface's triangle
    corners: Ints  # (3k,) the chart's own vertices
    xy: XY  # (3k,) by corner
    weights: Floats | None = None  # (3k, 3) of each corner in its parent; None where it is the parent's own
    rank: Floats | None = None  # (3k,) where triangles overlap, the one in which this is least is seen
    is_torn: Bools | None = None  # (3k,) the surface goes on past the half-edge, but could not be laid out
    noise: float = 0.0  # how far a straight line may be pushed aside by the way that the chart was made

    @cached_property
    def twin(self) -> Ints:
        return twins_of(self.corners)

    @cached_property
    def points(self) -> Floats:
        """Returns the (3k, 3) corners in space."""
        return self.spread(self.surface.points.take(self.surface.corners, axis=0))

    @cached_property
    def size(self) -> float:
        return float((self.bounds[1] - self.bounds[0]).max())

    @cached_property
    def _triangles(self) -> PlaneTriangles:
        return PlaneTriangles(self.xy.reshape(-1, 3).T, self.bounds + np.array([[-0.01], [0.01]]) * self.size)

    @cached_property
    def _steps(self) -> tuple[XY, XY, Ints]:
        """Returns for each half-edge its direction, the corner beyond it, and the two ways on past that."""
        right, left = others(self.twin)
        onward = np.where(self.twin < 0, -1, np.stack([left, right])).T.ravel()
        return (heads_of(self.xy) - self.xy).conj(), self.xy[left], onward

    def spread(self, values: Floats) -> Floats:
        """Returns a row for each corner of the chart, from one for each corner of the surface."""
        corners = half_edges_of(self.parent)
        if self.weights is None:
            return values.take(corners, axis=0)
        return blended(values, corners.reshape(-1, 3).repeat(3, axis=0), self.weights)

    def layers_at(self, xy: XY) -> tuple[Ints, Places]:
        """Returns each point paired with every place of the chart that is there."""
        point, triangle, weights = self._triangles.holding(xy + _ASIDE * self.size)
        return point, Places(triangle, weights)

    def locate(self, xy: XY) -> Places:
        """Returns the place that is seen at each point."""
        point, found = self.layers_at(xy)
        seen = np.arange(len(point))
        if self.rank is not None and not changes(point).all():
            order = grouped_order(point, blended(self.rank[:, None], found.corners, found.weights)[:, 0])
            seen = order[changes(point[order])]
        places = Places(np.full(len(xy), -1), np.zeros((len(xy), 3)))
        places.triangle[point[seen]], places.weights[point[seen]] = found.triangle[seen], found.weights[seen]
        return places

    def crossings(self, triangle: Ints, tails: XY, heads: XY) -> Crossings:
        """Returns the crossings of segments that begin in these triangles, by walking along each."""
        sides, beyond, onward = self._steps
        start, end, heading = tails + _ASIDE * self.size, heads + _ASIDE * self.size, (heads - tails).conj()
        is_left = [(heading * (self.xy[3 * triangle + k] - start)).imag > 0 for k in range(3)]
        edge = 3 * triangle + (is_left[2] & ~is_left[1]) + 2 * (is_left[0] & ~is_left[2])
        segment, first, found = np.arange(len(edge)), edge, []
        while True:
            going = where(((sides[edge] * (end[segment] - self.xy[edge])).imag < 0) & (edge >= 0))
            segment, edge = segment[going], edge[going]
            found.append((segment, edge))
            if not len(going):
                break
            edge = onward[2 * edge + ((heading[segment] * (beyond[edge] - start[segment])).imag > 0)]
            edge[edge == first[segment]] = -1  # it goes round in an overturned sliver
        segment, edge = map(np.concatenate, zip(*found, strict=True))
        order = segment.astype(np.min_scalar_type(len(tails))).argsort(kind="stable")
        segment, edge = segment[order], edge[order]
        heading = heading[segment]
        offset, side = heading * (self.xy[edge] - tails[segment]), heading * sides[edge].conj()
        across = (-offset.imag / np.maximum(side.imag, 1e-300)).clip(0, 1)
        along = (offset.real + across * side.real) / (heading.real**2 + heading.imag**2)
        return Crossings(segment, along.clip(0, 1), edge, across)


def areas_of(xy: XY) -> Floats:
    """Returns the signed areas of triangles, given their (3k,) corners."""
    areas: Floats = ((xy[1::3] - xy[::3]).conj() * (xy[2::3] - xy[::3])).imag / 2
    return areas


def are_upright(xy: XY, size: float) -> Bools:
    """Returns whether each triangle, of (3k,) corners, runs counter-clockwise or is too thin to matter.

    A sliver of the surface may turn over in any map that is not linear, and a walk passes it all the same.
    """
    longest = np.abs(xy - heads_of(xy)).reshape(-1, 3).max(axis=1)
    is_upright: Bools = areas_of(xy) > -_SLIVER * size * longest
    return is_upright


def box_round(xy: XY, margin: float = 0.0) -> Floats:
    """Returns the (2, 2) lowest and highest corner of the box round points, grown by the margin."""
    low, high = (xy.real.min(), xy.imag.min()), (xy.real.max(), xy.imag.max())
    box: Floats = np.array([low, high]) + np.array([[-margin], [margin]])
    return box


def reach_into(xy: XY, box: Floats, sides: int = 3) -> Bools:
    """Returns whether the box round each polygon, of so many of these corners, meets this one."""
    beyond = (
        (xy.real < box[0, 0])
        + 2 * (xy.real > box[1, 0])
        + 4 * (xy.imag < box[0, 1])
        + 8 * (xy.imag > box[1, 1])
    )
    meets: Bools = np.bitwise_and.reduce([beyond[k::sides] for k in range(sides)]) == 0
    return meets


def shares_within(tails: XY, heads: XY, box: Floats) -> tuple[Floats, Floats]:
    """Returns the shares of each segment at which it enters a box and leaves it. A miss leaves first."""
    enters, leaves = np.zeros(len(tails)), np.ones(len(tails))
    for start, end, limits in ((tails.real, heads.real, box[:, 0]), (tails.imag, heads.imag, box[:, 1])):
        step = np.where(end == start, 1e-100, end - start)
        one, other = (limits[0] - start) / step, (limits[1] - start) / step
        enters, leaves = (
            np.maximum(enters, np.minimum(one, other)),
            np.minimum(leaves, np.maximum(one, other)),
        )
    return enters, leaves
