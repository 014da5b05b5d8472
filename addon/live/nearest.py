"""For each vertex, edge, face and corner of a new mesh, the nearest place on an old one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import bpy  # noqa: F401  (mathutils can be imported only after it)
import numpy as np
from mathutils.bvhtree import BVHTree

from ..core.base.arrays import Bools, Floats, Ints, owners, ring_successors, starts_of, where
from ..core.base.vectors import barycentric, dots, norms, unit
from ..scene.attributes import column, read_attribute

# Cosines to the front that divide the back, its slopes, the walls, the front's slopes and the front.
# They allow a flat face or a wall to be a little under a degree off.
FACINGS = (-0.9999, -0.01, 0.01, 0.9999)
_INSET = 0.01  # a corner is looked up this far into its face, so that it finds its own side of a seam
_ROUNDING = 1e-4  # a smaller share of a triangle's corner comes of the search's float32, and counts as none
# An edge runs along another within about 25 degrees, and a quarter of its length: nearer than the next row.
_PARALLEL, _BESIDE = 0.9, 0.25
_CELLS = 2**20  # along each axis of the grid on which vertices coincide, so that a cell's number fits 64 bits


class Surface(NamedTuple):
    """Holds the geometry of a mesh."""

    points: Floats  # (vertices, 3)
    edges: Ints  # (edges, 2)
    corners: Ints  # (corners,) vertices
    sizes: Ints  # (faces,) counts of corners
    triangles: Ints  # (t, 3) corners, as Blender shows the faces and blends their values

    @staticmethod
    def of(mesh: Any) -> Surface:
        """Returns the geometry of a mesh that has faces."""
        return Surface(
            read_attribute(mesh.attributes["position"]).astype(np.float64),
            read_attribute(mesh.attributes[".edge_verts"]),
            read_attribute(mesh.attributes[".corner_vert"]),
            column(mesh.polygons, "loop_total", np.int32),
            column(mesh.loop_triangles, "loops", np.int32, 3),
        )

    def has_faces_of(self, other: Surface) -> bool:
        """Returns whether the two have the same topology."""
        return np.array_equal(self.corners, other.corners) and np.array_equal(self.sizes, other.sizes)

    def count(self, domain: str) -> int:
        """Returns the number of elements in one of Blender's attribute domains."""
        return len({"POINT": self.points, "EDGE": self.edges, "FACE": self.sizes}.get(domain, self.corners))


class _Triangles:
    """Holds a surface's triangles: their places, their faces and which way these face."""

    def __init__(self, surface: Surface, front: Floats) -> None:
        self.vertices = surface.corners.take(surface.triangles)
        self.points = surface.points.take(self.vertices, axis=0)
        self.face = owners(surface.sizes)[surface.triangles[:, 0]]
        self.areas = _area_vectors(self.points)
        self.normals = unit(np.column_stack([np.bincount(self.face, each) for each in self.areas.T]))
        self.facing = np.digitize(self.normals @ front, FACINGS)[self.face]


@dataclass
class Samples:
    """Holds where each new element takes its values from. A twin is an old element in the same place."""

    nearest: Ints  # (n,) old elements
    is_alike: Bools  # (n,) whether it stands for that very vertex or edge, or is not square to that face
    rest: Ints  # (r,) the new elements that have no twin
    around: Ints | None = None  # (r, 3) the old elements to blend, if any
    shares: Floats | None = None  # (r, 3) at the nearest place
    extended: Floats | None = None  # (r, 3) at its own place, which carries a UV map on past the old rim

    def blend(self, values: Floats, extend: bool = False) -> Floats:
        """Returns the values at the new elements. Where the old ones agree, they come out exactly."""
        blended = values.take(self.nearest, axis=0)
        if self.around is not None:
            shares = np.asarray(self.extended if extend else self.shares)
            steps = values.take(self.around, axis=0) - blended[self.rest, None]
            blended[self.rest] += np.einsum("nk,nk...->n...", shares, steps)
        return blended

    def place(self, around: Ints, triangles: Floats, places: Floats, points: Floats) -> None:
        """Sets the weights of the twinless elements at `points`, from `places` in (r, 3, 3) old triangles."""
        shares = barycentric(triangles, places)
        shares[shares < _ROUNDING] = 0
        self.shares, self.extended = shares / shares.sum(axis=1)[:, None], barycentric(triangles, points)
        self.around, self.nearest[self.rest] = around, around[np.arange(len(around)), shares.argmax(axis=1)]


