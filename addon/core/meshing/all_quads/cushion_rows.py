"""More rows toward the constrained edges of an area that is to be inflated, where it will be steep.

They suit an `inflate` of 1, whatever its value, so that it can be keyframed.
"""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints, distinct, ranges, starts_of, where
from ..options import MeshOptions
from .net import Net
from .smoothing import approached
from .splitting import heads_in

_STEEP_ROWS = 4  # in the loop along a rim, where the cushion is all but vertical
_FEWEST_ROWS = 2  # the same, in a patch that has no room for more
_THINNEST = 2.0**-14  # zoomed; a thinner loop keeps even rows, or the first would be lost in rounding
_BULGE = 2.5  # on a disc, w is d(2r - d) at depth d; along a stroke twice that, and more at inner corners


def with_cushion_rows(net: Net, longest: Floats, has_room: Bools, options: MeshOptions) -> Net:
    """Returns the quads with rows that crowd toward the rims, and that keep to any `max_edge` once lifted."""
    in_loop = np.zeros(len(net.faces), np.bool_)
    in_loop[net.held.edges >> 2] = True
    in_loop &= ~net.is_slope
    wanted = _pieces(net, longest) if options.max_edge else np.ones(net.faces.shape, np.int64)
    fewest = np.where(has_room, _STEEP_ROWS, _FEWEST_ROWS)[net.patch[net.faces[in_loop, 0]]]
    wanted[in_loop, 1] = np.maximum(wanted[in_loop, 1::2].max(axis=1) * 3 // 2, fewest)  # room for corners
    split = net.split(wanted.ravel(), options)
    even = net.divided(split)
    a, b, c, d = net.xy[net.faces.T]
    split.ease(in_loop & (np.minimum(np.abs(d - a), np.abs(c - b)) > _THINNEST))
    return even.moved(approached(even.xy, split.at_vertices(net.xy), even.faces))


def _pieces(net: Net, longest: Floats) -> Ints:
    """Returns the (f, 4) pieces that keep each side within its patch's `longest`, on the steepest cushion."""
    depth, radius = _depths(net), np.zeros(len(longest))
    np.maximum.at(radius, net.patch, depth)
    height = np.sqrt(_BULGE * depth * (2 * radius[net.patch] - depth))
    tails, heads = net.faces, heads_in(net.faces)
    lengths = np.hypot(np.abs(net.xy[heads] - net.xy[tails]), height[heads] - height[tails])
    pieces: Ints = np.ceil(lengths / longest[net.patch[tails]] * (1 - 1e-9)).clip(1).astype(np.int64)
    return pieces


def _depths(net: Net) -> Floats:
    """Returns each vertex's distance from the nearest held one, as passed on from its neighbours."""
    tails, heads, is_free = net.faces.ravel(), heads_in(net.faces).ravel(), net.is_free()
    order, starts = tails.argsort(kind="stable"), starts_of(np.bincount(tails, minlength=len(net.xy)))
    nearest, depth, front = net.xy.copy(), np.where(is_free, np.inf, 0), where(~is_free)
    while len(front):
        edges = order[ranges(starts[front], starts[front + 1] - starts[front])]
        offered, to = nearest[tails[edges]], heads[edges]
        distance = np.abs(offered - net.xy[to])
        nearer = where(distance < depth[to])
        nearer = nearer[(-distance[nearer]).argsort(kind="stable")]  # the last one written stays
        nearest[to[nearer]], depth[to[nearer]] = offered[nearer], distance[nearer]
        front = distinct(to[nearer])
    return depth
