"""Merges triangles into as few faces as can be found that pass no vertex twice.

Every vertex lies on a constrained edge, so two neighbours can merge exactly when they share two vertices.
"""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from ...base.arrays import Ints, distinct, where
from ...base.connectivity import components, cycles
from ...base.halfedges import following, preceding
from ...base.keys import pack, unpack
from ...model.triangles import Loops, TriMesh
from .cuts import choose_cuts

_STRAIGHT = 1e-4  # radians by which rounding may bend a straight corner


def ngons(mesh: TriMesh) -> Loops:
    """Returns the faces of a mesh as loops of its half-edges. None spans a constrained edge."""
    corners, twin, face = mesh.corners, mesh.twin, _face_of_each_triangle(mesh).repeat(3)
    edges = where((twin < 0) | (face != face[np.maximum(twin, 0)]))
    leaving = pack(face[edges], corners[edges])
    order = leaving.argsort()
    onward = order[leaving[order].searchsorted(pack(face[edges], corners[following(edges)]))]
    members, starts = cycles(onward)
    return Loops(edges[members], starts)


def with_cuts_constrained(mesh: TriMesh) -> TriMesh:
    """Returns the mesh with the edges between its n-gons constrained, so that dividing them keeps them."""
    face, twin = _face_of_each_triangle(mesh).repeat(3), mesh.twin
    return mesh.with_constrained(where((twin > np.arange(len(twin))) & (face != face[np.maximum(twin, 0)])))


def with_convex_cuts(mesh: TriMesh) -> TriMesh:
    """Returns the mesh with one or two edges constrained at each reflex corner, for convex n-gons.

    This is Hertel and Mehlhorn's partition. Subdivision folds a concave face over its own rim.
    """
    corners, twin, xy = mesh.corners, mesh.twin, mesh.vertices.xy
    every, rim = np.arange(len(twin)), where(twin < 0)
    ahead = xy[corners[following(every)]] - xy[corners]
    heading, wedge = np.angle(ahead), _wedges(corners, twin, rim)
    whole = np.bincount(wedge, (np.angle(-ahead[preceding(every)]) - heading) % math.tau)
    start = np.zeros(len(whole))
    start[wedge[rim]] = heading[rim]

    edges = where((twin >= 0) & (whole[wedge] > math.pi + _STRAIGHT))
    wedge = wedge[edges]
    past_bisector = (heading[edges] - start[wedge]) % math.tau - whole[wedge] / 2
    nearest = np.full((2, len(whole)), np.inf)  # on each side of the bisector
    side, miss = (past_bisector > 0).astype(np.int64), np.abs(past_bisector)
    np.minimum.at(nearest, (side, wedge), miss)
    rival = nearest[1 - side, wedge]
    is_needless = (rival < miss) & (rival < math.pi - whole[wedge] / 2)
    cuts = edges[(miss == nearest[side, wedge]) & ~is_needless]
    return mesh.with_constrained(distinct(np.minimum(cuts, twin[cuts])))


def _face_of_each_triangle(mesh: TriMesh) -> Ints:
    corners, twin = mesh.corners, mesh.twin
    rim = where(twin < 0)
    wedge = _wedges(corners, twin, rim)
    loop = components(int(wedge.max()) + 1, wedge[rim], wedge[following(rim)])[wedge]  # by corner
    visits = np.sort(pack(loop[rim], corners[rim]))
    touches_itself = np.zeros(wedge.max() + 1, np.bool_)
    touches_itself[unpack(visits[1:][visits[1:] == visits[:-1]])[0]] = True

    # An edge from a simple loop back to itself splits its region in two, so no face ever needs it.
    edges = where(twin > np.arange(len(twin)))
    loops = loop[np.stack([edges, twin[edges]], axis=1)]
    needless = (loops[:, 0] == loops[:, 1]) & ~touches_itself[loops[:, 0]]
    face = components(len(mesh.labels), edges[needless] // 3, twin[edges[needless]] // 3)

    edges, loops = edges[~needless], loops[~needless]
    ends = mesh.vertices.xy[corners[np.stack([edges, twin[edges]], axis=1)]]
    is_cut = choose_cuts(ends, loops)
    longest_first = np.lexsort((-np.abs(ends[:, 0] - ends[:, 1]), is_cut))
    return _merge_in_turn(corners, twin, face, edges[longest_first])


def _wedges(corners: Ints, twin: Ints, rim: Ints) -> Ints:
    """Returns a number per corner, shared by those round a vertex that no constrained edge separates."""
    pinched = where((np.bincount(corners[rim], minlength=corners.max() + 1) > 1)[corners])
    inner = where(twin[pinched] >= 0)
    wedge = corners.copy()
    beside = pinched.searchsorted(following(twin[pinched[inner]]))
    wedge[pinched] = corners.max() + 1 + components(len(pinched), inner, beside)
    return wedge


def _merge_in_turn(corners: Ints, twin: Ints, face: Ints, edges: Ints) -> Ints:
    """Returns the face of each triangle, once each edge that can go in its turn is dissolved."""
    one, other = face[edges // 3], face[twin[edges] // 3]
    involved = np.zeros(len(face), np.bool_)
    involved[one] = involved[other] = True
    keys = distinct(pack(face.repeat(3), corners)[involved[face].repeat(3)])
    owner, vertex = unpack(keys)
    shared = where(np.bincount(vertex)[vertex] > 1)
    vertices: dict[int, set[int]] = defaultdict(set)
    for each, member in zip(owner[shared].tolist(), vertex[shared].tolist(), strict=True):
        vertices[each].add(member)

    merged_into = {each: each for each in vertices}

    def whole(each: int) -> int:
        while merged_into[each] != each:
            each = merged_into[each]
        return each

    refused = set()
    dissolved = np.zeros(len(edges), np.bool_)
    for turn, pair in enumerate(zip(one.tolist(), other.tolist(), strict=True)):
        small, large = whole(pair[0]), whole(pair[1])
        if len(vertices[small]) > len(vertices[large]):
            small, large = large, small
        if (small, large) in refused or len(vertices[small] & vertices[large]) > 2:
            refused.add((small, large))
        else:
            vertices[large] |= vertices.pop(small)
            merged_into[small] = large
            dissolved[turn] = True
    return components(len(face), one[dissolved], other[dissolved])[face]
