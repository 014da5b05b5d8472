"""Offsets whose raw curves would cross too often, by a cascaded union.

Thinning cannot help where many islands or long teeth lie within one offset distance: each one's curve
crosses all the others. So the contours are cut into short strips, and neighbours are united a few at a
time, then their unions, and so on. What is buried is gone before it can cross much.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrangement import Labelling, Rule, arrange, rings_of
from ..base.arrays import Bools, Ints, changes, chunks, dense_ids, ring_successors, starts_of, where
from ..base.keys import pack
from ..model.errors import OutlineError
from ..model.limits import MAX_CROSSINGS
from ..model.planes import Planes
from ..model.rings import Rings
from ..search.boxes import cells_of, z_order
from .contours import Contours
from .strips import RawCurves, Stretches

_HALF_TURN = 64  # the weight of a half turn left, and of an inner join: fine enough for whole numbers
_STRIP_WEIGHT = 4 * _HALF_TURN  # so that the curve of one strip crosses itself only a few times
_AT_ONCE = 4  # strips or unions: more would cross more often, and fewer need more rounds
_PAIRS_PER_CORNER, _FREE_PAIRS = 12, 2_000  # up to here one arrangement is quicker than the cascade
_POINTS_PER_CALL = 1 << 13  # bounds the memory that crossings take
_CELLS = 1 << 16  # along each axis, so that a cell's number fits in the low half of a key


def crowded_patches(contours: Contours, distance: float) -> Bools:
    """Returns for each patch whether far more pairs of turns lie within the distance than it has corners."""
    patches = len(contours.vertices.planes.shape)
    patch, weights = contours.vertices.patch[contours.vertex], _weights(contours, distance)
    turns = where(weights > 0)
    # Far cells may share a number, which only makes the estimate a little high.
    xy = contours.corners.xy[turns].view(np.float64) % (distance * _CELLS) / distance
    number = xy.astype(np.int64).reshape(-1, 2) @ np.array([1, _CELLS]) % _CELLS**2
    cell, sample = dense_ids(pack(patch[turns], number))
    pairs = np.bincount(patch[turns[sample]], (np.bincount(cell, weights[turns]) / _HALF_TURN) ** 2, patches)
    corners = np.bincount(patch, minlength=patches)
    crowded: Bools = pairs > _PAIRS_PER_CORNER * corners + _FREE_PAIRS
    crowded |= pairs > corners + MAX_CROSSINGS / 8  # one arrangement might pass the limit
    return crowded


def _weights(contours: Contours, distance: float) -> Ints:
    """Returns for each corner a measure of how much its join, outer or inner, adds to the raw curve."""
    corners = contours.corners
    arcs = np.rint(corners.turn.clip(min=0) * (_HALF_TURN / np.pi)).astype(np.int64)
    return np.where(corners.need_inner_joins(distance), _HALF_TURN, arcs)


def united_strips(raw: RawCurves, distance: float) -> Iterator[Rings]:
    """Yields rings that wind round all that the contours sweep, by label, and that seldom cross."""
    strips = raw.strips(_short_stretches(raw.contours, distance))
    group = dense_ids(pack(strips.patch, strips.materials))[0]  # only strips of one label may unite
    order = np.lexsort((_nearness(strips, raw.planes), group))
    strips, group = strips.take(order), group[order]
    place = np.arange(len(group)) - group.searchsorted(group)
    while len(group):
        place //= _AT_ONCE
        is_done = place[group.searchsorted(group, side="right") - 1] == 0
        yield strips.take(where(is_done))
        rest = where(~is_done)
        if not len(rest):
            return
        strips, group, place = strips.take(rest), group[rest], place[rest]
        strips, sample = _united(strips, changes(group) | changes(place), raw.planes)
        group, place = group[sample], place[sample]


def _short_stretches(contours: Contours, distance: float) -> Stretches:
    """Returns stretches of one label. Each shares an edge with the next, as rounding would open a crack."""
    total = starts_of(_weights(contours, distance))
    within = total[:-1] - total[contours.starts[:-1]].repeat(contours.counts)
    label_changes = contours.label_changes()
    is_cut = label_changes | changes(within // _STRIP_WEIGHT)
    is_cut[contours.starts[:-1]] = True
    contour, first, last = Stretches.between(contours, is_cut)
    overlaps = ~label_changes[last] & (first != last)
    return Stretches(contour, first, np.where(overlaps, ring_successors(contours.starts)[last], last))


def _nearness(strips: Rings, planes: Planes) -> Ints:
    """Returns each strip's Morton code within its patch, which is close for strips that lie close."""
    centres = np.add.reduceat(
        strips.points / strips.counts.repeat(strips.counts)[:, None], strips.starts[:-1]
    )
    xy = planes.project(centres, strips.patch)
    firsts, patch = where(changes(strips.patch)), changes(strips.patch).cumsum() - 1
    xy -= xy[firsts][patch]
    reach = np.maximum.reduceat(np.abs(xy), firsts).clip(min=1e-300)[patch]
    return z_order(cells_of((xy / reach + 1 + 1j) * 2**28))


def _united(rings: Rings, begins_group: Bools, planes: Planes) -> tuple[Rings, Ints]:
    """Returns the rings of each group's union, and for each of these a ring of its group."""
    firsts = where(begins_group)
    bounds, group = np.append(firsts, len(begins_group)), begins_group.cumsum() - 1
    unions, samples = [], []
    for chunk in chunks(np.diff(rings.starts[bounds]), _POINTS_PER_CALL):
        members, patch = np.arange(bounds[chunk.start], bounds[chunk.stop]), rings.patch[firsts[chunk]]
        own = replace(planes.take(patch), shape=np.arange(len(patch)))
        try:
            apart = replace(rings.take(members), patch=group[members] - chunk.start)
            union = rings_of(arrange(apart, own, Labelling.by_rule(Rule.POSITIVE, own)))
        except OutlineError as error:
            error.index = int(planes.shape[patch[error.index]])
            raise
        samples.append(firsts[chunk][union.patch])
        unions.append(replace(union, patch=patch[union.patch], shape=planes.shape[patch[union.patch]]))
    return Rings.joined(unions), np.concatenate(samples)
