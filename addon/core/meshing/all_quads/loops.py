r"""A loop of quads along each constrained edge of the flat areas, which is called pillowing.

+---+---+        +---+---+      The faces draw back from the edges, and a quad fills each gap. Every
|   |   |   ->   | \_|___|      vertex of a rim then has one inner edge, and the poles lie one row in,
+---+---+        +-|_|___|      where subdivision leaves the silhouette alone.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Floats, Ints, changes, dense_ids, inverse, where
from ...base.connectivity import components
from ...base.shortcuts import polar
from .net import Net
from .smoothing import approached, least_sines

_SLIT = math.radians(335)  # round a wider corner, such as a kept line's end, two quads would be all but flat
_KITE = 0.65  # of half a slit goes to the loop, which leaves the kite a third of the whole
_DEPTH = 0.4  # of the shortest edge at a vertex, to begin with
_MOST_CHANGE = (0.3, 1.3)  # factors on a loop's depth; a deeper one would crush the next row
_HALVINGS = 24  # of a depth that spoils a quad; by then it is lost in rounding


def with_loops(net: Net, is_wanted: Bools) -> Net:
    """Returns the quads with loops round the (f,) wanted ones. A loop's quads begin on the rim."""
    chosen = where(is_wanted[net.held.edges >> 2])
    if not len(chosen):
        return net
    edges, tails, twin = net.held.edges[chosen], net.faces.ravel(), net.twin.copy()
    twin[net.held.edges] = -1
    on_edge = np.bincount(tails[edges], minlength=len(net.xy)) > 0
    corners = where(on_edge[tails] & is_wanted.repeat(4))
    ahead = net.xy[tails[_next(corners)]] - net.xy[tails[corners]]
    back = net.xy[tails[_next(corners, 3)]] - net.xy[tails[corners]]
    angles = np.abs(np.angle(back * ahead.conj()))

    # A slit's wedge is parted along its middle edge, which opens into a kite.
    wedge, firsts = _wedges(corners, twin)
    total = np.bincount(wedge, angles)
    off_middle = np.abs(np.angle(ahead * (ahead[firsts] * np.exp(0.5j * total))[wedge].conj()))
    is_slit = np.bincount(tails[corners], total[wedge] > _SLIT, len(net.xy)) > 0
    heads = tails[_next(corners)]
    kites = where((total[wedge] > _SLIT) & (twin[corners] >= 0) & ~is_slit[heads])
    kites = kites[np.lexsort((off_middle[kites], wedge[kites]))]
    kites = corners[kites[changes(wedge[kites])]]
    beyond = _next(twin[kites])
    if len(kites):
        twin[kites] = -1
        wedge, firsts = _wedges(corners, twin)
        total = np.bincount(wedge, angles)
    turn, in_loop = total / 2, np.minimum(_KITE * total, _SLIT / 2)  # from each wedge's first edge
    after, before = (wedge[corners.searchsorted(each)] for each in (kites, beyond))
    turn[after], turn[before] = (total - in_loop)[after], in_loop[before]

    vertex, depth = tails[corners[firsts]], np.full(len(total), np.inf)
    np.minimum.at(depth, wedge, _DEPTH * np.minimum(np.abs(ahead), np.abs(back)))
    step = np.exp(1j * (np.angle(ahead[firsts]) + turn)) * depth
    inner = tails.copy()
    inner[corners] = len(net.xy) + wedge
    along = np.stack([edges, _next(edges), _next(edges), edges], axis=1)
    along = np.concatenate([along, np.stack([kites, beyond, _next(kites), kites], axis=1)])
    added = inner[along]
    added[:, 0], added[: len(edges), 1] = tails[along[:, 0]], tails[_next(edges)]
    faces, xy = np.concatenate([inner.reshape(-1, 4), added]), np.append(net.xy, net.xy[vertex] + step)

    due = where((faces >= len(net.xy)).any(axis=1))
    near = faces[due]
    least = (
        np.append(least_sines(net.xy, net.faces[due[: -len(added)]]), np.ones(len(added))).clip(0, 0.1) / 4
    )
    suspects = np.arange(len(near))
    for _ in range(_HALVINGS):
        spoilt = near[suspects[least_sines(xy, near[suspects]) <= least[suspects]]]
        if not len(spoilt):
            break
        is_moved = np.bincount(spoilt.ravel(), minlength=len(xy)) > 0
        is_moved[: len(net.xy)] = False
        step[is_moved[len(net.xy) :]] /= 2
        xy[len(net.xy) :], suspects = net.xy[vertex] + step, where(is_moved[near].any(axis=1))
        least[suspects] /= 2

    held, face = net.held.edges.copy(), np.append(np.arange(len(net.faces)), along[:, 0] >> 2)
    held[chosen] = len(tails) + 4 * np.arange(len(edges))
    return replace(
        net,
        faces=faces,
        triangle=net.triangle[face],
        is_slope=net.is_slope[face],
        values={key: np.concatenate([each, each.ravel()[along]]) for key, each in net.values.items()},
        held=net.held._replace(edges=held),
        xy=xy,
        level=np.append(net.level, net.level[vertex]),
        patch=np.append(net.patch, net.patch[vertex]),
    )


def with_even_loops(net: Net, depth: Floats) -> Net:
    """Returns the quads with their loops about as deep as each patch's `depth`, and pinned there.

    Subdivision rounds a solid's edge as far in as the loop reaches, so an uneven one would show as ripples.
    """
    edges = net.held.edges[~net.is_slope[net.held.edges >> 2]]
    a, b, c, d = (net.faces.ravel()[_next(edges, k)] for k in range(4))
    outer, inner = np.append(a, b), np.append(d, c)
    spokes = net.xy[inner] - net.xy[outer]
    reach = (spokes * np.tile(polar(net.xy[b] - net.xy[a])[1].conj(), 2)).imag
    moves = spokes * ((depth[net.patch[inner]] / np.maximum(reach, 1e-300)).clip(*_MOST_CHANGE) - 1)
    xy, free = net.xy.copy(), where(net.is_free()[inner])
    np.add.at(xy, inner[free], (moves / np.bincount(inner, minlength=1)[inner])[free])
    return replace(net, xy=approached(net.xy, xy, net.faces), pinned=np.append(net.pinned, inner))


def _next(edges: Ints, steps: int = 1) -> Ints:
    return (edges & ~3) | (edges + steps & 3)


def _wedges(corners: Ints, twin: Ints) -> tuple[Ints, Ints]:
    """Returns a number for the corners round a vertex that no edge parts, and the first corner of each."""
    inner = where(twin[corners] >= 0)
    beside = inverse(corners, len(twin))[_next(twin[corners[inner]])]
    wedge = dense_ids(components(len(corners), inner, beside))[0]
    firsts = np.zeros(wedge.max() + 1, np.int64)
    firsts[wedge[twin[corners] < 0]] = where(twin[corners] < 0)
    return wedge, firsts
