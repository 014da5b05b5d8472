"""Where points of an outline's plane come to lie on a target, and how the surface is turned there."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.vectors import unit
from ..model.figure import Figure
from .directions import corner_normals, tangents
from .frame import laid_flat
from .onto import _chart
from .surface import blended


def on_surface(figure: Figure, points: Floats, wrap: str) -> tuple[Bools, Floats]:
    """Returns which of the (n, 3) points land on the target of a figure of one shape, and how they lie.

    For each that is (4, 3), in the outline's space: the directions that X, Y and Z turn into, and where it
    lands.
    """
    target = figure.shapes[0].outline.onto
    assert target is not None
    figure, frame = laid_flat(figure, target)
    chart = _chart(frame, figure.regions, wrap)
    if not len(chart.parent):
        return np.zeros(len(points), np.bool_), np.zeros((len(points), 4, 3))
    flat = (points - frame.from_flat[3]) @ frame.from_flat[:2].T
    places = chart.locate(flat[:, 0] + 1j * flat[:, 1])
    normals = unit(chart.spread(corner_normals(chart.surface)))
    corners = places._replace(triangle=places.triangle.clip(min=0)).corners
    landed, right, normal = (
        blended(each, corners, places.weights) for each in (chart.points, tangents(chart, normals), normals)
    )
    axes = np.stack([right, np.cross(normal, right), normal], axis=1) @ frame.to_outline[:, :3].T
    turned = frame.from_flat[:3].T @ axes
    return places.triangle >= 0, np.concatenate([turned, frame.delivered(landed)[:, None]], axis=1)
