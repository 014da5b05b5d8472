"""The *footprint* of a result: its regions, cut back to where the chart can carry them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement.overlay import overlay
from ..base.arrays import XY, Bools, Ints, distinct, owners, ranges, where
from ..base.halfedges import following
from ..base.vectors import SLANT
from ..model.figure import Figure
from ..model.regions import EMPTY, Regions
from ..model.rings import Rings
from ..model.vertices import Vertices
from ..search.regions import islands_of, labels_at
from .chart import Chart, shares_within
from .faults import FOLDS, HANGS_OVER, MISSES, OVERLAPS
from .surface import blended

# How far a cut keeps from the edge of the chart, so that a merged solid has some wall left there.
_CLEAR_ULPS, _CLEAR_SHARE = 64, 2e-5


def on_chart(figure: Figure, chart: Chart) -> tuple[Figure, tuple[str, ...]]:
    """Returns a flat figure without what hangs over the chart's edges, and a warning if anything did."""
    regions = given = figure.regions
    ulp = max(chart.frame.ulp(chart.points) / chart.frame.stretch[0, 0], _ulp_of(regions))
    margin = max(_CLEAR_ULPS * ulp, _CLEAR_SHARE * chart.size)
    edges, tails, heads = _seen_borders(chart, margin)
    if len(edges):
        strips = _strips(tails, heads, margin)
        regions = overlay(
            regions, [strips], np.ones(1, np.bool_), lambda old, new: old if new == EMPTY else EMPTY
        )
    if len(regions.tails):
        regions = _covered_islands(regions, chart)
    if regions is given:
        return figure, ()
    if chart.is_torn is not None and (is_torn := chart.is_torn[edges]).any():
        _check_tears(given, chart, edges[is_torn], tails[is_torn], heads[is_torn])
    if not len(regions.tails):
        raise chart.frame.error(MISSES)
    kept = where(labels_at(regions, figure.points.vertices)[0] != EMPTY)
    figure = replace(figure, regions=regions, points=figure.points.take(kept))
    (area, length), (left, _) = _measures(given), _measures(regions)
    is_cut = area - left > 2 * margin * length  # less is lost where it only reaches the edge
    return figure, (HANGS_OVER.format(target=chart.frame.name),) if is_cut else ()


def _ulp_of(regions: Regions) -> float:
    return float(regions.vertices.planes.ulps(regions.vertices.largest_coordinates())[0])


def _measures(regions: Regions) -> tuple[float, float]:
    """Returns the area of the regions, and the length of their rims."""
    rims, xy = where(regions.right == EMPTY), regions.vertices.xy - regions.vertices.xy[0]
    tails, heads = xy[regions.tails[rims]], xy[regions.heads[rims]]
    return float((tails.conj() * heads).imag.sum() / 2), float(np.abs(heads - tails).sum())


def _seen_borders(chart: Chart, margin: float) -> tuple[Ints, XY, XY]:
    """Returns the half-edges at which the chart ends, and their ends, as far as the outline's box reaches."""
    edges = where(chart.twin < 0)
    tails, heads = chart.xy[edges], chart.xy[following(edges)]
    enters, leaves = shares_within(tails, heads, chart.bounds + np.array([[-2], [2]]) * margin)
    near = where(enters < leaves)
    edges, shares = edges[near], np.linspace(enters[near], leaves[near], 5)
    samples = tails[near] + shares * (heads - tails)[near]
    if chart.rank is not None and len(edges):
        seen = chart.locate(samples.ravel())
        ranks = blended(chart.rank[:, None], seen.corners, seen.weights).reshape(shares.shape)
        own = chart.rank[edges] + shares * (chart.rank[following(edges)] - chart.rank[edges])
        is_hidden = (seen.triangle.reshape(shares.shape) >= 0) & (ranks < own - 1e-4 * chart.rank.max())
        shown = where(~is_hidden.all(axis=0))
        edges, samples = edges[shown], samples[:, shown]
    return edges, samples[0], samples[-1]


