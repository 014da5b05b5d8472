r"""Closes the ledges of a straight skeleton, which show as scratches on polished metal.

Where a thin stroke joins a stem, the stem's edges A and B on either side are almost in line. If A is a hair
ahead, the stroke's cell survives as a long ledge between their slopes. The mitre is then led along the
ledge's far side. A is cut from its corner, so that only the wedge past its end is bent.

       A    //    B             A   |   /    B
           //                       |  /
     ____ /  \ ____    ->       ____| / \ ____
          |  |                       |  |

Only letters and other curved outlines may be bent so. A junction of straight edges keeps its true skeleton,
unless the ledge is too narrow to see. Under a roof, the slope of a straight wall or a tower keeps its pitch.
"""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import (
    Bools,
    Floats,
    Ints,
    changes,
    dense_ids,
    grouped_order,
    owners,
    ranges,
    split_segments,
    where,
)
from ...base.keys import edge_keys, pack, unpack
from ...base.shortcuts import polar
from ...model.limits import CORNER
from ...skeleton.skeleton import Arcs
from ...skeleton.slabs import Slabs
from .graph import SkeletonGraph
from .precision import Precision

_LEAN = 0.1  # of the cut, from square toward the mitre, to keep off the nodes right above the corner
_BEND = 0.2  # the most that the wedge turns in plan; up to this it stays between mitred and round
_TILT = 0.015  # the share by which the wedge's slope may change on a roof, which is under half a degree
_IN_LINE = math.cos(math.radians(12))  # slopes that differ by more meet in a ridge, and the ledge is short
_GENTLEST = math.tan(math.radians(10))  # the spread of a corner of 20 degrees; under it no ledge shows
_NEAR = 0.02  # of the depth: a cut ends on a node this near, rather than leave a sliver beside it
_STRAIGHT = math.radians(0.01)  # a smaller turn is the rounding of points along a straight edge
_ALIKE = 3  # times its neighbour's length, past which an edge is a straight run beside a curve
_LETTERING = 0.6  # of the rim's length in curves; a building with bays and towers has less
_TOWER = 2  # times the depth; a tighter curve is a tower or a bay, whose roof is a cone, and not a stroke


def without_ledges(
    graph: SkeletonGraph, slabs: Slabs, arcs: Arcs, deepest: Floats, precision: Precision
) -> SkeletonGraph:
    """Returns the skeleton graph with its ledges closed.

    The skeleton ends at each patch's depth `deepest`, which is infinite for a roof.
    """
    mitre, ahead, node, beside, gap = _ledge_nodes(
        graph, slabs, arcs, bool(np.isinf(deepest).any()), precision
    )
    if not len(node):
        return graph
    depth = graph.points.depth
    last = np.append(where(changes(mitre))[1:], len(mitre)) - 1
    corner, end = graph.heads[mitre], graph.tails[mitre]
    at_origin, deepest = ahead[last] == arcs.slab[mitre[last]], deepest[slabs.patch[ahead[last]]]
    grown, top, crossed = _cut_tops(graph, slabs, arcs, ahead[last], at_origin, corner[last], deepest)
    # Mitres go first, so that a cut which ends on a ledge's far side splits the mitre along it too.
    grown = _led_through(grown, corner, end, node)
    split = where((top >= len(depth)) & (crossed >= 0))
    grown = _led_through(grown, graph.tails[crossed[split]], graph.heads[crossed[split]], top[split])

    # The ledge's top end, a short arc or a stretch of the last contour, shrinks to a point.
    ends = node[last], end[last]
    keys = edge_keys(graph.tails, graph.heads)
    closes = np.isin(edge_keys(*ends), np.setdiff1d(keys[np.isin(graph.tails, ends[1])], keys[beside]))
    closes &= np.bincount(graph.tails)[ends[1]] == 3
    closes &= np.abs(graph.points.xy[ends[0]] - graph.points.xy[ends[1]]) < 2 * gap[last]
    closes = np.where(depth[ends[1]] < deepest, closes, depth[ends[0]] >= deepest)
    closes &= ~np.isin(ends[1], np.append(top, node))
    stand_in = np.arange(len(grown.points.xy))
    stand_in[ends[1][closes]] = ends[0][closes]

    cuts = where(top >= 0)
    foot, top, cell = corner[last][cuts], top[cuts], 2 * ahead[last][cuts]
    tails, heads = stand_in[np.hstack([(grown.tails, grown.heads), (foot, top), (top, foot)])]
    return SkeletonGraph(grown.points, tails, heads, np.concatenate([grown.cell, cell, cell + 1]))