class Match:
    """Holds two meshes that lie in one place, and the samples that have been asked for."""

    def __init__(self, old: Surface, new: Surface, front: Floats) -> None:
        self.old, self.new, self.front = old, new, front
        self.is_exact = old.has_faces_of(new)
        self._samples: dict[str, Samples] = {}
        self._trees: dict[int, tuple[Ints, _Tree]] = {}

    def samples(self, domain: str) -> Samples:
        """Returns the samples of a domain. Only the elements without a twin are searched for."""
        if domain not in self._samples:
            is_numbered_alike = self.is_exact and domain != "EDGE"  # the edges' order depends on the machine
            twins = np.arange(self.new.count(domain)) if is_numbered_alike else self._twins(domain)
            samples = self._samples[domain] = Samples(twins, twins >= 0, where(twins < 0))
            if len(samples.rest):
                {
                    "POINT": self._search_points,
                    "EDGE": self._search_edges,
                    "FACE": self._search_faces,
                    "CORNER": self._search_corners,
                }[domain](samples)
        return self._samples[domain]

    def _twins(self, domain: str) -> Ints:
        """Returns for each new element the old one with vertices in the same places, or -1."""
        old, new, (before, now) = self.old, self.new, self._vertex_numbers
        if domain == "POINT":
            return now.copy()
        if domain == "EDGE":
            ends = np.sort(before[old.edges]), np.sort(now[new.edges])
            return _find(*((each[:, 0] << 32) + each[:, 1] + 1 for each in ends))
        half_edges = (
            (numbers << 32) + numbers[ring_successors(starts_of(surface.sizes))] + 1
            for surface, numbers in ((old, before[old.corners]), (new, now[new.corners]))
        )
        corners, starts = _find(*half_edges), starts_of(new.sizes)[:-1]
        faces = np.where(corners < 0, -1, owners(old.sizes)[corners])
        lowest = np.minimum.reduceat(faces, starts)
        twins = np.where(lowest == np.maximum.reduceat(faces, starts), lowest, -1)
        return twins if domain == "FACE" else np.where(twins.repeat(new.sizes) < 0, -1, corners)

    @cached_property
    def _vertex_numbers(self) -> tuple[Ints, Ints]:
        """Returns for each old and each new vertex the one old vertex that stands for its place, or -1."""
        if self.is_exact:
            return np.arange(len(self.old.points)), np.arange(len(self.new.points))
        points = np.concatenate([self.old.points, self.new.points])
        cells = np.rint((points - points.min(axis=0)) * ((_CELLS - 1) / np.ptp(points, axis=0).max()))
        keys, count = cells.astype(np.int64) @ (1, _CELLS, _CELLS**2), len(self.old.points)
        numbers = _find(keys[:count], keys)
        return numbers[:count], numbers[count:]

    @cached_property
    def _triangles(self) -> tuple[_Triangles, _Triangles]:
        return _Triangles(self.old, self.front), _Triangles(self.new, self.front)

    def _search_points(self, samples: Samples) -> None:
        old, points = self._triangles[0], self.new.points[samples.rest]
        found, places = _Tree(self.old.points, old.vertices).nearest(points)
        samples.place(old.vertices[found], old.points[found], places, points)
        away = norms(self.old.points[samples.nearest] - self.new.points)
        least = np.full(len(self.old.points), np.inf)
        np.minimum.at(least, samples.nearest, away)
        samples.is_alike = away == least[samples.nearest]

    def _search_edges(self, samples: Samples) -> None:
        old, ends = self.old, self.new.points[self.new.edges[samples.rest]]
        found, places = _Tree(old.points, old.edges[:, [0, 1, 1]]).nearest(ends.mean(axis=1))
        along, before = ends[:, 1] - ends[:, 0], np.diff(old.points[old.edges[found]], axis=1)[:, 0]
        is_beside = norms(places - ends.mean(axis=1)) <= _BESIDE * norms(along)
        samples.nearest[samples.rest] = found
        samples.is_alike[samples.rest] = is_beside & (np.abs(dots(unit(along), unit(before))) > _PARALLEL)

    def _search_faces(self, samples: Samples) -> None:
        (old, new), rest = self._triangles, samples.rest
        order = norms(new.areas).argsort()
        largest = np.empty(len(self.new.sizes), np.int64)  # the middle of an n-gon may lie outside it
        largest[new.face[order]] = order
        found, _ = self._facing_alike(new.points[largest[rest]].mean(axis=1), new.facing[largest[rest]])
        samples.nearest[rest] = old.face[found]
        samples.is_alike[rest] = np.abs(dots(new.normals[rest], old.normals[old.face[found]])) > FACINGS[2]

    def _search_corners(self, samples: Samples) -> None:
        old, new = self._triangles
        triangle = np.empty(len(self.new.corners), np.int64)
        triangle[self.new.triangles] = np.arange(len(new.face))[:, None]
        own, points = triangle[samples.rest], self.new.points[self.new.corners[samples.rest]]
        inset = _INSET * (new.points[own].mean(axis=1) - points)
        found, places = self._facing_alike(points + inset, new.facing[own])
        samples.place(self.old.triangles[found], old.points[found], places - inset, points)

    def _facing_alike(self, points: Floats, facings: Ints) -> tuple[Ints, Floats]:
        """Returns the nearest old triangles, and places on them, that face as each point's own face does.

        Otherwise the front of a new letter would take after the wall of its neighbour.
        """
        old, found, places = self._triangles[0], np.empty(len(points), np.int64), np.empty_like(points)
        for facing in np.unique(facings).tolist():
            if facing not in self._trees:
                among = where(old.facing == facing) if facing in old.facing else np.arange(len(old.face))
                self._trees[facing] = among, _Tree(self.old.points, old.vertices[among])
            (among, tree), asking = self._trees[facing], facings == facing
            hits, places[asking] = tree.nearest(points[asking])
            found[asking] = among[hits]
        return found, places


