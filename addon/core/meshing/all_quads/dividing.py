"""Lifted blocks into the finished quads of their caps."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, where
from ...model.caps import Caps
from ...model.vertices import Vertices
from ...search.points import touches
from ..options import MeshOptions
from .bending import bent, on_curves, with_levels
from .blocks import paired
from .curves import Curves
from .cushion_rows import with_cushion_rows
from .loops import with_even_loops, with_loops
from .net import NO_CURVE, Net
from .respace import Respaced
from .ridges import sloping
from .smoothing import approached, relaxed, shortened, squared

_ROOM = 0.97  # of the longest edge that pieces are cut to, which leaves the rest for bending and smoothing
_LOOPED_SKEW = math.radians(78)  # of a block. The loop takes up a flat corner, but it must be convex first
_BARE_SKEW = math.radians(55)  # without a loop, a block's corner on the rim stays as it is
_MOST_SQUARED = 300_000  # vertices in a patch; if most are skewed, as in a comb, that takes 1 kB for each
_MOST_DOUBLED = 50_000  # quads of a cushion; with all its rows it has seven times as many, and takes 1 GB


def divided(caps: Caps, outline: Respaced, loose: Vertices, options: MeshOptions) -> Net:
    """Returns the blocks of lifted triangles as quads on the true outline."""
    mesh, curves, grain = caps.front.mesh, outline.curves, outline.scales.grain
    net = net_of(caps, loose, _LOOPED_SKEW if grain.has_loops else _BARE_SKEW)
    net = on_curves(net, outline.chords, outline.stations, outline.scales.sliver)
    longest = outline.scales.longest * (mesh.vertices.zoom() / curves.zoom)

    net = smoothed(_cut(net, 2 - net.is_slope.repeat(4), options), 4, curves)
    net = smoothed(with_loops(net, ~net.is_slope & grain.has_loops), 16, curves)
    wanted, stretch = _pieces_for_length(net, _ROOM * longest), grain.stretch
    if stretch > 1:
        wanted = np.where(net.twin < 0, wanted, _pieces_for_length(net, stretch * longest))
    wanted = np.maximum(wanted, _pieces_for_curves(net, outline))
    pinned, patch = net.pinned, net.patch[net.faces[:, 0]]
    has_room = np.bincount(patch, minlength=len(longest)) < _MOST_DOUBLED
    if options.inflates:  # four rows across a stroke would show as facets
        wanted = np.maximum(wanted, 1 + (has_room[patch] & ~net.is_slope).repeat(4))
    net = _bent(_cut(net, wanted, options), curves)
    if options.makes_solid and not options.inflates:
        net = with_even_loops(net, outline.scales.loop * (mesh.vertices.zoom() / curves.zoom))
    net = replace(smoothed(net, 3, longest=longest), pinned=pinned)
    net = no_longer_than(net, longest, options)
    return with_levels(
        with_cushion_rows(net, longest, has_room, options) if options.inflates else net, curves
    )


def net_of(caps: Caps, loose: Vertices, most_skew: float) -> Net:
    """Returns the caps' triangles as blocks, in pairs whose corners are within `most_skew` of square."""
    mesh, is_slope = caps.front.mesh, sloping(caps)
    return Net.of(caps, paired(mesh, is_slope, most_skew), is_slope, vertices_at(mesh.vertices, loose))


def vertices_at(vertices: Vertices, points: Vertices) -> Ints:
    """Returns the vertices that lie at the points."""
    zoom = vertices.zoom()
    xy, radius = vertices.xy * zoom[vertices.patch], np.full(len(zoom), 2.0**-46)
    return touches(points.xy * zoom[points.patch], points.patch, xy, xy, vertices.patch, radius).edge


def smoothed(net: Net, rounds: int, curves: Curves | None = None, longest: Floats | None = None) -> Net:
    """Returns the quads bent to any curves and smoothed, with their sides kept to each patch's `longest`."""
    if curves is not None:
        net = _bent(net, curves)
    flat, is_free = net.faces[~net.is_slope], net.is_free()
    has_room = np.bincount(net.patch)[net.patch] < _MOST_SQUARED
    xy = squared(relaxed(net.xy, flat, is_free, rounds), flat, is_free & has_room)
    most = None if longest is None else longest[net.patch[flat[:, 0]]]
    return net.moved(
        approached(net.xy, xy if most is None else shortened(xy, flat, is_free, most), flat, most)
    )


def no_longer_than(net: Net, longest: Floats, options: MeshOptions) -> Net:
    """Returns the quads, cut until no side is longer than its patch's `longest`."""
    while (wanted := _pieces_for_length(net, longest * (1 + 1e-12))).max() > 1:
        net = _cut(net, wanted, options)
    return net


def _bent(net: Net, curves: Curves) -> Net:
    return net.moved(approached(net.xy, bent(net, curves), net.faces))


def _cut(net: Net, wanted: Ints, options: MeshOptions) -> Net:
    return net.divided(net.split(wanted, options))


def _pieces_for_length(net: Net, longest: Floats) -> Ints:
    """Returns how many pieces each half-edge needs to be within its patch's `longest`, once it is lifted."""
    xy, level, patch = net.xy[net.faces], net.level[net.faces], net.patch[net.faces[:, :1]]
    climb = np.zeros(level.shape)
    for heights in net.heights():
        climb = np.maximum(climb, np.abs(np.roll(heights, -1, axis=1) - heights))
    climb = (climb + np.abs(np.roll(level, -1, axis=1) - level)) * net.blocks.vertices.zoom()[patch]
    lengths = np.sqrt(np.abs(np.roll(xy, -1, axis=1) - xy) ** 2 + climb**2)
    pieces: Ints = np.ceil(lengths / longest[patch]).clip(1, 2**24).astype(np.int64)
    return pieces.ravel()


def _pieces_for_curves(net: Net, outline: Respaced) -> Ints:
    """Returns how many pieces each half-edge needs to follow its curve."""
    curves, scales, chosen = outline.curves, outline.scales, where(net.held.stations[:, 0] != NO_CURVE)
    first, last = net.held.stations[chosen].T
    tail, middle, head = (curves.xy_at(each) for each in (first, (first + last) // 2, last))
    turn = 2 * np.abs(np.angle((head - middle) * (middle - tail).conj()))
    sag = np.abs(head - tail) * turn / 8 / scales.detail[curves.chain_at(first)]
    pieces = np.ones(net.faces.size, np.int64)
    pieces[net.held.edges[chosen]] = np.ceil(np.minimum(turn / scales.turn, np.sqrt(2 * sag))).clip(1)
    return pieces
