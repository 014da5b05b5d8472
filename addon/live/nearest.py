"""For each vertex, edge, face and corner of a new mesh, the nearest place on an old one."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import bpy  # noqa: F401  (mathutils can be imported only after it)
import numpy as np
from mathutils.bvhtree import BVHTree

from ..core.base.arrays import Bools, Floats, Ints, owners, where
from ..core.base.vectors import dots, unit
from ..scene.attributes import column, read_attribute
from ..scene.mesh import pair_keys

# Cosines to the front that part the back, its slopes, the walls, the front's slopes and the front.
_FACINGS = (-0.9999, -0.01, 0.01, 0.9999)
_INSET = 0.01  # a corner is looked up this far into its face, so that it finds its own side of a seam
_ROUNDING = 1e-4  # a smaller share of a triangle's corner counts as none
# An edge runs along another within about 25 degrees, and a quarter of its length: nearer than the next row.
_PARALLEL, _BESIDE = 0.9, 0.25


class Surface(NamedTuple):
    """The geometry of a mesh."""

    points: Floats  # (vertices, 3)
    edges: Ints  # (edges, 2)
    corners: Ints  # (corners,) vertices
    sizes: Ints  # (faces,) counts of corners
    triangles: Ints  # (t, 3) corners, as Blender shows the faces and blends their values

    @staticmethod
    def of(mesh: Any) -> Surface:
        return Surface(
            read_attribute(mesh.attributes["position"]).astype(np.float64),
            read_attribute(mesh.attributes[".edge_verts"]),
            read_attribute(mesh.attributes[".corner_vert"]),
            column(mesh.polygons, "loop_total", np.int32),
            column(mesh.loop_triangles, "loops", np.int32, 3),
        )

    def has_faces_of(self, other: Surface) -> bool:
        return np.array_equal(self.corners, other.corners) and np.array_equal(self.sizes, other.sizes)

    def count(self, domain: str) -> int:
        return len({"POINT": self.points, "EDGE": self.edges, "FACE": self.sizes}.get(domain, self.corners))

    def faces_of_triangles(self) -> Ints:
        return owners(self.sizes.astype(np.int64))[self.triangles[:, 0]]

    def spans(self) -> Floats:
        """Returns the (t, 3, 3) corners of the triangles."""
        return self.points[self.corners[self.triangles]]


class Samples(NamedTuple):
    """Where each new element takes its values from."""

    nearest: Ints  # (n,) old elements
    is_same: Bools | None = None  # (n,) whether it stands for that very vertex or edge; None if all do
    around: Ints | None = None  # (n, 3) the old elements to blend, if any
    shares: Floats | None = None  # (n, 3) at the nearest place
    extended: Floats | None = None  # (n, 3) at its own place, which carries a UV map on past the old rim

    def blend(self, values: Floats, extend: bool = False) -> Floats:
        """Returns the values at the new elements. Where the old ones agree, they come out exactly."""
        base = values[self.nearest]
        if self.around is None:
            return base
        shares = self.extended if extend else self.shares
        steps = np.einsum("nk,nk...->n...", np.asarray(shares), values[self.around] - base[:, None])
        return np.asarray(base + steps, values.dtype)


class Match:
    """Holds two meshes that lie in one place, and the samples that have been asked for."""

    def __init__(self, old: Surface, new: Surface, front: Floats) -> None:
        self.old, self.new, self.front = old, new, front
        self.is_exact = old.has_faces_of(new)

    def samples(self, domain: str) -> Samples:
        if not self.is_exact:
            found: Samples = getattr(self, f"_at_{domain.lower()}s")
            return found
        if domain != "EDGE":
            return Samples(np.arange(self.new.count(domain)))
        keys = pair_keys(self.old.edges)  # their order depends on the machine
        order = keys.argsort()
        return Samples(order[np.searchsorted(keys[order], pair_keys(self.new.edges))])

    @cached_property
    def _at_points(self) -> Samples:
        old, points = self.old, self.new.points
        triangles = old.corners[old.triangles]
        found, places = _nearest(old.points, triangles, points)
        samples = _within(triangles[found], old.points[triangles[found]], places, points)
        away = np.linalg.norm(old.points[samples.nearest] - points, axis=1)
        least = np.full(len(old.points), np.inf)
        np.minimum.at(least, samples.nearest, away)
        return samples._replace(is_same=away == least[samples.nearest])

    @cached_property
    def _at_edges(self) -> Samples:
        old, ends = self.old, self.new.points[self.new.edges]
        found, places = _nearest(old.points, old.edges[:, [0, 1, 1]], ends.mean(axis=1))
        along, before = ends[:, 1] - ends[:, 0], np.diff(old.points[old.edges[found]], axis=1)[:, 0]
        away = np.linalg.norm(places - ends.mean(axis=1), axis=1)
        is_beside = away <= _BESIDE * np.linalg.norm(along, axis=1)
        return Samples(found, is_beside & (np.abs(dots(unit(along), unit(before))) > _PARALLEL))

    @cached_property
    def _at_faces(self) -> Samples:
        spans, face = self.new.spans(), self.new.faces_of_triangles()
        order = np.linalg.norm(_area_vectors(spans), axis=1).argsort()
        largest = np.empty(len(self.new.sizes), np.int64)  # the middle of an n-gon may lie outside it
        largest[face[order]] = order
        found, _ = self._facing_alike(spans[largest].mean(axis=1), largest)
        return Samples(self.old.faces_of_triangles()[found])

    @cached_property
    def _at_corners(self) -> Samples:
        old, new = self.old, self.new
        own = np.empty(len(new.corners), np.int64)
        own[new.triangles] = np.arange(len(new.triangles))[:, None]
        points = new.points[new.corners]
        inset = _INSET * (new.spans().mean(axis=1)[own] - points)
        found, places = self._facing_alike(points + inset, own)
        return _within(old.triangles[found], old.spans()[found], places - inset, points)

    def _facing_alike(self, points: Floats, own: Ints) -> tuple[Ints, Floats]:
        """Returns the nearest old triangles and places that face as the points' `own` new triangles do.

        Or the front of a new letter would take after the wall of its neighbour.
        """
        before, now = _facings(self.old, self.front), _facings(self.new, self.front)[own]
        found, places = np.empty(len(points), np.int64), np.empty_like(points)
        for facing in np.unique(now):
            asking = now == facing
            among = where(before == facing) if facing in before else np.arange(len(before))
            triangles = self.old.corners[self.old.triangles[among]]
            hits, places[asking] = _nearest(self.old.points, triangles, points[asking])
            found[asking] = among[hits]
        return found, places


def _area_vectors(spans: Floats) -> Floats:
    return np.cross(spans[:, 1] - spans[:, 0], spans[:, 2] - spans[:, 0])


def _facings(surface: Surface, front: Floats) -> Ints:
    """Returns for each triangle which of the `_FACINGS` its face lies between."""
    normals, face = np.zeros((len(surface.sizes), 3)), surface.faces_of_triangles()
    np.add.at(normals, face, _area_vectors(surface.spans()))
    return np.asarray(np.digitize(unit(normals) @ front, _FACINGS)[face], np.int64)


def _nearest(vertices: Floats, triangles: Ints, points: Floats) -> tuple[Ints, Floats]:
    """Returns the triangle nearest to each point, and the nearest place on it."""
    centre, size = vertices.mean(axis=0), np.ptp(vertices, axis=0).max() or 1.0  # the tree is in float32
    corners = ((vertices - centre) / size).tolist()
    tree: Any = BVHTree.FromPolygons(corners, triangles.tolist(), all_triangles=True)
    hits = [tree.find_nearest(point) for point in ((points - centre) / size).tolist()]
    places = np.array([hit[0][:] if hit[0] else (0, 0, 0) for hit in hits]) * size + centre
    return np.array([hit[2] or 0 for hit in hits]), places


def _within(around: Ints, spans: Floats, places: Floats, points: Floats) -> Samples:
    """Returns the samples at `places` in (n, 3, 3) triangles, for new elements that lie at `points`."""
    shares = _barycentric(spans, places).clip(0)
    shares[shares < _ROUNDING] = 0
    shares /= shares.sum(axis=1, keepdims=True)
    nearest = around[np.arange(len(around)), shares.argmax(axis=1)]
    return Samples(nearest, None, around, shares, _barycentric(spans, points))


def _barycentric(spans: Floats, points: Floats) -> Floats:
    """Returns (n, 3) coordinates that sum to 1. A triangle without area gives its first corner."""
    normal, towards = _area_vectors(spans), spans - points[:, None]
    opposite = np.cross(towards[:, [2, 0]], towards[:, [0, 1]])
    shares = dots(opposite, normal[:, None]) / np.maximum(dots(normal, normal), 1e-300)[:, None]
    return np.column_stack([1 - shares.sum(axis=1), shares])
