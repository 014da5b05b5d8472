"""A cap from the depths of its corners: their heights, and the directions and UVs that it is shaded by."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Ints, where
from ...base.halfedges import heads_of
from ...model.caps import Cap, Slopes, SolidPart
from ...model.triangles import TriMesh
from ...skeleton.slabs import NO_SLAB
from .cells import Cells
from .shading import facings, unrolled
from .triangles import Depths


def cap_of(mesh: TriMesh, cells: Cells, depths: Depths, terrace: Ints) -> Cap:
    """Returns the cap at these depths, with heights above the upright walls. `terrace` is per triangle."""
    sections, is_slope = cells.sections, depths.slab != NO_SLAB
    band = sections.bands(depths.floor, terrace)
    heights = sections.heights(depths.depth, band.repeat(3), terrace.repeat(3))
    corners = where(is_slope.repeat(3))
    own = corners // 3
    slab, depth = depths.slab[own], depths.depth[corners]
    local = cells.slabs.frame(slab, mesh.vertices.xy[mesh.corners[corners]])
    facing, tilt = np.zeros(len(heights), np.complex128), np.zeros(len(heights))
    facing[corners] = facings(cells.slabs, slab, local)
    tilt[corners] = sections.tilts(depth, band[own], terrace[own])
    uvs, tilted = np.full(len(heights), np.nan + 0j), where(sections.is_tilted(band[own]))
    distance = sections.distances(depth[tilted], terrace[own[tilted]])
    uvs[corners[tilted]] = unrolled(cells.slabs, slab[tilted], local[tilted]) + 1j * distance
    on_rim = (depths.depth == 0) & heads_of(depths.depth == 0)
    part = np.where(band < 0, SolidPart.WALL, (band < len(sections.profile.levels) - 1) * SolidPart.BEVEL)
    return Cap(mesh, heights, Slopes(facing, tilt, uvs, is_slope, part, on_rim))


def joined_cap(cells: Cells, depths: Depths, terrace: Ints, under: Cap, under_depths: Depths) -> Cap:
    r"""Returns the cap of terraces whose drafts begin as one wall, that of their silhouette `under` them.

              ____               ____
       ___   /    \       ______/    \
      /   \ /      \  ->  /           \
    """
    joint = cells.sections.joint[terrace]
    depth = np.maximum(depths.depth, np.minimum(under_depths.depth, joint.repeat(3)))
    cap = cap_of(under.mesh, cells, depths._replace(depth=depth), terrace)
    assert cap.slopes is not None and under.slopes is not None
    is_shared = (depths.floor < joint).repeat(3)
    thinnest = cells.terraces.patch.searchsorted(cells.terraces.patch)[terrace]
    leans = (under_depths.floor < cells.sections.run[thinnest]).repeat(3)
    slopes = cap.slopes._replace(
        facing=np.where(is_shared, under.slopes.facing * leans, cap.slopes.facing),
        tilt=np.where(is_shared, under.slopes.tilt * leans, cap.slopes.tilt),
        uvs=np.where(is_shared, np.where(leans, under.slopes.uvs, np.nan), cap.slopes.uvs),
    )
    return cap._replace(slopes=slopes)
