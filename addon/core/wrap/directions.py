"""The directions on a surface: the normals that it is shaded by, and those along which heights rise."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Bools, Floats, Ints, dense_ids, where
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, heads_of
from ..base.vectors import crosses, dots, norms, unit
from ..model.limits import CORNER
from .chart import Chart, areas_of
from .faults import TOO_DEEP, TOO_HIGH
from .surface import Surface

_LONGEST_MITER = 3.0
_LEAST_SQUEEZE = 0.05  # of a triangle's area: what an offset must leave of it, not to count as folded
_MOST_FOLDED = 0.3  # of the footprint; less is put down to a rough surface, and smoothed
_MOST_SMOOTHING = 60  # rounds


def corner_normals(surface: Surface) -> Floats:
    """Returns the (3t, 3) normals of the surface, shaded smooth but for its creases."""
    fan = _fans(surface, _creases(surface))
    return _mean_normals(surface, fan).take(fan, axis=0)


def rising_directions(chart: Chart, under: Ints, crossed: Ints, height: float) -> Floats:
    """Returns for each corner of the chart the step that takes it a length of 1 off the faces round it.

    The result lies on the triangles `under`, and passes the `crossed` half-edges, so a crease there is
    mitred. Refuses a `height`, negative for a depth, at which the surface's offset folds.
    """
    surface, is_crease = chart.surface, _creases(chart.surface)
    mitred = _creases_between(chart, crossed, is_crease)
    is_crease[mitred] = is_crease[surface.twin[mitred]] = False
    fan = _fans(surface, is_crease)
    steps = _unit_offsets(surface, fan, _mean_normals(surface, fan))
    if len(mitred):
        at_crease = np.unique(fan[np.append(mitred, following(mitred))])
        own = where(np.isin(fan, at_crease))
        planes = surface.normals[own // 3], surface.angles[own]
        steps[at_crease] = miters(at_crease.searchsorted(fan[own]), *planes, _LONGEST_MITER)

    triangles = np.unique(chart.parent[under])
    corners, areas = half_edges_of(triangles), surface.areas[triangles]
    is_rough = np.zeros(len(steps), np.bool_)
    for attempt in range(_MOST_SMOOTHING):
        folded = where(_are_folded(surface, corners, height * steps.take(fan[corners], axis=0)))
        if not len(folded):
            return chart.spread(steps.take(fan, axis=0))
        if not attempt and areas[folded].sum() > _MOST_FOLDED * areas.sum():
            break
        is_rough[fan[half_edges_of(triangles[folded])]] = True
        if attempt % 3 == 2:
            is_rough[fan[is_rough[heads_of(fan)]]] = True
        smoothed = _unit_offsets(surface, fan, _smoothed(surface, fan, steps))
        steps = np.where(is_rough[:, None], smoothed, steps)
    place = surface.points[surface.corners[3 * triangles[folded[0]]]]
    raise chart.frame.error(TOO_DEEP if height < 0 else TOO_HIGH, place)


def tangents(chart: Chart, normals: Floats) -> Floats:
    """Returns the (3k, 3) directions of flat X at the chart's corners, square to their normals."""
    xy, points = chart.frame.lengths_of(chart.xy), chart.points
    second, third = (xy[1::3] - xy[::3]).imag[:, None], (xy[2::3] - xy[::3]).imag[:, None]
    own = unit((points[1::3] - points[::3]) * third - (points[2::3] - points[::3]) * second).repeat(3, axis=0)
    weighed = own * areas_of(xy).repeat(3)[:, None]
    shared = unit(_sums(chart.corners, weighed)).take(chart.corners, axis=0)
    along = np.where((dots(shared, own) > math.cos(CORNER / 2))[:, None], shared, own)
    return unit(along - dots(along, normals)[:, None] * normals)


def _creases(surface: Surface) -> Bools:
    return surface.bends < math.cos(CORNER)


