"""The bevel stage: inner edges before triangulation, and the two caps of the solid after it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, Ints, changes, where
from ...base.halfedges import following, heads_of
from ...cdt import triangulate_regions
from ...meshing.faces.slopes import with_quads_on_slopes, with_weak_corners_cut
from ...model.caps import Bands, Cap, Caps, Slopes
from ...model.labels import Thicknesses
from ...model.limits import CLIMB
from ...model.options import Options
from ...model.regions import EMPTY, Regions
from ...model.triangles import Loops, TriMesh
from ...skeleton.slabs import NO_SLAB
from .cells import Cells, cells_of
from .depths import sampled_depths
from .meshing import Depths
from .precision import check_count, check_fineness
from .profile import Profile
from .shading import facings, unrolled
from .terraces import Terraces, terraces_of, whole_patches

_THINNEST = 4  # ulps between the front and the back


class _Side(NamedTuple):
    terraces: Terraces
    cells: Cells


def least_thickness(options: Options) -> float:
    """What the bevels take up, on one side or both."""
    return (options.bevel and (options.bevel_height or options.bevel)) * (1 + options.both_sides)


class Relief:
    """The bevel and the roof of a batch. Raises `OutlineError` for a shape that cannot have them."""

    def __init__(self, regions: Regions, thicknesses: Thicknesses, options: Options) -> None:
        self._options, self._profile = options, (profile := Profile.of(options))
        self._sides = 2 if options.both_sides else 1
        self.rise = CLIMB * options.max_edge or math.inf
        self.thicknesses = thicknesses._replace(
            values=np.maximum(thicknesses.values, least_thickness(options)), is_solid=True
        )
        vertices = regions.vertices
        thinnest, thickest = self.thicknesses.extremes()
        check_fineness(vertices, profile, thickest)
        self.rows = float(profile.contour_count(np.zeros(1), self.rise)[0]) + 1
        """The rim and the bevel's contours."""
        rows = np.full(len(vertices), self.rows)
        check_count(vertices.planes.shape[vertices.patch], rows, bool(options.max_edge))
        self._squash = self._squashes(thinnest)[vertices.planes.shape]

        patch = vertices.patch[regions.tails]
        self._is_plain = (regions.right == EMPTY).all() and not (changes(regions.left) > changes(patch)).any()
        if self._is_plain:  # no border or inner edge crosses the cells, so their own triangles serve
            self._front = self._back = self._side(whole_patches(regions, self.thicknesses))
            mesh = self._front.cells.mesh
            labels = regions.left[patch.searchsorted(mesh.vertices.patch[mesh.corners[::3]])]
            self.mesh = replace(mesh, labels=labels)
            return
        self._front = self._back = self._side(terraces_of(regions, self.thicknesses, bool(profile.pitch)))
        if options.both_sides and not changes(self._front.terraces.patch).all():
            level = thicknesses._replace(values=np.zeros(len(thicknesses.values)))
            self._back = self._side(terraces_of(regions, level, True))
        sides = [self._front] if self._back is self._front else [self._front, self._back]
        self.mesh = triangulate_regions(_overlaid(regions, sides))

    def bands(self) -> Bands:
        """Return `mesh`, with the triangles that slope on the front or on the back."""
        mesh, across = self.mesh, self.mesh.neighbours()
        is_slope, on_contour = np.zeros(len(mesh.labels), np.bool_), np.zeros(len(across), np.bool_)
        for side in (self._front, self._back)[: 1 + (self._back is not self._front)]:
            depths = self._depths(side, mesh, across)
            is_lowest = depths.depth == depths.floor.repeat(3)
            on_contour |= is_lowest & heads_of(is_lowest) & (depths.slab != NO_SLAB).repeat(3)
            is_slope |= depths.slab != NO_SLAB
        return Bands(mesh, is_slope, on_contour)

    def caps(self, mesh: TriMesh, faces_of: Callable[[TriMesh], Loops]) -> Caps:
        """Return the caps on any triangles that have the constrained edges of `mesh` among theirs."""
        planes, patch = mesh.vertices.planes, mesh.vertices.patch[mesh.corners[::3]]
        height, terraces, across = self._profile.height, self._front.terraces, mesh.neighbours()
        thickness = self.thicknesses.at(planes.shape[patch], mesh.labels)
        terrace = terraces.holding(patch, thickness)
        squash = np.minimum(self._squash[terraces.patch], terraces.step / height if height else 1)[terrace]
        depths = self._depths(self._front, mesh, across)
        is_slope = depths.slab != NO_SLAB
        kind = self._options.faces
        cut = with_weak_corners_cut(mesh, is_slope) if kind == "NGONS" else mesh
        faces = faces_of(mesh) if kind == "TRIANGLES" else with_quads_on_slopes(cut, is_slope, faces_of)
        back = Cap(mesh, faces)
        front = self._cap(self._front.cells, back, depths, squash)
        assert front.heights is not None
        base = self._squash * height * (self._sides - 1)
        if self._sides == 2 and self._back is self._front:
            back = front
        elif self._sides == 2:
            depths = self._depths(self._back, mesh, across)
            back = self._cap(self._back.cells, back, depths, self._squash[patch])

        upward = np.abs(mesh.vertices.points) * (planes.normal != 0)[mesh.vertices.patch]
        least = _THINNEST * planes.ulps(
            mesh.vertices.largest(upward.max(axis=1) + np.abs(mesh.vertices.xy) / 8) + base
        )
        wall: Floats = thickness - base[patch] - squash * height
        wall[wall < np.maximum(least[patch], _THINNEST * planes.ulps(thickness, patch))] = 0
        heights: Floats = front.heights + wall.repeat(3)
        if not wall.all():
            heights = _kept_apart(mesh, across, heights, least)
        return Caps(front._replace(heights=heights), back, base)

    def _squashes(self, thickness: Floats) -> Floats:
        """Steps leave the lowest tread as thick as one of them, where it would have less."""
        if not self._profile.steps[-1]:
            return np.ones(len(thickness))
        count = self._options.bevel_segments
        squash: Floats = np.minimum(thickness * count / (self._sides * count + 1) / self._profile.height, 1)
        return squash

    def _side(self, terraces: Terraces) -> _Side:
        round_joins = self._options.join == "ROUND"
        return _Side(terraces, cells_of(terraces.rims, terraces.loops, self._profile, round_joins, self.rise))

    def _depths(self, side: _Side, mesh: TriMesh, across: Ints) -> Depths:
        if mesh is self.mesh and self._is_plain:
            return side.cells.depths
        patch = mesh.vertices.patch[mesh.corners[::3]]
        thickness = self.thicknesses.at(mesh.vertices.planes.shape[patch], mesh.labels)
        terrace = side.terraces.holding(patch, thickness * (side is self._front))
        edges = where(mesh.twin < 0)
        own, other = terrace[edges // 3], np.where(across[edges] < 0, -1, terrace[across[edges] // 3])
        # Terraces rise in number as in thickness, and only the foot of a higher one may lack a bevel.
        return sampled_depths(side.cells, mesh, terrace, edges[own > other], edges[own < other])

    def _cap(self, cells: Cells, flat: Cap, depths: Depths, squash: Floats) -> Cap:
        mesh = flat.mesh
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
        if self._options.uv != "NONE":
            tilted = where((profile.tilts.any(axis=0))[band[corners // 3]])
            uvs[corners[tilted]] = unrolled(cells.slabs, slab[tilted], local[tilted]) + 1j * way[tilted]
        on_rim = (depths.depth == 0) & (depths.depth[following(np.arange(len(heights)))] == 0)
        return Cap(
            mesh, flat.faces, heights, Slopes(facing, tilt, uvs, band < len(profile.levels) - 1, on_rim)
        )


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
