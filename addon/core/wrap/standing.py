"""Where points of an outline's plane come to lie on a target, and how the surface is turned there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.vectors import unit
from ..model.figure import Figure
from ..model.target import Target
from .directions import corner_normals, tangents
from .frame import laid_flat
from .onto import chart_under
from .surface import blended


class Standing(NamedTuple):
    """Holds how some points of an outline lie on its target."""

    target: Target  # for its pieces, which share one chart
    lands: Bools  # (n,)
    places: Floats  # (n, 4, 3) in the outline's space: what X, Y and Z turn into, and where it lands


def on_surface(figure: Figure, target: Target, points: Floats, wrap: str) -> Standing | None:
    """Returns how (n, 3) points of a reshaped figure of one shape lie, or None if all of it misses."""
    figure, frame = laid_flat(figure, target)
    chart = chart_under(frame, figure.regions, wrap)
    if not len(chart.parent):
        return None
    frame = chart.frame
    places = chart.locate(frame.flat_points(points))
    normals = unit(chart.spread(corner_normals(chart.surface)))
    corners = places._replace(triangle=places.triangle.clip(min=0)).corners
    landed, right, normal = (
        blended(each, corners, places.weights) for each in (chart.points, tangents(chart, normals), normals)
    )
    axes = np.stack([right, np.cross(normal, right), normal], axis=1) @ frame.to_outline[:, :3].T
    turned = frame.from_flat[:3].T @ axes
    return Standing(target, places.triangle >= 0, np.hstack([turned, frame.delivered(landed)[:, None]]))
