"""Lays paths flat: as seen from above, or in true shape if they all lie on one other plane."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats, starts_of
from ...core.base.vectors import principal_axes
from .paths import Paths, axes_of

_FLAT = 1e-5  # of the drawing's size: less is taken for the rounding of the file's digits
_LEVEL = 1e-3  # the slope below which a path keeps its size, to a millionth, when seen from above
_ALONG_AN_AXIS = 1e-9  # a component of the normal that is only the noise of the fit


class View(NamedTuple):
    normal: Floats | None = None  # of their plane, unless they are seen from above
    has_levels: bool = False  # they lie at several heights
    sloping: int = 0  # the number of paths that the view shortens

    def flat(self, points: Floats) -> Floats:
        """Returns (..., 3) points as (..., 2), as the view shows them."""
        return points[..., :2] if self.normal is None else points @ axes_of(self.normal.tolist())[:2].T


def view_of(paths: Paths) -> View:
    """Returns the view that lays the paths flat."""
    points = paths.controls.reshape(-1, 3)
    extent = np.array([np.ptp(column) for column in points.T])
    if extent[2] <= _FLAT * extent.max():
        return View()

    firsts = 4 * starts_of(paths.counts)[:-1]
    extents = np.maximum.reduceat(points, firsts) - np.minimum.reduceat(points, firsts)
    sloping = int((extents[:, 2] > _LEVEL * extents.max(axis=1)).sum())
    offsets = points - points.mean(axis=0)
    normal = principal_axes(offsets)[1][0, 0]
    if not sloping or np.ptp(offsets @ normal) > _FLAT * extent.max():
        return View(has_levels=True, sloping=sloping)

    # Seen from above if it leans, else from the front or from the right, as CAD programs show those.
    normal[abs(normal) < _ALONG_AN_AXIS] = 0
    normal *= np.sign(normal[2] or -normal[1] or normal[0])
    return View(normal)
