"""The chart of a sticker: the surface unfolded round the landing point, keeping lengths where it can.

Triangles are first hinged flat one from another, which is exact on a cylinder or a cone. Where the surface
curves both ways, neighbours then disagree, and least squares spreads that evenly: first over the turn of
each triangle, then over the vertices. That is one step of as-rigid-as-possible flattening (Liu et al. 2008).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, dense_ids, where
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, heads_of, preceding
from ..base.potentials import potentials
from ..base.vectors import crosses, dots
from .chart import Chart, are_upright, box_round, shares_within
from .frame import Frame
from .landing import Landing, landing_of
from .surface import Surface, barycentric, faces_within, surface_of, with_neighbours

# The room round the outline, as shares of its size. The first is enough but on a strongly curved surface.
_MARGINS = (0.015, 0.1, 0.5)
_LAYERS = 3  # how often one triangle may be laid out, as the sticker comes round to it again
_OUTSIDE = 0.02  # the weight of what lies beside the outline, against 1 under it
_FLAT = 2e-5  # radians by which neighbours may disagree from float32's rounding alone

# A sticker is cut at a rim, such as a mug's: a sharp or tight bend that cannot be unrolled, and turns away.
_SHARP, _BENT, _AWAY = (math.cos(math.radians(degrees)) for degrees in (40, 8, 45))
_TIGHT = 0.15  # the radius of such a bend, over the outline's shorter side
_CURVED = 1e-3  # the angle defect of a vertex that cannot be unrolled


class _Hinged(NamedTuple):
    """Holds triangles that are laid out each by itself."""

    parent: Ints
    xy: XY  # (3k,) by corner
    twin: Ints  # (3k,) -1 unless the two sides lie about together
    is_at_rim: Bools  # (3k,) the half-edge is on a rim that the sticker does not pass


def sticker_chart(frame: Frame, outline: XY) -> Chart:
    """Returns the chart under an outline, given its flat points."""
    if (landing := landing_of(frame)) is None:
        raise frame.error("the faces of {target} have no area")
    lengths, axes = frame.lengths_of(outline), _tangent_axes(frame, landing.normal)
    bounds, size = box_round(lengths), np.ptp(box_round(np.append(lengths, 0)), axis=0).max()
    for attempt, margin in enumerate(_MARGINS):
        box = box_round(np.append(lengths, 0), margin * size)
        surface = _surface_under(frame, landing, axes, box, is_straight=not attempt)
        hinged = _hinged(surface, landing, axes, box)
        corners, xy = _relaxed(surface, hinged, box_round(np.append(lengths, 0)))
        xy = _anchored(surface, hinged.parent, xy, landing, axes)
        edges, is_up = half_edges_of(hinged.parent), are_upright(xy, size)
        enters, leaves = shares_within(xy, xy[heads_of(np.arange(len(xy)))], bounds)
        is_open = (hinged.twin < 0) & ~hinged.is_at_rim
        is_torn = is_open & (surface.twin[edges] >= 0)
        if not ((is_torn if attempt else is_open) & (enters < leaves)).any():
            break
    is_torn |= (hinged.twin >= 0) & ~is_up[hinged.twin // 3]
    kept = half_edges_of(where(is_up))
    flat = frame.flat_of(xy[kept])
    return Chart(
        frame, surface, box_round(outline), hinged.parent[is_up], corners[kept], flat, is_torn=is_torn[kept]
    )


def _tangent_axes(frame: Frame, normal: Floats) -> Floats:
    """Returns the sticker's right, up and normal. It reads from outside, and keeps its up where it can."""
    right, up, front = frame.axes
    lying = (right - (right @ normal) * normal) * (1 if front @ normal > -0.1 else -1)
    along = crosses(up, normal) + (up @ normal) ** 4 * lying
    along /= np.linalg.norm(along)
    return np.stack([along, crosses(normal, along), normal])


