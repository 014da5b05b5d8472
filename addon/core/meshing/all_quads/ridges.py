r"""Collapses the short edges that a ridge has where the rungs from its two sides just miss each other.

  |    |    |          |    |    |
--+-+--+-+--+--  ->  ---+----+----+--      Each face of five or six corners would be cut into triangles.
    |    |    |          |    |    |
"""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints, is_among, owners, ranges, where
from ...base.connectivity import components
from ...base.halfedges import following, half_edges_of, heads_of, pair_up
from ...base.keys import edge_keys
from ...base.predicates import orient2d
from ...cdt.flip import scattered
from ...model.caps import Cap, Caps
from ...model.triangles import TriMesh
from ..refine.cavities import independent

_ROUNDS = 5  # each collapses edges that lie apart, and by then a ridge has none left
_ALONG = 0.4  # the sine by which an edge may lead up a smooth slope; a hip's end faces it squarely
_IN_LINE = 0.8  # the cosine between two edges of one ridge
_SHORT = 0.03  # of the longest edge at its end; such an edge of a ridge may go whichever way it leads
_SPECK = 0.002  # and such an edge anywhere, unless it lies between two quads, as across a narrow band
_FINEST = 64  # ulps; a shorter edge goes even there, since its pieces could not be stored


def with_plain_ridges(caps: Caps, is_fixed: Bools) -> Caps:
    """Returns the lifted caps with fewer corners in the faces of their slopes. The (v,) fixed ones stay."""
    caps = caps._replace(front=_with_steep_slivers(caps.front))
    for _ in range(_ROUNDS):
        if not len(edges := _collapsible(caps, is_fixed)):
            break
        caps = _collapsed(caps, edges)
    return caps


def sloping(caps: Caps) -> Bools:
    """Returns which triangles slope, on the front or on the back."""
    is_slope = np.zeros(len(caps.front.mesh.labels), np.bool_)
    for cap in (caps.front, caps.back):
        if cap is not None and cap.slopes is not None:
            is_slope |= cap.slopes.is_slope
    return is_slope


def _with_steep_slivers(cap: Cap) -> Cap:
    """Returns the cap with each steep triangle as a slope. A sliver along a ridge may pass for level."""
    assert cap.heights is not None and cap.slopes is not None
    a, b, c = cap.mesh.vertices.xy[cap.mesh.triangles.T]
    is_steep = np.ptp(cap.heights.reshape(-1, 3), axis=1) ** 2 > np.abs(((b - a).conj() * (c - a)).imag)
    return cap._replace(slopes=cap.slopes._replace(is_slope=cap.slopes.is_slope | is_steep))


