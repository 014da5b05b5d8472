"""The collar: rows of quads along each seam, which crowd toward it as a sphere's parallels do from above.

Rows that follow the seam point for point can be far closer than its points are, and leave no ripple in a
reflection. Where rays lie closer than rows do, some end early. What is left of a panel is its *crest*.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrangement import uncrossed
from ..base.arrays import XY, Bools, Floats, Ints, inverse, is_among, where
from ..base.halfedges import pair_up
from ..base.keys import pack
from ..base.predicates import orient2d
from ..cdt.flip import scattered
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices
from .density import Density
from .rays import Rays, evened

_SMALL = 0.5  # of its panel's half width; a shorter ray crosses only some of the rim's curve, in fewer rows
_ARC = 2.0  # about the length of the way from the seam to the crest, over its length in the plane
_WIDEST = 2.5  # rows' distances: the widest gap that a ray may leave in a row by ending before it
_SHORTER = 0.995  # so that rounding does not pick the diagonal of a rectangle
_TRIES = 3  # of shortening the rays that are in the way, before they are given up


class Rows(NamedTuple):
    """Holds the points on each ray. They lie at equal angles on a circle of its `radius`."""

    number: Ints
    radius: Floats
    step: Floats  # radians

    def depth(self, ray: Ints, row: Ints) -> Floats:
        depth: Floats = 2 * self.radius[ray] * np.sin(row * self.step[ray] / 2) ** 2
        return depth


class Collar(NamedTuple):
    """Holds the triangles of the rows beside the seams."""

    vertices: Vertices  # those of the seams, then those of the rows
    ray: Ints  # (v,) that each lies on; -1 on a seam
    triangles: Ints  # (t, 3)
    panel: Ints  # (t,)
    is_first_half: Bools  # (t,) its last side is the diagonal of a quad
    whole: Ints  # (k,) the rays that do not end early
    ends: Ints  # (k,) their last vertices
    onward: Ints  # (k,) the position of the next one along the seam


def planned_rows(rays: Rays, density: Density) -> Rows:
    """Returns the rows that the rays would have, if nothing were in the way."""
    reach, panel = rays.reach, rays.panel
    steps = np.ceil(density.steps[panel] * np.sqrt(reach / (_SMALL * density.width[panel])).clip(max=1))
    steps = np.maximum(steps.clip(2), np.ceil(_ARC * reach / density.along[panel]))
    room = reach / density.finest[panel]  # a lone row may come closer than that: without it, the rim pinches
    steps = np.minimum(steps, np.maximum(np.floor(np.sqrt(room)), 1 + (room > 0.5)))
    return Rows((steps.astype(np.int64) - 1) * ~rays.is_tip, reach, math.pi / 2 / steps)


def fitted_collar(seams: Vertices, rays: Rays, density: Density) -> Collar:
    """Returns the collar, drawn back wherever it would fold or overlap itself once its points are rounded."""
    tries = np.zeros(len(rays.vertex), np.int64)
    while True:
        collar = _collar(seams, rays, planned_rows(rays, density), density)
        corners = (collar.vertices.xy * density.zoom[collar.vertices.patch])[collar.triangles.T]
        folded = collar.triangles[orient2d(*corners) <= 0]
        faults = collar.ray[folded if len(folded) else _crossing(collar, rays)]
        is_faulty = np.bincount(faults[faults >= 0], minlength=len(tries)) > 0
        if not is_faulty.any():
            return collar
        tries += is_faulty
        rays = evened(rays, rays.reach / (1 + is_faulty * tries) * (tries <= _TRIES))


def _collar(seams: Vertices, rays: Rays, rows: Rows, density: Density) -> Collar:
    """Returns the collar, row by row. A ray with fewer rows than others of its panel stays put at some."""
    most = np.ones(len(density.width), np.int64)
    np.maximum.at(most, rays.panel, rows.number)
    patch, levels = seams.patch[rays.vertex], seams.heights()[rays.vertex]
    origin, zoom = seams.xy[rays.vertex] * density.zoom[patch], density.zoom[patch]
    rank = _ranks(seams.source[rays.vertex], origin + rays.direction)
    ray, onward, ends = np.arange(len(patch)), rays.onward, rays.vertex
    row, count = 0 * ray, len(seams)
    added: list[tuple[Ints, XY]] = []
    quads: list[Ints] = []
    for step in range(1, most.max() + 1):
        steps = most[rays.panel[ray]]
        new_row = (2 * np.minimum(step, steps) * rows.number[ray] + steps) // (2 * steps)
        depth = rows.depth(ray, new_row)
        xy = origin[ray] + rays.direction[ray] * depth
        widest = np.minimum(_WIDEST * (depth - rows.depth(ray, row)), density.along[rays.panel[ray]])
        kept, leader, new_onward = _thinned(xy, rays.direction[ray], onward, widest, rows, ray, rank[ray])
        moved = kept[new_row[kept] > row[kept]]
        new_ends = ends.copy()
        new_ends[moved] = count + np.arange(len(moved))
        count += len(moved)
        added.append((ray[moved], xy[moved]))
        own, above = where((new_row > row) | (new_row > row)[onward]), new_ends[leader]
        quads.append(np.stack([ends, ends[onward], above[onward], above, rays.panel[ray]]).take(own, axis=1))
        ray, row, ends, onward = ray[kept], new_row[kept], new_ends[kept], inverse(kept, len(xy))[new_onward]

    owner, xy = map(np.concatenate, zip(*added, strict=True))
    points = seams.planes.unproject(xy / zoom[owner], levels[owner], patch[owner])
    vertices = seams.extended(Vertices.at(seams.planes, points, patch[owner]))
    columns = np.concatenate(quads, axis=1)
    triangles, quad = halved(columns[:4], vertices.xy)
    owner, is_first_half = np.append(np.full(len(seams), -1), owner), np.diff(quad, append=-1) == 0
    return Collar(vertices, owner, triangles, columns[4][quad], is_first_half, ray, ends, onward)


def halved(quads: Ints, xy: XY) -> tuple[Ints, Ints]:
    """Returns the triangles of (4, q) quads, cut along the shorter diagonal, and the quad of each.

    A quad that has a vertex twice gives only one.
    """
    one, other = np.abs(xy[quads[:2]] - xy[quads[2:]])
    a, b, c, d = np.where(other < _SHORTER * one, quads[[1, 2, 3, 0]], quads)
    kept = where(np.stack([(a != each) & (each != c) & (a != c) for each in (b, d)], axis=1).ravel())
    return np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3).take(kept, axis=0), kept >> 1


def _ranks(source: Ints, places: XY) -> Ints:
    """Returns the order in which rays end: every other one of the outline's first, for an even pattern."""
    return pack(np.frexp((source + 1) & -(source + 1))[1].astype(np.int64), scattered(places))


