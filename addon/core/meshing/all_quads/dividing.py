"""Lifted blocks into the finished quads of their caps."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints, where
from ...model.caps import Caps
from ...model.vertices import Vertices
from ...search.points import touches
from ..options import MeshOptions
from .bending import bent, on_curves
from .blocks import paired
from .loops import with_loops
from .net import NO_CURVE, Net
from .respace import Respaced
from .smoothing import approached, relaxed, squared
from .splitting import Split, ring_pieces, twins_in

_ROOM = 0.96  # of the longest edge that pieces are cut to, which leaves the rest for bending and smoothing
_SWELLING_ROWS = 4  # in the loop along the rim of an inflated cap, which is all but vertical there


def divided(caps: Caps, outline: Respaced, loose: Vertices, options: MeshOptions) -> Net:
    """Returns the blocks of lifted triangles as quads on the true outline."""
    mesh, is_slope = caps.front.mesh, np.zeros(len(caps.front.mesh.labels), np.bool_)
    for cap in (caps.front, caps.back):
        if cap is not None and cap.slopes is not None:
            is_slope |= cap.slopes.is_slope
    net = Net.of(caps, paired(mesh, is_slope), is_slope, vertices_at(mesh.vertices, loose))
    net = on_curves(net, outline)
    rezoom = mesh.vertices.zoom() / outline.curves.zoom
    longest = outline.scales.longest * rezoom

    net = _cut(net, 2 - net.is_slope.repeat(4))
    net = _smoothed(net, outline, 6)
    net = with_loops(net)
    net = _smoothed(_smoothed(net, None, 12), outline, 12)
    net = _cut(net, np.maximum(_pieces_for_length(net, _ROOM * longest), _pieces_for_curves(net, outline)))
    net = _smoothed(net, outline, 4, longest)
    while (wanted := _pieces_for_length(net, longest * (1 + 1e-9))).max() > 1:
        net = _cut(net, wanted)
    return net


def vertices_at(vertices: Vertices, points: Vertices) -> Ints:
    """Returns the vertices that lie at the points."""
    zoom = vertices.zoom()
    xy, radius = vertices.xy * zoom[vertices.patch], np.full(len(zoom), 2.0**-46)
    return touches(points.xy * zoom[points.patch], points.patch, xy, xy, vertices.patch, radius).edge


def _cut(net: Net, wanted: Ints) -> Net:
    """Returns the net with each of its (4f,) half-edges in at least the wanted number of pieces."""
    twin = twins_in(net.faces)
    return net.divided(Split(net.faces, twin, ring_pieces(net.faces, twin, wanted), len(net.xy)))


def _smoothed(net: Net, outline: Respaced | None, rounds: int, longest: Floats | None = None) -> Net:
    flat, is_free = net.faces[~net.is_slope], net.is_free()
    xy = net.xy if outline is None else bent(net, outline.curves)
    xy = squared(relaxed(xy, flat, is_free, rounds), flat, is_free)
    most = None if longest is None else longest[net.patch[net.faces[:, 0]]]
    return replace(net, xy=approached(net.xy, xy, net.faces, most))


def _pieces_for_length(net: Net, longest: Floats) -> Ints:
    """Returns how many pieces each half-edge needs to be within its patch's `longest`, once it is lifted."""
    faces, patch = net.faces, net.patch[net.faces[:, :1]]
    zoom, run = net.blocks.vertices.zoom()[patch], np.abs(net.xy[np.roll(faces, -1, axis=1)] - net.xy[faces])
    climb = np.zeros(faces.shape)
    for heights in net.heights():
        climb = np.maximum(climb, np.abs(np.roll(heights, -1, axis=1) - heights))
    climb += np.abs(net.level[np.roll(faces, -1, axis=1)] - net.level[faces])
    pieces: Ints = np.ceil(np.hypot(run, climb * zoom) / longest[patch]).clip(1, 2**24).astype(np.int64)
    return pieces.ravel()


def _pieces_for_curves(net: Net, outline: Respaced) -> Ints:
    """Returns how many pieces each half-edge needs to follow its curve."""
    curves, scales, chosen = outline.curves, outline.scales, where(net.held.stations[:, 0] != NO_CURVE)
    first, last = net.held.stations[chosen].T
    tail, middle, head = (curves.xy_at(each) for each in (first, (first + last) // 2, last))
    turn = 2 * np.abs(np.angle((head - middle) * (middle - tail).conj()))
    sag = np.abs(head - tail) * turn / 8 / scales.detail[curves.chain_at(first)]
    pieces = np.ones(net.faces.size, np.int64)
    pieces[net.held.edges[chosen]] = np.ceil(np.minimum(turn / scales.turn, np.sqrt(4 * sag))).clip(1)
    return pieces
