"""Adds the vertices that flat faces need to follow a surface within a tolerance, and no others.

An edge is walked across the chart, and keeps the crossings that Douglas and Peucker's method would keep of
its bent course. So it is cut exactly at each edge of a coarse target, and only here and there on a fine one.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, dense_ids, first_extremes, where
from ..base.halfedges import half_edges_of
from ..base.vectors import crosses, dots, norms, unit
from ..model.limits import MAX_ISLAND_VERTICES
from ..search.buckets import PlaneTriangles
from .bend import Bend, Bent
from .chart import areas_of
from .faces import UNCHECKED, Cuts, Faces, split, with_centres
from .faults import TOO_MANY
from .surface import blended

_MOST_ROUNDS = 40  # each about halves the faces that are left, and a dozen is usual
# Each round allows this much more, or the edges beside one that only just passed would be cut without end.
_LOOSER = 0.3
_NEAREST = 2e-6  # of the size: a cut no further than this from an end would be lost in float32
# So few cuts, no fewer after so many rounds, close in on one place, and would end up in one point.
_FEW_CUTS, _PATIENCE = 32, 4
_NOISY = 2.5  # times its noise, by which a line may stray sideways on a chart without being followed
_INSIDE = 1.5  # tolerances by which the inside of a face may stray: on a ball, 4/3 of what its edges do


def followed(faces: Faces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Faces, Bent]:
    """Returns triangles that follow the surface, of faces whose `UNCHECKED` edges may not."""
    done: list[Faces] = []
    for _ in range(_MOST_ROUNDS):
        faces, vertices = _with_sound_edges(faces, vertices, bend, tolerance)
        peaked, weights = _peaks(faces, vertices, bend, _INSIDE * tolerance)
        if not len(peaked):
            break
        done.append(faces.take(np.delete(np.arange(len(faces.face)), peaked)))
        faces = faces.take(peaked)
        centres = bend.bent(blended(vertices.flat, faces.corners.reshape(-1, 3), weights))
        faces = with_centres(faces, len(vertices.flat) + np.arange(len(peaked)), weights)
        vertices = vertices.extended(centres)
    return Faces.joined([*done, faces]), vertices


def cut_at(
    faces: Faces,
    vertices: Bent,
    bend: Bend,
    corners: Ints,
    edges: tuple[Ints, Ints, Ints],
    cuts: tuple[Ints, Floats],
) -> tuple[Faces, Bent]:
    """Returns triangles of the faces, with a vertex at each cut: one of the `edges`, and a share of it."""
    (edge, tails, heads), (owner, along) = edges, cuts
    if len(vertices.flat) + len(owner) > MAX_ISLAND_VERTICES:
        raise bend.chart.frame.error(TOO_MANY)
    low, high = vertices.flat.take(tails[owner], axis=0), vertices.flat.take(heads[owner], axis=0)
    new = Cuts(owner, along, len(vertices.flat) + np.arange(len(owner)))
    vertices = vertices.extended(bend.bent(low + along[:, None] * (high - low))) if len(owner) else vertices
    return split(faces, corners, edge, new, bend.heeded(vertices.flat)), vertices


def _with_sound_edges(faces: Faces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Faces, Bent]:
    done: list[Faces] = []
    counts: list[int] = []
    for later in range(_MOST_ROUNDS):
        corners = where(faces.marks & UNCHECKED > 0)
        edges = faces.edges(corners)
        on_wall = np.zeros(len(edges[1]), np.bool_)
        if later:
            xy = vertices.xy[faces.corners]
            on_wall[edges[0]] = (np.abs(areas_of(xy)) < 1e-14 * bend.chart.size**2)[corners // 3]
        cuts = needed_cuts(vertices, bend, *edges[1:], tolerance * (1 + _LOOSER * later), on_wall)
        counts.append(len(cuts[0]))
        if later >= 2 * _PATIENCE and counts[-1 - _PATIENCE] <= counts[-1] < _FEW_CUTS:
            break
        faces, vertices = cut_at(faces, vertices, bend, corners, edges, cuts)
        is_open = (faces.marks[::3] | faces.marks[1::3] | faces.marks[2::3]) & UNCHECKED > 0
        done.append(faces.take(where(~is_open)))
        if not len((faces := faces.take(where(is_open))).face):
            break
    return Faces.joined([*done, faces]), vertices


def needed_cuts(
    vertices: Bent, bend: Bend, tails: Ints, heads: Ints, tolerance: float, on_wall: Bools | None = None
) -> tuple[Ints, Floats]:
    """Returns the edge and the share of it for each point that these edges need, in order.

    One that lies across a wall may curve as it likes within that wall.
    """
    apart = where(vertices.triangle[tails] != vertices.triangle[heads])
    tails, heads, xy, z = tails[apart], heads[apart], vertices.xy, vertices.flat[:, 2]
    crossings = bend.chart.crossings(vertices.triangle[tails], xy[tails], xy[heads])
    edge, along = crossings.segment, crossings.along
    points = bend.above(crossings, z[tails][edge] + along * (z[heads] - z[tails])[edge])
    starts, ends = vertices.points.take(tails, axis=0), vertices.points.take(heads, axis=0)
    if on_wall is not None and len(rows := where(on_wall[apart][edge])):
        start, chord = starts[edge[rows]], (ends - starts)[edge[rows]]
        outward = unit(crosses(chord, bend.rising[crossings.edge[rows]]))
        points[rows] = (
            start + along[rows, None] * chord + dots(points[rows] - start, outward)[:, None] * outward
        )
    leeway = None
    if _NOISY * bend.chart.noise > tolerance:
        leeway = unit(bend.rising.take(crossings.edge, axis=0)), tolerance / (_NOISY * bend.chart.noise)
    is_kept = _corners_of_polylines(
        edge, (bend.gauged(points), bend.gauged(starts), bend.gauged(ends)), tolerance, leeway
    )
    is_kept &= np.minimum(along, 1 - along) * np.abs(xy[heads] - xy[tails])[edge] > _NEAREST * bend.chart.size
    edge, along = edge[is_kept], along[is_kept]
    is_onward = np.diff(np.maximum.accumulate(edge + along), prepend=-1) > 1e-9  # as all are, but on a sliver
    return apart[edge[is_onward]], along[is_onward]


def _corners_of_polylines(
    line: Ints, given: tuple[Floats, Floats, Floats], tolerance: float, leeway: tuple[Floats, float] | None
) -> Bools:
    """Returns which points Douglas and Peucker keep, given the points along lines, their starts and ends.

    With `leeway`, which has a normal for each point and a factor, distances along the surface count less.
    """
    points, starts, ends = given
    is_kept, open_points = np.zeros(len(line), np.bool_), np.arange(len(line))
    while len(line):
        chords = ends - starts
        chords /= np.maximum(norms(chords), 1e-300)[:, None]
        aside = crosses(points - starts.take(line, axis=0), chords.take(line, axis=0))
        distances, begins = dots(aside, aside), changes(line)
        if leeway:
            distances -= (1 - leeway[1] ** 2) * dots(aside, leeway[0].take(open_points, axis=0)) ** 2
        worst, run = first_extremes(distances, where(begins), np.maximum), begins.cumsum() - 1
        is_far = distances[worst] > tolerance**2
        far = worst[is_far]
        is_kept[open_points[far]] = True
        starts = np.hstack([starts[line[far]], points[far]]).reshape(-1, 3)
        ends = np.hstack([points[far], ends[line[far]]]).reshape(-1, 3)
        order = np.arange(len(line)) - worst[run]
        left = where(is_far[run] & (order != 0))
        line = 2 * (is_far.cumsum() - 1)[run[left]] + (order[left] > 0)
        points, open_points = points.take(left, axis=0), open_points[left]
    return is_kept


def _peaks(triangles: Faces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Ints, Floats]:
    """Returns the triangles that pass over or under a vertex of the chart, and the weights of the worst."""
    chart, ends = bend.chart, triangles.corners.reshape(-1, 3)
    corners = half_edges_of(bend.under)
    corners = corners[dense_ids(chart.corners[corners])[1]]
    xy = vertices.xy[ends.T]
    sides = xy[1] - xy[0], xy[2] - xy[0]
    width = np.abs((sides[0].conj() * sides[1]).imag) / (np.abs(sides[0]) + np.abs(sides[1]) + 1e-300)
    wide = where(width * chart.frame.stretch[0, 0] > 2 * tolerance)  # any other is close to its own edges
    _, hit, weights = PlaneTriangles(xy[:, wide], chart.bounds).holding(chart.xy[corners])
    hit = wide[hit]
    bent = bend.gauged(bend.bent(blended(vertices.flat, ends[hit], weights)).points)
    a, b, c = (bend.gauged(vertices.points.take(each, axis=0)) for each in ends[hit].T)
    distances = np.abs(dots(bent - a, unit(crosses(b - a, c - a))))
    far = where((distances > tolerance) & (weights.min(axis=1) > 1e-3))
    far = far[np.lexsort((-distances[far], hit[far]))]
    worst = far[changes(hit[far])]
    return hit[worst], weights[worst]
