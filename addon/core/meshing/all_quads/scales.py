"""How large the quads of an outline are, from `max_edge` and from the width of its strokes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, changes, dense_ids, where
from ...base.keys import pack
from ...base.vectors import mean_widths
from ...model.labels import Labels
from ...model.regions import EMPTY
from ...search.regions import islands_of
from ..options import MeshOptions
from ..sizes import sizes_of
from .curves import Curves

_ACROSS_STROKE = 1.8  # edges, without `max_edge`, which leaves most strokes their four rows
_LOOP = 0.18  # of a stroke's width: a little under an even row, so that its thinner parts have room too
_FEWEST_ACROSS = 12  # an island, so that a blob bends and sculpts well
_MOST_ACROSS = 128  # an island; a hairline gets long quads rather than countless ones
_MOST_ALONG = 100_000  # edges along all of a patch's rims, unless corners need more, so that a comb fits
_MOST_ROWS = 32  # up a wall without `max_edge`, for the same reason
_FEWEST_ULPS = 64  # in an edge, which leaves a quad its shape when it is stored
_SLIVER = 32  # times narrower than the strokes; far from the origin, real detail is a few ulps wide
_CUSHION_SLIVER = 4096  # times narrower than its patch; the first of its rows would be lost in rounding
_FINE = 16  # edges across a patch; longer ones drop no more of its detail
_MOST_DETAIL = 0.1  # of an island's size, which would be lost with more
_TURN = math.radians(16)  # of the rim at a vertex, which makes a circle of 24 edges
_MOST_TURN = math.radians(28)  # with `max_edge`, which says how fine it is to be; just under `CORNER`
_BLOCK_TURN = math.radians(52)  # along a block's side; a round end then has three or four
_SLOPED_TURN = math.radians(23)  # so that rounding the count leaves it under `CORNER`, and a bevel smooth


class Grain(NamedTuple):
    """Holds the choices that trade the shape of the quads against their number."""

    block: float = math.inf  # edges along a block's side at most. Just under an even number wastes the least
    detail: float = 0.04  # of an edge or a stroke's width; a smaller bump is not worth the poles it costs
    edge: float = 1.0  # of the length that the options give
    stretch: float = 1.0  # times too long may an inner edge be cut, for smoothing to shorten
    turn: float = 1.0  # times as much may the rim turn at a vertex
    has_loops: bool = True  # else the rows along a rim end at its corners, which saves their poles


class Scales(NamedTuple):
    """Holds the lengths of a batch, zoomed."""

    longest: Floats  # (patches,) of a finished edge
    block: Floats  # (patches,) the longest side of a block, but for a rung
    loop: Floats  # (patches,) the depth of the loop along a solid's rim
    rise: Floats  # (patches,) of a row up a wall; not zoomed
    sliver: Floats  # (patches,) the width under which an area is closed; not zoomed
    needed: Floats  # (patches,) the squares of `max_edge` in its area and along its rims; else infinite
    is_fine: Bools  # (patches,) its edges are short beside its size, so that it can do with less detail
    width: Floats  # (chains,) the mean width of the strokes beside it
    step: Floats  # (chains,) the length of a block's side along it
    detail: Floats  # (chains,) how far the rim may stray from it
    turn: float  # the most that a curved rim turns at a finished vertex
    block_turn: float  # and along a block's side
    grain: Grain


def scales_of(curves: Curves, labels: Labels, options: MeshOptions, grain: Grain) -> Scales:
    """Returns the scales. Raises `OutlineError` for a shape that cannot store edges of `max_edge`."""
    regions, zoom, count = curves.regions, curves.zoom, len(curves.zoom)
    vertices, sides = regions.vertices, regions.sides()
    island = islands_of(regions)[sides.tails]
    xy = vertices.xy * zoom[vertices.patch]
    tails, heads, patch = xy[sides.tails] - xy[island], xy[sides.heads] - xy[island], vertices.patch[island]
    group, sample = dense_ids(pack(island, sides.labels))
    ulp = vertices.planes.ulps(vertices.largest_coordinates()) * zoom
    width = np.maximum(mean_widths(tails, heads, group, len(sample))[group], ulp[patch])
    narrowest, extent, lengths = np.full(len(regions.tails), np.inf), np.zeros(len(xy)), np.abs(heads - tails)
    np.minimum.at(narrowest, sides.ids >> 1, width)
    np.maximum.at(extent, island, np.abs(tails))
    extent = extent[island]

    if options.max_edge:
        rise = sizes_of(regions, labels, options).longest
        longest = np.minimum(rise, 4 / zoom) * zoom
        squares = (tails.conj() * heads).imag / 2 / longest[patch] + lengths * (regions.right == EMPTY)[
            sides.ids >> 1
        ]
        needed = np.bincount(patch, squares, count) / longest
    else:
        fitting = (width / _ACROSS_STROKE).clip(extent / _MOST_ACROSS, extent / _FEWEST_ACROSS)
        longest = np.maximum(_means(fitting, lengths, patch, count), _FEWEST_ULPS * ulp)
        longest = np.maximum(longest, np.bincount(patch, lengths, count) / _MOST_ALONG)
        rise = np.maximum(longest / zoom, labels.thickness_range()[1][vertices.planes.shape] / _MOST_ROWS)
        needed = np.full(count, np.inf)
    typical = _means(width, lengths, patch, count)
    size = np.maximum(_sizes(xy, vertices.patch, count), ulp)
    sliver = np.maximum(_FEWEST_ULPS * ulp, size / _CUSHION_SLIVER * options.inflates)
    sliver = np.minimum(sliver, typical / _SLIVER) / zoom
    # A bevel takes up about half of a stroke.
    loop = np.minimum(_LOOP * typical / (1 + options.has_slopes), 0.6 * longest * grain.edge)
    width, edge = narrowest[curves.edge], longest[curves.patch]
    # However large the quads are, a bump that shows in the whole is part of the shape.
    detail = np.minimum(edge, np.maximum(width * grain.detail / Grain().detail, edge / 16))
    detail = grain.detail * np.minimum(detail, size[curves.patch] / _FINE)
    detail = np.maximum(np.minimum(detail, _MOST_DETAIL * extent[curves.edge]), 4 * ulp[curves.patch])
    is_fine, longest = longest < size / _FINE, longest * grain.edge
    block = longest * grain.block
    # Each block is halved, and bending it to the curve takes up the rest.
    step = width.clip(1.85 * longest[curves.patch], block[curves.patch])
    turn = (_MOST_TURN if options.max_edge else _TURN) * grain.turn
    block_turn = _SLOPED_TURN if options.has_slopes else _BLOCK_TURN * grain.turn
    return Scales(
        longest, block, loop, rise, sliver, needed, is_fine, width, step, detail, turn, block_turn, grain
    )


def _means(values: Floats, weights: Floats, group: Ints, count: int) -> Floats:
    totals = np.maximum(np.bincount(group, weights, count), 1e-300)
    return np.bincount(group, values * weights, count) / totals


def _sizes(xy: XY, patch: Ints, count: int) -> Floats:
    """Returns the longer side of the box round each patch."""
    firsts, pairs, sizes = where(changes(patch)), np.stack([xy.real, xy.imag], axis=1), np.zeros(count)
    sizes[patch[firsts]] = (np.maximum.reduceat(pairs, firsts) - np.minimum.reduceat(pairs, firsts)).max(
        axis=1
    )
    return sizes
