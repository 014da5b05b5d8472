"""The chart of a sticker: the surface unfolded round the landing point, keeping lengths where it can.

Triangles are first hinged flat one from another, which is exact on a cylinder or a cone. Where the surface
curves both ways, neighbours then disagree, and least squares spreads that evenly: first over the turn of
each triangle, then over the vertices. That is one step of as-rigid-as-possible flattening (Liu et al. 2008).
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, dense_ids, is_among, where
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, heads_of, preceding
from ..base.potentials import potentials
from ..base.vectors import barycentric, crosses, dots, norms
from .chart import Chart, are_upright, box_round, shares_within
from .faults import NO_AREA, OVERLAPS
from .frame import Frame
from .hinge import LAYERS, Hinged, hinged
from .landing import Landing, landing_of
from .surface import Surface, faces_within

# The room round the outline, as shares of its size. The first is enough but on a strongly curved surface.
_MARGINS = (0.03, 0.1, 0.3)
_OUT = np.array([[-1], [1]])  # grows a box
_OUTSIDE = 0.02  # the weight of what lies beside the outline, against 1 under it
_FLAT = 2e-5  # radians by which neighbours may disagree from float32's rounding alone

# A sticker is cut at a rim: a long bend that cannot be unrolled. It is very sharp, or sharp and turns away
# from the landing point, or is tight and turns edge-on to that, as a mug's lip does.
_VERY_SHARP, _SHARP, _BENT, _AWAY, _EDGE_ON = np.cos(np.radians([60, 40, 8, 45, 65]))
_LONG = 0.3  # the least length of a rim, over the outline's shorter side
_TIGHT = 0.15  # the radius of such a bend, over the outline's shorter side
_MOST_UNTANGLING = 24  # rounds, which mend a rough spot and not a true fold
_CURVED = 1e-3  # the angle defect of a vertex that cannot be unrolled


def sticker_chart(frame: Frame, outline: XY) -> Chart:
    """Returns the chart under an outline, given its flat points."""
    if (landing := landing_of(frame)) is None:
        raise frame.error(NO_AREA)
    lengths, axes = frame.lengths_of(outline), _tangent_axes(frame, landing.normal)
    bounds, whole = box_round(lengths), box_round(np.append(lengths, 0))
    size = np.sqrt(np.ptp(whole, axis=0).prod())
    for attempt, margin in enumerate(_MARGINS):
        faces = _faces_in_reach(frame, landing, axes, whole + margin * size * _OUT, is_straight=not attempt)
        surface, first = landing.surface_round(frame, faces)
        box = whole + (margin * size + _drift(surface, whole)) * _OUT
        seen = (surface.points[surface.corners[3 * first : 3 * first + 3]] - landing.point) @ (
            axes[0] + 1j * axes[1]
        )
        layout, is_rim = _within_rims(surface, first, seen, box, landing.normal)
        if np.bincount(layout.parent).max() == LAYERS:
            raise frame.error(OVERLAPS)
        corners, xy = _relaxed(surface, layout, whole)
        xy = _untangled(layout, corners, xy, size)
        xy = _anchored(surface, layout.parent, xy, first, landing, axes)
        enters, leaves = shares_within(xy, heads_of(xy), bounds)
        is_open = (layout.twin < 0) & ~is_rim[half_edges_of(layout.parent)]
        is_torn = is_open & (surface.twin[half_edges_of(layout.parent)] >= 0)
        if not ((is_torn if attempt else is_open) & (enters < leaves)).any():
            break
    is_up = are_upright(xy, size)
    is_torn |= (layout.twin >= 0) & ~is_up[layout.twin // 3]
    kept = half_edges_of(where(is_up))
    parent, flat = layout.parent[is_up], frame.flat_of(xy[kept])
    return Chart(frame, surface, box_round(outline), parent, corners[kept], flat, is_torn=is_torn[kept])


def _drift(surface: Surface, box: Floats) -> float:
    """Returns about how far least squares will move the corners of a hinged box, by the curvature."""
    short, long = np.sort(np.ptp(box, axis=0))
    curvature = abs(surface.defects.sum()) / surface.areas.sum()
    return float(min(curvature * long * short**2 / 8, 0.15 * short))


def _tangent_axes(frame: Frame, normal: Floats) -> Floats:
    """Returns the sticker's right, up and normal. It reads from outside, and keeps its up where it can."""
    right, up, front = frame.axes
    if abs(front @ normal) < 0.5 and abs(front[2]) > 0.9 > abs(normal[2]):  # it lies level beside a wall
        up = front
    lying = (right - (right @ normal) * normal) * (1 if front @ normal > -0.1 else -1)
    along = crosses(up, normal) + (up @ normal) ** 4 * lying
    along /= np.linalg.norm(along)
    return np.stack([along, crosses(normal, along), normal])


