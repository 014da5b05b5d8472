r"""The skeleton and the profile's contours, laid into the rims as inner edges.

+-----------+
|\_________/|     Each face then lies in one slab's cell and in one band, where the front is flat.
||>-------<||     An error in these lines costs a little shape, and never the topology.
|/---------\|
+-----------+
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...model.memory import check_sloped
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ...skeleton.skeleton import Arcs, skeleton
from ...skeleton.slabs import NO_SLAB, Slabs, ThinnedRims, slabs_of
from .contours import FaceEdges, sliced
from .graph import graph_of
from .ledges import without_ledges
from .precision import Precision, precision_of
from .profile import Profile
from .terraces import Terraces
from .thinning import thinned, uncrossed
from .triangles import Depths, triangulate_cells


class Cells(NamedTuple):
    """Holds the triangles of a front, their depths, and what they were made from."""

    terraces: Terraces
    mesh: TriMesh  # all of label 0
    depths: Depths
    slabs: Slabs  # in the planes' own coordinates
    contours: Floats
    deepest: float  # past this depth the front is flat
    precision: Precision


def cells_of(terraces: Terraces, profile: Profile, round_joins: bool, rise: float) -> Cells:
    """Returns the cells inside the bevelled loops of the terraces. No band climbs more than `rise`."""
    rims, loops = terraces.rims, terraces.loops
    vertices, corners = rims.vertices, rims.tails[loops.edges]
    precision = precision_of(vertices, corners, loops.starts, profile)
    thin, order = thinned(vertices.xy[corners], loops.starts, vertices.patch[corners], precision)
    corners, heads = corners[order], rims.heads[loops.edges[order]]
    slabs, arcs = _skeleton(vertices, corners, thin, precision.size, profile, round_joins)
    contours = profile.contours(float(arcs.tail_depth.max(initial=0)), rise)

    graph = graph_of(vertices, corners[slabs.point], slabs, arcs, contours, precision.weld)
    graph = without_ledges(graph, slabs, arcs, profile.deepest, precision)
    points, lines = sliced(graph, slabs, contours, precision.weld, len(vertices))
    owner = np.searchsorted(slabs.point, np.arange(len(corners)), "right") - 1
    row = np.zeros_like(owner)
    along_rims = FaceEdges(corners, heads, owner, row + NO_SLAB, row, row)
    segments = FaceEdges(*map(np.concatenate, zip(along_rims, *lines, strict=True)))
    planes, new = vertices.planes, slice(len(vertices), None)
    placed = planes.unproject(points.xy[new], points.lift[new], points.patch[new])
    vertices = vertices.extended(Vertices.at(planes, placed, points.patch[new]))
    mesh, depths = triangulate_cells(
        vertices, points.depth, segments, len(corners), contours, profile.deepest, precision.weld
    )
    return Cells(terraces, mesh, depths, slabs, contours, profile.deepest, precision)


def _skeleton(
    vertices: Vertices, corners: Ints, rims: ThinnedRims, size: Floats, profile: Profile, round_joins: bool
) -> tuple[Slabs, Arcs]:
    """Returns the slabs and their skeleton, scaled back from the rims' size of 1 to each patch's `size`."""
    slabs = slabs_of(rims, round_joins)
    check_sloped(
        np.bincount(vertices.planes.shape[slabs.patch]) * (len(profile.levels) + 1 + bool(profile.pitch))
    )
    arcs = skeleton(slabs, np.minimum(profile.deepest, size) / size)
    if len((mended := uncrossed(rims, slabs, arcs)).kept) > len(rims.kept):
        return _skeleton(vertices, corners, mended, size, profile, round_joins)
    scale = size[slabs.patch]
    return (
        replace(slabs, origin=vertices.xy[corners[slabs.point]], length=slabs.length * scale),
        Arcs(arcs.slab, arcs.other, *(values * scale[arcs.slab] for values in arcs[2:])),
    )
