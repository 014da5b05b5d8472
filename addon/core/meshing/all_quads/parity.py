r"""Quads from quads and triangles, with no new point on a rim.

    +---+---+---+       Triangles are joined in pairs by paths across the faces between them. Each edge on a
     \  o---o---o\      path gets a point (o), which leaves every face an even number of corners.
      \ |   |   | \
       \+---+---+--+
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Ints, where
from .net import Net
from .smoothing import least_sines
from .splitting import heads_in, twins_in

_FLAT = 0.02  # the sine of a corner that counts as straight


def without_triangles(net: Net) -> Net:
    """Returns level faces as quads, some with a straight corner. No island has an odd number of triangles."""
    twin = twins_in(net.faces)
    is_cut = _paths(net.faces[:, 3] < 0, twin)
    cuts, middle = where(is_cut & (twin > np.arange(len(twin)))), np.full(len(twin), -1)
    middle[cuts] = middle[twin[cuts]] = len(net.xy) + np.arange(len(cuts))
    blends = np.stack([net.faces.ravel()[cuts], heads_in(net.faces).ravel()[cuts]], axis=1).tolist()
    is_changed = is_cut.reshape(-1, 4).any(axis=1)
    quads, face = net.faces[~is_changed].tolist(), where(~is_changed).tolist()
    for each in where(is_changed).tolist():
        ring = np.stack([net.faces[each], middle[4 * each : 4 * each + 4]], axis=1).ravel()
        ring = np.roll(ring, -int(np.argmax(ring >= len(net.xy))))
        ring = ring[ring >= 0].tolist()
        if len(ring) == 4:
            made = [ring]
        elif len(ring) == 6 and ring[3] >= len(net.xy):
            made = [ring[:4], [*ring[3:], ring[0]]]
        else:
            centre = len(net.xy) + len(blends)
            blends.append(ring[::2])
            made = [[centre, ring[k - 2], ring[k - 1], ring[k]] for k in range(0, len(ring), 2)]
        quads += made
        face += [each] * len(made)

    xy, level, patch = net.xy.tolist(), net.level.tolist(), net.patch.tolist()
    for members in blends:
        xy.append(sum(xy[k] for k in members) / len(members))
        level.append(level[members[0]] + sum(level[k] - level[members[0]] for k in members) / len(members))
        patch.append(patch[members[0]])
    held, ends = net.held.edges, net.held_ends()
    halved = where(middle[held] >= 0)
    origin = np.append(net.held.origin, net.held.origin[halved])
    ends = np.append(ends, [middle[held[halved]], ends[1, halved]], axis=1)
    ends[1, halved] = middle[held[halved]]
    grown = replace(net, xy=np.array(xy), level=np.array(level), patch=np.array(patch))
    return grown.with_faces(np.array(quads), np.array(face), ends, origin)


def without_straight_corners(net: Net) -> Net:
    """Returns level quads, with five in place of each that is not strictly convex."""
    flat = where(least_sines(net.xy, net.faces) < _FLAT)
    outer = net.faces[flat]
    centres = net.xy[outer].mean(axis=1, keepdims=True)
    rays = net.xy[outer] - centres
    inner = len(net.xy) + np.arange(outer.size).reshape(-1, 4)
    # On a circle, the inner points are convex whatever the outer ones are.
    xy = centres + rays / np.abs(rays) * np.abs(rays).min(axis=1, keepdims=True) / 2
    rings = np.stack([outer, np.roll(outer, -1, axis=1), np.roll(inner, -1, axis=1), inner], axis=2)
    quads = np.concatenate([net.faces, rings.reshape(-1, 4)])
    quads[flat] = inner
    level, patch = np.append(net.level, net.level[outer]), np.append(net.patch, net.patch[outer])
    grown = replace(net, xy=np.append(net.xy, xy), level=level, patch=patch)
    face = np.append(np.arange(len(net.faces)), flat.repeat(4))
    return grown.with_faces(quads, face, net.held_ends(), net.held.origin)


def _paths(is_triangle: Bools, twin: Ints) -> Bools:
    """Returns the half-edges that an odd number of paths cross, each from a triangle to a near one."""
    twins, is_cut = twin.tolist(), np.zeros(len(twin), np.bool_)
    free = set(where(is_triangle).tolist())
    for first in sorted(free):
        if first not in free:
            continue
        free.remove(first)
        entry, queue = {first: -1}, deque([first])
        while (face := queue.popleft()) not in free:
            # Going straight on comes first, since it only makes two quads of one.
            for step in (2, 1, 3, 0):
                edge = twins[4 * face + (entry[face] + step) % 4]
                if edge >= 0 and edge >> 2 not in entry:
                    entry[edge >> 2] = edge
                    queue.append(edge >> 2)
        free.remove(face)
        while face != first:
            is_cut[[entry[face], twins[entry[face]]]] ^= True
            face = twins[entry[face]] >> 2
    return is_cut
