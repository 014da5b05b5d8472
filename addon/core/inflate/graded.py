"""The mesh of the panels: a collar along every seam, and a crest that is refined where it bends."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, dense_ids, is_among, where
from ..base.connectivity import components
from ..base.halfedges import following, heads_of, pair_up
from ..base.keys import pack
from ..cdt import triangulate_regions
from ..model.memory import check_inflated
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from .collar import Collar, crest_of, fitted_collar, halved, planned_rows
from .density import Density, density_of
from .panels import Panels
from .poisson import Elements, Solution, solution
from .rays import Rays, rays_of
from .refine import refined, shortened
from .seams import with_seams_divided

_ROUGHLY = 5e-3  # the tolerance of a solution that only steers the refinement
_GROWN, _FEW = 2, 400  # times as many triangles, and so many more: the solution was too coarse to steer by
_PASSES = 3  # of solving and refining; the later ones matter only behind a rough rim, whose collar is narrow


class Graded(NamedTuple):
    """Holds triangles whose labels are their panels. The seams and the collar's quads are constrained."""

    mesh: TriMesh
    tails: Ints  # (k,) the vertices of the seams' pieces, once for each panel beside them
    heads: Ints
    side: Ints  # (k,) the side of the given regions that each is a piece of
    panel: Ints  # (k,)

    def panels(self) -> Panels:
        corners = self.mesh.corners
        is_seam = is_among(pack(corners, heads_of(corners)), pack(self.tails, self.heads))
        return Panels(np.ones(len(self.mesh.labels), np.bool_), is_seam, self.mesh.neighbours())


def graded_mesh(outline: Regions, points: Ints, max_edge: float) -> Graded:
    """Returns triangles on regions whose every edge is a seam. They are not yet sorted by patch."""
    mesh = triangulate_regions(outline)
    shared = where(mesh.twin > np.arange(len(mesh.twin)))
    mesh.labels = dense_ids(components(len(mesh.labels), shared // 3, mesh.twin[shared] // 3))[0]
    density = density_of(mesh, points, max_edge)
    mesh, whole_side = with_seams_divided(mesh, density)
    rays = rays_of(mesh, density)
    shape = mesh.vertices.planes.shape[mesh.vertices.patch[rays.vertex]]
    check_inflated(np.bincount(shape, planned_rows(rays, density).number + 2), max_edge)
    collar = fitted_collar(mesh.vertices, rays, density)
    whole = _joined(collar, _crest(collar, rays, density, len(mesh.vertices)))
    if max_edge:
        whole = _within_max_edge(whole, density, len(mesh.vertices))
    edges = where(mesh.twin < 0)
    ends = mesh.corners[edges], mesh.corners[following(edges)]
    return Graded(whole, *ends, whole_side[~mesh.twin[edges]], mesh.labels[edges // 3])


def _crest(collar: Collar, rays: Rays, density: Density, pinned: int) -> TriMesh:
    """Returns the refined crest. Its `source` numbers are the collar's, whose first are `pinned`."""
    crest = triangulate_regions(crest_of(collar, rays))
    # One row stands in for the whole collar, which is exact on a disc and on a strip.
    a, d = rays.vertex[collar.whole], collar.ends
    row = halved(np.stack([a, a[collar.onward], d[collar.onward], d]), collar.vertices.xy)[0].ravel()
    spent = np.zeros(len(density.width), np.bool_)
    for _ in range(_PASSES):
        vertices, number = _numbered(collar, crest)
        corners = np.append(row, number[crest.corners])
        used, corners = np.unique(corners, return_inverse=True)
        across = pair_up(corners, heads_of(corners))
        w, gradient = _solved(vertices.take(used), density.zoom, used >= pinned, corners, across)
        own, before = used.searchsorted(number), np.bincount(crest.labels)
        steering = density._replace(finest=np.where(spent, np.inf, density.finest))
        crest = refined(crest, Solution(w[own], gradient[own]), number < pinned, steering)
        spent |= np.bincount(crest.labels) < _GROWN * before + _FEW
        if spent.all():
            break
    return crest


def _within_max_edge(mesh: TriMesh, density: Density, pinned: int) -> TriMesh:
    """Returns the mesh with no edge too long at an `inflate` of 1. Its first vertices are `pinned`."""
    is_done = np.zeros(len(density.width), np.bool_)
    for _ in range(2 * _PASSES):
        is_free, before = np.arange(len(mesh.vertices)) >= pinned, np.bincount(mesh.labels)
        w = _solved(mesh.vertices, density.zoom, is_free, mesh.corners, mesh.neighbours()).w
        mesh = shortened(mesh, np.sqrt(w), density._replace(finest=np.where(is_done, np.inf, density.finest)))
        if (is_done := np.bincount(mesh.labels) == before).all():
            break
    return mesh


def _solved(vertices: Vertices, zoom: Floats, is_free: Bools, corners: Ints, across: Ints) -> Solution:
    xy = vertices.xy * zoom[vertices.patch]
    return solution(Elements(xy, is_free, corners, across), _ROUGHLY)


def _numbered(collar: Collar, crest: TriMesh) -> tuple[Vertices, Ints]:
    """Returns the collar's vertices and then the crest's own, and the number of each of the crest's."""
    number = crest.vertices.source.copy()
    added = where(number < 0)
    number[added] = len(collar.vertices) + np.arange(len(added))
    return collar.vertices.extended(crest.vertices.take(added)), number


def _joined(collar: Collar, crest: TriMesh) -> TriMesh:
    vertices, number = _numbered(collar, crest)
    corners = np.append(collar.triangles, number[crest.corners])
    mate, own = pair_up(corners, heads_of(corners)), np.arange(len(corners))
    is_free = np.append(np.zeros(collar.triangles.size, np.bool_), crest.twin >= 0)
    diagonals = 3 * where(collar.is_first_half) + 2
    is_free[diagonals] = is_free[diagonals + 1] = True
    twin = np.where(is_free, mate, ~np.where((mate < 0) | (own < mate), 2 * own, 2 * mate + 1))
    return TriMesh(vertices, corners, twin, np.append(collar.panel, crest.labels))
