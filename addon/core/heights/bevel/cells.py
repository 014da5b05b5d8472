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
from ..options import HeightOptions
from .contours import FaceEdges, sliced
from .graph import graph_of
from .ledges import without_ledges
from .levels import Levels
from .precision import Precision, precision_of
from .sections import Sections
from .terraces import Terraces
from .thinning import thinned, uncrossed
from .triangles import Depths, triangulate_cells


class Cells(NamedTuple):
    """Holds the triangles of a front, their depths, and what they were made from."""

    terraces: Terraces
    sections: Sections
    mesh: TriMesh  # all of label 0
    depths: Depths
    slabs: Slabs  # in the planes' own coordinates
    levels: Levels
    precision: Precision


def cells_of(terraces: Terraces, sections: Sections, options: HeightOptions) -> Cells:
    """Returns the cells inside the sloped loops of the terraces, of which there must be one at least."""
    deepest = sections.deepest
    rims, loops = terraces.rims, terraces.loops_of(deepest > 0)
    vertices, corners = rims.vertices, rims.tails[loops.edges]
    precision = precision_of(vertices, corners, loops.starts, sections.narrowest(options.climb), deepest)
    thin, order = thinned(vertices.xy[corners], loops.starts, vertices.patch[corners], precision)
    corners, heads = corners[order], rims.heads[loops.edges[order]]
    slabs, arcs = _skeleton(vertices, corners, thin, precision.size, sections, options.join == "ROUND")
    ceiling = options.base * (options.relief != "EMBOSS")  # an engraving is cut off at the back of the plate
    levels = sections.levels(float(arcs.tail_depth.max(initial=0)), options.climb, ceiling)

    graph = graph_of(vertices, corners[slabs.point], slabs, arcs, levels, precision.weld)
    graph = without_ledges(graph, slabs, arcs, deepest, precision)
    points, lines = sliced(graph, slabs, levels, precision.weld, len(vertices))
    owner = np.searchsorted(slabs.point, np.arange(len(corners)), "right") - 1
    row = levels.rows(np.zeros(len(corners)), vertices.patch[corners])
    along_rims = FaceEdges(corners, heads, owner, np.full_like(row, NO_SLAB), row, row)
    segments = FaceEdges(*map(np.concatenate, zip(along_rims, *lines, strict=True)))
    planes, new = vertices.planes, slice(len(vertices), None)
    placed = planes.unproject(points.xy[new], points.lift[new], points.patch[new])
    vertices = vertices.extended(Vertices.at(planes, placed, points.patch[new]))
    mesh, depths = triangulate_cells(
        vertices, points.depth, segments, len(corners), levels, deepest, precision.weld
    )
    return Cells(terraces, sections, mesh, depths, slabs, levels, precision)


def _skeleton(
    vertices: Vertices, corners: Ints, rims: ThinnedRims, size: Floats, sections: Sections, round_joins: bool
) -> tuple[Slabs, Arcs]:
    """Returns the slabs and their skeleton, scaled back from the rims' size of 1 to each patch's `size`."""
    slabs = slabs_of(rims, round_joins)
    loops = len(sections.profile.levels) + 1 + bool(sections.profile.pitch) + (sections.run > 0)
    check_sloped(np.bincount(vertices.planes.shape[slabs.patch], loops[slabs.patch]))
    arcs = skeleton(slabs, np.minimum(sections.deepest, size) / size)
    if len((mended := uncrossed(rims, slabs, arcs)).kept) > len(rims.kept):
        return _skeleton(vertices, corners, mended, size, sections, round_joins)
    scale = size[slabs.patch]
    return (
        replace(slabs, origin=vertices.xy[corners[slabs.point]], length=slabs.length * scale),
        Arcs(arcs.slab, arcs.other, *(values * scale[arcs.slab] for values in arcs[2:])),
    )
