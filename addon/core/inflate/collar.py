"""The collar: rows of quads along each seam, which crowd toward it as a sphere's parallels do from above.

Rows that follow the seam point for point can be far closer than its points are, and leave no ripple in a
reflection. What the collar leaves of a panel is its *crest*.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrangement import uncrossed
from ..base.arrays import Bools, Floats, Ints, is_among, owners, ranges, starts_of, where
from ..base.halfedges import pair_up
from ..base.keys import pack
from ..base.predicates import orient2d
from ..model.regions import EMPTY, Edges, Regions
from ..model.vertices import Vertices
from .density import Density
from .rays import Rays

_SMALL = 0.2  # of its panel's half width; a shorter ray crosses only some of the rim's curve, in fewer rows
_ARC = 2.0  # about the length of the way from the seam to the crest, over its length in the plane
_TRIES = 3  # of halving the rays that are in the way, before they are given up


class Rows(NamedTuple):
    """Holds the points on each ray. They lie at equal angles on a circle of its `radius`."""

    count: Ints
    radius: Floats
    step: Floats  # radians

    def depth(self, ray: Ints, row: Ints) -> Floats:
        return 2 * self.radius[ray] * np.sin(row * self.step[ray] / 2) ** 2


class Collar(NamedTuple):
    vertices: Vertices  # those of the seams, then those of the rows
    ends: Ints  # (rays,) the last vertex on each
    triangles: Ints  # (t, 3)
    ray: Ints  # (t,) the ray that each lies after
    is_first_half: Bools  # (t,) its last side is the diagonal of a quad


def planned_rows(rays: Rays, density: Density) -> Rows:
    """Returns the rows that the rays would have, if nothing were in the way."""
    _, width, _, along, _, finest, steps, most_rows = (each.take(rays.panel, mode="clip") for each in density)
    steps = np.ceil(steps * np.sqrt(rays.reach / (_SMALL * width)).clip(max=1)).clip(2)
    needed = np.ceil(_ARC * rays.reach / along)
    steps = np.minimum(np.maximum(steps, needed), np.floor(np.sqrt(rays.reach / finest)))
    count = np.minimum(steps - 1, np.maximum(most_rows, np.minimum(needed, 2 * most_rows))).clip(0)
    return Rows(count.astype(np.int64), rays.reach, math.pi / 2 / steps.clip(1))


def fitted_collar(seams: Vertices, rays: Rays, rows: Rows, zoom: Floats) -> Collar:
    """Returns the collar, drawn back wherever it would fold or overlap itself once its points are rounded."""
    suspects, tries = np.arange(len(rays.vertex)), np.zeros(len(rays.vertex), np.int64)
    while len(suspects):
        part = _collar(seams, rays, rows, zoom, suspects)
        corners = (part.vertices.xy * zoom[part.vertices.patch])[part.triangles.T]
        faults = part.ray[orient2d(*corners) <= 0]
        if not len(faults):
            whole = part if len(suspects) == len(tries) else _collar(seams, rays, rows, zoom, None)
            faults = _crossing(whole, rays)
        is_faulty = np.zeros(len(tries), np.bool_)
        is_faulty[faults] = is_faulty[rays.onward[faults]] = True
        is_faulty &= rows.count > 0
        tries += is_faulty
        count = np.where(is_faulty, (rows.count + 1) // 2 * (tries <= _TRIES), rows.count)
        step = rows.step * np.maximum(rows.count, 1) / np.maximum(count, 1)
        rows = Rows(count, rows.radius / (1 + is_faulty), np.where(is_faulty, step, rows.step))
        suspects = where(is_faulty | is_faulty[rays.onward])
    return whole


def _collar(seams: Vertices, rays: Rays, rows: Rows, zoom: Floats, wanted: Ints | None) -> Collar:
    """Returns the collar between the wanted rays and the next of each, or all of it."""
    wanted = np.arange(len(rows.count)) if wanted is None else wanted
    counts = np.zeros_like(rows.count)
    for ray in (wanted, rays.onward[wanted]):
        counts[ray] = rows.count[ray]
    ray, firsts = owners(counts), len(seams) + starts_of(counts)[:-1]
    origin = rays.vertex[ray]
    planes, patch = seams.planes, seams.patch[origin]
    offset = rays.direction[ray] * rows.depth(ray, ranges(np.ones_like(counts), counts)) / zoom[patch]
    points = planes.unproject(seams.xy[origin] + offset, seams.heights()[origin], patch)

    def vertex_at(ray: Ints, row: Ints) -> Ints:
        return np.where(row > 0, firsts[ray] + row - 1, rays.vertex[ray])

    # Where one ray has fewer rows than the other, it repeats some, and those quads become triangles.
    steps = np.maximum(counts[wanted], counts[rays.onward[wanted]])
    left, step, steps = wanted.repeat(steps), ranges(np.zeros_like(steps), steps), steps.repeat(steps)
    a, b, c, d = (
        vertex_at(ray, (2 * (step + up) * counts[ray] + steps) // (2 * steps))
        for ray, up in ((left, 0), (rays.onward[left], 0), (rays.onward[left], 1), (left, 1))
    )
    halves = np.stack([(a != b) & (b != c), (a != d) & (d != c)], axis=1)
    kept = where(halves.ravel())
    triangles = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3).take(kept, axis=0)
    is_first_half = halves.all(axis=1)[kept // 2] & (kept % 2 == 0)
    vertices = seams.extended(Vertices.at(planes, points, patch))
    ends = vertex_at(np.arange(len(counts)), counts)
    return Collar(vertices, ends, triangles, left[kept // 2], is_first_half)


def crest_of(collar: Collar, rays: Rays) -> Regions:
    """Returns what the collar leaves, labelled by panel. A `source` is a vertex's number in the collar."""
    tails, heads = collar.ends, collar.ends[rays.onward]
    edges = where(tails != heads)
    tails, heads, panel = tails[edges], heads[edges], rays.panel[edges]
    mates = pair_up(tails, heads)  # on a seam that has no collar on either side
    kept = where(mates < np.arange(len(mates)))
    vertices = replace(collar.vertices, source=np.arange(len(collar.vertices)))
    right = np.where(mates < 0, EMPTY, panel[mates])
    return Regions.of(vertices, tails[kept], heads[kept], panel[kept], right[kept])


def _crossing(collar: Collar, rays: Rays) -> Ints:
    """Returns the rays after which the collar's inner side meets itself, or has the crest on its right."""
    crest = crest_of(collar, rays)
    clean = uncrossed(
        Edges(crest.vertices, crest.tails, crest.heads, 0 * crest.left, crest.right.clip(max=0))
    )
    sides, source = clean.sides(), clean.vertices.source
    tails, heads = collar.ends, collar.ends[rays.onward]
    is_whole = is_among(pack(tails, heads), pack(source[sides.tails], source[sides.heads]))
    return where(~is_whole & (tails != heads))
