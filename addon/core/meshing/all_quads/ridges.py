r"""Collapse the short edges that a ridge has where the rungs from its two sides just miss each other.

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
_SPECK = 0.03  # of the longest edge at its end; such an edge may go whichever way it leads


def with_plain_ridges(caps: Caps, is_fixed: Bools) -> Caps:
    """Returns the lifted caps with fewer corners in the faces of their slopes. The (v,) fixed ones stay."""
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


def _collapsible(caps: Caps, is_fixed: Bools) -> Ints:
    """Returns half-edges whose tails can move to their heads at once."""
    mesh, is_slope = caps.front.mesh, sloping(caps)
    tails, heads, across, inner = (
        mesh.corners,
        heads_of(mesh.corners),
        mesh.neighbours(),
        where(mesh.twin >= 0),
    )
    face = components(len(is_slope), inner // 3, mesh.twin[inner] // 3)
    count = np.where(is_slope, np.bincount(face)[face], 0)  # of the triangles in each one's face
    edges = where(
        (mesh.twin < 0) & (across >= 0) & ~(is_fixed[tails] | is_fixed[heads]) & (count > 0).repeat(3)
    )
    own, beyond = count[edges // 3], count[across[edges] // 3]
    edges = edges[(np.maximum(own, beyond) > 2) & (beyond > 0)]
    if not len(edges):
        return edges

    xy = mesh.vertices.xy * mesh.vertices.zoom()[mesh.vertices.patch]
    order = tails.argsort(kind="stable")
    firsts, lasts = (tails[order].searchsorted(tails[edges], side) for side in ("left", "right"))
    owner, star = owners(lasts - firsts), order[ranges(firsts, lasts - firsts)]
    edge, spoke = edges[owner], xy[heads[star]] - xy[tails[star]]
    move, far = xy[heads[edge]] - xy[tails[edge]], heads[following(star)]
    stays = (heads[star] != heads[edge]) & (far != heads[edge])
    is_wrong = stays & (orient2d(xy[heads[edge]], xy[heads[star]], xy[far]) <= 0)
    leads_up = np.zeros(len(star), np.bool_)
    for cap in (caps.front, caps.back):
        if cap is not None and cap.heights is not None and cap.slopes is not None:
            height, is_held = cap.heights[star], mesh.twin[star] < 0
            is_wrong |= (height != cap.heights[edge]) | (
                cap.heights[following(edge)] != cap.heights[across[edge]]
            )
            # A point of a contour stays at its height.
            is_level = is_held & (cap.heights[following(star)] == height)
            is_wrong |= is_level & (cap.heights[following(edge)] != height)
            leads_up |= np.abs((move * cap.slopes.facing[star].conj()).real) > _ALONG * np.abs(move)
    longest, length = np.zeros(len(edges)), np.abs(xy[heads[edges]] - xy[tails[edges]])
    np.maximum.at(longest, owner, np.abs(spoke))
    # Of two edges along a ridge, the shorter goes.
    is_onward = (mesh.twin[star] < 0) & ((spoke * move.conj()).real < -0.8 * np.abs(spoke * move))
    is_shorter = np.bincount(owner, is_onward & (np.abs(spoke) > np.abs(move))) > 0
    has_room = np.minimum(count[edges // 3], count[across[edges] // 3]) > 2
    is_wanted = (length < _SPECK * longest) | (is_shorter & has_room & (np.bincount(owner, leads_up) == 0))
    is_wanted &= np.bincount(owner, is_wrong) == 0
    # Two collapses in one face could take a corner too many.
    asking = where(is_wanted[owner])
    priority = (length / longest * 2**10).astype(np.int64) << 19 | scattered(xy[tails[edges]]) >> 11
    claims = np.where(is_slope, face, np.arange(len(face)))[star[asking] // 3]
    return edges[independent(claims, owner[asking], priority, len(face))]


def _collapsed(caps: Caps, edges: Ints) -> Caps:
    """Returns the caps without the tails of these half-edges, which remain as unused vertices."""
    mesh = caps.front.mesh
    number, onto = np.arange(len(mesh.vertices)), np.full(len(mesh.vertices), -1)
    number[mesh.corners[edges]], onto[mesh.corners[edges]] = mesh.corners[following(edges)], following(edges)
    tails, heads = number[mesh.corners], number[heads_of(mesh.corners)]
    kept = where((tails != heads).reshape(-1, 3).all(axis=1))
    corners, held = half_edges_of(kept), edge_keys(tails, heads)[mesh.twin < 0]
    tails, heads, own = tails[corners], heads[corners], np.arange(len(corners))
    mate = pair_up(tails, heads)
    side = np.where((mate < 0) | (own < mate), 2 * own, 2 * mate + 1)
    twin = np.where(is_among(edge_keys(tails, heads), held), ~side, mate)
    smaller, source = TriMesh(mesh.vertices, tails, twin, mesh.labels[kept]), onto[mesh.corners[corners]]

    def carried(cap: Cap) -> Cap:
        heights: Floats | None = (
            None if cap.heights is None else cap.heights[np.where(source < 0, corners, source)]
        )
        return cap._replace(mesh=smaller, heights=heights, slopes=cap.slopes and cap.slopes.take(kept))

    return caps._replace(front=carried(caps.front), back=caps.back and carried(caps.back))