def _faces_in_reach(frame: Frame, landing: Landing, axes: Floats, box: Floats, is_straight: bool) -> Ints:
    """Returns what a sticker can reach. A straight one stays near the plane of its length and its normal."""
    reach = np.hypot(*np.abs(box).max(axis=0))
    low, high = np.full(3, -reach), np.full(3, reach)
    if is_straight:
        room = 0.25 * np.ptp(box, axis=0).min()
        low[:2], high[:2] = box[0] - room, box[1] + room
    return faces_within(frame, axes, axes @ landing.point + low, axes @ landing.point + high)


def _within_rims(
    surface: Surface, first: int, corners: XY, box: Floats, normal: Floats
) -> tuple[Hinged, Bools]:
    """Returns the hinged triangles, and whether each half-edge is on a rim at which they stop.

    A bend unrolls between the vertices that have an angle defect. It is a rim if one of those is in the box.
    """
    is_bend, is_rim = _bends(surface, normal, box), np.zeros(len(surface.corners), np.bool_)
    if not len(bends := where(is_bend)):
        return hinged(surface, first, corners, box, is_rim), is_rim
    is_curved, count = np.abs(surface.defects) > _CURVED, len(bends)
    ends = np.append(surface.corners[bends], surface.corners[following(bends)])
    bend, inner = np.tile(np.arange(count), 2), where(~is_curved[ends])
    run = components(count + len(is_curved), bend[inner], count + ends[inner])[:count]
    is_in_box = np.zeros(len(is_curved), np.bool_)
    while True:
        is_rim[bends] = is_among(run, run[bend[is_curved[ends] & is_in_box[ends]]])
        layout = hinged(surface, first, corners, box, is_rim)
        x, y = layout.xy.real, layout.xy.imag
        inside = (x > box[0, 0]) & (x < box[1, 0]) & (y > box[0, 1]) & (y < box[1, 1])
        is_in_box[surface.corners[half_edges_of(layout.parent)[inside]]] = True
        if is_rim[bends[bend[is_curved[ends] & is_in_box[ends]]]].all():
            return layout, is_rim


