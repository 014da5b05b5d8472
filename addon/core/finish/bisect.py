"""Split long inner edges at their middles, round by round, and flip back to Delaunay after each."""

from __future__ import annotations

import numpy as np

from ..arrays import XY, Floats, Ints, changes, inverse, where
from ..clip import unit_zoom
from ..errors import OutlineError, place
from ..flip import flip_edges, scattered
from ..halfedges import following, preceding
from ..limits import MAX_POINTS
from ..predicates import turn
from ..surface import Planes, Surface
from .rims import material_twins
from .sizes import Sizes

_MOST_ROUNDS = 200
_APART = 0.2  # of `max_edge`: points added in one round keep this far from each other


def bisect_long_edges(surface: Surface, sizes: Sizes, max_edge: float) -> Surface:
    """The surface need not be sorted by patch; the result is. Its rims' edges are short enough."""
    mesh = _Mesh(surface)
    flip_edges(mesh.xy, mesh.corners, mesh.twin)
    suspects = np.arange(len(mesh.twin))
    for _ in range(_MOST_ROUNDS):
        edges = suspects[where(mesh.twin[suspects] > suspects)]
        tails, heads = mesh.corners[edges], mesh.corners[mesh.twin[edges]]
        lengths = np.linalg.norm(mesh.points.take(heads, axis=0) - mesh.points.take(tails, axis=0), axis=1)
        long = where(lengths > sizes.longest[mesh.patch[tails]])
        if not len(long):
            return mesh.surface()
        before = mesh.corners.copy()
        if len(mesh.xy) > 2 * MAX_POINTS or not mesh.split_some(edges[long], lengths[long], max_edge):
            break
        touched = np.ones(len(mesh.corners), np.bool_)
        touched[: len(before)] = before != mesh.corners[: len(before)]
        touched[edges[long]] = True
        suspects = where((touched[::3] | touched[1::3] | touched[2::3]).repeat(3))
        suspects = np.union1d(suspects, mesh.twin[suspects].clip(min=0))
    vertex = tails[long[0]]
    raise stuck_error(surface.planes, mesh.points[vertex], mesh.patch[vertex], max_edge)


def stuck_error(planes: Planes, point: Floats, patch: int, max_edge: float) -> OutlineError:
    return OutlineError(
        f"near {place(point)} it is too thin or too steep for edges of {max_edge:g}; "
        "raise max_edge, or mend the outline there",
        points=[point],
        index=int(planes.shape[patch]),
    )


class _Mesh:
    def __init__(self, surface: Surface) -> None:
        self._planes, self._source, self._materials = surface.planes, surface.source, surface.materials
        self.points, self.patch = surface.points, surface.patch
        order = surface.patch.argsort(kind="stable")
        self._zoom = unit_zoom(surface.xy[order], surface.patch[order])
        self.xy = surface.xy * self._zoom[surface.patch]
        self.corners, self.twin = surface.triangles.flatten(), material_twins(surface)

    def surface(self) -> Surface:
        order = self.patch.argsort(kind="stable")
        faces = self.patch[self.corners[::3]].argsort(kind="stable")
        source = np.append(self._source, np.full(len(order) - len(self._source), -1))
        points, patch = self.points.take(order, axis=0), self.patch[order]
        xy = self.xy[order] * (1 / self._zoom)[patch]
        triangles = inverse(order)[self.corners.reshape(-1, 3).take(faces, axis=0)]
        return Surface(self._planes, points, xy, patch, source[order], triangles, self._materials[faces])

    def split_some(self, edges: Ints, lengths: Floats, max_edge: float) -> bool:
        """Split the longest edges of each neighbourhood. False if none can be split."""
        mates = self.twin[edges]
        quad = self.corners[np.stack([edges, preceding(mates), mates, preceding(edges)])]
        patch = self.patch[quad[0]]
        points = self._planes.stored((self.points[quad[0]] + self.points[quad[2]]) / 2, patch)
        xy = self._planes.project(points, patch)
        zoomed = xy * self._zoom[patch]
        inside = [turn(self.xy[quad[side - 1]], self.xy[quad[side]], zoomed) > 0 for side in range(4)]
        chosen = where(np.logical_and.reduce(inside))
        if not len(chosen):
            return False
        chosen = chosen[np.lexsort((scattered(zoomed[chosen]), -lengths[chosen]))]
        chosen = chosen[_spread_out(xy[chosen] / (3 * _APART * max_edge), patch[chosen])]
        pairs = np.stack([edges[chosen] // 3, mates[chosen] // 3], axis=1)
        is_first = np.zeros(pairs.size, np.bool_)
        is_first[np.unique(pairs, return_index=True)[1]] = True
        chosen = chosen[is_first[::2] & is_first[1::2]]

        vertices = len(self.xy) + np.arange(len(chosen))
        self.points = np.concatenate([self.points, points[chosen]])
        self.xy, self.patch = np.append(self.xy, zoomed[chosen]), np.append(self.patch, patch[chosen])
        changed = self._split(np.concatenate([edges[chosen], mates[chosen]]), np.tile(vertices, 2))
        flip_edges(self.xy, self.corners, self.twin, changed)
        return True

    def _split(self, edges: Ints, vertices: Ints) -> Ints:
        """Turn abc into amc and mbc. The second half of `edges` are the twins of the first."""
        count = len(self.corners)
        bc, ca = following(edges), preceding(edges)
        new = count + 3 * np.arange(len(edges))
        added = np.stack([vertices, self.corners[bc], self.corners[ca]], axis=1)
        self.corners[bc] = vertices
        self.corners = np.append(self.corners, added)
        self._materials = np.append(self._materials, self._materials[edges // 3])

        moved_to = np.append(np.arange(count), -1)
        moved_to[bc] = new + 1
        outer, beyond = np.append(new + 1, ca), moved_to[self.twin[np.append(bc, ca)]]
        self.twin = np.append(self.twin, np.empty(added.size, np.int64))
        self.twin[outer] = beyond
        self.twin[beyond[beyond >= 0]] = outer[beyond >= 0]
        for one, other in ((bc, new + 2), (edges, np.roll(new, len(edges) // 2))):
            self.twin[one], self.twin[other] = other, one
        return np.concatenate([outer, bc, edges])


def _spread_out(cells: XY, patch: Ints) -> Ints:
    """The points that come first in their cell of three shifted grids: no two are within a third of one."""
    chosen = np.arange(len(cells))
    for shift in (0, 1 / 3, 2 / 3):
        keys = np.floor(cells[chosen].real + shift), np.floor(cells[chosen].imag + shift), patch[chosen]
        order = np.lexsort(keys)
        chosen = chosen[np.sort(order[np.logical_or.reduce([changes(key[order]) for key in keys])])]
    return chosen
