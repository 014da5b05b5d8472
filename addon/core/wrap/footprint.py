"""Finds the part of a chart that a figure lies on."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import XY, Bools, Ints, distinct, owners, ranges, where
from ..base.halfedges import following, half_edges_of
from ..base.vectors import SLANT, norms
from ..model.limits import CORNER
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices
from ..search.regions import labels_at
from .chart import Chart
from .faults import FOLDS, OVERLAPS
from .surface import blended

_FOLD = 0.01  # of the outline's size: two layers that are nearer on the surface are those of a sliver


def are_within(regions: Regions, xy: XY) -> Bools:
    """Returns whether each flat point lies in one of the regions."""
    points = np.stack([xy.real, xy.imag, 0 * xy.real], axis=1)
    zeros = np.zeros(len(xy), np.int64)
    is_within: Bools = (
        labels_at(regions, Vertices(regions.vertices.planes, points, xy, zeros, zeros))[0] != EMPTY
    )
    return is_within


def under(regions: Regions, chart: Chart) -> tuple[Ints, Ints]:
    """Returns the chart's triangles that the regions lie on, and the half-edges among them that it passes.

    Refuses regions that come round to lie on themselves.
    """
    xy = regions.vertices.xy
    places = chart.locate(xy)
    crossed = chart.crossings(places.triangle[regions.tails], xy[regions.tails], xy[regions.heads])
    centres = (chart.xy[::3] + chart.xy[1::3] + chart.xy[2::3]) / 3
    inner = where(are_within(regions, centres))
    seen = chart.locate(centres[inner])
    if chart.rank is None and len(hidden := where(seen.triangle != inner)):
        own = chart.points.reshape(-1, 3, 3)[inner[hidden]].mean(axis=1)
        apart = norms(own - blended(chart.points, seen.corners[hidden], seen.weights[hidden]))
        if apart.max() > _FOLD * chart.size * chart.frame.stretch[0, 0]:
            raise chart.frame.error(FOLDS, own[apart.argmax()])
    triangles = distinct(np.concatenate([places.triangle, crossed.edge // 3, seen.triangle]))
    _check_overlap(regions, chart, triangles)
    edges = half_edges_of(triangles)
    edges = edges[edges < chart.twin[edges]]
    if (chart.surface.bends[half_edges_of(chart.parent[triangles])] > math.cos(CORNER)).all():
        edges = edges[:0]  # only creases are asked for
    return triangles, np.append(
        crossed.edge, edges[are_within(regions, (chart.xy[edges] + chart.xy[following(edges)]) / 2)]
    )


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
    if are_within(regions, elsewhere).any():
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
