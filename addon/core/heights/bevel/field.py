"""The height field of a draft, a bevel or a roof: its triangles, and how they are lifted."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, Ints, changes, where
from ...base.halfedges import heads_of
from ...cdt import triangulate_regions
from ...model.caps import Bands, Cap, Caps
from ...model.labels import Labels, Support
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ...skeleton.slabs import NO_SLAB
from ..options import HeightOptions
from ..thin import kept_apart, least_heights
from .cells import cells_of
from .depths import sampled_depths
from .lifting import cap_of, joined_cap
from .precision import check_fineness
from .profile import Profile
from .sections import sections_of
from .terraces import terraces_of, whole_patches
from .triangles import Depths

_FLOOR = 0.05  # of the thickness: what is left at least under a drawn profile that falls, lest it pinch


class Bevel:
    """Holds the draft, bevel and roof of a batch. Raises `OutlineError` for a shape that cannot have them."""

    def __init__(self, regions: Regions, labels: Labels, options: HeightOptions) -> None:
        self._regions, self._labels, self._options = regions, labels, options
        profile, vertices, (thinnest, thickest) = (
            Profile.of(options),
            regions.vertices,
            labels.thickness_range(),
        )
        check_fineness(vertices, profile, thickest, options.bevel_profile == "CUSTOM")
        patch = vertices.patch[regions.tails]
        is_plain = (regions.right == EMPTY).all() and not (changes(regions.left) > changes(patch)).any()
        terraces = (
            whole_patches(regions, labels) if is_plain else terraces_of(regions, labels, bool(profile.pitch))
        )

        squash = _squashes(profile, thinnest, options)[vertices.planes.shape]
        self._midplane = squash * profile.height * options.both_sides
        firsts = where(changes(terraces.patch))  # the thinnest of each patch
        if options.draft and options.both_sides:
            self._midplane[terraces.patch[firsts]] = terraces.thickness[firsts] / 2
        sections = sections_of(
            terraces, profile, squash[terraces.patch], self._midplane[terraces.patch], options
        )
        self._is_plain = is_plain and sections.deepest[patch].all()
        self._cells = [cells_of(terraces, sections, options)]

        self._is_back_sloped = options.both_sides
        # The back, and a draft that neighbours share, follow each patch's silhouette.
        if len(firsts) < len(terraces.patch) and (options.both_sides or sections.joint.any()):
            level = labels._replace(thickness=np.zeros(len(labels.thickness)))
            under = sections.take(firsts)
            if not options.both_sides:
                is_shared = np.logical_or.reduceat(sections.joint > 0, firsts)
                level_top = Profile.of(options._replace(bevel=0, roof_pitch=0))
                under = under._replace(profile=level_top, run=under.run * is_shared)
            if under.deepest.any():  # a terrace that only swells has no wall to lean
                self._cells.append(cells_of(terraces_of(regions, level, True), under, options))
            else:
                self._is_back_sloped = False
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
        cells, depths, terraces = self._cells[0], self._depths(mesh), self._terraces(mesh)
        sections, terrace = cells.sections, terraces[0]
        front = under = cap_of(mesh, self._cells[-1], depths[-1], terraces[-1])
        if sections.joint.any():
            front = joined_cap(cells, depths[0], terrace, under, depths[1])
        elif len(self._cells) > 1:
            front = cap_of(mesh, cells, depths[0], terrace)
        back = under if self._is_back_sloped else Cap(mesh)

        assert front.heights is not None
        foot = sections.foot[terrace]
        heights: Floats = front.heights + foot.repeat(3)
        if not changes(cells.terraces.patch).all():
            heights = sections.evened(heights)
        if not foot.all():
            least = least_heights(mesh.vertices, self._midplane + self._options.base)
            is_paint = (sections.deepest[terrace] == 0).repeat(3)  # on a plate, and as flat as that
            heights = np.where(is_paint, heights, kept_apart(mesh, heights, least))
        return Caps(front._replace(heights=heights), back, self._midplane)

    def _terraces(self, mesh: TriMesh) -> list[Ints]:
        """Returns the terrace of each triangle, and its silhouette if those have cells of their own."""
        patch = mesh.vertices.patch[mesh.corners[::3]]
        thickness = self._labels.thickness_at(mesh.vertices.planes.shape[patch], mesh.labels)
        levels = (thickness, 0 * thickness)
        return [cells.terraces.holding(patch, each) for cells, each in zip(self._cells, levels, strict=False)]

    def _depths(self, mesh: TriMesh) -> list[Depths]:
        """Returns the mesh's depths in its terraces, and in their silhouettes if those have cells."""
        if self._known and self._known[0] is mesh:
            return self._known[1]
        edges, found = where(mesh.twin < 0), []
        mates = mesh.neighbours()[edges]
        for cells, terrace in zip(self._cells, self._terraces(mesh), strict=True):
            own, other = terrace[edges // 3], np.where(mates < 0, -1, terrace[mates // 3])
            # Terraces rise in number as in thickness, and only the foot of a higher one may lack a bevel.
            found.append(sampled_depths(cells, mesh, terrace, edges[own > other], edges[own < other]))
        self._known = mesh, found
        return found


def has_slopes(regions: Regions, labels: Labels, options: HeightOptions) -> bool:
    """Returns whether the regions get a bevel or a roof, or have a wall for a draft to lean."""
    if options.bevel or options.roof_pitch or not options.draft:
        return bool(options.bevel or options.roof_pitch)
    vertices, sides = regions.vertices, regions.sides()
    rows = labels.starts[vertices.planes.shape[vertices.patch[sides.tails]]] + sides.labels
    return bool(labels.thickness[rows][labels.support[rows] != Support.IS_PLATE].any())


def _squashes(profile: Profile, thickness: Floats, options: HeightOptions) -> Floats:
    """Returns the factor on the bevel's height that keeps its low parts clear of the back."""
    count, sides = options.bevel_segments, 1 + options.both_sides
    if options.bevel and options.bevel_profile == "STEP":  # the lowest tread is as thick as a step
        return (thickness * count / (sides * count + 1) / profile.height).clip(max=1)
    if profile.lowest < profile.height:
        return (thickness * (1 - _FLOOR) / sides / (profile.height - profile.lowest)).clip(max=1)
    return np.ones(len(thickness))
