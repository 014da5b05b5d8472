"""Parts the vertices of a solid that coincide, by enough to outlast an export.

An STL file has no vertex numbers, so a slicer takes equal points for one vertex. Where rims or terraces
touch, it would then find an edge with four faces. The file holds float32 world coordinates, whose steps
are far coarser than the mesh's own if the object stands away from the origin.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, dense_ids, where
from ..base.connectivity import components
from ..base.halfedges import following, heads_of, others
from ..base.keys import pack
from ..base.predicates import orient2d
from ..base.vectors import SLANT
from ..model.planes import Planes
from ..model.triangles import TriMesh
from ..model.unplaced import Clearance
from ..model.vertices import Vertices
from .nodes import Nodes

# Of a shape's size. Twenty sizes from the origin a float32 step is up to 2.5e-6 of it, and points must
# lie the diagonal of such a cube apart, 4.3e-6. Much more would show in a solid's volume and UVs.
_CLEARANCE = 5e-6
_TALLEST = 4  # widths; more height does not count as size, or parting would show on a needle's outline
_MOST_OF_HEIGHT = 1 / 64  # no vertex moves further along the normal, so a thin solid keeps its profile
_MOST_RUNGS = 8  # clearances; a longer run of tiny edges is a finely drawn curve, and must keep its height
# Moves to try, as a share of the clearance plus ulps. Where the first turns a sliver over, a smaller may not.
_TRIES = ((1, 2), (0.6, 2), (0.25, 2), (0, 2), (0, 3), (0, 5), (0, 8))


def clearance_of(whole: Vertices, mesh: TriMesh, heights: Floats) -> Clearance:
    """Returns the clearance of solids that span the `whole` vertices and have these (3t,) heights."""
    shape = whole.planes.shape
    width, height = np.zeros((2, shape[-1] + 1))
    firsts = where(changes(owner := shape[whole.patch]))
    extents = np.maximum.reduceat(whole.points, firsts) - np.minimum.reduceat(whole.points, firsts)
    width[owner[firsts]] = extents.max(axis=1)
    firsts = where(changes(owner := shape[mesh.vertices.patch[mesh.corners[::3]]]))
    height[owner[firsts]] = np.maximum.reduceat(heights, 3 * firsts)
    distance = _CLEARANCE * height.clip(width, _TALLEST * width)
    return Clearance(distance[shape], np.minimum(distance, _MOST_OF_HEIGHT * height)[shape])


def parted_heights(mesh: TriMesh, heights: Floats, clearance: Clearance) -> Floats:
    """Returns a slope's (3t,) heights, raised where a vertex is a hair from the midplane or a neighbour."""
    vertices, tails, heads = mesh.vertices, mesh.corners, heads_of(mesh.corners)
    least = clearance.along_normal[vertices.patch]
    heights = np.where(heights > 0, np.maximum(heights, least[tails]), heights)
    short = where(np.abs(vertices.xy[heads] - vertices.xy[tails]) < least[tails])
    short = short[np.abs(heights[short] - heights[following(short)]) < least[tails[short]]]
    if not len(short):
        return heights
    on_rim, height = np.zeros(len(vertices), np.bool_), np.zeros(len(vertices))
    on_rim[tails[mesh.neighbours() < 0]], height[tails] = True, heights
    # Each crowd of vertices becomes a ladder, from its lowest up. The rim stays where it is.
    crowd = components(len(vertices), tails[short], heads[short])
    members = np.union1d(tails[short], heads[short])
    members = members[np.lexsort((height[members], ~on_rim[members], crowd[members]))]
    rung = np.arange(len(members)) - crowd[members].searchsorted(crowd[members])
    raised = np.zeros(len(vertices))
    raised[members] = np.minimum(rung, _MOST_RUNGS) * least[members] * ~on_rim[members]
    return heights + raised[tails]