def _strips(tails: XY, heads: XY, margin: float) -> Rings:
    """Returns a thin hexagon round each segment, whose pointed ends leave no spike at a bend."""
    along = margin * np.exp(1j * np.angle(heads - tails))
    ends = [heads + along * turn for turn in (-1j, 1.5, 1j)] + [
        tails - along * turn for turn in (-1j, 1.5, 1j)
    ]
    xy, zeros = np.stack(ends, axis=1).ravel(), np.zeros(len(tails), np.int64)
    points = np.stack([xy.real, xy.imag, 0 * xy.real], axis=1)
    starts, fronts = np.arange(0, len(xy) + 1, 6), np.zeros((len(tails), 3))
    return Rings(points, np.full(len(xy), -1), starts, zeros, zeros, zeros, fronts)


def _covered_islands(regions: Regions, chart: Chart) -> Regions:
    """Returns the islands that lie on the chart. None lies partly on it."""
    is_off = chart.locate(regions.vertices.xy).triangle < 0
    if not is_off.any():
        return regions
    island = islands_of(regions)
    return regions.take(where(np.bincount(island, is_off)[island[regions.tails]] == 0))


def _check_tears(regions: Regions, chart: Chart, edges: Ints, tails: XY, heads: XY) -> None:
    """Refuses regions that reach one of these segments, along which the unfolding is torn."""
    samples = np.linspace(tails, heads, 16)
    if len(inside := where(_are_within(regions, samples.ravel()))):
        raise chart.frame.error(FOLDS, chart.points[edges[inside[0] % len(edges)]])


def _are_within(regions: Regions, xy: XY) -> Bools:
    points = np.stack([xy.real, xy.imag, 0 * xy.real], axis=1)
    zeros = np.zeros(len(xy), np.int64)
    is_within: Bools = (
        labels_at(regions, Vertices(regions.vertices.planes, points, xy, zeros, zeros))[0] != EMPTY
    )
    return is_within


def under(regions: Regions, chart: Chart) -> tuple[Ints, Ints]:
    """Returns the chart's triangles that the regions lie on, and the half-edges that their edges cross.

    Refuses regions that come round to lie on themselves.
    """
    xy = regions.vertices.xy
    places = chart.locate(xy)
    crossed = chart.crossings(places.triangle[regions.tails], xy[regions.tails], xy[regions.heads])
    centres = (chart.xy[::3] + chart.xy[1::3] + chart.xy[2::3]) / 3
    inner = where(_are_within(regions, centres))
    seen = chart.locate(centres[inner]).triangle
    if chart.rank is None and (seen != inner).any():
        raise chart.frame.error(FOLDS, chart.points[3 * inner[seen != inner][0]])
    triangles = distinct(np.concatenate([places.triangle, crossed.edge // 3, seen]))
    _check_overlap(regions, chart, triangles)
    return triangles, crossed.edge


def _check_overlap(regions: Regions, chart: Chart, triangles: Ints) -> None:
    """Refuses regions of which two parts lie on one point of the surface."""
    # The layouts of one triangle have their centres at one point in space.
    centres = chart.points.reshape(-1, 3, 3)[triangles].sum(axis=1) @ SLANT
    order = np.lexsort((centres, chart.parent[triangles]))
    same = where(np.diff(centres[order]) == 0)
    if not len(same):
        return
    one, other = triangles[order[same]], triangles[order[same + 1]]
    copy = np.full(len(chart.parent), -1)
    copy[one], copy[other] = other, one
    samples = _just_inside(regions, chart.size)
    places = chart.locate(samples)
    twice = where((places.triangle >= 0) & (copy[places.triangle] >= 0))
    elsewhere = (chart.xy.reshape(-1, 3)[copy[places.triangle[twice]]] * places.weights[twice]).sum(axis=1)
    if _are_within(regions, elsewhere).any():
        raise chart.frame.error(OVERLAPS)


def _just_inside(regions: Regions, size: float) -> XY:
    """Returns points along the left of the edges, a thousandth of the size apart at most."""
    tails, heads = regions.vertices.xy[regions.tails], regions.vertices.xy[regions.heads]
    counts = np.ceil(1000 * np.abs(heads - tails) / size).astype(np.int64).clip(1)
    edge = owners(counts)
    shares = (ranges(0 * counts, counts) + 0.5) / counts[edge]
    along = (heads - tails)[edge]
    samples: XY = tails[edge] + along * (shares + 1e-7j * size / np.abs(along))
    return samples
