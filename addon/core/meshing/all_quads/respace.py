"""A coarse outline with a point for each corner of a block, and as many on both sides of each stroke.

Corners stay, and so do the ends of ladders. Each *run* between two of these is divided evenly by its
*weight*, which counts both its length and how much it turns.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, changes, distinct, is_among, owners, ranges, starts_of, where
from ...base.keys import pack, unpack
from ...base.shortcuts import Shortcuts, polar
from ...model.limits import CORNER
from ...model.regions import Edges, Regions
from ...model.vertices import Vertices
from ...search.chains import Chains, sound_shortcuts
from ...search.points import touches
from ..options import MeshOptions
from .curves import Curves, interpolated
from .ladders import Facing, facing_pieces, ladder_ends
from .scales import Scales
from .size_limit import check_quads
from .slivers import without_slivers

_KINK = math.radians(8)  # over a step of a quarter circle in 12; a corner too, between long edges
_SAMPLES = 5  # to a block's side, which tells where a ladder ends well enough
_MOST_SAMPLES = 250_000  # in a patch, if it can do with one to a side; they take 200 MB to triangulate
_SAG = 0.4  # of a stroke's width, by which a block's side may cut across a bend
_SPARE = 0.2  # of a block's weight, by which a run may be over without another block
_STROKE_END = 1.6  # steps; a straight run up to this long between corners is the end of a thick stroke
_QUADS_A_SIDE = 3  # that each side of a block along the outline makes at least
_MOST_LEAD = 0.45  # of a block, by which a point shifts to face its mate; more would crowd two together
_NECK = 32  # times narrower than the strokes, and than its distance from the ends of the chord across it
_ZIGZAG = 0.004  # radians: far over the skeleton's ties, and too little to show in its shading
_BLOCK = 2**20  # the weight of one block, in whole numbers


class Respaced(NamedTuple):
    """Holds a coarse outline, and the curves that its edges are chords of."""

    regions: Regions
    chords: Edges  # the same, before slivers are closed and any that rounding has crossed are split
    stations: Ints  # (chords, 2) of their tails and heads
    curves: Curves
    scales: Scales


def respaced(curves: Curves, scales: Scales, points: Vertices, options: MeshOptions) -> Respaced:
    """Returns the coarse outline. It passes on the same side of each loose point, or through it."""
    stops, chain = curves.stops, curves.chain_at(curves.stations)
    spans = Shortcuts(stops.xy, stops.entry < 0, stops.height)
    spans.fit(scales.detail[chain])
    corners = np.append(_corners(curves, scales, where(spans.is_kept)), _stations_at(curves, points))
    corners = distinct(corners)
    spans.fit(scales.detail[chain] / 8)
    samples = distinct(np.append(corners, curves.stations[spans.is_kept]))
    chain = curves.chain_at(corners)
    blocks = np.append(
        np.ones(len(corners)), (curves.last - curves.first) * curves.unit[curves.patch] / scales.step
    )
    patch = np.append(curves.patch[chain], curves.patch)
    check_quads(_QUADS_A_SIDE * blocks, patch, curves.regions.vertices.planes, options)
    each = (_MOST_SAMPLES / np.bincount(patch, blocks)[curves.patch]).clip(1, _SAMPLES)
    samples = _divided(curves, samples, scales.step / each)
    facing = facing_pieces(curves, samples, is_among(samples, corners))
    ends = distinct(np.append(corners, ladder_ends(curves, samples, corners, facing)))
    weights = _weights(curves, scales, samples, corners, scales.block_turn)
    stations = _spaced(curves, scales, samples, weights, ends, facing)
    stations = _uncrossing(curves, _with_necks(curves, scales, stations, corners), points)
    vertices = _out_of_line(curves, stations, corners) if options.has_slopes else curves.vertices_at(stations)
    chords, stations = curves.edges_through(stations, vertices)
    return Respaced(without_slivers(chords, scales.sliver), chords, stations, curves, scales)


def _corners(curves: Curves, scales: Scales, stops: Ints) -> Ints:
    """Returns the stations of the chains' ends, and of those stops at which the outline turns sharply."""
    stops = stops[(curves.stops.entry[stops] >= 0) & (curves.stops.entry[stops - 1] >= 0)]
    stations, xy = curves.stations[stops], curves.stops.xy
    chain = curves.chain_at(stations)
    # Looking past the nearest detail takes a tiny fillet for a corner, and noise for none.
    reach = np.minimum(2 * scales.detail[chain] / curves.unit[curves.patch[chain]], 2.0**60).astype(np.int64)
    before = curves.xy_at(np.maximum(stations - reach, curves.first[chain]))
    after = curves.xy_at(np.minimum(stations + reach, curves.last[chain]))
    turn = np.abs(np.angle((after - xy[stops]) * (xy[stops] - before).conj()))
    legs = np.abs(xy[stops + 1] - xy[stops]), np.abs(xy[stops] - xy[stops - 1])
    is_kink = (turn > _KINK) & (np.minimum(*legs) > scales.detail[chain] / scales.grain.detail)
    return np.concatenate([stations[(turn > CORNER) | is_kink], curves.first, curves.last])


