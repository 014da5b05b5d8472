"""Cuts off what hangs over the edges of a chart."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrangement.overlay import overlay
from ..base.arrays import XY, Floats, Ints, inverse, where
from ..base.halfedges import following, heads_of
from ..base.vectors import dots
from ..model.figure import Figure
from ..model.regions import EMPTY, Regions
from ..model.rings import Rings
from ..search.regions import islands_of
from .chart import Chart, reach_into, shares_within
from .faults import FOLDS, HANGS_OVER, MISSES, TAKEN
from .footprint import are_within
from .surface import blended

# How far a cut keeps from the edge of the chart, so that a merged solid has some wall left there.
_CLEAR_ULPS, _CLEAR_SHARE = 64, 2e-5
_MOST_SETBACK = 2.0  # heights, which is enough for a wedge of 30 degrees
_SILHOUETTE = 0.25  # depths: a round target is thick enough for a projected cut this far inside it
_BY_WALL = 1e-3  # of the size, by which a result keeps from a wall: more than its own may bulge
_LONGEST_MITER = 4.0


def on_chart(
    figure: Figure, chart: Chart, height: float, is_projection: bool
) -> tuple[Figure, tuple[str, ...]]:
    """Returns a flat figure without what hangs over the chart's edges, and a warning if anything did.

    A result that is so high keeps back from a wall that leans over it. One that is cut in, which has a
    negative `height`, keeps back from an edge under which the target slopes away.
    """
    regions = given = figure.regions
    if not len(chart.parent):
        raise chart.frame.error(MISSES)
    ulp = regions.vertices.planes.ulps(regions.vertices.largest_coordinates())[0]
    ulp = max(chart.frame.ulp(chart.points) / chart.frame.stretch[0, 0], float(ulp))
    hair = max(_CLEAR_ULPS * ulp, _CLEAR_SHARE * chart.size)
    edges, shares = _seen_borders(
        chart, _LONGEST_MITER * (hair + _MOST_SETBACK * abs(height) + _BY_WALL * chart.size)
    )
    _check_borders(given, chart, edges, shares)
    if len((strips := _strips(chart, edges, shares, hair, height, is_projection)).patch):
        regions = overlay(regions, [strips], np.ones(1, np.bool_), _unless_covered)
    if len(regions.tails):
        regions = _covered_islands(regions, chart)
    if regions is given:
        return figure, ()
    if not len(regions.tails):
        raise chart.frame.error(MISSES)
    points = figure.points.take(where(are_within(regions, figure.points.vertices.xy)))
    (area, length), (left, new_length) = _measures(given), _measures(regions)
    # Less is lost where it only reaches the edge, or is parted at a step.
    is_cut = area - left > 2 * hair * length + _BY_WALL * chart.size * max(new_length - length, 0)
    warnings = (HANGS_OVER.format(target=chart.frame.name),) if is_cut else ()
    return replace(figure, regions=regions, points=points), warnings


def _unless_covered(label: int, strip: int) -> int:
    return label if strip == EMPTY else EMPTY


def _measures(regions: Regions) -> tuple[float, float]:
    """Returns the area of the regions, and the length of their rims."""
    rims, xy = where(regions.right == EMPTY), regions.vertices.xy - regions.vertices.xy[0]
    tails, heads = xy[regions.tails[rims]], xy[regions.heads[rims]]
    return float((tails.conj() * heads).imag.sum() / 2), float(np.abs(heads - tails).sum())


def _seen_borders(chart: Chart, reach: float) -> tuple[Ints, Floats]:
    """Returns the half-edges at which the chart ends, and the (2, k) shares of each that are in reach."""
    edges = where(chart.twin < 0)
    box = chart.bounds + np.array([[-reach], [reach]])
    shares = np.stack(shares_within(chart.xy[edges], chart.xy[following(edges)], box))
    near = where(shares[0] < shares[1])
    edges, shares = edges[near], shares[:, near]
    if chart.rank is None or not len(edges):
        return edges, shares
    samples = np.linspace(shares[0], shares[1], 5)
    seen = chart.locate(_along(chart.xy, edges, samples).ravel())
    ranks = blended(chart.rank[:, None], seen.corners, seen.weights).reshape(samples.shape)
    is_hidden = ranks < _along(chart.rank, edges, samples) - 1e-4 * np.abs(chart.rank).max()
    shown = where(~(is_hidden & (seen.triangle.reshape(samples.shape) >= 0)).all(axis=0))
    return edges[shown], shares[:, shown]


def _along(values: NDArray[Any], edges: Ints, shares: Floats) -> NDArray[Any]:
    """Returns the values at shares of half-edges, given one for each corner."""
    between: NDArray[Any] = (1 - shares) * values[edges] + shares * values[following(edges)]
    return between


def _check_borders(regions: Regions, chart: Chart, edges: Ints, shares: Floats) -> None:
    """Refuses regions that reach one of these borders at a tear in the unfolding, or at an earlier result."""
    mesh, is_taken = chart.frame.target.mesh, None
    if mesh.is_ground is not None:
        is_shared = np.zeros(len(mesh.points), np.bool_)
        is_shared[mesh.corners[~mesh.is_ground.repeat(np.diff(mesh.face_starts))]] = True
        ends = chart.spread(is_shared[chart.surface.vertex[chart.surface.corners], None] * 1.0)[:, 0]
        is_taken = np.minimum(ends, heads_of(ends)) > 0.999
    for is_barred, cause in ((chart.is_torn, FOLDS), (is_taken, TAKEN)):
        if is_barred is not None and len(barred := where(is_barred[edges])):
            samples = _along(chart.xy, edges[barred], np.linspace(shares[0, barred], shares[1, barred], 16))
            if len(inside := where(are_within(regions, samples.ravel()))):
                raise chart.frame.error(cause, chart.points[edges[barred[inside[0] % len(barred)]]])


def _strips(
    chart: Chart, edges: Ints, shares: Floats, hair: float, height: float, is_projection: bool
) -> Rings:
    """Returns strips along the borders, mitred to each other so that they leave no notch in an outline."""
    borders = where(chart.twin < 0)
    onward = following(borders)
    while len(inner := where(chart.twin[onward] >= 0)):
        onward[inner] = following(chart.twin[onward[inner]])
    after = borders.searchsorted(onward)
    before, own = inverse(after), borders.searchsorted(edges)
    inward = 1j * np.exp(1j * np.angle(chart.xy[following(borders)] - chart.xy[borders]))
    at_ends, turn = np.stack([own, after[own]]), inward[before] + inward
    is_tip = np.abs(turn[at_ends]) < 2 / _LONGEST_MITER  # as at the end of a slit, which is squared off
    across = np.where(is_tip, inward[own], 2 / np.where(is_tip, 1, turn[at_ends].conj()))
    past = hair * is_tip * inward[own] * np.array([[1j], [-1j]])
    setback = _setbacks(chart, borders, height, is_projection)
    middle = _along(chart.xy, edges, shares)

    def moved(widths: Floats | float) -> XY:
        """Returns the (2, k) ends of the borders, moved into the chart by these widths."""
        tail, head = widths * across + past
        ends: XY = middle + ((1 - shares) * tail + shares * head)  # so that neighbours agree exactly
        return ends

    right, near = moved(-hair), moved(hair)[::-1]
    far = moved(hair + np.maximum(setback[before], setback)[at_ends])[::-1]
    # Where the border bends, a wide strip may cross itself. The narrow one still parts the two sides.
    wide = where(setback[own] + setback[before[own]] + setback[after[own]] > 0)
    quads = np.hstack([np.vstack([right, near]), np.vstack([right, far])[:, wide]])
    quads = quads[:, reach_into(quads.T.ravel(), chart.bounds, 4)]
    xy, zeros = quads.T.ravel(), np.zeros(quads.shape[1], np.int64)
    points = np.stack([xy.real, xy.imag, 0 * xy.real], axis=1)
    points = points.astype(np.float32).astype(np.float64) if chart.frame.is_single else points
    starts, fronts = np.arange(0, len(xy) + 1, 4), np.zeros((len(zeros), 3))
    return Rings(points, np.full(len(xy), -1), starts, zeros, zeros, zeros, fronts)


def _setbacks(chart: Chart, edges: Ints, height: float, is_projection: bool) -> Floats:
    """Returns how far a result of this height must keep from each of these borders of the chart."""
    surface, parent = chart.surface, chart.parent[edges // 3]
    twin = surface.twin[3 * parent + edges % 3]
    if chart.weights is not None:  # a slice's edge may lie inside its parent
        weights = chart.weights[edges] + chart.weights[following(edges)]
        twin = np.where(
            weights.min(axis=1) > 0, -1, surface.twin[3 * parent + (weights.argmin(axis=1) + 1) % 3]
        )
    rising = chart.frame.axes[2] if is_projection else surface.normals[parent]
    under = -dots(surface.normals[twin // 3], rising)  # how far the face beyond looks down
    slope = (1.2 * under / np.sqrt(np.maximum(1 - under**2, 1e-12))).clip(0, _MOST_SETBACK)
    slope = np.where(slope > 1e-4, slope, 0)
    is_foot = dots(surface.sides[following(twin)], surface.normals[parent]) > 0  # the face beyond goes up
    if height >= 0:
        return np.where((twin >= 0) & is_foot & (under > -0.5), height * slope + _BY_WALL * chart.size, 0)
    is_round = is_projection & (under > -0.1) & (np.abs(under) > 1e-4)
    return np.where((twin >= 0) & ~is_foot, -height * (slope + _SILHOUETTE * is_round), 0)


def _covered_islands(regions: Regions, chart: Chart) -> Regions:
    """Returns the islands that lie on the chart. None lies partly on it."""
    is_off = chart.locate(regions.vertices.xy).triangle < 0
    if not is_off.any():
        return regions
    island = islands_of(regions)
    return regions.take(where(np.bincount(island, is_off)[island[regions.tails]] == 0))
