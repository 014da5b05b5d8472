"""Halves the edges over which the cushion bends too far, or which are longer than `max_edge`."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.halfedges import following, heads_of, preceding
from ..cdt.split import halvable, split_edges
from ..model.limits import MAX_ISLAND_VERTICES
from ..model.memory import check_inflated
from ..model.triangles import TriMesh
from .density import Density
from .poisson import Solution

_BEND = 1.4  # rows' steps; so that the crest of a stroke, where the ellipse is sharpest, needs one row only
_SAG = 0.002  # of a panel's half width: an edge that cuts less deep under the cushion is fine enough
_PINCH = 0.1  # of the cushion's height: as deep as an edge may cut in a narrow part of a wide panel
_TIP = 0.3  # the tangent of the angle by which a triangle may lean from the cushion
_ROOM = 0.8  # of a constrained edge; beside it, shorter ones would be halved without end
_SEEN = 1e-4  # of a patch's size: a lower cushion is too small to see
_MOST_ROUNDS = 80  # far more than halving needs


def refined(mesh: TriMesh, known: Solution, is_pinned: Bools, density: Density, by_bend: bool) -> TriMesh:
    """Returns the mesh, whose labels are its panels, with more vertices after its own.

    Only `max_edge` splits a constrained edge. The solution at a new vertex is Hermite's cubic along its edge.
    """
    (w, gradient), zoom = known, density.zoom
    is_fresh = np.ones(len(w), np.bool_)
    room, is_given = _room(mesh, zoom) * (1 + 2 * is_pinned), np.bincount(mesh.corners, mesh.twin < 0) > 0
    for _ in range(_MOST_ROUNDS):
        across = mesh.twin if by_bend else mesh.neighbours()
        edges = where(across > np.arange(len(across)))
        one, other = mesh.corners[edges], mesh.corners[following(edges)]
        new = where(is_fresh[one] | is_fresh[other])
        edges, one, other = edges[new], one[new], other[new]
        panel, patch = mesh.labels[edges // 3], mesh.vertices.patch[one]
        along = (mesh.vertices.xy[other] - mesh.vertices.xy[one]) * zoom[patch]
        length, is_free = np.abs(along), ~(is_pinned[one] | is_pinned[other])
        is_chord = is_pinned[one] & is_pinned[other] & (mesh.twin[edges] >= 0)
        linear = (w[one] + w[other]) / 2
        bulge = ((gradient[one] - gradient[other]) * along.conj()).real / 8 * is_free
        middle = np.where(
            is_chord, length**2 / 4, linear + bulge.clip(-np.minimum(linear, length**2) / 2, length**2 / 2)
        )

        is_coarse = np.hypot(length, np.sqrt(w[one]) - np.sqrt(w[other])) > 0.98 * density.longest[panel]
        if by_bend:
            apexes = mesh.vertices.xy[mesh.corners[preceding(np.stack([edges, across[edges]]))]]
            apexes = (apexes - mesh.vertices.xy[one]) * zoom[patch] / along
            ends, known = np.stack([one, other]), Solution(w, gradient)
            has_room = (2 * length > room[one] + room[other]) | is_given[one] & is_given[other]
            is_coarse |= has_room & _bends_too_far(known, ends, length, apexes, panel, density)
        coarse = where(is_coarse & (length > density.finest[panel]) | is_chord)
        cell = np.ldexp(0.5, np.frexp(length[coarse])[1]) / zoom[patch[coarse]]
        chosen, middles = halvable(mesh, edges[coarse], across[edges[coarse]], length[coarse], zoom, cell)
        if not len(chosen):
            break
        is_fresh = np.append(np.zeros(len(w), np.bool_), np.ones(len(chosen), np.bool_))
        is_fresh[one[coarse]] = True
        chosen = coarse[chosen]
        mesh = split_edges(mesh, edges[chosen], across[edges[chosen]], middles, zoom)
        if len(w) > MAX_ISLAND_VERTICES // 2:
            check_inflated(2 * np.bincount(mesh.vertices.planes.shape[mesh.vertices.patch]))
        w = np.append(w, middle[chosen])
        gradient = np.append(gradient, (gradient[one] + gradient[other])[chosen] / (1 + is_free[chosen]))
        room = np.append(room, (room[one[chosen]] + room[other[chosen]]) / 2)
        is_given = np.append(is_given, np.zeros(len(chosen), np.bool_))
        is_pinned = np.append(is_pinned, middle[chosen] == 0)
    return mesh


def _room(mesh: TriMesh, zoom: Floats) -> Floats:
    """Returns for each vertex the length under which halving an edge would crowd a constrained one."""
    edges, vertices = where(mesh.twin < 0), mesh.vertices
    ends, room = mesh.corners[np.stack([edges, following(edges)])], np.zeros(len(vertices))
    lengths = np.abs(vertices.xy[ends[1]] - vertices.xy[ends[0]]) * zoom[vertices.patch[ends[0]]]
    np.maximum.at(room, ends.ravel(), np.tile(_ROOM * lengths, 2))
    tails, heads = mesh.corners, heads_of(mesh.corners)
    near = room[heads] - np.abs(vertices.xy[heads] - vertices.xy[tails]) * zoom[vertices.patch[tails]] / 2
    np.maximum.at(room, tails, near)
    return room


def _bends_too_far(
    known: Solution, ends: Ints, length: Floats, apexes: XY, panel: Ints, density: Density
) -> Bools:
    """Returns whether the normal turns too far along each edge, for it to pass unseen.

    The (2, k) apexes of its triangles are given where the edge runs from 0 to 1. One that lies close beside
    it stands above it by the sag, which tips that triangle.
    """
    height, gradient = np.sqrt(known.w[ends]), known.gradient[ends]
    gradient = np.where(height > 0, gradient, gradient[::-1])  # a pinned vertex has none of its own
    size = np.maximum(np.hypot(2 * height, np.abs(gradient)), 1e-300)
    turn = np.hypot(2 * np.diff(height / size, axis=0), np.abs(np.diff(gradient / size, axis=0)))[0]
    sag = np.hypot(length, height[1] - height[0]) * turn / 8
    allowed = np.minimum(_SAG * density.width[panel], np.maximum(_PINCH * height.mean(axis=0), _SEEN))
    is_bent = (turn > _BEND * math.pi / 2 / density.steps[panel]) & (np.minimum(sag, length) > allowed)
    tips = 4 * sag * apexes.real * (1 - apexes.real) > _TIP * length * np.abs(apexes.imag)
    return np.asarray(is_bent | tips.any(axis=0) & (length > allowed))