def _collapsible(caps: Caps, is_fixed: Bools) -> Ints:
    """Returns half-edges whose tails can move to their heads at once."""
    mesh, is_slope, inner = caps.front.mesh, sloping(caps), where(caps.front.mesh.twin >= 0)
    tails, heads, across = mesh.corners, heads_of(mesh.corners), mesh.neighbours()
    face = components(len(is_slope), inner // 3, mesh.twin[inner] // 3)
    count = np.where(is_slope, np.bincount(face)[face], 0)  # of the triangles in each one's face
    zoom = mesh.vertices.zoom()[mesh.vertices.patch]
    xy, heights, onward = mesh.vertices.xy * zoom, caps.front.heights, following(np.arange(len(tails)))
    assert heights is not None
    lengths = np.hypot(np.abs(xy[heads] - xy[tails]), (heights[onward] - heights) * zoom[tails])
    longest = np.zeros(len(xy))
    np.maximum.at(longest, tails, lengths)
    share = lengths / np.maximum(longest[tails], 1e-300)

    # An inner edge that ends on a rim without a wall would pinch the solid.
    can_move = ~(is_fixed[heads] & (heights[onward] == 0)) & (np.bincount(tails, across < 0) == 0)[tails]
    is_lost = lengths < _FINEST * (_ulps(mesh) * zoom)[tails]
    can_move &= ~is_fixed[tails] | (is_fixed[heads] & is_lost)
    own, beyond = count.repeat(3), count[across // 3]
    on_ridge = (
        (mesh.twin < 0) & ~is_fixed[heads] & (np.minimum(own, beyond) > 0) & (np.maximum(own, beyond) > 2)
    )
    is_speck = (share < _SPECK) & ((own != 2) | (beyond != 2) | is_lost)
    edges = where(can_move & (on_ridge | is_speck))
    if not len(edges):
        return edges

    order = tails.argsort(kind="stable")
    firsts, lasts = (tails[order].searchsorted(tails[edges], side) for side in ("left", "right"))
    owner, star = owners(lasts - firsts), order[ranges(firsts, lasts - firsts)]
    edge, spoke = edges[owner], xy[heads[star]] - xy[tails[star]]
    move, far, is_held = xy[heads[edge]] - xy[tails[edge]], heads[following(star)], mesh.twin[star] < 0
    stays = (heads[star] != heads[edge]) & (far != heads[edge])
    is_wrong = stays & (orient2d(xy[heads[edge]], xy[heads[star]], xy[far]) <= 0)
    leads_up, source = np.zeros(len(star), np.bool_), _sources(heights, star, edge, across)
    for cap in (caps.front, caps.back):
        if cap is not None and cap.heights is not None and cap.slopes is not None:
            height = cap.heights[star]
            is_wrong |= height != cap.heights[np.where(source == across[edge], following(source), edge)]
            on_contour = is_held & (cap.heights[following(star)] == height)
            is_wrong |= on_contour & (cap.heights[source] != height) & ~is_speck[edge]
            leads_up |= np.abs((move * cap.slopes.facing[star].conj()).real) > _ALONG * np.abs(move)
    is_wrong |= (heights[edge] == heights[following(across[edge])]) != (
        heights[following(edge)] == heights[across[edge]]
    )
    # Of two edges along a ridge, the shorter goes.
    is_onward = is_held & ((spoke * move.conj()).real < -_IN_LINE * np.abs(spoke * move))
    is_wanted = np.bincount(owner, is_onward & (np.abs(spoke) > np.abs(move))) > 0
    is_wanted &= (np.minimum(own, beyond)[edges] > 2) & (np.bincount(owner, leads_up) == 0)
    is_wanted = (is_wanted | (share[edges] < _SHORT)) & (np.bincount(owner, is_wrong) == 0)
    # Two collapses in one face could take a corner too many.
    asking = where(is_wanted[owner])
    priority = (share[edges] * 2**10).astype(np.int64) << 19 | scattered(xy[tails[edges]]) >> 11
    claims = np.where(is_slope, face, np.arange(len(face)))[star[asking] // 3]
    return edges[independent(claims, owner[asking], priority, len(face))]


def _ulps(mesh: TriMesh) -> Floats:
    return mesh.vertices.planes.ulps(mesh.vertices.largest_coordinates())[mesh.vertices.patch]


def _sources(heights: Floats, corners: Ints, edges: Ints, across: Ints) -> Ints:
    """Returns the corner at each edge's head that is on the same side of any step as a corner at its tail."""
    return np.where(heights[corners] == heights[edges], following(edges), across[edges])


def _collapsed(caps: Caps, edges: Ints) -> Caps:
    """Returns the caps without the tails of these half-edges, which remain as unused vertices."""
    mesh = caps.front.mesh
    number, onto = np.arange(len(mesh.vertices)), np.full(len(mesh.vertices), -1)
    number[mesh.corners[edges]], onto[mesh.corners[edges]] = mesh.corners[following(edges)], edges
    tails, heads = number[mesh.corners], number[heads_of(mesh.corners)]
    kept = where((tails != heads).reshape(-1, 3).all(axis=1))
    corners, held = half_edges_of(kept), edge_keys(tails, heads)[mesh.twin < 0]
    tails, heads, own = tails[corners], heads[corners], np.arange(len(corners))
    mate = pair_up(tails, heads)
    side = np.where((mate < 0) | (own < mate), 2 * own, 2 * mate + 1)
    twin = np.where(is_among(edge_keys(tails, heads), held), ~side, mate)
    smaller, source = TriMesh(mesh.vertices, tails, twin, mesh.labels[kept]), corners.copy()
    moved = where(onto[mesh.corners[corners]] >= 0)
    assert caps.front.heights is not None
    source[moved] = _sources(
        caps.front.heights, corners[moved], onto[mesh.corners[corners[moved]]], mesh.neighbours()
    )

    def carried(cap: Cap) -> Cap:
        heights = None if cap.heights is None else cap.heights[source]
        return cap._replace(mesh=smaller, heights=heights, slopes=cap.slopes and cap.slopes.take(kept))

    return caps._replace(front=carried(caps.front), back=caps.back and carried(caps.back))