def _thinned(
    xy: XY, direction: XY, onward: Ints, widest: Floats, rows: Rows, ray: Ints, rank: Ints
) -> tuple[Ints, Ints, Ints]:
    """Returns the points of a row that stay, the one that stands in for each, and the next of those."""
    onward, back, leader = onward.copy(), inverse(onward), np.arange(len(xy))
    count, least_cosine, spare = rows.number[ray], np.cos(1.05 * rows.step[ray]), where(widest > 0)
    while len(spare):
        one, other = back[spare], onward[spare]
        is_spare = (np.abs(xy[other] - xy[one]) < widest[spare]) & (onward[onward[other]] != one)
        is_spare &= (count[one] == count[spare]) & (count[other] == count[spare]) & (onward[other] != one)
        is_spare &= (direction[one] * direction[other].conj()).real > least_cosine[spare]
        spare, one, other = spare[is_spare], one[is_spare], other[is_spare]
        key = np.full(len(xy), np.iinfo(np.int64).max)
        key[spare] = rank[spare]
        goes = (key[spare] < key[one]) & (key[spare] < key[other])
        if not goes.any():
            break
        gone, one, other, spare = spare[goes], one[goes], other[goes], spare[~goes]
        leader[gone] = np.where(np.abs(xy[one] - xy[gone]) <= np.abs(xy[other] - xy[gone]), one, other)
        onward[one], back[other] = other, one
    kept = where(leader == np.arange(len(xy)))
    while ((further := leader[leader]) != leader).any():
        leader = further
    return kept, leader, onward[kept]


def crest_of(collar: Collar, rays: Rays) -> Regions:
    """Returns what the collar leaves, labelled by panel. A `source` is a vertex's number in the collar."""
    tails, heads = collar.ends, collar.ends[collar.onward]
    edges = where(tails != heads)
    tails, heads, panel = tails[edges], heads[edges], rays.panel[collar.whole[edges]]
    mates = pair_up(tails, heads)  # on a seam that has no collar on either side
    kept = where(mates < np.arange(len(mates)))
    vertices = replace(collar.vertices, source=np.arange(len(collar.vertices)))
    right = np.where(mates < 0, EMPTY, panel[mates])
    return Regions.of(vertices, tails[kept], heads[kept], panel[kept], right[kept])


def _crossing(collar: Collar, rays: Rays) -> Ints:
    """Returns the ends of the edges where the collar's inner side meets itself, or runs the wrong way."""
    crest = crest_of(collar, rays)
    clean = uncrossed(replace(crest, left=0 * crest.left, right=crest.right.clip(max=0)))
    sides, source = clean.sides(), clean.vertices.source
    ends = np.stack([collar.ends, collar.ends[collar.onward]])
    is_whole = is_among(pack(*ends), pack(source[sides.tails], source[sides.heads]))
    return ends[:, ~is_whole & (ends[0] != ends[1])]
