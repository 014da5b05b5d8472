"""The quads of a cap in place, whose rims are a mesh's own edges.

Quads need an even number of edges round them, so an opening that has an odd number gets one more point, in
the middle of its longest edge. A lone loop gets a `grid` if one fits. Else rows are laid in from the rims,
and `parity` mends the triangles that find no mate.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Bools, Ints, changes, inverse, is_among, where
from ...base.connectivity import components
from ...cdt import triangulate_regions
from ...model.caps import Cap, Caps
from ...model.regions import Edges, Regions
from ...model.vertices import Vertices
from ..options import MeshOptions
from ..refine.divide import divide_edges, divided
from ..refine.points import insert_points
from ..sizes import Sizes
from .bending import with_levels
from .blocks import paired, with_rows
from .dividing import no_longer_than, smoothed, vertices_at
from .grid import grid_in
from .loops import with_loops
from .net import Net
from .parity import without_straight_corners, without_triangles
from .quad_mesh import QuadMesh
from .smoothing import least_sines

_SQUARE_ENOUGH = math.cos(math.radians(50))  # the sine of a grid's corners, if it is to do without a loop
_FEW = 3  # quads, which a loop would outnumber
_MOST_SKEW = math.radians(70)  # of a pair of triangles; smoothing mends that, and a lone one costs a path


def quads_on_rims(regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions) -> QuadMesh:
    """Returns quads that have the regions' vertices, and no others on their rims but those they need."""
    regions = _with_even_rims(divide_edges(regions, sizes) if sizes else regions)
    mesh = insert_points(triangulate_regions(regions), loose)
    longest = sizes.longest if sizes else np.full(len(regions.vertices.planes.shape), np.inf)
    mesh = with_rows(mesh, np.ones(len(mesh.labels), np.bool_), 0.7 * longest, is_fine=True)
    is_slope = np.zeros(len(mesh.labels), np.bool_)
    net = Net.of(
        Caps(Cap(mesh), None), paired(mesh, is_slope, _MOST_SKEW), is_slope, vertices_at(mesh.vertices, loose)
    )
    inner = where(mesh.twin >= 0)
    area = components(len(mesh.labels), inner // 3, mesh.twin[inner] // 3)
    net = without_straight_corners(smoothed(without_triangles(_with_grids(net, area)), 4))
    net = smoothed(smoothed(with_loops(net, _needs_loop(net, area[net.triangle])), 16), 16)
    return with_levels(no_longer_than(net, longest * mesh.vertices.zoom(), options)).quad_mesh()


def _with_even_rims(regions: Regions) -> Regions:
    """Returns the regions with one more point in each island that has an odd number of edges on its rims."""
    vertices, mesh = regions.vertices, triangulate_regions(regions, delaunay=False)
    across = mesh.neighbours()
    inner = where(across >= 0)
    piece = components(len(mesh.labels), inner // 3, across[inner] // 3)
    edges = where(across < 0)
    rims, piece = ~mesh.twin[edges] >> 1, piece[edges // 3]
    ring = components(len(vertices), regions.tails[rims], regions.heads[rims])[regions.tails[rims]]
    lengths = np.abs(vertices.xy[regions.heads[rims]] - vertices.xy[regions.tails[rims]])
    order = np.lexsort((-lengths, np.bincount(ring)[ring] % 2 == 0, piece))
    longest = order[changes(piece[order])]
    counts = np.zeros(len(regions.tails), np.int64)
    counts[rims[longest]] = np.bincount(piece)[piece[longest]] % 2
    counts[rims[np.bincount(piece)[piece] == 3]] = 1  # a triangle makes three quads
    if not counts.any():
        return regions
    return rearrange(Edges.of(*divided(regions, regions.tails, counts, np.full(counts.sum(), 0.5))))


def _needs_loop(net: Net, area: Ints) -> Bools:
    """Returns which quads are in an area that is not plain, as a box's grid or a tube's ladder is."""
    quads, rim_sides = np.bincount(area), np.bincount(net.held.edges >> 2, minlength=len(area))
    is_odd = least_sines(net.xy, net.faces) < _SQUARE_ENOUGH
    is_odd |= (rim_sides == 0) & ~net.is_free()[net.faces].all(axis=1)
    is_odd |= (np.bincount(net.faces.ravel()) > 4)[net.faces].any(axis=1)
    needs: Bools = ((np.bincount(area, is_odd) > 0) & (quads > _FEW))[area]
    return needs


def _with_grids(net: Net, area: Ints) -> Net:
    """Returns the net with a grid in each area where one fits. `area` is given for the blocks' triangles."""
    mesh, ends = net.blocks, net.held_ends()
    owner, held_by = area[net.triangle], area[net.held.origin // 3]
    is_gridded = np.zeros(len(area), np.bool_)
    is_pinned = np.bincount(area, is_among(mesh.corners, net.pinned).reshape(-1, 3).any(axis=1)) > 0
    quads, face, xy, level, count = [], [], [net.xy], [net.level], len(net.xy)
    first_face, order = inverse(owner, len(area)), held_by.argsort(kind="stable")
    for sides in np.split(order, where(changes(held_by[order]))[1:]):
        own, onward = held_by[sides[0]], dict(ends[:, sides].T.tolist())
        loop = [min(onward)]
        while len(loop) < len(onward) and onward[loop[-1]] != loop[0]:
            loop.append(onward[loop[-1]])
        found = grid_in(net.xy[loop]) if len(loop) == len(sides) and not is_pinned[own] else None
        if found is not None:
            grid, points = found
            is_gridded[own] = True
            quads.append(np.append(loop, count + np.arange(len(points)))[grid])
            face.append(np.full(len(grid), first_face[own]))
            xy.append(points)
            level.append(np.full(len(points), np.median(net.level[loop])))
            count += len(points)
    kept = where(~is_gridded[owner])
    faces, parent = np.concatenate([net.faces[kept], *quads]), np.concatenate([kept, *face])
    patch = np.append(net.patch, np.zeros(count - len(net.xy), np.int64))
    patch[faces[len(kept) :]] = net.patch[net.faces[parent[len(kept) :], :1]]
    grown = replace(net, xy=np.concatenate(xy), level=np.concatenate(level), patch=patch)
    return grown.with_faces(faces, parent, ends, net.held.origin)
