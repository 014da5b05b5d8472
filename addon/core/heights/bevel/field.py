"""The height field of a bevel or a roof: its triangles, and how they are lifted."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, Ints, changes, where
from ...base.halfedges import following, heads_of
from ...cdt import triangulate_regions
from ...model.caps import Bands, Cap, Caps, Slopes
from ...model.labels import Labels
from ...model.limits import CLIMB
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ...skeleton.slabs import NO_SLAB
from ..options import HeightOptions
from .cells import Cells, cells_of
from .depths import sampled_depths
from .meshing import Depths
from .precision import check_fineness
from .profile import Profile
from .shading import facings, unrolled
from .terraces import Terraces, terraces_of, whole_patches

_THINNEST = 4  # ulps between the front and the back


class _Side(NamedTuple):
    terraces: Terraces
    cells: Cells


class Bevel:
    """Holds the bevel and the roof of a batch. Raises `OutlineError` for a shape that cannot have them."""

    def __init__(self, regions: Regions, labels: Labels, options: HeightOptions) -> None:
        self._labels, self._options, self._profile = labels, options, (profile := Profile.of(options))
        vertices, (thinnest, thickest) = regions.vertices, labels.thickness_range()
        check_fineness(vertices, profile, thickest)
        self._squash = self._squashes(thinnest)[vertices.planes.shape]

        patch = vertices.patch[regions.tails]
        if (regions.right == EMPTY).all() and not (changes(regions.left) > changes(patch)).any():
            # No border or inner edge crosses the cells, so their own triangles serve.
            self._sides = [self._side(whole_patches(regions, labels))]
            mesh, self._known = self._sides[0].cells.mesh, [self._sides[0].cells.depths]
            mesh = replace(
                mesh, labels=regions.left[patch.searchsorted(mesh.vertices.patch[mesh.corners[::3]])]
            )
        else:
            self._sides = [self._side(terraces_of(regions, labels, bool(profile.pitch)))]
            if options.both_sides and not changes(self._sides[0].terraces.patch).all():
                level = labels._replace(thickness=np.zeros(len(labels.thickness)))
                self._sides.append(self._side(terraces_of(regions, level, True)))
            mesh = triangulate_regions(_overlaid(regions, self._sides))
            self._known = self._depths(mesh)

        is_slope, on_contour = np.zeros(len(mesh.labels), np.bool_), np.zeros(len(mesh.corners), np.bool_)
        for depths in self._known:
            is_lowest = (depths.depth == depths.floor.repeat(3)) & (depths.slab != NO_SLAB).repeat(3)
            on_contour |= is_lowest & heads_of(is_lowest)
            is_slope |= depths.slab != NO_SLAB
        self.edges = Bands(mesh, is_slope, on_contour, not options.both_sides)

    def lift(self, mesh: TriMesh) -> Caps:
        """Returns the caps on any triangles that have the constrained edges of `edges` among theirs."""
        planes, patch = mesh.vertices.planes, mesh.vertices.patch[mesh.corners[::3]]
        height, terraces = self._profile.height, self._sides[0].terraces
        thickness = self._labels.thickness_at(planes.shape[patch], mesh.labels)
        terrace = terraces.holding(patch, thickness)
        squash = np.minimum(self._squash[terraces.patch], terraces.step / height if height else 1)[terrace]
        depths = self._known if mesh is self.edges.mesh else self._depths(mesh)
        front = self._cap(self._sides[0].cells, mesh, depths[0], squash)
        back = front if self._options.both_sides else Cap(mesh)
        if len(self._sides) > 1:
            back = self._cap(self._sides[1].cells, mesh, depths[1], self._squash[patch])

        base = self._squash * height * self._options.both_sides
        upward = np.abs(mesh.vertices.points) * (planes.normal != 0)[mesh.vertices.patch]
        least = _THINNEST * planes.ulps(
            mesh.vertices.largest(upward.max(axis=1) + np.abs(mesh.vertices.xy) / 8) + base
        )
        wall: Floats = thickness - base[patch] - squash * height
        wall[wall < np.maximum(least[patch], _THINNEST * planes.ulps(thickness, patch))] = 0
        assert front.heights is not None
        heights: Floats = front.heights + wall.repeat(3)
        if not wall.all():
            heights = _kept_apart(mesh, mesh.neighbours(), heights, least)
        return Caps(front._replace(heights=heights), back, base)

    def _squashes(self, thickness: Floats) -> Floats:
        """Steps leave the lowest tread as thick as one of them, where it would have less."""
        if not self._profile.steps[-1]:
            return np.ones(len(thickness))
        count = self._options.bevel_segments
        squash: Floats = np.minimum(
            thickness * count / ((1 + self._options.both_sides) * count + 1) / self._profile.height, 1
        )
        return squash

    def _side(self, terraces: Terraces) -> _Side:
        round_joins, rise = self._options.join == "ROUND", CLIMB * self._options.max_edge or math.inf
        return _Side(terraces, cells_of(terraces.rims, terraces.loops, self._profile, round_joins, rise))

    def _depths(self, mesh: TriMesh) -> list[Depths]:
        """Returns the mesh's depths on the front, and on the back if that has cells of its own."""
        patch, edges, found = mesh.vertices.patch[mesh.corners[::3]], where(mesh.twin < 0), []
        thickness, mates = (
            self._labels.thickness_at(mesh.vertices.planes.shape[patch], mesh.labels),
            mesh.neighbours()[edges],
        )
        for side, levels in zip(self._sides, (thickness, 0 * thickness), strict=False):
            terrace = side.terraces.holding(patch, levels)
            own, other = terrace[edges // 3], np.where(mates < 0, -1, terrace[mates // 3])
            # Terraces rise in number as in thickness, and only the foot of a higher one may lack a bevel.
            found.append(sampled_depths(side.cells, mesh, terrace, edges[own > other], edges[own < other]))
        return found

    def _cap(self, cells: Cells, mesh: TriMesh, depths: Depths, squash: Floats) -> Cap:
        profile, band = self._profile, self._profile.bands(depths.floor)
        heights = profile.rise(depths.depth, band.repeat(3), squash.repeat(3))
        corners = where((depths.slab != NO_SLAB).repeat(3))
        slab, depth = depths.slab[corners // 3], depths.depth[corners]
        local = cells.slabs.frame(slab, mesh.vertices.xy[mesh.corners[corners]])
        facing, tilt = np.zeros(len(heights), np.complex128), np.zeros(len(heights))
        facing[corners] = facings(cells.slabs, slab, local)
        tilt[corners] = profile.tilt(depth, band[corners // 3])
        way = profile.way(depth)
        if not profile.steps[-1] and len(squashed := where(squash[corners // 3] < 1)):
            some = corners[squashed]
            tilt[some] = np.arctan2(np.sin(tilt[some]) * squash[some // 3], np.cos(tilt[some]))
            for value in np.unique(squash[some // 3]).tolist():
                alike = where(squash[corners // 3] == value)
                way[alike] = profile._replace(ramp=profile.ramp * value).way(depth[alike])
        uvs = np.full(len(heights), np.nan + 0j)
        tilted = where((profile.tilts.any(axis=0))[band[corners // 3]])
        uvs[corners[tilted]] = unrolled(cells.slabs, slab[tilted], local[tilted]) + 1j * way[tilted]
        on_rim = (depths.depth == 0) & (depths.depth[following(np.arange(len(heights)))] == 0)
        is_bevel = band < len(profile.levels) - 1
        return Cap(mesh, heights, Slopes(facing, tilt, uvs, depths.slab != NO_SLAB, is_bevel, on_rim))


def _overlaid(regions: Regions, sides: list[_Side]) -> Regions:
    """The regions with the inner edges of the sides' cells."""
    vertices, columns = regions.vertices, [(regions.tails, regions.heads, regions.left, regions.right)]
    for terraces, cells in sides:
        laid = cells.mesh.regions()[0]
        inner = where(laid.right != EMPTY)
        label = laid.left[inner]
        columns.append((laid.tails[inner] + len(vertices), laid.heads[inner] + len(vertices), label, label))
        vertices = vertices.extended(replace(laid.vertices, patch=terraces.patch[laid.vertices.patch]))
    return rearrange(Regions.of(vertices, *map(np.concatenate, zip(*columns, strict=True))))


def _kept_apart(mesh: TriMesh, across: Ints, heights: Floats, least: Floats) -> Floats:
    """(3t,) heights under which the front touches the back along its rim alone. `least` is per patch."""
    is_raised = np.ones(len(mesh.vertices), np.bool_)
    is_raised[mesh.corners[where(across < 0)]] = False
    is_low = heights < least[mesh.vertices.patch[mesh.corners]]
    touching = where(is_low & ~is_raised[mesh.corners])
    onward = following(touching)
    both = is_low[onward] & ~is_raised[mesh.corners[onward]]
    is_flat = is_low[following(onward)] & ~is_raised[mesh.corners[following(onward)]]
    is_raised[mesh.corners[touching[both & ((across[touching] >= 0) | is_flat)]]] = True
    return np.maximum(heights, (least[mesh.vertices.patch] * is_raised)[mesh.corners])
