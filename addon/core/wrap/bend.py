"""The map from flat space onto a surface: a point goes to its place on the chart, and rises from there."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, owners, where
from ..base.halfedges import half_edges_of
from ..base.vectors import crosses, dots, unit
from ..model.limits import CORNER
from .chart import Chart, Crossings, Places
from .directions import corner_normals, rising_directions, tangents
from .faces import Faces
from .surface import blended


class Bent(NamedTuple):
    """Holds vertices in flat space and on the surface."""

    flat: Floats  # (v, 3)
    points: Floats  # (v, 3) in space
    triangle: Ints  # of the chart
    weights: Floats  # (v, 3)

    @property
    def xy(self) -> XY:
        return self.flat[:, 0] + 1j * self.flat[:, 1]

    @property
    def places(self) -> Places:
        return Places(self.triangle, self.weights)

    def extended(self, more: Bent) -> Bent:
        return Bent._make(map(np.concatenate, zip(self, more, strict=True)))


class Bend(NamedTuple):
    """Holds the map from flat space onto the surface. A point at height z goes to ground + z * rising."""

    chart: Chart
    under: Ints  # the chart's triangles that the result lies on
    ground: Floats  # (3k, 3) where each corner of the chart is at z = 0
    rising: Floats  # (3k, 3) and how it moves with z
    sign: int  # -1 where z runs into the target
    is_projection: bool
    heeds_height: bool = True  # in choosing where to split faces

    @classmethod
    def of(
        cls, chart: Chart, under: Ints, crossed: Ints, height: float, lift: float, is_projection: bool
    ) -> Bend:
        """Returns the map for a result that is so high, or deep if negative, and is lifted so far."""
        frame, sign = chart.frame, -1 if height < 0 else 1
        if is_projection:
            rising = np.tile(frame.axes[2], (len(chart.xy), 1))
        else:
            rising = rising_directions(chart, under, crossed, height * frame.stretch[2, 2])
        ground = chart.points + lift * rising
        return cls(chart, under, ground, sign * frame.stretch[2, 2] * rising, sign, is_projection)

    def levelled(self) -> Bend:
        """Returns the map with no height, so that faces are split alike however high the result is."""
        return self._replace(rising=self.rising * 1e-30, heeds_height=False)

    def raised(self, vertices: Bent) -> Bent:
        """Returns vertices that the `levelled` map has left on the surface, lifted to their heights."""
        rising = blended(self.rising, vertices.places.corners, vertices.weights)
        return vertices._replace(points=vertices.points + vertices.flat[:, 2:] * rising)

    def heeded(self, flat: Floats) -> Floats:
        """Returns (n, 3) flat points with z set to 0 if the map is `levelled`, and else as they are."""
        return flat if self.heeds_height else flat * [1, 1, 0]

    def bent(self, flat: Floats) -> Bent:
        """Returns the vertices at these (n, 3) points of flat space."""
        places = self.chart.locate(flat[:, 0] + 1j * flat[:, 1])
        if (places.triangle < 0).any():
            raise self.chart.frame.error("it reaches past the edge of {target}; move it a little")
        ground, rising = (
            blended(each, places.corners, places.weights) for each in (self.ground, self.rising)
        )
        return Bent(flat, ground + flat[:, 2:] * rising, *places)

    def above(self, crossings: Crossings, heights: Floats) -> Floats:
        """Returns the points in space at these heights above crossings."""
        return crossings.blend(self.ground) + heights[:, None] * crossings.blend(self.rising)

    def gauged(self, points: Floats) -> Floats:
        """Returns (n, 3) points in a space whose distances are those that the tolerance is for.

        A projection is thin on a steep slope, so there the distance is taken along the projection.
        """
        return points @ (self.chart.frame.axes.T * [1e3, 1e3, 1]) if self.is_projection else points

    def normals(self, vertices: Bent, faces: Faces, flat: Floats) -> Floats:
        """Returns the (c, 3) float32 normals in space, from those that the corners have in flat space."""
        table, places = self._frames(), vertices.places
        frames = blended(table, places.corners, places.weights.astype(np.float32)).take(faces.corners, axis=0)
        if (self.chart.surface.bends[half_edges_of(self.chart.parent[self.under])] < math.cos(CORNER)).any():
            self._keep_creases(frames, table, vertices, faces)
        turn = np.linalg.inv(self.chart.frame.stretch) * [self.sign, self.sign, 1]
        normals: Floats = np.einsum("ck,ckd->cd", flat @ turn.astype(np.float32), frames.reshape(-1, 3, 3))
        return normals

    def _frames(self) -> Floats:
        """Returns for each corner of the chart the (9,) normals that flat X, Y and Z turn into."""
        chart, axes = self.chart, self.chart.frame.axes
        normals = unit(chart.spread(corner_normals(chart.surface)))
        if self.is_projection:  # a shear, which leaves walls upright
            sheared = normals / np.maximum(normals @ axes[2], 0.02)[:, None]
            return np.hstack([np.tile(axes[:2].ravel(), (len(normals), 1)), sheared]).astype(np.float32)
        along = tangents(chart, normals)
        return np.hstack([along, crosses(normals, along), normals]).astype(np.float32)

    def _keep_creases(self, frames: Floats, table: Floats, vertices: Bent, faces: Faces) -> None:
        """Gives each corner that lies on a crease the frame of its own face's side of it."""
        xy, sizes = vertices.xy[faces.corners], faces.sizes
        middles = (np.add.reduceat(xy, faces.starts[:-1]) / sizes)[owners(sizes)]
        inner = self.chart.locate(xy + 0.25 * (middles - xy))
        own = blended(table, inner.corners, inner.weights.astype(np.float32))
        is_apart = dots(unit(own[:, 6:]), unit(frames[:, 6:])) < math.cos(CORNER / 2)
        apart = where(is_apart & (inner.triangle >= 0))
        frames[apart] = own[apart]
