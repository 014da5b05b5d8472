"""The quads of a cap in place, whose rims are a mesh's own edges.

Quads need an even number of edges round them, so an opening that has an odd number gets one more point, in
the middle of its longest edge. One loop gets a `grid` if that fits, and two a ladder. Else the best of four
is taken: convex pairs of Delaunay triangles, which `parity` mends; the same with rows in from the rims; pairs
that may be reflex until `untangling` opens them; or `halved` blocks. The first is always convex.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Bools, Floats, Ints, changes, inverse, is_among, where
from ...base.connectivity import components
from ...cdt import triangulate_regions
from ...model.caps import Cap, Caps
from ...model.errors import OutlineError, format_point
from ...model.regions import Edges, Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..options import MeshOptions
from ..refine.divide import divide_edges, divided
from ..refine.points import insert_points
from ..sizes import Sizes
from .bending import with_levels
from .blocks import with_rows
from .dividing import net_of, no_longer_than, smoothed
from .grid import grid_in
from .halved import halved_blocks
from .loops import with_loops
from .net import Net
from .parity import without_straight_corners, without_triangles
from .quad_mesh import QuadMesh
from .smoothing import approached, least_sines
from .untangling import untangled

_SQUARE_ENOUGH = math.cos(math.radians(50))  # the sine of a grid's corners, if it is to do without a loop
_FEW = 3  # quads, which a loop would outnumber
_MOST_SKEW = math.radians(70)  # of a pair of triangles; smoothing mends that, and a lone one costs a path
_REFLEX_SKEW = math.radians(125)  # of a pair in a fan to a round hole, whose reflex corner the loop sets free
_MOST_UNTANGLED = 2000  # quads in an area; that many take a sixth of a second
_UNFIT = 1e15  # flaws, which is more than any poles and skew come to


def quads_on_rims(regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions) -> QuadMesh:
    """Returns quads that have the regions' vertices, and no others on their rims but those they need."""
    regions = _with_even_rims(divide_edges(regions, sizes) if sizes else regions)
    mesh = insert_points(triangulate_regions(regions), loose)
    longest = sizes.longest if sizes else np.full(len(regions.vertices.planes.shape), np.inf)
    net, is_open = _paired(mesh, loose, _MOST_SKEW)
    best, flaws = _finished(without_straight_corners(net), longest, options)
    if not is_open.any():
        return best
    rows = with_rows(mesh, np.ones(len(mesh.labels), np.bool_), 0.7 * longest, is_fine=True)
    rivals = [
        (without_straight_corners(_paired(rows, loose, _MOST_SKEW)[0]), is_open),
        _paired(mesh, loose, _REFLEX_SKEW),
    ]
    if halved := halved_blocks(regions, longest, options):
        rivals.append(
            (halved[0], halved[1] & is_open & (np.bincount(loose.patch, minlength=len(is_open)) == 0))
        )
    for net, fits in rivals:
        other, found = _finished(net, longest, options)
        is_better = fits & (found < flaws)
        best, flaws = best.replaced(other, is_better), np.where(is_better, found, flaws)
    return best


def _paired(mesh: TriMesh, loose: Vertices, most_skew: float) -> tuple[Net, Bools]:
    """Returns the triangles as quads, and the patches that have an area where no grid fits."""
    net, is_open = _with_grids(net_of(Caps(Cap(mesh), None), loose, most_skew))
    return smoothed(without_triangles(net), 4), is_open


def _finished(net: Net, longest: Floats, options: MeshOptions) -> tuple[QuadMesh, Floats]:
    """Returns the quads with their loops, and each patch's flaws: its poles, and more for skewed quads."""
    net, count = _opened(smoothed(smoothed(with_loops(net, _needs_loop(net)), 16), 16)), len(longest)
    uncut = np.bincount(net.patch[net.held_ends()[0]], minlength=count)
    net = with_levels(no_longer_than(net, longest * net.blocks.vertices.zoom(), options))
    patch = net.patch[net.faces[:, 0]]
    skew = (_SQUARE_ENOUGH / least_sines(net.xy, net.faces).clip(1e-6) - 1).clip(0)
    flaws = np.bincount(patch, skew, count)
    flaws += np.bincount(net.patch, net.is_pole(), count)
    is_cut = np.bincount(net.patch[net.held_ends()[0]], minlength=count) > uncut  # for `max_edge`
    mesh = net.quad_mesh()
    stored = mesh.vertices.xy * net.blocks.vertices.zoom()[mesh.vertices.patch]
    is_spoilt = np.bincount(patch, least_sines(stored, mesh.quads) <= 0, count) > 0
    return mesh, flaws + _UNFIT * (is_cut + 2 * is_spoilt)


