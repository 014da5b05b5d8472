"""Adds the vertices that flat faces need to follow a surface within a tolerance, and no others.

An edge is walked across the chart, and keeps the crossings that Douglas and Peucker's method would keep of
its bent course. So it is cut exactly at each edge of a coarse target, and only here and there on a fine one.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, dense_ids, first_extremes, is_among, where
from ..base.keys import edge_keys
from ..base.halfedges import following, half_edges_of, preceding
from ..base.vectors import crosses, dots, norms, unit
from ..model.limits import MAX_ISLAND_VERTICES
from ..search.buckets import PlaneTriangles
from .bend import Bend, Bent
from .faults import TOO_MANY
from .pieces import FIXED, UNCHECKED, Cuts, Pieces, split, with_centres
from .surface import blended

_MOST_ROUNDS = 40  # each about halves the faces that are left, and a dozen is usual
# Each round allows this much more, or the edges beside one that only just passed would be cut without end.
_LOOSER = 0.3
_MOST_MENDING = 16  # rounds; a mended sliver may overturn the next one
_INSIDE = 1.5  # tolerances by which the inside of a face may stray: on a ball, 4/3 of what its edges do


def followed(faces: Pieces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Pieces, Bent]:
    """Returns triangles that follow the surface, of faces whose `UNCHECKED` edges may not."""
    done: list[Pieces] = []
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
    faces = Pieces.joined([*done, faces])
    for _ in range(_MOST_MENDING):
        if not len(longest := _overturned(faces, vertices, bend)):
            break
        faces, vertices = _with_sides_cut(faces, vertices, bend, longest)
    return faces, vertices


def cut_at(
    faces: Pieces,
    vertices: Bent,
    bend: Bend,
    corners: Ints,
    edges: tuple[Ints, Ints, Ints],
    cuts: tuple[Ints, Floats],
) -> tuple[Pieces, Bent]:
    """Returns triangles of the faces, with a vertex at each cut: an edge of these corners, and a share of it."""
    (edge, tails, heads), (owner, along) = edges, cuts
    if len(vertices.flat) + len(owner) > MAX_ISLAND_VERTICES:
        raise bend.chart.frame.error(TOO_MANY)
    low, high = vertices.flat.take(tails[owner], axis=0), vertices.flat.take(heads[owner], axis=0)
    new = Cuts(owner, along, len(vertices.flat) + np.arange(len(owner)))
    vertices = vertices.extended(bend.bent(low + along[:, None] * (high - low))) if len(owner) else vertices
    return split(faces, corners, edge, new, vertices.flat), vertices


def _with_sound_edges(faces: Pieces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Pieces, Bent]:
    done: list[Pieces] = []
    for later in range(_MOST_ROUNDS):
        corners = where(faces.marks & UNCHECKED > 0)
        edges = faces.edges(corners)
        cuts = needed_cuts(vertices, bend, *edges[1:], tolerance * (1 + _LOOSER * later))
        faces, vertices = cut_at(faces, vertices, bend, corners, edges, cuts)
        is_open = (faces.marks[::3] | faces.marks[1::3] | faces.marks[2::3]) & UNCHECKED > 0
        done.append(faces.take(where(~is_open)))
        if not len((faces := faces.take(where(is_open))).face):
            break
    return Pieces.joined([*done, faces]), vertices


def needed_cuts(
    vertices: Bent, bend: Bend, tails: Ints, heads: Ints, tolerance: float
) -> tuple[Ints, Floats]:
    """Returns the edge and the share of it for each point that these edges need, in order."""
    apart = where(vertices.triangle[tails] != vertices.triangle[heads])
    tails, heads, xy, z = tails[apart], heads[apart], vertices.xy, vertices.flat[:, 2]
    crossings = bend.chart.crossings(vertices.triangle[tails], xy[tails], xy[heads])
    edge, along = crossings.segment, crossings.along
    points = bend.above(crossings, z[tails][edge] + along * (z[heads] - z[tails])[edge])
    starts, ends = vertices.points.take(tails, axis=0), vertices.points.take(heads, axis=0)
    is_kept = _corners_of_polylines(points, edge, starts, ends, tolerance) & (along > 0) & (along < 1)
    return apart[edge[is_kept]], along[is_kept]


def _corners_of_polylines(
    points: Floats, line: Ints, starts: Floats, ends: Floats, tolerance: float
) -> Bools:
    """Returns which of the points along lines, between these starts and ends, Douglas and Peucker keep."""
    is_kept, open_points = np.zeros(len(line), np.bool_), np.arange(len(line))
    while len(line):
        chords = ends - starts
        chords /= np.maximum(norms(chords), 1e-300)[:, None]
        aside = crosses(points - starts.take(line, axis=0), chords.take(line, axis=0))
        distances, begins = dots(aside, aside), changes(line)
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


def _peaks(triangles: Pieces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Ints, Floats]:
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
    bent = bend.bent(blended(vertices.flat, ends[hit], weights)).points
    a, b, c = (vertices.points.take(each, axis=0) for each in ends[hit].T)
    distances = np.abs(dots(bent - a, unit(crosses(b - a, c - a))))
    far = where((distances > tolerance) & (weights.min(axis=1) > 1e-3))
    far = far[np.lexsort((-distances[far], hit[far]))]
    worst = far[changes(hit[far])]
    return hit[worst], weights[worst]


def _overturned(triangles: Pieces, vertices: Bent, bend: Bend) -> Ints:
    """Returns the longest side of each sliver that is upside down, since that side's course curves past it."""
    ends, xy = triangles.corners.reshape(-1, 3).T, vertices.xy
    a, b, c = (vertices.points.take(each, axis=0) for each in ends)
    spans, areas = crosses(b - a, c - a), ((xy[ends[1]] - xy[ends[0]]).conj() * (xy[ends[2]] - xy[ends[0]])).imag
    rising = bend.rising.take(3 * vertices.triangle[ends[0]], axis=0)
    suspects = where(dots(spans, rising) * areas * bend.sign < 0)
    corners = vertices.flat[ends[:, suspects].T]
    sides = corners[:, [1, 2, 0]] - corners
    is_steep = np.abs(areas[suspects]) < 0.5 * norms(crosses(sides[:, 0], sides[:, 1]))
    longest = (3 * suspects + norms(sides).argmax(axis=1))[~is_steep]
    return longest[triangles.marks[longest] & FIXED == 0]


def _with_sides_cut(triangles: Pieces, vertices: Bent, bend: Bend, sides: Ints) -> tuple[Pieces, Bent]:
    """Returns the triangles with a vertex on each of these sides, at the foot of the corner that faces it."""
    ends = triangles.corners[sides], triangles.corners[following(sides)]
    sample = dense_ids(edge_keys(*ends))[1]
    low, high = vertices.flat[np.minimum(*ends)[sample]], vertices.flat[np.maximum(*ends)[sample]]
    apex = vertices.flat[triangles.corners[preceding(sides[sample])]]
    along = (dots(apex - low, high - low) / dots(high - low, high - low)).clip(0.01, 0.99)
    is_cut = is_among(edge_keys(triangles.corners, triangles.heads), edge_keys(*ends))
    is_changed = is_cut[::3] | is_cut[1::3] | is_cut[2::3]
    changed, corners = triangles.take(where(is_changed)), where(is_cut[is_changed.repeat(3)])
    cuts = np.arange(len(along)), along
    changed, vertices = cut_at(changed, vertices, bend, corners, changed.edges(corners), cuts)
    return Pieces.joined([triangles.take(where(~is_changed)), changed]), vertices
