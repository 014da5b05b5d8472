"""Cuts the skeleton's arcs at each of the profile's levels, and joins the cuts into contours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import (
    Bools,
    Floats,
    Ints,
    dense_ids,
    grouped_order,
    owners,
    ranges,
    starts_of,
    where,
)
from ...base.keys import edge_keys, pack
from ...skeleton.slabs import NO_SLAB, Slabs
from .graph import SkeletonGraph, SkeletonPoints
from .levels import Levels
from .weld import weld


class FaceEdges(NamedTuple):
    """Holds edges, with the slab (or `NO_SLAB`) and the row of the `Levels` on each side."""

    tails: Ints
    heads: Ints
    left: Ints
    right: Ints
    left_row: Ints
    right_row: Ints


def sliced(
    graph: SkeletonGraph, slabs: Slabs, levels: Levels, radius: Floats, rim_points: int
) -> tuple[SkeletonPoints, list[FaceEdges]]:
    """Returns the points with the cuts added, the contours from cut to cut, and the pieces of the arcs."""
    points, tails, heads, cell = graph
    climb = points.depth[heads] - points.depth[tails]
    rises = np.where(climb == 0, tails < heads, climb > 0)
    edge, sample = dense_ids(edge_keys(tails, heads))
    low, high = np.where(rises, tails, heads)[sample], np.where(rises, heads, tails)[sample]
    # A cell that welding has flattened runs both ways along an edge, and drops out here.
    pair, sample = dense_ids(pack(edge, cell))
    balance = np.bincount(pair, 2.0 * rises - 1)
    sample, rises = sample[balance != 0], balance[balance != 0] > 0
    edge, slab = edge[sample], cell[sample] // 2
    left, right = np.full((2, len(low)), NO_SLAB)
    left[edge[rises]], right[edge[~rises]] = slab[rises], slab[~rises]

    passed, contours = levels.rows(points.depth, points.patch), levels.depths[1:]
    counts = passed[high] - passed[low]
    cut_edge, level = owners(counts), ranges(passed[low], counts)
    cut = high[cut_edge]
    new = where(contours[level] < points.depth[cut])
    below, above, depth = low[cut_edge[new]], cut[new], contours[level[new]]
    share = (depth - points.depth[below]) / (points.depth[above] - points.depth[below])
    cut[new] = len(points.xy) + np.arange(len(new))
    xy = points.xy[below] + share * (points.xy[above] - points.xy[below])
    lift = points.lift[below] + share * (points.lift[above] - points.lift[below])
    points = points.extended(xy, depth, lift, points.patch[below])

    piece = owners(counts + 1)
    piece_tails, piece_heads = low[piece], high[piece]
    place = np.arange(len(cut)) + cut_edge
    piece_heads[place] = piece_tails[place + 1] = cut
    row = ranges(passed[low], counts + 1)
    pieces = FaceEdges(piece_tails, piece_heads, left[piece], right[piece], row, row)

    crossing, arc = ranges(starts_of(counts)[edge], counts[edge]), owners(counts[edge])
    across = _contours(points, cut[crossing], level[crossing], slab[arc], rises[arc], slabs)
    span = np.abs(points.xy[across.heads] - points.xy[across.tails])
    if len(short := where((span > 0) & (span < radius[points.patch[across.tails]]))):
        close = np.unique(np.append(across.tails[short], across.heads[short]))
        close = close[close >= rim_points]
        number, kept = weld(points.xy[close], points.patch[close], radius)
        stand_in = np.arange(len(points.xy))
        stand_in[close] = close[kept[number]]
        across, pieces = (
            each._replace(tails=stand_in[each.tails], heads=stand_in[each.heads]) for each in (across, pieces)
        )
    return points, [across, pieces]


def _contours(
    points: SkeletonPoints, cut: Ints, level: Ints, slab: Ints, rises: Bools, slabs: Slabs
) -> FaceEdges:
    """Returns the contours across each cell, from where its side comes down to where it next goes up."""
    group = dense_ids(pack(level, slab))[0]
    order = group.argsort(kind="stable")
    if len(crowded := where((np.bincount(group) > 2)[group[order]])):
        some = order[crowded]
        order[crowded] = some[grouped_order(group[some], slabs.frame(slab[some], points.xy[cut[some]]).real)]
    downs, ups = order[where(~rises[order])], order[where(rises[order])]
    # The k-th way down in a group is paired with its k-th way up.
    sizes = (np.bincount(group[each]) for each in (downs, ups))
    down_keys, up_keys = (pack(owners(size), ranges(0 * size, size)) for size in sizes)
    found = up_keys.searchsorted(down_keys)
    paired = where(np.append(up_keys, -1)[found] == down_keys)
    downs, ups = downs[paired], ups[found[paired]]
    return FaceEdges(cut[downs], cut[ups], slab[downs], slab[downs], level[downs] + 1, level[downs])
