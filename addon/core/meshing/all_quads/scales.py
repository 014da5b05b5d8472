"""How large the quads of an outline are, from `max_edge` and from the width of its strokes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, dense_ids
from ...base.keys import pack
from ...base.vectors import mean_widths
from ...model.labels import Labels
from ...search.regions import islands_of
from ..options import MeshOptions
from ..sizes import sizes_of
from .curves import Curves

_ACROSS_STROKE = 2.5  # edges, without `max_edge`: a stroke's four rows are then of nearly square quads
_FEWEST_ACROSS = 12  # an island, so that a blob bends and sculpts well
_MOST_ACROSS = 128  # an island; a hairline gets long quads rather than countless ones
_MOST_ROWS = 32  # up a wall without `max_edge`, for the same reason
_DETAIL = 0.04  # of an edge or of a stroke's width; a smaller bump is not worth the poles that it costs
_FEWEST_ULPS = 64  # in a detail, which leaves its quads their shape when they are stored
_TURN = math.radians(16)  # of the rim at a vertex, which makes a circle of 24 edges
_MOST_TURN = math.radians(28)  # with `max_edge`, which says how fine it is to be; just under `CORNER`


class Scales(NamedTuple):
    """Holds the lengths of a batch, zoomed."""

    longest: Floats  # (patches,) of a finished edge
    rise: Floats  # (patches,) of a row up a wall; not zoomed
    width: Floats  # (chains,) the mean width of the strokes beside it
    step: Floats  # (chains,) the length of a block's side along it
    detail: Floats  # (chains,) how far the rim may stray from it
    turn: float  # the most that a curved rim turns at a finished vertex


def scales_of(curves: Curves, labels: Labels, options: MeshOptions) -> Scales:
    """Returns the scales. Raises `OutlineError` for a shape that cannot store edges of `max_edge`."""
    regions, zoom = curves.regions, curves.zoom
    vertices, sides = regions.vertices, regions.sides()
    island = islands_of(regions)[sides.tails]
    xy = vertices.xy * zoom[vertices.patch]
    tails, heads, patch = xy[sides.tails] - xy[island], xy[sides.heads] - xy[island], vertices.patch[island]
    group, sample = dense_ids(pack(island, sides.labels))
    ulp = vertices.planes.ulps(vertices.largest_coordinates()) * zoom
    width = np.maximum(mean_widths(tails, heads, group, len(sample))[group], ulp[patch])
    narrowest = np.full(len(regions.tails), np.inf)
    np.minimum.at(narrowest, sides.ids >> 1, width)

    if options.max_edge:
        longest = sizes_of(regions, labels, options).longest
        rise, longest = longest, np.minimum(longest, 4 / zoom) * zoom
    else:
        extent = np.zeros(len(vertices))
        np.maximum.at(extent, island, np.abs(tails))
        fitting = (width / _ACROSS_STROKE).clip(
            extent[island] / _MOST_ACROSS, extent[island] / _FEWEST_ACROSS
        )
        longest = np.maximum(_means(fitting, np.abs(heads - tails), patch, len(zoom)), _FEWEST_ULPS * ulp)
        rise = np.maximum(longest / zoom, labels.thickness_range()[1][vertices.planes.shape] / _MOST_ROWS)
    width, edge = narrowest[curves.edge], longest[curves.patch]
    detail = np.maximum(_DETAIL * np.minimum(edge, np.maximum(width, edge / 16)), 4 * ulp[curves.patch])
    # Each block is halved, and bending it to the curve takes up the rest.
    step = np.maximum(width, 1.85 * edge)
    return Scales(longest, rise, width, step, detail, _MOST_TURN if options.max_edge else _TURN)


def _means(values: Floats, weights: Floats, group: Ints, count: int) -> Floats:
    return np.bincount(group, values * weights, count) / np.maximum(
        np.bincount(group, weights, count), 1e-300
    )