def _creases_between(chart: Chart, crossed: Ints, is_crease: Bools) -> Ints:
    """Returns the surface's creased half-edges that lie along these of the chart."""
    if not is_crease.any():
        return crossed[:0]
    crossed = crossed[chart.twin[crossed] >= 0]
    edges = half_edges_of(chart.parent[crossed // 3])
    beyond = chart.parent[chart.twin[crossed] // 3].repeat(3)
    creases: Ints = edges[(chart.surface.twin[edges] // 3 == beyond) & is_crease[edges]]
    return creases


def _fans(surface: Surface, is_crease: Bools) -> Ints:
    """Returns a number for each corner, shared with those at its vertex that no crease parts it from."""
    if not is_crease.any():
        return surface.corners
    is_split = np.zeros(len(surface.points), np.bool_)
    is_split[surface.corners[is_crease]] = True
    corners = where(is_split[surface.corners])
    joined = corners[(surface.twin[corners] >= 0) & ~is_crease[corners]]
    fan = surface.corners.copy()
    roots = components(len(fan), joined, following(surface.twin[joined]))[corners]
    fan[corners] = len(surface.points) + dense_ids(roots)[0]
    return fan


def _sums(group: Ints, vectors: Floats) -> Floats:
    return np.stack([np.bincount(group, each) for each in vectors.T], axis=1)


def _weights(surface: Surface) -> Floats:
    """Returns angle times area at each corner. Neither long triangles nor a fillet then tilt a normal."""
    return surface.angles * surface.areas.repeat(3)


def _mean_normals(surface: Surface, fan: Ints) -> Floats:
    return unit(_sums(fan, surface.normals.repeat(3, axis=0) * _weights(surface)[:, None]))


def _unit_offsets(surface: Surface, fan: Ints, directions: Floats) -> Floats:
    """Returns the directions of the fans, lengthened to rise by 1 over their faces on average."""
    weights = _weights(surface)
    rises = dots(directions.take(fan, axis=0), surface.normals.repeat(3, axis=0))
    rise = np.bincount(fan, weights * rises) / np.maximum(np.bincount(fan, weights), 1e-300)
    return directions / np.maximum(rise, 1 / _LONGEST_MITER)[:, None]


def miters(group: Ints, normals: Floats, weights: Floats, longest: float) -> Floats:
    """Returns for each group of weighted planes the shortest step that rises by about 1 over all of them."""
    weighed = normals * weights[:, None]
    matrices = _sums(group, (weighed[:, :, None] * normals[:, None]).reshape(-1, 9)).reshape(-1, 3, 3)
    slack = 1e-3 * np.bincount(group, weights)[:, None, None] + 1e-30  # for planes that are nearly one
    steps = np.linalg.solve(matrices + slack * np.eye(3), _sums(group, weighed)[..., None])[..., 0]
    limited: Floats = steps * (longest / np.maximum(norms(steps), longest))[:, None]
    return limited


def _smoothed(surface: Surface, fan: Ints, steps: Floats) -> Floats:
    """Returns the mean direction of each fan's neighbours, of which the nearest weigh most."""
    tails, heads = np.append(fan, heads_of(fan)), np.append(heads_of(fan), fan)
    return unit(_sums(tails, steps.take(heads, axis=0) / np.tile(surface.lengths, 2)[:, None] ** 2))


def _are_folded(surface: Surface, corners: Ints, offsets: Floats) -> Bools:
    """Returns whether each triangle all but vanishes, or turns over, on its way to these (3k, 3) offsets."""
    normals, areas = surface.normals[corners[::3] // 3], surface.areas[corners[::3] // 3]
    sides, shifts = surface.sides.take(corners, axis=0), np.diff(offsets.reshape(-1, 3, 3), axis=1)
    linear = dots(crosses(sides[::3], shifts[:, 1]) + crosses(shifts[:, 0], sides[1::3]), normals)
    square = dots(crosses(shifts[:, 0], shifts[:, 1]), normals)
    lowest = (-linear / np.maximum(2 * square, 1e-300)).clip(0, 1)  # the area is a parabola in the height
    least = np.minimum(linear * lowest + square * lowest**2, linear + square)
    is_folded: Bools = 2 * areas + least < _LEAST_SQUEEZE**2 * 2 * areas
    return is_folded
