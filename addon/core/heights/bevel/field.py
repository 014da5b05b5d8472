"""The height field of a bevel or a roof: its triangles, and how they are lifted."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, changes, where
from ...base.halfedges import following, heads_of
from ...cdt import triangulate_regions
from ...model.caps import Bands, Cap, Caps, Slopes
from ...model.labels import Labels
from ...model.limits import CLIMB
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ...skeleton.slabs import NO_SLAB
from ..options import THROUGH, HeightOptions
from ..thin import THINNEST, kept_apart, least_heights
from .cells import Cells, cells_of
from .depths import sampled_depths
from .precision import check_fineness
from .profile import Profile
from .shading import facings, unrolled
from .terraces import Terraces, terraces_of, whole_patches
from .triangles import Depths


class Bevel:
    """Holds the bevel and the roof of a batch. Raises `OutlineError` for a shape that cannot have them."""

    def __init__(self, regions: Regions, labels: Labels, options: HeightOptions) -> None:
        self._labels, self._options, self._profile = labels, options, (profile := Profile.of(options))
        vertices, (thinnest, thickest) = regions.vertices, labels.thickness_range()
        check_fineness(vertices, profile, thickest)
        self._squash = self._squashes(thinnest)[vertices.planes.shape]

        self._regions, patch = regions, vertices.patch[regions.tails]
        self._is_plain = (regions.right == EMPTY).all() and not (changes(regions.left) > changes(patch)).any()
        if self._is_plain:
            self._cells = [self._cells_of(whole_patches(regions, labels))]
        else:
            self._cells = [self._cells_of(terraces_of(regions, labels, bool(profile.pitch)))]
            if options.both_sides and not changes(self._cells[0].terraces.patch).all():
                level = labels._replace(thickness=np.zeros(len(labels.thickness)))
                self._cells.append(self._cells_of(terraces_of(regions, level, True)))
        self._known: tuple[TriMesh, list[Depths]] | None = None  # the last mesh whose depths were found

    @cached_property
    def edges(self) -> Bands:
        regions, cells = self._regions, self._cells[0]
        if not self._is_plain:
            return self.bands(triangulate_regions(self.overlaid(regions)))
        # No border or inner edge crosses the cells, so their own triangles serve.
        patch = cells.mesh.vertices.patch[cells.mesh.corners[::3]]
        first_edge = regions.vertices.patch[regions.tails].searchsorted(patch)
        mesh = replace(cells.mesh, labels=regions.left[first_edge])
        self._known = mesh, [cells.depths]
        return self.bands(mesh)

    def overlaid(self, regions: Regions) -> Regions:
        """Returns the regions with the ridges and contours of the front, and of the back, as inner edges."""
        vertices, edges = regions.vertices, [(regions.tails, regions.heads, regions.left, regions.right)]
        for cells in self._cells:
            laid = cells.mesh.regions()[0]
            inner = where(laid.right != EMPTY)
            label = laid.left[inner]
            edges.append((laid.tails[inner] + len(vertices), laid.heads[inner] + len(vertices), label, label))
            patch = cells.terraces.patch[laid.vertices.patch]
            vertices = vertices.extended(replace(laid.vertices, patch=patch))
        return rearrange(Regions.of(vertices, *map(np.concatenate, zip(*edges, strict=True))))

    def bands(self, mesh: TriMesh) -> Bands:
        """Returns triangles that have the ridges and contours among their edges, with which of them slope."""
        is_slope, on_contour = np.zeros(len(mesh.labels), np.bool_), np.zeros(len(mesh.corners), np.bool_)
        for depths in self._depths(mesh):
            is_lowest = (depths.depth == depths.floor.repeat(3)) & (depths.slab != NO_SLAB).repeat(3)
            on_contour |= is_lowest & heads_of(is_lowest)
            is_slope |= depths.slab != NO_SLAB
        return Bands(mesh, is_slope, on_contour, not self._options.both_sides)

    def lift(self, mesh: TriMesh) -> Caps:
        """Returns the caps on any triangles that have the constrained edges of `edges` among theirs."""
        planes, patch = mesh.vertices.planes, mesh.vertices.patch[mesh.corners[::3]]
        height, terraces = self._profile.height, self._cells[0].terraces
        thickness = self._labels.thickness_at(planes.shape[patch], mesh.labels)
        squash = self._squash_of(terraces)[terraces.holding(patch, thickness)]
        depths = self._depths(mesh)
        front = self._cap(self._cells[0], mesh, depths[0], squash)
        back = front if self._options.both_sides else Cap(mesh)
        if len(self._cells) > 1:
            back = self._cap(self._cells[1], mesh, depths[1], self._squash[patch])

        midplane = self._squash * height * self._options.both_sides
        least = least_heights(mesh.vertices, midplane + self._options.base)
        wall: Floats = thickness - midplane[patch] - squash * height
        wall[wall < np.maximum(least[patch], THINNEST * planes.ulps(thickness, patch))] = 0
        assert front.heights is not None
        heights: Floats = front.heights + wall.repeat(3)
        if not wall.all():
            heights = kept_apart(mesh, heights, least)
        return Caps(front._replace(heights=heights), back, midplane)

    def _squash_of(self, terraces: Terraces) -> Floats:
        """Returns the factor on the bevel's height for each terrace, which may be too low for all of it."""
        height = self._profile.height
        return np.minimum(self._squash[terraces.patch], terraces.step / height if height else 1)

    def _squashes(self, thickness: Floats) -> Floats:
        """Returns the factor on a stepped bevel's height that leaves the lowest tread as thick as a step."""
        if not self._profile.steps[-1]:
            return np.ones(len(thickness))
        count, sides = self._options.bevel_segments, 1 + self._options.both_sides
        return (thickness * count / (sides * count + 1) / self._profile.height).clip(max=1)

    def _cells_of(self, terraces: Terraces) -> Cells:
        round_joins, rise = self._options.join == "ROUND", CLIMB * self._options.max_edge or math.inf
        profile, base = self._profile, self._options.base
        if self._options.relief != "EMBOSS":  # an engraving is cut off where it reaches the back of the plate
            squash = self._squash_of(terraces)
            rises = base - (terraces.thickness - squash * profile.height)
            profile = profile.with_contours_at(rises, squash, base * (1 - THROUGH) / 2)
        return cells_of(terraces, profile, round_joins, rise)

    def _depths(self, mesh: TriMesh) -> list[Depths]:
        """Returns the mesh's depths on the front, and on the back if that has cells of its own."""
        if self._known and self._known[0] is mesh:
            return self._known[1]
        patch, edges, found = mesh.vertices.patch[mesh.corners[::3]], where(mesh.twin < 0), []
        thickness = self._labels.thickness_at(mesh.vertices.planes.shape[patch], mesh.labels)
        mates = mesh.neighbours()[edges]
        for cells, levels in zip(self._cells, (thickness, 0 * thickness), strict=False):
            terrace = cells.terraces.holding(patch, levels)
            own, other = terrace[edges // 3], np.where(mates < 0, -1, terrace[mates // 3])
            # Terraces rise in number as in thickness, and only the foot of a higher one may lack a bevel.
            found.append(sampled_depths(cells, mesh, terrace, edges[own > other], edges[own < other]))
        self._known = mesh, found
        return found

    def _cap(self, cells: Cells, mesh: TriMesh, depths: Depths, squash: Floats) -> Cap:
        """Returns the cap at these depths, with the bevel's height on each triangle scaled by `squash`."""
        profile, band = self._profile, self._profile.bands(depths.floor)
        heights = profile.rise(depths.depth, band.repeat(3), squash.repeat(3))
        corners = where((depths.slab != NO_SLAB).repeat(3))
        slab, depth = depths.slab[corners // 3], depths.depth[corners]
        local = cells.slabs.frame(slab, mesh.vertices.xy[mesh.corners[corners]])
        facing, tilt = np.zeros(len(heights), np.complex128), np.zeros(len(heights))
        facing[corners] = facings(cells.slabs, slab, local)
        tilt[corners] = profile.tilt(depth, band[corners // 3])
        distance = profile.surface_distance(depth)
        if not profile.steps[-1] and len(squashed := where(squash[corners // 3] < 1)):
            some = corners[squashed]
            tilt[some] = np.arctan2(np.sin(tilt[some]) * squash[some // 3], np.cos(tilt[some]))
            for value in np.unique(squash[some // 3]).tolist():
                alike = where(squash[corners // 3] == value)
                distance[alike] = profile._replace(ramp=profile.ramp * value).surface_distance(depth[alike])
        uvs = np.full(len(heights), np.nan + 0j)
        tilted = where((profile.tilts.any(axis=0))[band[corners // 3]])
        uvs[corners[tilted]] = unrolled(cells.slabs, slab[tilted], local[tilted]) + 1j * distance[tilted]
        on_rim = (depths.depth == 0) & (depths.depth[following(np.arange(len(heights)))] == 0)
        is_bevel = band < len(profile.levels) - 1
        return Cap(mesh, heights, Slopes(facing, tilt, uvs, depths.slab != NO_SLAB, is_bevel, on_rim))
