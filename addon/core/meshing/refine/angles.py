"""Delaunay refinement: add points until no triangle is thinner than `min_angle`.

This is Ruppert's method with Üngör's off-centres. A thin triangle asks for a point inside its circumcircle,
which removes it. If that point is too near to a segment or beyond it, the segment is split instead.
Each round inserts the points whose cavities do not overlap, the finest first.

It ends because no point comes within a few ulps of another, and a triangle whose point is refused is left.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, where
from ...base.halfedges import following, preceding
from ...cdt.flip import scattered
from ...model.errors import OutlineError
from ...model.triangles import TriMesh
from ...model.wording import option_name
from ..sizes import Sizes
from .cavities import are_sound, cavities_in, cavities_on, heights_in, independent, together, walk
from .segments import Segments
from .steiner import Fans, SteinerMesh

_MARGIN = 1e-6  # radians, so that an angle is not found too small by other arithmetic
_OFF_CENTRE = 0.98  # of the distance at which the new triangle just meets the angle, so that it surely does
_LENS = math.radians(90)  # Ruppert's diametral circle: a point that sees a subsegment wider encroaches on it
_FEWEST_ULPS = 4  # in the height of a triangle that is worth refining; a lower one has no room for a point
_FINEST = 2.0**-46  # of a patch's size, which leaves a few bits of float64 for a point's place
_GROWTH = 1.25  # by round, of the size that has its turn; slow, so that fine points mend coarse triangles
_REACH = 0.4  # of its distance from its triangle; points of one round that lay closer would make slivers
_LEVELS = 4  # of priority as the size doubles; within one a hash decides, so that many win at once
_GRADING = math.radians(20)  # the least angle from which nearly all triangles can be paired
_CORRIDOR = 4  # widths in the length of a segment along a corridor; a shorter one needs few points


class _Queue(NamedTuple):
    """Holds the triangles that wait for a point."""

    shortest: Ints  # the shortest half-edge of each
    size: Floats  # its length
    target: XY
    patch: Ints

    def take(self, index: Ints) -> _Queue:
        return _Queue(self.shortest[index], self.size[index], self.target[index], self.patch[index])

    def extended(self, more: _Queue) -> _Queue:
        return _Queue._make(map(np.concatenate, zip(self, more, strict=True)))


def refine_angles(mesh: TriMesh, min_angle: float, sizes: Sizes | None, most_points: int) -> TriMesh:
    """Returns a Delaunay mesh with Steiner points, and no angle under `min_angle` that can be mended."""
    refiner = _Refiner(SteinerMesh(mesh), math.radians(min_angle), sizes, most_points, 0)
    refiner.check_corridors()
    refiner.run()
    return refiner.mesh.finished(mesh.vertices.source)


def grade(mesh: TriMesh, sizes: Sizes, most_points: int) -> TriMesh:
    """Returns a Delaunay mesh whose triangles grow by steps from a fine rim, as quads need."""
    refiner = _Refiner(SteinerMesh(mesh), _GRADING, sizes, most_points, sizes.finest)
    refiner.run()
    return refiner.mesh.finished(mesh.vertices.source)


class _Refiner:
    """Holds a mesh under refinement. A thin triangle is left if it has an edge under its patch's `finest`."""

    def __init__(
        self, mesh: SteinerMesh, angle: float, sizes: Sizes | None, most_points: int, finest: Floats | float
    ) -> None:
        self.finest, self.most_points = finest * mesh.zoom, most_points
        self.mesh, self.angle, self.segments = mesh, angle + _MARGIN, Segments(mesh, angle)
        self.longest = None if sizes is None else sizes.longest * mesh.zoom
        self.relative_ulp = np.where(mesh.planes.single, 2.0**-23, 2.0**-52)
        self.least_ulp = np.maximum(mesh.planes.tolerance * mesh.zoom / 2, _FINEST)

    def check_corridors(self) -> None:
        """Refuses at once a shape whose long, narrow corridors alone need more points than the limit."""
        mesh = self.mesh
        edges = mesh.half_edge_of[where(mesh.half_edge_of >= 0)]
        tails, heads, apexes = mesh.xy[mesh.corners[np.stack([edges, following(edges), preceding(edges)])]]
        along, patch = heads - tails, mesh.patch[mesh.corners[edges]]
        narrowest = _FEWEST_ULPS * self._ulps(tails, patch)
        # A corridor is at least half as wide in the middle of a side as the triangle on that side is high.
        heights = (along.conj() * (apexes - tails)).imag / np.abs(along)
        if (np.abs(along) / np.maximum(heights / 2, narrowest)).sum() <= self.most_points:
            return
        middles = tails + along / 2
        found, blocked = walk(mesh, edges, middles + 1j * along / _CORRIDOR)
        start = mesh.xy[mesh.corners[found]]
        opposite = mesh.xy[mesh.corners[following(found)]] - start
        widths = (opposite.conj() * (middles - start)).imag / np.abs(opposite)
        sides = where(blocked & (widths > narrowest))
        sides = sides[~self.segments.meet_sharply(edges[sides], found[sides])]
        counts = np.abs(along[sides]) / widths[sides] * math.tan(self.angle)
        self._check_counts(np.bincount(mesh.planes.shape[patch[sides]], counts), "about")

    def _check_counts(self, counts: Floats | Ints, how_many: str) -> None:
        for shape in where(counts > self.most_points).tolist():
            raise OutlineError(
                f"a {option_name('min_angle')} of {math.degrees(self.angle):.3g} would make {how_many} "
                f"{counts[shape]:,.0f} points, and the limit is {self.most_points:,}; "
                f"lower {option_name('min_angle')}, or widen its long, narrow parts",
                index=shape,
            )

    def run(self) -> None:
        mesh = self.mesh
        queue = self._thin(np.arange(mesh.triangle_count))
        limit = np.zeros(len(mesh.zoom))
        while len(queue.size):
            # Fine detail goes first, since its points mend many of the coarser triangles round it.
            finest = np.full(len(limit), np.inf)
            np.minimum.at(finest, queue.patch, queue.size)
            limit = np.maximum(np.minimum(limit, 4) * _GROWTH, finest * _GROWTH)
            due = where(queue.size <= limit[queue.patch])
            changed, refused = self._round(queue.take(due))
            is_changed = np.zeros(mesh.triangle_count, np.bool_)
            is_changed[changed] = True
            waits = ~is_changed[queue.shortest // 3]
            waits[due[refused]] = False
            queue = queue.take(where(waits)).extended(self._thin(changed))
            if mesh.vertex_count > self.most_points:
                self._check_counts(np.bincount(mesh.planes.shape[mesh.patch[: mesh.vertex_count]]), "over")

    def _ulps(self, xy: XY, patch: Ints) -> Floats:
        size = np.maximum(np.abs(xy.real), np.abs(xy.imag))
        ulps: Floats = np.maximum(size * self.relative_ulp[patch], self.least_ulp[patch])
        return ulps

    def _thin(self, triangles: Ints) -> _Queue:
        """Returns those of the triangles that need a point, and where."""
        mesh = self.mesh
        vertices = mesh.corners[: 3 * mesh.triangle_count].reshape(-1, 3).take(triangles, axis=0)
        a, b, c = (mesh.xy[vertices[:, k]] for k in range(3))
        ab, bc, ca = np.abs(b - a), np.abs(c - b), np.abs(a - c)
        size, longest = np.minimum(np.minimum(ab, bc), ca), np.maximum(np.maximum(ab, bc), ca)
        area, patch = ((b - a).conj() * (c - a)).imag, mesh.patch[vertices[:, 0]]
        sines = area * size / (ab * bc * ca + 1e-300)
        is_long = np.zeros(len(size), np.bool_) if self.longest is None else longest > self.longest[patch]
        found = where((sines < math.sin(self.angle)) & (size > self.finest[patch]) | is_long)
        found = found[where(area[found] > _FEWEST_ULPS * self._ulps(a[found], patch[found]) * longest[found])]
        shortest = 3 * triangles[found] + np.where(ab[found] == size[found], 0, 1 + (bc[found] > size[found]))
        wanted = where(~self.segments.are_forced(shortest, sines[found]) | is_long[found])
        found, shortest = found[wanted], shortest[wanted]
        tails, heads = mesh.xy[mesh.corners[shortest]], mesh.xy[mesh.corners[following(shortest)]]
        to_centre = np.sqrt(1 - sines[found] ** 2) / sines[found]
        rise = np.minimum(to_centre, _OFF_CENTRE / math.tan(self.angle / 2))
        return _Queue(shortest, size[found], tails + (heads - tails) * (0.5 + 0.5j * rise), patch[found])

    def _round(self, due: _Queue) -> tuple[Ints, Ints]:
        """Returns the changed triangles and the refused entries, after one round of insertions."""
        mesh = self.mesh
        reach = _REACH * np.abs(due.target - mesh.xy[mesh.corners[due.shortest]])
        level = (np.log2(due.size * 2.0**60).clip(0) * _LEVELS).astype(np.int64)
        priority = level << 18 | scattered(due.target) >> 12
        found, blocked = walk(mesh, due.shortest, due.target)
        free = where(~blocked)
        fans = cavities_in(mesh, found[free] // 3, due.target[free], reach[free])
        encroacher, encroached = self._encroachments(fans, due.target[free])
        is_clear = np.ones(len(free), np.bool_)
        is_clear[encroacher] = False
        asker, edges = np.append(where(blocked), free[encroacher]), np.append(found[blocked], encroached)
        free, fans = free[is_clear], fans.only(is_clear)

        order = np.lexsort((priority[asker], edges))
        order = order[where(changes(edges[order]))]
        asker, edges = asker[order], edges[order]
        middles, middle_heights = self.segments.split_points(edges)
        fans = together(fans, cavities_on(mesh, edges, middles, reach[asker]), len(free))
        asker = np.append(free, asker)
        wins = independent(
            np.append(fans.triangles, due.shortest[free] // 3),
            np.append(fans.triangle_vertex, np.arange(len(free))),
            priority[asker],
            mesh.triangle_count,
        )
        free, splitting = free[wins[: len(free)]], where(wins[len(free) :])
        asker, fans = asker[wins], fans.only(wins)
        patch, targets = due.patch[asker], np.append(due.target[free], middles[splitting])
        heights = np.append(heights_in(mesh, found[free] // 3, due.target[free]), middle_heights[splitting])
        points, xy = mesh.placed(targets, heights, patch)
        ulps = self._ulps(xy, patch)

        # A point that is rounded out of its rim could cross another rim that all but touches it.
        on_rim, edges = len(free) + np.arange(len(splitting)), edges[splitting]
        for step in (0.3, 0.6, 1.2):
            outward = self.segments.outward(edges, xy[on_rim])
            if not len(outside := where(outward != 0)):
                break
            on_rim, edges = on_rim[outside], edges[outside]
            nudged = targets[on_rim] - outward[outside] * step * ulps[on_rim]
            points[on_rim], xy[on_rim] = mesh.placed(nudged, heights[on_rim], patch[on_rim])

        sound = are_sound(mesh, fans, xy, ulps)
        if not sound.all():
            points, xy, heights, patch = points[sound], xy[sound], heights[sound], patch[sound]
            fans = fans.only(sound)
        changed = mesh.insert(points, xy, heights, patch, fans) if len(xy) else asker[:0]
        return changed, asker[~sound]

    def _encroachments(self, fans: Fans, points: XY) -> tuple[Ints, Ints]:
        """Returns the points that are too near to a constrained side of their cavity, and those sides."""
        mesh = self.mesh
        held = where(mesh.twin[fans.sides] < 0)
        sides, vertex = fans.sides[held], fans.side_vertex[held]
        tails, heads = mesh.xy[mesh.corners[sides]], mesh.xy[mesh.corners[following(sides)]]
        seen = (tails - points[vertex]).conj() * (heads - points[vertex])
        near = where(seen.real < math.cos(_LENS) * np.abs(seen))
        return vertex[near], sides[near]