def _bends(surface: Surface, normal: Floats, box: Floats) -> Bools:
    """Returns whether the bend across each half-edge is such as makes a rim."""
    if (surface.bends >= _BENT).all():
        return np.zeros(len(surface.bends), np.bool_)
    altitude = 2 * surface.areas.repeat(3) / surface.lengths
    radius = np.minimum(altitude, altitude[surface.twin]) / np.arccos(surface.bends.clip(-1, _BENT))
    size = min(np.ptp(box, axis=0).min(), np.ptp(surface.points, axis=0).max())
    facing = (surface.normals @ normal)[surface.twin // 3]
    is_bend: Bools = surface.bends < np.where(facing < _AWAY, _SHARP, _VERY_SHARP)
    is_bend |= (surface.bends < _BENT) & (radius < _TIGHT * size) & (np.abs(facing) < _EDGE_ON)
    tails, heads = surface.corners[bends := where(is_bend)], surface.corners[following(bends)]
    line = components(len(surface.points), tails, heads)[tails]
    spread = np.zeros(len(surface.points))
    np.maximum.at(spread, line, norms(surface.points[heads] - surface.points[line]))
    is_bend[bends] = spread[line] > _LONG * size
    # Nor is a speck cut out.
    inner = where(~is_bend & ~is_bend[surface.twin] & (surface.twin >= 0))
    patch = components(len(surface.face), inner // 3, surface.twin[inner] // 3)
    is_speck = (np.bincount(patch, surface.areas) < (_LONG * size) ** 2 / 4)[patch]
    is_bend &= ~(is_speck.repeat(3) | is_speck[surface.twin // 3])
    return is_bend


def _untangled(layout: Hinged, corners: Ints, xy: XY, size: float) -> XY:
    """Returns the layout with the vertices of overturned triangles moved amid their neighbours."""
    places, heads = np.zeros(corners.max() + 1, np.complex128), heads_of(corners)
    places[corners], is_loose = xy, np.zeros(len(places), np.bool_)
    is_inner = np.bincount(corners, layout.twin < 0) == 0
    for attempt in range(_MOST_UNTANGLING):
        if (is_up := are_upright(places[corners], size)).all():
            break
        is_loose[corners[~is_up.repeat(3)]] = True
        if attempt % 8 == 7:
            is_loose[corners[is_loose[heads]]] = True
        sums = np.bincount(corners, places[heads].real) + 1j * np.bincount(corners, places[heads].imag)
        places = np.where(is_loose & is_inner, sums / np.bincount(corners), places)
    return places[corners]


def _relaxed(surface: Surface, layout: Hinged, box: Floats) -> tuple[Ints, XY]:
    """Returns the vertex at each corner, and where it lies once neighbours agree."""
    xy, twin, every = layout.xy, layout.twin, np.arange(len(layout.xy))
    onward, joined = heads_of(every), where(twin >= 0)
    corners, sample = dense_ids(components(len(xy), joined, following(twin[joined])))
    sides, edges = xy[onward] - xy, where(twin > every)
    apart = np.angle(-sides[edges] / sides[twin[edges]])
    places = xy[sample]
    if np.abs(apart).max(initial=0) < _FLAT and np.abs(places[corners] - xy).max() < _FLAT * np.ptp(box):
        return corners, places[corners]
    enters, leaves = shares_within(xy, xy[onward], box)
    share = (leaves - enters).clip(0, 1) + _OUTSIDE
    facing = surface.cotangents[preceding(half_edges_of(layout.parent))]
    # The dual of the cotangent weights, with a limit for the diagonals of rectangles.
    weights = (share[edges] + share[twin[edges]]) / np.maximum(facing[edges] + facing[twin[edges]], 0.1)
    turn = potentials(xy.reshape(-1, 3).mean(axis=1), edges // 3, twin[edges] // 3, weights, apart)
    steps = sides * np.exp(1j * turn).repeat(3) - (places[corners[onward]] - places[corners])
    weights = facing * share.reshape(-1, 3).mean(axis=1).repeat(3)
    return corners, (places + potentials(places, corners, corners[onward], weights, steps))[corners]


def _anchored(surface: Surface, parent: Ints, xy: XY, start: int, landing: Landing, axes: Floats) -> XY:
    """Returns the layout, moved and turned so that the landing point is 0 and its right is along X."""
    first = where(parent == start)[0]
    triangles, flat = surface.corners.reshape(-1, 3)[parent], xy.reshape(-1, 3)
    weights = barycentric(surface.points[triangles[[first]]], landing.point)[0]
    flat = flat - flat[first] @ weights
    # On an edge or a vertex, all the triangles round it have a say.
    is_round = np.abs(flat).min(axis=1) < 2 * np.abs(flat[first]).max()
    for vertex in triangles[first][weights > 1e-4]:
        is_round &= (triangles == vertex).any(axis=1)
    is_round &= dots(surface.normals[parent], landing.normal) > _AWAY
    is_round[first] = True
    seen = (surface.points[triangles[is_round]] - landing.point) @ (axes[0] + 1j * axes[1])
    turned: XY = flat.ravel() * np.exp(1j * np.angle(np.vdot(flat[is_round], seen)))
    return turned
