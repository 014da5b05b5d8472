"""The height field of a bevel or a roof that has a bare plate round it, which stays level at 0."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import where
from ...cdt import triangulate_regions
from ...model.caps import Bands, Caps, Slopes
from ...model.labels import PLATE, Labels, Support
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ..options import HeightOptions
from .field import Bevel


class BevelOnPlate:
    """Holds the bevel of all that is not the bare plate, and triangles that cover the plate too."""

    def __init__(self, regions: Regions, labels: Labels, options: HeightOptions) -> None:
        # The plate's thickness must not count as that of a terrace, so its row takes the next one's.
        rows = np.arange(len(labels.thickness)) + (labels.support == Support.IS_PLATE)
        self._bevel = Bevel(_relief_of(regions), labels._replace(thickness=labels.thickness[rows]), options)
        mesh = triangulate_regions(self._bevel.overlaid(regions))
        self._relief = mesh.take(triangles := where(mesh.labels != PLATE))
        bands, count = self._bevel.bands(self._relief), len(mesh.labels)
        is_slope, on_contour = np.zeros(count, np.bool_), np.zeros((count, 3), np.bool_)
        is_slope[triangles], on_contour[triangles] = bands.is_slope, bands.on_contour.reshape(-1, 3)
        self.edges = Bands(mesh, is_slope, on_contour.ravel(), has_flat_back=False)

    def lift(self, mesh: TriMesh) -> Caps:
        triangles, count = where(mesh.labels != PLATE), len(mesh.labels)
        lifted = self._bevel.lift(self._relief if mesh is self.edges.mesh else mesh.take(triangles))
        front, heights = lifted.front, np.zeros((count, 3))
        assert front.heights is not None and front.slopes is not None
        heights[triangles] = front.heights.reshape(-1, 3)
        slopes = Slopes.level(count)
        for whole, own in zip(slopes, front.slopes, strict=True):
            whole.reshape(count, -1)[triangles] = own.reshape(len(triangles), -1)
        return lifted._replace(front=front._replace(mesh=mesh, heights=heights.ravel(), slopes=slopes))


def _relief_of(regions: Regions) -> Regions:
    """Returns the regions with the bare plate left empty."""
    left, right = (np.where(side == PLATE, EMPTY, side) for side in (regions.left, regions.right))
    return replace(regions, left=left, right=right).filled()
