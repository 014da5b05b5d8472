"""Merge triangles into as few faces as can be found that pass no vertex twice.

The surface has no inner vertices, so two neighbours can merge exactly when they share two vertices.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..arrays import Ints, distinct, owners, where
from ..connectivity import components, cycles
from ..halfedges import following
from ..surface import Surface
from .cuts import choose_cuts
from .rims import Faces, material_twins, rims_of


def ngons(surface: Surface) -> Faces:
    corners, twin = surface.triangles.ravel(), material_twins(surface)
    rims = rims_of(surface, twin)
    rim = rims.loops.edges
    rim_loop = owners(np.diff(rims.loops.starts))
    loop = np.empty(len(rims.vertex), np.int64)
    loop[rims.corners[rim]] = rim_loop
    visits = np.sort(rim_loop << 32 | corners[rim])
    touches_itself = np.zeros(len(rims.loops.starts), np.bool_)
    touches_itself[visits[1:][visits[1:] == visits[:-1]] >> 32] = True

    # An edge from a simple loop back to itself parts its region in two, so no face ever needs it.
    edges = where(twin > np.arange(len(twin)))
    loops = loop[rims.corners[np.stack([edges, twin[edges]], axis=1)]]
    needless = (loops[:, 0] == loops[:, 1]) & ~touches_itself[loops[:, 0]]
    face = components(len(surface.triangles), edges[needless] // 3, twin[edges[needless]] // 3)

    edges, loops = edges[~needless], loops[~needless]
    ends = surface.xy[corners[np.stack([edges, twin[edges]], axis=1)]]
    is_cut = choose_cuts(ends, loops)
    longest_first = np.lexsort((-np.abs(ends[:, 0] - ends[:, 1]), is_cut))
    face = _merge_in_turn(corners, twin, face, edges[longest_first])
    return _outlines(corners, twin, face.repeat(3))


def _merge_in_turn(corners: Ints, twin: Ints, face: Ints, edges: Ints) -> Ints:
    """Dissolve each edge that can go when its turn comes. Returns the face of each triangle."""
    one, other = face[edges // 3], face[twin[edges] // 3]
    involved = np.zeros(len(face), np.bool_)
    involved[one] = involved[other] = True
    keys = distinct((face.repeat(3) << 32 | corners)[involved[face].repeat(3)])
    owner, vertex = keys >> 32, keys & (2**32 - 1)
    shared = where(np.bincount(vertex)[vertex] > 1)
    vertices: dict[int, set[int]] = defaultdict(set)
    for part, member in zip(owner[shared].tolist(), vertex[shared].tolist(), strict=True):
        vertices[part].add(member)

    merged_into = {part: part for part in vertices}

    def whole(part: int) -> int:
        while merged_into[part] != part:
            part = merged_into[part]
        return part

    refused = set()
    dissolved = np.zeros(len(edges), np.bool_)
    for turn, parts in enumerate(zip(one.tolist(), other.tolist(), strict=True)):
        small, large = whole(parts[0]), whole(parts[1])
        if len(vertices[small]) > len(vertices[large]):
            small, large = large, small
        if (small, large) in refused or len(vertices[small] & vertices[large]) > 2:
            refused.add((small, large))
        else:
            vertices[large] |= vertices.pop(small)
            merged_into[small] = large
            dissolved[turn] = True
    return components(len(face), one[dissolved], other[dissolved])[face]


def _outlines(corners: Ints, twin: Ints, face: Ints) -> Faces:
    """The loop round each face. `face` is given per half-edge."""
    edges = where((twin < 0) | (face != face[twin]))
    leaving = face[edges] << 32 | corners[edges]
    order = leaving.argsort()
    onward = order[leaving[order].searchsorted(face[edges] << 32 | corners[following(edges)])]
    members, starts = cycles(onward)
    return Faces(edges[members], starts)
