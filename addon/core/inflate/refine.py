"""Halves the edges over which the cushion bends too far, or which are longer than `max_edge`."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from ..base.halfedges import following, others
from ..cdt.split import halvable, split_edges, split_to_delaunay
from ..model.triangles import TriMesh
from .density import Density
from .poisson import Solution

_BEND = 1.4  # rows' steps; so that the crest of a stroke, where the ellipse is sharpest, needs one row only
_SAG = 0.002  # of a panel's half width: an edge that cuts less deep under the cushion is fine enough
_PINCH = 0.1  # of the cushion's height: as deep as an edge may cut in a narrow part of a wide panel
_SEEN = 1e-4  # of a patch's size: a lower cushion is too small to see
_ACROSS = 1.0  # between unit normals; such an edge from collar to collar would pinch, and is always halved
_CLEAR = 0.2  # of an edge's length, between its middle and any vertex; so points cannot crowd without end
_LENS = math.cos(math.radians(110))  # a middle that sees a constrained edge wider would leave a sliver on it
_OF_MAX_EDGE = 0.97  # leaves room for the difference between a rough solution and the last
_MOST_ROUNDS = 80  # far more than halving needs


def refined(crest: TriMesh, known: Solution, is_pinned: Bools, density: Density) -> TriMesh:
    """Returns the Delaunay mesh, whose labels are its panels, with more vertices after its own.

    No edge is left between two pinned vertices, where the solid would be shut. The solution at a new vertex
    is that of Hermite's cubic along its edge.
    """
    (w, gradient), zoom = known, density.zoom
    is_fresh = np.ones(len(w), np.bool_)
    is_held = np.append(np.bincount(crest.corners, crest.twin < 0) > 0, False)  # the last is any new vertex
    for _ in range(_MOST_ROUNDS):
        edges = where(crest.twin > np.arange(len(crest.twin)))
        edges = edges[is_fresh[crest.corners[edges]] | is_fresh[crest.corners[crest.twin[edges]]]]
        ends = crest.corners[np.stack([edges, crest.twin[edges]])]
        panel, scale = crest.labels[edges // 3], zoom[crest.vertices.patch[ends[0]]]
        along = (crest.vertices.xy[ends[1]] - crest.vertices.xy[ends[0]]) * scale
        length, pins = np.abs(along), is_pinned[ends].sum(axis=0)
        is_coarse, turn = _coarseness(Solution(w[ends], gradient[ends]), length, panel, density)
        is_across = is_held.take(ends, mode="clip").all(axis=0) & (turn > _ACROSS) & (length > _SEEN)
        wanted = where(is_coarse)
        coarse = np.union1d(wanted[_has_room(crest, edges[wanted])], where(is_across | (pins == 2)))
        cell = np.ldexp(0.5, np.frexp(length[coarse])[1]) / scale[coarse]
        chosen, middles = halvable(
            crest, edges[coarse], crest.twin[edges[coarse]], length[coarse], zoom, cell
        )
        if not len(chosen):
            break
        is_fresh = np.arange(len(w) + len(chosen)) >= len(w)
        is_fresh[ends[0, coarse]] = True
        chosen = coarse[chosen]
        crest = split_to_delaunay(crest, edges[chosen], crest.twin[edges[chosen]], middles, zoom)

        (one, other), along, pins = ends[:, chosen], along[chosen], pins[chosen]
        linear, most = (w[one] + w[other]) / 2, length[chosen] ** 2 / 2  # since the Laplacian is only 4
        bulge = ((gradient[one] - gradient[other]) * along.conj()).real / 8
        bulge = np.choose(pins, [bulge.clip(-np.minimum(linear / 2, most), most), 0, most / 2])
        w = np.append(w, linear + bulge)
        gradient = np.append(gradient, (gradient[one] + gradient[other]) / (1 + (pins == 0)))
        is_pinned = np.append(is_pinned, np.zeros(len(chosen), np.bool_))
    return crest


def _coarseness(at_ends: Solution, length: Floats, panel: Ints, density: Density) -> tuple[Bools, Floats]:
    """Returns whether each edge is too long or too bent, and how far the normal turns along it."""
    height = np.sqrt(at_ends.w)
    gradient = np.where(height > 0, at_ends.gradient, at_ends.gradient[::-1])  # a pinned vertex has none
    size = np.maximum(np.hypot(2 * height, np.abs(gradient)), 1e-300)
    turn = np.hypot(2 * np.diff(height / size, axis=0), np.abs(np.diff(gradient / size, axis=0)))[0]
    in_space = np.hypot(length, height[1] - height[0])
    allowed = np.minimum(_SAG * density.width[panel], np.maximum(_PINCH * height.mean(axis=0), _SEEN))
    is_bent = (turn > _BEND * math.pi / 2 / density.steps[panel]) & (in_space * turn / 8 > allowed)
    is_bent &= length > density.least[panel]
    is_long = in_space > _OF_MAX_EDGE * density.longest[panel]
    return (is_bent | is_long) & (length > np.maximum(allowed, density.finest[panel])), turn


def _has_room(mesh: TriMesh, edges: Ints) -> Bools:
    """Returns whether each edge's middle keeps clear of the corners and constrained sides round it."""
    xy, mates = mesh.vertices.xy, mesh.twin[edges]
    tails, heads = xy[mesh.corners[edges]], xy[mesh.corners[mates]]
    sides = np.stack([*others(edges), *others(mates)])
    start = (xy[mesh.corners[sides]] - tails) / (heads - tails) - 0.5
    seen = start.conj() * start[[1, 2, 3, 0]]
    is_tight = (np.abs(start) < _CLEAR) | (mesh.twin[sides] < 0) & (seen.real < _LENS * np.abs(seen))
    return np.asarray(~is_tight.any(axis=0))


def shortened(mesh: TriMesh, heights: Floats, density: Density) -> TriMesh:
    """Returns the mesh with edges halved until, at these zoomed heights, none is longer than `max_edge`."""
    zoom = density.zoom
    for _ in range(_MOST_ROUNDS):
        across = mesh.neighbours()
        edges = where(across > np.arange(len(across)))
        one, other, panel = mesh.corners[edges], mesh.corners[following(edges)], mesh.labels[edges // 3]
        flat = np.abs(mesh.vertices.xy[other] - mesh.vertices.xy[one]) * zoom[mesh.vertices.patch[one]]
        length = np.hypot(flat, heights[other] - heights[one])
        long = where((length > _OF_MAX_EDGE * density.longest[panel]) & (flat > density.finest[panel]))
        chosen, middles = halvable(mesh, edges[long], across[edges[long]], length[long], zoom)
        if not len(chosen := long[chosen]):
            break
        mesh = split_edges(mesh, edges[chosen], across[edges[chosen]], middles)[0]
        heights = np.append(heights, (heights[one[chosen]] + heights[other[chosen]]) / 2)
    return mesh
