r"""Which stretches of the outline face each other across a stroke.

---o----o----o----o---      A *ladder* is a row of blocks along a stroke, and a *rung* is an edge from
   |    |    |    |         one side to the other. Two points face each other if one inscribed circle
---o----o    o----o---      touches both, which a Delaunay triangle on close samples shows.
        |    |
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrangement import uncrossed
from ...base.arrays import XY, Bools, Floats, Ints, changes, distinct, where
from ...base.halfedges import others
from ...base.shortcuts import polar
from ...cdt import triangulate_regions
from .curves import Curves

_PARALLEL = math.cos(math.radians(35))  # the sides of a stroke that tapers faster are no ladder's
_SHORTEST = 0.55  # of its width; a shorter ladder is only where two curves pass each other
_REACH = 0.75  # of its width, from a ladder to a corner that ends it. At a square end, circles stop at 0.5
_APART = 0.55  # of their width, between the ends of two ladders. A stroke that branches off leaves 1


class Facing(NamedTuple):
    """Holds the pieces between samples that are a side of a ladder."""

    sample: Ints  # at which each begins, rising
    across: Ints  # the station that its middle faces
    width: Floats
    is_opposed: Bools  # the two sides run opposite ways


def facing_pieces(curves: Curves, samples: Ints, is_corner: Bools) -> Facing:
    """Returns the pieces that face another. Of a border's sides, that of the higher label counts."""
    numbered = replace(curves.vertices_at(samples), source=np.arange(len(samples)))
    regions = uncrossed(curves.edges_through(samples, numbered)[0])
    if not len(regions.tails):
        return Facing(samples[:0], samples[:0], np.zeros(0), is_corner[:0])
    mesh = triangulate_regions(regions)
    edges = where(mesh.twin < 0)
    side = ~mesh.twin[edges]
    edges = edges[(side & 1) == (regions.right > regions.left)[side >> 1]]
    tail, head, apex = mesh.vertices.source[mesh.corners[np.stack([edges, *others(edges)])]]
    sample = np.minimum(tail, head)
    found = where((np.abs(head - tail) == 1) & (sample >= 0) & (apex >= 0) & ~is_corner[apex])
    found = found[sample[found].argsort(kind="stable")]
    sample, apex, xy = sample[found], apex[found], curves.xy_at(samples)

    along, beyond = polar(xy[sample + 1] - xy[sample])[1], polar(xy[apex + 1] - xy[apex - 1])[1]
    middle = (xy[sample] + xy[sample + 1]) / 2
    # The apex is up to half a piece to one side, so go along to where the rung meets both sides alike.
    agreement = (along * beyond.conj()).real
    axis = polar(beyond + np.sign(agreement) * along)[1]
    offset = (middle - xy[apex]) * axis.conj()
    chain = curves.chain_at(samples[apex])
    unit = curves.unit[curves.patch[chain]]
    shift = (offset.real / unit).clip(samples[apex - 1] - samples[apex], samples[apex + 1] - samples[apex])
    is_square = np.abs(offset.real - shift * unit) < np.abs(offset.imag) / 4
    is_square &= np.abs(apex - sample - 0.5) > 2
    kept = where((np.abs(agreement) > _PARALLEL) & is_square)
    across = samples[apex] + shift.astype(np.int64)
    return Facing(sample[kept], across[kept], np.abs(offset.imag[kept]), agreement[kept] < 0)


def ladder_ends(curves: Curves, samples: Ints, corners: Ints, facing: Facing) -> Ints:
    """Returns the stations, other than the `corners`, at which a side of a ladder ends."""
    sample, across, width, _ = facing
    if not len(sample):
        return sample
    unit = curves.unit[curves.patch[curves.chain_at(across)]]
    span, tail, head = width / unit, samples[sample], samples[sample + 1]
    begins = changes(corners.searchsorted(tail, "right")) | changes(corners.searchsorted(across))
    begins[1:] |= tail[1:] - head[:-1] > span[1:] / 4
    begins[1:] |= np.abs(np.diff(across)) > span[1:] + 2 * (head[1:] - tail[:-1])
    firsts, lasts = where(begins), where(np.roll(begins, -1))
    length = np.minimum(head[lasts] - tail[firsts], 2 * np.abs(across[lasts] - across[firsts]))
    is_long = length > _SHORTEST * np.maximum(span[firsts], span[lasts])
    piece = np.append(firsts[is_long], lasts[is_long])
    ends, span = np.append(tail[firsts[is_long]], head[lasts[is_long]]), span[piece]

    # An end that faces a corner moves to the foot of the perpendicular from it.
    corner = _nearest(corners, across[piece])
    along = polar(curves.xy_at(head[piece]) - curves.xy_at(tail[piece]))[1]
    offset: XY = (curves.xy_at(corner) - curves.xy_at(ends)) * along.conj() / unit[piece]
    slack = 1.6 * (head - tail)[piece]
    is_held = (np.abs(corner - across[piece]) < _REACH * span + slack) & (np.abs(offset.real) < span + slack)
    after = corners.searchsorted(head[piece])
    ends = (ends + (offset.real * is_held).astype(np.int64)).clip(corners[after - 1], corners[after])

    kept = where(np.abs(_nearest(corners, ends) - ends) > np.maximum(_REACH * span, slack))
    kept = kept[ends[kept].argsort(kind="stable")]
    ends, span, is_held = ends[kept], span[kept], is_held[kept]
    is_close = np.diff(ends) < _APART * np.maximum(span[1:], span[:-1])
    is_close &= np.diff(corners.searchsorted(ends)) == 0
    is_spare = np.zeros(len(ends), np.bool_)
    yields = is_held[1:] & ~is_held[:-1]
    is_spare[:-1] = is_close & yields
    is_spare[1:] |= is_close & ~yields
    return distinct(ends[~is_spare])


def _nearest(stations: Ints, wanted: Ints) -> Ints:
    """Returns the nearest of the sorted stations to each wanted one, which lies between two of them."""
    after = stations.searchsorted(wanted).clip(1, len(stations) - 1)
    below, above = stations[after - 1], stations[after]
    nearest: Ints = np.where(wanted - below < above - wanted, below, above)
    return nearest