def _ledge_nodes(
    graph: SkeletonGraph, slabs: Slabs, arcs: Arcs, is_roof: bool, precision: Precision
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """Returns the nodes along the far sides of ledges, mitre by mitre and from the rim inward.

    For each there is the arc that comes down its mitre, the slab that is ahead, and the node. Then come the
    arcs along those sides, and for each node the widest gap that may be closed there.
    """
    down = where((arcs.head_depth == 0) & (arcs.other == slabs.preceding[arcs.slab]))
    down = down[(slabs.spread[arcs.slab[down]] > _GENTLEST) & (graph.tails != graph.heads)[down]]
    mitre_of = np.full(len(slabs.spread), -1)
    mitre_of[arcs.slab[down]] = down
    is_far = (arcs.other != slabs.preceding[arcs.slab]) & (arcs.other != slabs.following[arcs.slab])
    far = where(is_far & (arcs.other >= 0))
    slab = arcs.slab[far]
    corner = np.append(slab, slabs.following[slab])
    ahead = np.append(slabs.preceding[slab], slabs.following[slab])
    far = np.tile(far, 2)
    found = where(mitre_of[corner] >= 0)
    found = found[(slabs.along[arcs.other[far[found]]] * slabs.along[ahead[found]].conj()).real > _IN_LINE]
    beside = far[found]
    node = np.append(graph.tails[beside], graph.heads[beside])
    corner, ahead = np.tile(corner[found], 2), np.tile(ahead[found], 2)

    mitre, depth = mitre_of[corner], graph.points.depth[node]
    local = slabs.frame(ahead, graph.points.xy[node])
    height = np.abs(depth - local.imag)
    is_low = height < _BEND * (np.minimum(slabs.spread[corner], 1) - _LEAN) * np.minimum(depth, local.imag)
    is_beside = (depth < (1 + _BEND) * arcs.tail_depth[mitre]) & (node != graph.tails[mitre])

    highest = _highest(graph, slabs, arcs, mitre, ahead, np.tile(beside, 2), is_roof, precision.speck)
    gap = np.minimum(_BEND * depth, highest)
    found = where(is_low & is_beside & (height < gap) & (height > precision.weld[slabs.patch[corner]]))
    # A mitre with a ledge on either side can follow only one, and takes the lowest.
    by_height = found[np.argsort(-height[found])]
    side = np.empty(len(arcs.slab), np.int64)
    side[mitre[by_height]] = ahead[by_height]  # the last one written stays
    found = found[side[mitre[found]] == ahead[found]]
    found = found[dense_ids(pack(mitre[found], node[found]))[1]]
    found = found[grouped_order(mitre[found], depth[found])]
    found = found[_is_clear(graph, arcs, mitre[found], ahead[found], node[found])]
    return mitre[found], ahead[found], node[found], beside, gap[found]


def _highest(
    graph: SkeletonGraph,
    slabs: Slabs,
    arcs: Arcs,
    mitre: Ints,
    ahead: Ints,
    far: Ints,
    is_roof: bool,
    speck: Floats,
) -> Floats:
    """Returns the height up to which each ledge may be closed, or infinity where its stem may bend.

    A ledge lies between the arcs `mitre` and `far`, and `ahead` is the slab that closing it would bend.
    """
    radii, patch = _radii(slabs), slabs.patch[ahead]
    has_curve = radii[ahead] + radii[arcs.slab[far]] + radii[arcs.other[far]] > 0
    is_lettering = np.bincount(slabs.patch, slabs.length * ((radii > 0) - _LETTERING))[patch] > 0
    is_stroke = np.where(radii[ahead] > 0, radii[ahead] > _TOWER * arcs.tail_depth[mitre], is_lettering)
    unseen = np.where(has_curve, np.inf, speck[patch])
    stays_flat = np.minimum(_TILT * _room(graph, arcs, mitre, ahead), unseen)
    return np.where(is_stroke if is_roof else has_curve | is_lettering, np.inf, stays_flat)


def _room(graph: SkeletonGraph, arcs: Arcs, mitre: Ints, slab: Ints) -> Floats:
    """Returns how far the nearest other node of each slab's cell lies from the line of its mitre."""
    each, arc = _arcs_round(arcs, slab)
    node, corner, end, xy = (
        graph.tails[arc],
        graph.heads[mitre][each],
        graph.tails[mitre][each],
        graph.points.xy,
    )
    away = np.abs(((xy[node] - xy[corner]) * polar(xy[end] - xy[corner])[1].conj()).imag)
    room = arcs.tail_depth[mitre]
    np.minimum.at(room, each, np.where((node == corner) | (node == end), np.inf, away))
    return room


def _radii(slabs: Slabs) -> Floats:
    """Returns the radius of the curve that each slab is part of, or 0 for a straight edge.

    A curve has three gentle turns of one sense in a row, between edges of like lengths.
    """
    before, after, turn = slabs.preceding, slabs.following, np.abs(slabs.turn)
    shorter, longer = np.sort([slabs.length, slabs.length[before]], axis=0)
    sense = np.sign(slabs.turn) * ((turn > _STRAIGHT) & (turn <= CORNER) & (longer < _ALIKE * shorter))
    is_middle = np.abs(sense[before] + sense + sense[after]) == 3
    radius = np.divide(longer, turn, out=np.zeros(len(turn)), where=is_middle)
    radii: Floats = np.maximum.reduce([radius[before], radius, radius[after], radius[after[after]]])
    return radii


def _is_clear(graph: SkeletonGraph, arcs: Arcs, mitre: Ints, ahead: Ints, node: Ints) -> Bools:
    """Returns for each node whether its mitre, led through all its nodes, stays within the ledge's cell."""
    ledge = np.where(ahead == arcs.slab[mitre], arcs.other[mitre], arcs.slab[mitre])
    before = np.where(changes(mitre), graph.heads[mitre], np.roll(node, 1))
    step, arc = _arcs_round(arcs, ledge)
    low, high, other = before[step], node[step], graph.tails[arc]
    xy, depth = graph.points.xy, graph.points.depth
    # The cell lies on the left of a mitre that comes down its side, so on the right of a path that goes up.
    left = ((xy[high] - xy[low]).conj() * (xy[other] - xy[low])).imag
    is_outside = np.where(ledge == arcs.slab[mitre], 1, -1)[step] * left > 0
    is_passed = (
        (depth[low] < depth[other]) & (depth[other] < depth[high]) & (other != graph.tails[mitre][step])
    )
    return ~np.isin(mitre, mitre[step[is_outside & is_passed]])


def _arcs_round(arcs: Arcs, slab: Ints) -> tuple[Ints, Ints]:
    """Returns the arcs of each slab's cell, as positions in `slab` and as arcs."""
    first = arcs.slab.searchsorted(slab)
    counts = arcs.slab.searchsorted(slab, "right") - first
    return owners(counts), ranges(first, counts)


def _cut_tops(
    graph: SkeletonGraph,
    slabs: Slabs,
    arcs: Arcs,
    slab: Ints,
    at_origin: Bools,
    corner: Ints,
    deepest: Floats,
) -> tuple[SkeletonGraph, Ints, Ints]:
    """Returns the graph with a point where each `corner`'s cut leaves its cell, that point, and its arc.

    The arc is -1 on the last contour, and the point too if there is none.
    """
    u, lean = np.where(at_origin, 0, slabs.length[slab]), np.where(at_origin, -_LEAN, _LEAN)
    cut, arc = _arcs_round(arcs, slab)
    before = arcs.tail_u[arc] - u[cut] - lean[cut] * arcs.tail_depth[arc]
    after = u[cut] + lean[cut] * arcs.head_depth[arc] - arcs.head_u[arc]
    is_top = (arcs.tail_u[arc] > arcs.head_u[arc]) & (graph.tails[arc] != graph.heads[arc])
    over = where(is_top & (before >= 0) & (after > 0))
    found = np.full(len(slab), -1)
    found[cut[over]] = over
    is_crossed = found >= 0
    crossed, before, after = np.where(is_crossed, arc[found], -1), before[found], after[found]
    share = before / np.where(is_crossed, before + after, 1)
    tail, head = graph.points.depth[graph.tails[crossed]], graph.points.depth[graph.heads[crossed]]
    depth = np.where(is_crossed, tail + share * (head - tail), deepest)

    top = np.where(before < after, graph.tails[crossed], graph.heads[crossed])
    top[~is_crossed | (np.minimum(before, after) > _NEAR * depth)] = -1
    new = where((top < 0) & np.isfinite(depth))
    top[new] = len(graph.points.xy) + np.arange(len(new))
    xy, foot = slabs.place(slab[new], u[new] + lean[new] * depth[new], depth[new]), corner[new]
    points = graph.points.extended(xy, depth[new], graph.points.lift[foot], graph.points.patch[foot])
    return graph._replace(points=points), top, crossed


def _led_through(graph: SkeletonGraph, tails: Ints, heads: Ints, node: Ints) -> SkeletonGraph:
    """Returns the graph with its arcs between each tail and head, either way, led through their nodes."""
    keys, xy = edge_keys(tails, heads), graph.points.xy
    low, high = xy[np.minimum(tails, heads)], xy[np.maximum(tails, heads)]
    order = np.lexsort((((xy[node] - low) * (high - low).conj()).real, keys))
    edge, sample = dense_ids(every := np.append(keys, edge_keys(graph.tails, graph.heads)))
    counts = np.bincount(edge[: len(keys)], minlength=len(sample))
    lower_ends, own = unpack(every[sample])[0], edge[len(keys) :]
    tails, heads, arc = split_segments(graph.tails, graph.heads, own, lower_ends, counts, node[order])
    return SkeletonGraph(graph.points, tails, heads, graph.cell[arc])