def parted_feet(mesh: TriMesh, nodes: Nodes, clearance: Clearance) -> Vertices:
    r"""Returns the point on the plane under each node. Of fans that touch, all but one draw back.

    \###/        \###/
     \#/          \#/
      o     ->     o
     /#\           o
    /###\         /#\
    """
    vertices = mesh.vertices
    feet = vertices.take(nodes.vertex)
    if len(feet) == len(vertices):
        return feet
    siblings = dense_ids(pack(nodes.vertex, nodes.parent + 1))[0]
    touches = np.bincount(siblings)[siblings] > 1
    fan = nodes.nearest_chosen(touches)
    corners = where(touches[fan][nodes.of_corner])
    if not len(corners):
        return feet
    zoom = vertices.zoom()[feet.patch]
    triangles = fan[nodes.of_corner[np.stack([corners, *others(corners)])]]
    xy = feet.xy * zoom
    inward, room = _ways_in(xy, triangles)

    # The sharpest fan stays, since it has the least room to move.
    order = where(touches)
    order = order[np.lexsort((np.abs(inward[order]), siblings[order]))]
    waiting = order[~changes(siblings[order])]
    inward *= 1 / np.maximum(np.abs(inward), 1e-300)
    planes = vertices.planes
    ulp = planes.ulps(vertices.largest_coordinates())[feet.patch]
    ulp = np.maximum(ulp, planes.ulps(nodes.height, feet.patch) * (planes.tolerance > 0)[feet.patch])
    # A fan that is smaller than the clearance would not outlast the export itself, so it gets no more room.
    smallest = np.full(len(feet), np.inf)
    np.minimum.at(smallest, siblings[order], room[order] / zoom[order])
    wanted = np.minimum(clearance.in_plane[feet.patch], smallest[siblings])
    for share, ulps in _TRIES:
        patch = feet.patch[waiting]
        distance = share * wanted[waiting] + ulps * ulp[waiting]
        step = inward[waiting] * np.minimum(distance, room[waiting] / zoom[waiting] / 4)
        shift = step.real[:, None] * planes.right[patch] + step.imag[:, None] * planes.up[patch]
        trial = Vertices.at(planes, feet.points[waiting] + shift, patch)
        moved = _move_where_sound(xy, triangles, waiting, trial.xy * zoom[waiting])
        done = waiting[moved]
        feet.points[done], feet.xy[done], feet.source[done] = trial.points[moved], trial.xy[moved], -1
        waiting = waiting[~moved]
    return feet.take(fan)


def _ways_in(xy: XY, triangles: Ints) -> tuple[XY, Floats]:
    """Returns the bisector and the shortest edge of the fans round the first row of (3, k) triangles."""
    first, second = xy[triangles[1:]] - xy[triangles[0]]
    inward, room = np.zeros(len(xy), np.complex128), np.full(len(xy), np.inf)
    np.add.at(inward, triangles[0], 1j * (first / np.abs(first) - second / np.abs(second)))
    np.minimum.at(room, triangles[0], np.minimum(np.abs(first), np.abs(second)))
    return inward, room


def _move_where_sound(xy: XY, triangles: Ints, vertices: Ints, targets: XY) -> Bools:
    """Returns which vertices it has moved: those whose move turns none of the (3, k) triangles over."""
    origins = xy[vertices]
    moved: Bools = targets != origins
    while True:
        xy[vertices] = np.where(moved, targets, origins)
        is_spoilt = np.zeros(len(xy), np.bool_)
        is_spoilt[triangles[:, orient2d(*xy[triangles]) <= 0]] = True
        if not (moved & is_spoilt[vertices]).any():
            return moved
        moved &= ~is_spoilt[vertices]


def part_equal_points(
    planes: Planes, points: Floats, patch: Ints, owner: Ints, inward: Floats, clearance: Clearance
) -> Bools:
    """Returns which of (n, 3) points it has moved along the normal, off an equal one of the same `owner`.

    `inward` (n,) is 1 or -1. This is left for fans with no room, solids on two planes that meet, inlays,
    and points that merge when a tilted cap is rounded.
    """
    is_moved = np.zeros(len(points), np.bool_)
    while True:
        sums = points @ (SLANT / 4)
        order = sums.argsort()
        tied = where(sums[order[1:]] == sums[order[:-1]])
        suspects = np.union1d(order[tied], order[tied + 1])
        suspects = suspects[np.lexsort((suspects, *points[suspects].T, owner[suspects]))]
        is_first = np.logical_or.reduce([changes(key) for key in (*points[suspects].T, owner[suspects])])
        if is_first.all():
            return is_moved
        is_moved[suspects[~is_first]] = True
        first = where(is_first)[is_first.cumsum() - 1]
        copy, own = np.arange(len(suspects)) - first, patch[suspects]
        size = np.zeros(len(planes.shape))
        np.maximum.at(size, patch, np.abs(points).max(axis=1))
        # Within one patch these are corners of slivers, which the whole clearance would stand on end.
        step = 2 * planes.ulps(size)[own] + clearance.along_normal[own] * (own != own[first])
        distance = copy * inward[suspects] * step
        points[suspects] = planes.stored(points[suspects] + planes.normal[own] * distance[:, None], own)