def _stations_at(curves: Curves, points: Vertices) -> Ints:
    """Returns the stations of the stops that are one of the points."""
    stops = curves.stops
    if not len(points):
        return curves.stations[:0]
    xy, radius = points.xy * curves.zoom[points.patch], np.full(len(curves.zoom), 2.0**-46)
    return curves.stations[touches(xy, points.patch, stops.xy, stops.xy, stops.patch, radius).edge]


def _divided(curves: Curves, stations: Ints, step: Floats) -> Ints:
    """Returns the stations with more between them, no further apart than each chain's `step`."""
    chain, gaps = curves.chain_at(stations), np.diff(stations, append=stations[-1])
    counts = np.ceil(gaps * curves.unit[curves.patch[chain]] / step[chain]).clip(1).astype(np.int64)
    gap = owners(counts)
    return distinct(stations[gap] + gaps[gap] // counts[gap] * ranges(0 * counts, counts))


def _weights(curves: Curves, scales: Scales, samples: Ints, corners: Ints, most_turn: float) -> Ints:
    """Returns the weight of the outline up to each sample."""
    chain = curves.chain_at(samples[:-1])
    length, heading = polar(np.diff(curves.xy_at(samples)))
    turn = np.zeros(len(samples))
    turn[1:-1] = np.abs(np.angle(heading[1:] * heading[:-1].conj()))
    turn[samples.searchsorted(corners)] = 0
    # A long piece beside a short one is straight, so the turn between them is the short one's.
    before, after = np.append(0, length), np.append(length, 0)
    ahead = turn * (before / np.maximum(before + after, 1e-300))
    turn = ahead[:-1] + (turn - ahead)[1:]
    bend = np.maximum(turn / most_turn, np.sqrt(length * turn / (8 * _SAG * scales.width[chain])))
    weight = np.maximum(length / scales.step[chain], np.minimum(bend, length / (3 * scales.detail[chain])))
    return starts_of((weight * _BLOCK * (samples[:-1] != curves.last[chain])).astype(np.int64) + 1)


def _spaced(curves: Curves, scales: Scales, samples: Ints, weights: Ints, ends: Ints, facing: Facing) -> Ints:
    """Returns the `ends` with the stations that divide each run, alike on both sides of a ladder."""
    at_ends = interpolated(ends, samples, weights)
    total, chain = np.diff(at_ends).clip(1), curves.chain_at(ends[:-1])
    counts = np.ceil(total / _BLOCK - _SPARE).clip(1).astype(np.int64)
    chord = np.abs(np.diff(curves.xy_at(ends))) / scales.step[chain]
    counts[(total < _STROKE_END * _BLOCK) & (total < 1.05 * _BLOCK * chord)] = 1
    is_loop = (chord == 0) & (total > 2 * _BLOCK)
    counts += is_loop * (
        -counts % np.where(counts < 8, 4, 2)
    )  # a dot is then four blocks, and none a triangle

    middles = samples[facing.sample] + np.diff(samples)[facing.sample] // 2
    own, other = (
        ends.searchsorted(each, "right").clip(max=len(total)) - 1 for each in (middles, facing.across)
    )
    mate = _mates(own, other, np.diff(samples)[facing.sample], np.diff(ends))
    counts = np.where(mate >= 0, np.maximum(counts, counts[mate]), counts)

    # Both sides of a ladder go by the mean of their shares of the way, so that its rungs lie square.
    shares = (interpolated(middles, samples, weights) - at_ends[own]) / total[own]
    beyond = (interpolated(facing.across, samples, weights) - at_ends[other]) / total[other]
    lead = (np.where(facing.is_opposed, 1 - beyond, beyond) - shares) / 2 * total[own]
    paired = where((mate[own] == other) & (np.abs(lead) < _MOST_LEAD * _BLOCK) & ~is_among(middles, ends))
    known, table = np.append(ends, middles[paired]), distinct(np.append(samples, ends))
    order = known.argsort()
    lead = interpolated(table, known[order], np.append(0 * ends, lead[paired].astype(np.int64))[order])
    ceiling = at_ends[ends.searchsorted(table)]
    warped = np.maximum.accumulate(np.minimum(interpolated(table, samples, weights) + lead, ceiling))

    run = owners(counts - 1)
    wanted = at_ends[run] + total[run] * ranges(np.ones_like(counts), counts - 1) // counts[run]
    return distinct(np.append(ends, interpolated(wanted, warped, table)))


def _mates(own: Ints, other: Ints, lengths: Ints, totals: Ints) -> Ints:
    """Returns the run across the ladder from each, or -1, given the pieces of runs that face each other."""
    keys = distinct(pack(own, other))
    run, beyond = unpack(keys)
    shared = np.bincount(keys.searchsorted(pack(own, other)), lengths, len(keys))
    order = np.lexsort((-shared, run))
    best = order[changes(run[order])]
    best = best[(shared[best] > totals[run[best]] / 4) & (run[best] != beyond[best])]
    mate = np.full(len(totals), -1)
    mate[run[best]] = beyond[best]
    return np.where(mate[mate] == np.arange(len(mate)), mate, -1)


def _with_necks(curves: Curves, scales: Scales, stations: Ints, corners: Ints) -> Ints:
    """Returns the stations, and one across from each corner that all but touches a chord.

    The blocks beside that corner would else be slivers.
    """
    chain, reach = curves.chain_at(stations), np.zeros(len(curves.zoom))
    np.maximum.at(reach, curves.patch, scales.width / _NECK)
    tails, xy, tips = where(np.diff(chain) == 0), curves.xy_at(stations), curves.xy_at(corners)
    start, end, patch = xy[tails], xy[tails + 1], curves.patch[chain[tails]]
    tip, chord, share = touches(tips, curves.patch[curves.chain_at(corners)], start, end, patch, reach)
    along = (end - start)[chord]
    gap = np.abs(start[chord] + share * along - tips[tip])
    is_neck = _NECK * gap < np.minimum(share, 1 - share) * np.abs(along)
    is_neck &= (share > 0.01) & (share < 0.99)
    first = tails[chord[is_neck]]
    feet = stations[first] + np.rint(np.diff(stations)[first] * share[is_neck]).astype(np.int64)
    return distinct(np.append(stations, feet))


def _out_of_line(curves: Curves, stations: Ints, corners: Ints) -> Vertices:
    """Returns the vertices at the stations, in a faint zigzag where they are in line. Bending takes it out.

    The skeleton of edges that are in line but for rounding has slivers between them.
    """
    vertices = curves.vertices_at(stations)
    length, along = polar(np.diff(vertices.xy))
    straight = 1 + where(np.abs(np.angle(along[1:] * along[:-1].conj())) < _ZIGZAG / 4)
    straight = straight[~is_among(stations[straight], corners)]
    count = straight - stations.searchsorted(corners[corners.searchsorted(stations[straight]) - 1])
    room = np.minimum(length[straight - 1], length[straight])
    xy = vertices.xy[straight] + 1j * along[straight] * room * _ZIGZAG / 4 * (1 - 2 * (count & 1))
    planes, patch = vertices.planes, vertices.patch[straight]
    moved = Vertices.at(planes, planes.unproject(xy, vertices.heights()[straight], patch), patch)
    vertices.points[straight], vertices.xy[straight], vertices.source[straight] = moved.points, moved.xy, -1
    return vertices


def _uncrossing(curves: Curves, stations: Ints, points: Vertices) -> Ints:
    """Returns the stations, and more wherever a chord would pass over another's end or a loose point."""
    every = distinct(np.append(curves.stations, stations))
    stop = curves.stop_at(every)
    vertex = len(curves.regions.vertices) + np.arange(len(every))
    vertex = np.where(curves.stations[stop] == every, curves.stops.vertex[stop], vertex)
    stops = Chains(vertex, curves.xy_at(every), None, curves.stops.patch[stop], curves.stops.entry[stop])
    spans = Shortcuts(stops.xy, stops.entry < 0)
    spans.is_kept[every.searchsorted(stations)] = True
    anything = np.full(len(curves.zoom), np.inf)
    sound_shortcuts(stops, spans, anything)
    while len(points) and len(near := _near_points(stops, spans, points, curves.zoom)):
        spans.split(near)
        sound_shortcuts(stops, spans, anything)
    return every[spans.is_kept]


def _near_points(stops: Chains, spans: Shortcuts, points: Vertices, zoom: Floats) -> Ints:
    """Returns the spans that have a point within twice as far of their chords as they stray themselves."""
    tails = where(spans.is_kept & (stops.entry >= 0) & (spans.error > 2.0**-46))
    start, end, radius = stops.xy[tails], stops.xy[spans.head[tails]], np.zeros(len(zoom))
    np.maximum.at(radius, stops.patch[tails], 2 * spans.error[tails])
    xy = points.xy * zoom[points.patch]
    point, span, share = touches(xy, points.patch, start, end, stops.patch[tails], radius)
    distance = np.abs(start[span] + share * (end - start)[span] - xy[point])
    return distinct(tails[span[(distance <= 2 * spans.error[tails[span]]) & (share > 0) & (share < 1)]])