class _Tree:
    """Holds triangles in Blender's search tree, centred and scaled because that is in float32."""

    def __init__(self, vertices: Floats, triangles: Ints) -> None:
        self.centre, self.size = vertices.mean(axis=0), np.ptp(vertices, axis=0).max() or 1.0
        used, numbers = np.unique(triangles, return_inverse=True)
        points = ((vertices[used] - self.centre) / self.size).tolist()
        self.tree: Any = BVHTree.FromPolygons(points, numbers.reshape(-1, 3).tolist(), all_triangles=True)

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """Returns the triangle nearest to each point, and the nearest place on it."""
        found: list[int] = []
        places: list[float] = []
        for place, _, triangle, _ in map(
            self.tree.find_nearest, ((points - self.centre) / self.size).tolist()
        ):
            found.append(triangle or 0)
            places += place[:] if place else (0, 0, 0)
        return np.array(found), np.reshape(places, (-1, 3)) * self.size + self.centre


def _find(keys: Ints, wanted: Ints) -> Ints:
    """Returns where each wanted key is among the keys, or -1."""
    order = keys.argsort()
    found = order.take(keys[order].searchsorted(wanted), mode="clip")
    return np.where(keys[found] == wanted, found, -1)


def _area_vectors(triangles: Floats) -> Floats:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
