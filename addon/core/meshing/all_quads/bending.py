"""Bends the straight sides of divided blocks on to the curves, and the rows behind them along."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import XY, Floats, Ints, where
from ...model.limits import SNAP_ULPS
from ...model.regions import Edges
from ...search.points import touches
from .curves import Curves
from .net import NO_CURVE, Net
from .splitting import heads_in

_LEVEL_ROUNDS = 24  # of averaging, which irons out the creases between blocks
_FLAT_ROWS = 3  # over which a shift dies away in a flat area at least; else as many as half a block has


def on_curves(net: Net, chords: Edges, chord_ends: Ints, slack: Floats) -> Net:
    """Returns the blocks with the stations of those sides that lie along a chord, given its (k, 2) stations.

    A rim may lie its patch's `slack` away from its chord.
    """
    ends = net.held_ends()
    xy, patch = net.blocks.vertices.xy[ends], net.patch[ends[0]]
    zoom, given = chords.vertices.zoom(), chords.vertices
    exact = SNAP_ULPS * given.planes.ulps(given.largest_coordinates())
    start, end = (given.xy * zoom[given.patch])[np.stack([chords.tails, chords.heads])]
    reach, middles = (exact + 2 * slack) * zoom, xy.mean(axis=0) * zoom[patch]
    side, chord, _ = touches(middles, patch, start, end, given.patch[chords.tails], reach).nearest()
    tail, head = chords.vertices.xy[chords.tails[chord]], chords.vertices.xy[chords.heads[chord]]
    local = (xy[:, side] - tail) / (head - tail)
    shares = np.where(xy[:, side] == head, 1, local.real.clip(0, 1))
    first, last = chord_ends[chord].T
    found = np.where(shares == 1, last, first + np.rint((last - first) * shares).astype(np.int64))
    is_along = np.abs((local[1] - local[0]).imag) <= np.abs((local[1] - local[0]).real) / 8
    # An inner edge that is a little off may be the contour of a narrow band.
    is_along &= (net.twin[net.held.edges[side]] < 0) | (
        np.abs(local.imag.mean(axis=0) * (head - tail)) <= exact[patch[side]]
    )
    stations = net.held.stations.copy()
    stations[side[is_along]] = found.T[is_along]
    return replace(net, held=net.held._replace(stations=stations))


def bent(net: Net, curves: Curves) -> XY:
    """Returns where the vertices go. A bevel's rows shift as their rim does, in step with their length."""
    chosen = where(net.held.stations[:, 0] != NO_CURVE)
    edges, tails, twin = net.held.edges[chosen], net.faces.ravel(), net.twin
    vertex, stations = net.held_ends()[:, chosen].ravel(), net.held.stations[chosen].T.ravel()
    shift, is_set = np.zeros(len(net.xy), np.complex128), np.zeros(len(net.xy), np.bool_)
    exact = curves.xy_at(stations) * (net.blocks.vertices.zoom() / curves.zoom)[net.patch[vertex]]
    shift[vertex], is_set[vertex], is_set[net.pinned] = exact - net.xy[vertex], True, True
    is_held = ~net.is_free()
    rows_left = np.maximum(np.bincount(net.held.origin)[net.held.origin[chosen]] // 2, _FLAT_ROWS) + 1
    while len(edges):
        a, b, c, d = (tails[(edges & ~3) | (edges + k & 3)] for k in range(4))
        below, above = net.xy[b] - net.xy[a], net.xy[c] - net.xy[d]
        share = ((above * below.conj()).real / (np.abs(below) ** 2 + 1e-300)).clip(0, 2)
        is_slope = net.is_slope[edges >> 2]
        share = np.where(is_slope, share, np.minimum(share, 1) * (1 - 1 / rows_left))
        lower, upper = np.append(a, b), np.append(d, c)
        is_new = ~is_set[upper] & (np.tile(is_slope, 2) | ~is_held[upper])
        new: Ints = upper[is_new]
        moves = (shift[lower] * np.tile(share, 2))[is_new]
        shift[new] = 0
        np.add.at(shift, new, moves / np.bincount(new, minlength=1)[new])
        is_set[new] = True
        edges, rows_left = twin[edges ^ 2], rows_left - ~is_slope
        onward = where(is_new.reshape(2, -1).any(axis=0) & (edges >= 0) & (rows_left > 1))
        edges, rows_left = edges[onward], rows_left[onward]
    xy: XY = net.xy + shift
    xy[vertex] = exact
    return xy


def with_levels(net: Net, curves: Curves | None = None) -> Net:
    """Returns the quads of outlines that are not flat as smooth sheets, with their rims on any curves."""
    given, levels = net.blocks.vertices, net.blocks.vertices.heights()
    is_warped = (given.largest(levels) + given.largest(-levels) > given.planes.tolerance)[net.patch]
    if not is_warped.any():
        return net
    level, tails = net.level.copy(), net.faces.ravel()
    if curves is not None:
        chosen = where((net.held.stations[:, 0] != NO_CURVE) & is_warped[tails[net.held.edges]])
        level[tails[net.held.edges[chosen]]] = curves.vertices_at(net.held.stations[chosen, 0]).heights()
    edges = where((net.is_free() & is_warped)[tails])
    tails, heads = tails[edges], heads_in(net.faces).ravel()[edges]
    weight = 1 / np.abs(net.xy[heads] - net.xy[tails])
    weight /= np.bincount(tails, weight, 1)[tails]
    for _ in range(_LEVEL_ROUNDS):
        level += np.bincount(tails, weight * (level[heads] - level[tails]), len(level))
    return replace(net, level=level)