def _opened(net: Net) -> Net:
    """Returns the quads untangled in each area that has a skewed one."""
    area = _areas(net.blocks)[net.triangle]
    has_skewed = np.bincount(area, least_sines(net.xy, net.faces) < _SQUARE_ENOUGH) > 0
    quads = net.faces[(has_skewed & (np.bincount(area) <= _MOST_UNTANGLED))[area]]
    return net.moved(approached(net.xy, untangled(net.xy, quads, net.is_free()), quads))


def _areas(mesh: TriMesh) -> Ints:
    """Returns a number for each triangle, shared by those that no constrained edge parts."""
    inner = where(mesh.twin >= 0)
    return components(len(mesh.labels), inner // 3, mesh.twin[inner] // 3)


def _with_even_rims(regions: Regions, tries: int = 4) -> Regions:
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
    if not tries:
        points = vertices.points[regions.tails[counts > 0]]
        raise OutlineError(
            f"near {format_point(points[0])} its edges are too close for quads; try Merge by Distance",
            points=points,
            index=int(vertices.planes.shape[vertices.patch[regions.tails[counts.argmax()]]]),
        )
    # Rounding the new point may make its edge cross another, which changes the count again.
    halved = rearrange(Edges.of(*divided(regions, regions.tails, counts, np.full(counts.sum(), 0.5))))
    return _with_even_rims(halved, tries - 1)


def _needs_loop(net: Net) -> Bools:
    """Returns which quads are in an area that is not plain, as a box's grid or a tube's ladder is."""
    area = _areas(net.blocks)[net.triangle]
    quads, rim_sides = np.bincount(area), np.bincount(net.held.edges >> 2, minlength=len(area))
    is_odd = least_sines(net.xy, net.faces) < _SQUARE_ENOUGH
    is_odd |= (rim_sides == 0) & ~net.is_free()[net.faces].all(axis=1)
    is_odd |= (np.bincount(net.faces.ravel()) > 4)[net.faces].any(axis=1)
    needs: Bools = ((np.bincount(area, is_odd) > 0) & (quads > _FEW))[area]
    return needs


def _loops(onward: dict[int, int]) -> list[list[int]]:
    """Returns the loops of vertices, given the one that follows each."""
    loops, left = [], dict(onward)
    for vertex in sorted(onward):
        loop = []
        while vertex in left:
            loop.append(vertex)
            vertex = left.pop(vertex)
        loops += [loop] if loop else []
    return loops


def _with_grids(net: Net) -> tuple[Net, Bools]:
    """Returns the net with a grid in each area where one fits, and the patches that have others."""
    mesh, ends, area = net.blocks, net.held_ends(), _areas(net.blocks)
    owner, held_by = area[net.triangle], area[net.held.origin // 3]
    is_gridded = np.zeros(len(area), np.bool_)
    is_pinned = np.bincount(area, is_among(mesh.corners, net.pinned).reshape(-1, 3).any(axis=1)) > 0
    quads, face, xy, level, count = [], [], [net.xy], [net.level], len(net.xy)
    first_face, order = inverse(owner, len(area)), held_by.argsort(kind="stable")
    for sides in np.split(order, where(changes(held_by[order]))[1:]):
        own, onward = held_by[sides[0]], dict(ends[:, sides].T.tolist())
        loops = _loops(onward) if len(onward) == len(sides) and not is_pinned[own] else []
        loop = [vertex for each in loops for vertex in each]
        found = grid_in(*(net.xy[each] for each in loops)) if len(loops) in (1, 2) else None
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
    is_open = np.bincount(net.patch[net.faces[kept, 0]], minlength=len(mesh.vertices.planes.shape)) > 0
    return grown.with_faces(faces, parent, ends, net.held.origin), is_open