def _surface_under(frame: Frame, landing: Landing, axes: Floats, box: Floats, is_straight: bool) -> Surface:
    """Returns what a sticker can reach. A straight one stays near the plane of its length and its normal."""
    reach = np.hypot(*np.abs(box).max(axis=0))
    low, high = np.full(3, -reach), np.full(3, reach)
    if is_straight:
        room = 0.25 * np.ptp(box, axis=0).min()
        low[:2], high[:2] = box[0] - room, box[1] + room
    faces = faces_within(frame, axes, axes @ landing.point + low, axes @ landing.point + high)
    surface = surface_of(frame, with_neighbours(frame, np.append(faces, landing.face)))
    return surface.flipped() if landing.is_flipped else surface


def _own_layout(surface: Surface) -> XY:
    """Returns the (3t,) corners of each triangle in a plane of its own, round its centre."""
    second = surface.lengths[::3] + 0j
    third = surface.lengths[2::3] * np.exp(1j * surface.angles[::3])
    xy: XY = (np.stack([0 * second, second, third], axis=1) - (second + third)[:, None] / 3).ravel()
    return xy


def _rims(surface: Surface, normal: Floats, box: Floats) -> tuple[Bools, Bools]:
    """Returns whether each half-edge is on a rim that cannot be unrolled at its tail, and at its head."""
    is_away = (surface.normals @ normal < _AWAY)[surface.twin // 3]
    is_rim: Bools = is_away & (surface.bends < _BENT)
    if not is_rim.any():
        return is_rim, is_rim
    altitude = 2 * surface.areas.repeat(3) / surface.lengths
    radius = np.minimum(altitude, altitude[surface.twin]) / np.arccos(surface.bends.clip(-1, _BENT))
    size = min(np.ptp(box, axis=0).min(), np.ptp(surface.points, axis=0).max())
    is_curved = np.abs(np.bincount(surface.corners, surface.angles) - math.tau) > _CURVED
    is_curved[surface.corners[surface.twin < 0]] = False
    is_rim &= (surface.bends < _SHARP) | (radius < _TIGHT * size)
    return is_rim & is_curved[surface.corners], is_rim & is_curved[heads_of(surface.corners)]


def _hinged(surface: Surface, landing: Landing, axes: Floats, box: Floats) -> _Hinged:
    """Returns the triangles that are reached from the landing point across edges within the box."""
    tails, twin, count = _own_layout(surface), surface.twin, len(surface.face)
    heads = tails[heads_of(np.arange(len(tails)))]
    hinge = (tails - heads) / (heads - tails)[twin]
    hinge /= np.abs(hinge)
    beyond, hop = twin // 3, tails - hinge * heads[twin]  # the next triangle, and its centre
    centre, half = complex(*box.mean(axis=0)), np.ptp(box, axis=0) / 2
    # Either end makes a rim of an edge, but only if the sticker comes near that end.
    at_tail, at_head = _rims(surface, landing.normal, box)
    has_rims, near = (at_tail | at_head).any(), 0.1 * np.hypot(*half)

    def is_in_box(xy: XY, slack: XY | complex = 0j) -> Bools:
        return (np.abs(xy.real) <= half[0] + np.abs(slack.real)) & (
            np.abs(xy.imag) <= half[1] + np.abs(slack.imag)
        )

    def is_at_rim(edges: Ints, turn: XY, place: XY) -> Bools:
        by_tail = at_tail[edges] & is_in_box(place + turn * tails[edges])
        return by_tail | at_head[edges] & is_in_box(place + turn * heads[edges])

    def agree(one: XY, other: XY) -> Bools:
        """Returns False where two layouts of a point lie on different sides of the sticker."""
        return np.abs(one - other) < np.maximum(np.maximum(np.abs(one), np.abs(other)), near)

    # A node is a layer of a triangle. Places are measured from the middle of the box.
    turns, places = np.zeros((2, _LAYERS * count), np.complex128)
    first = landing.triangle_in(surface)
    own = 3 * first + np.arange(3)
    seen = (surface.points[surface.corners[own]] - landing.point) @ (axes[0] + 1j * axes[1])
    turns[first] = np.exp(1j * np.angle(np.vdot(tails[own], seen)))
    places[first], front = seen.mean() - centre, np.array([first])
    middles, halves, chosen = (tails + heads) / 2, (heads - tails) / 2, np.zeros(len(turns), np.int64)
    while len(front):
        edges, turn, place = half_edges_of(front % count), turns[front].repeat(3), places[front].repeat(3)
        passes = is_in_box(place + turn * middles[edges], turn * halves[edges]) & (twin[edges] >= 0)
        going = where(passes & ~is_at_rim(edges, turn, place) if has_rims else passes)
        edges, turn = edges[going], turn[going]
        node, place = beyond[edges], place[going] + turn * hop[edges]
        taken = where(turns[node] != 0)
        for _ in range(_LAYERS - 1):
            if not len(taken := taken[~agree(places[node[taken]], place[taken])]):
                break
            node[taken] += count
            taken = taken[turns[node[taken]] != 0]
        new = where(turns[node] == 0)
        chosen[node[new]] = new
        new = new[chosen[node[new]] == new]
        front = node[new]
        turns[front], places[front] = turn[new] * hinge[edges[new]], place[new]

    nodes = where(turns != 0)
    edges, turn, place = half_edges_of(nodes % count), turns[nodes].repeat(3), places[nodes].repeat(3)
    number, mates = np.cumsum(turns != 0) - 1, np.full(len(edges), -1)
    passes = is_in_box(place + turn * middles[edges], turn * halves[edges]) & (twin[edges] >= 0)
    for layer in range(nodes[-1] // count, -1, -1):
        node = beyond[edges] + layer * count
        meets = where(passes & (turns[node] != 0) & agree(places[node], place + turn * hop[edges]))
        mates[meets] = 3 * number[node[meets]] + twin[edges[meets]] % 3
    lone = where((mates >= 0) & (mates[mates] < 0))
    mates[mates[lone]] = lone
    mates[mates[mates] != np.arange(len(mates))] = -1
    return _Hinged(nodes % count, centre + place + turn * tails[edges], mates, is_at_rim(edges, turn, place))


def _relaxed(surface: Surface, hinged: _Hinged, box: Floats) -> tuple[Ints, XY]:
    """Returns the vertex at each corner, and where it lies once neighbours agree."""
    xy, twin, every = hinged.xy, hinged.twin, np.arange(len(hinged.xy))
    onward, joined = heads_of(every), where(twin >= 0)
    corners, sample = dense_ids(components(len(xy), joined, following(twin[joined])))
    sides, edges = xy[onward] - xy, where(twin > every)
    apart = np.angle(-sides[edges] / sides[twin[edges]])
    places = xy[sample]
    if np.abs(apart).max(initial=0) < _FLAT and np.abs(places[corners] - xy).max() < _FLAT * np.ptp(box):
        return corners, places[corners]
    enters, leaves = shares_within(xy, xy[onward], box)
    share = (leaves - enters).clip(0, 1) + _OUTSIDE
    facing = surface.cotangents[preceding(half_edges_of(hinged.parent))]
    # The dual of the cotangent weights, with a limit for the diagonals of rectangles.
    weights = (share[edges] + share[twin[edges]]) / np.maximum(facing[edges] + facing[twin[edges]], 0.1)
    turn = potentials(xy.reshape(-1, 3).mean(axis=1), edges // 3, twin[edges] // 3, weights, apart)
    steps = sides * np.exp(1j * turn).repeat(3) - (places[corners[onward]] - places[corners])
    weights = facing * share.reshape(-1, 3).mean(axis=1).repeat(3)
    return corners, (places + potentials(places, corners, corners[onward], weights, steps))[corners]


def _anchored(surface: Surface, parent: Ints, xy: XY, landing: Landing, axes: Floats) -> XY:
    """Returns the layout, moved and turned so that the landing point is 0 and its right is along X."""
    first = where(parent == landing.triangle_in(surface))[0]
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
