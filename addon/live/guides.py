"""A radar chart's labels and grid: ordinary text and curve objects, children of the chart."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from .radar import directions
from .settings import FEWEST_CORNERS

# As shares of the radius.
_LABEL_SIZE = 0.12
_LABEL_DISTANCE = 1.08
_LINE_RADIUS = 0.004


def lay_out(chart: Any) -> None:
    """Bring the guides in line with the settings. Between changes the user may restyle or move them."""
    settings = chart.earclip
    labels = [axis.name for axis in settings.axes]
    if len(labels) < FEWEST_CORNERS or not settings.radius > 0:
        return
    layout = repr((labels, settings.show_labels, settings.grid, settings.radius))
    if layout == settings.guide_layout and not _borrows_guides(chart):
        return
    _lay_out_labels(chart, labels if settings.show_labels else [])
    _lay_out_grid(chart)
    settings.guide_layout = layout


def _borrows_guides(chart: Any) -> bool:
    """Whether this is a duplicate that still points at the first chart's guides."""
    guides = [chart.earclip.grid_object, *(link.object for link in chart.earclip.label_objects)]
    return any(guide and guide.parent and guide.parent != chart for guide in guides)


def _lay_out_labels(chart: Any, labels: list[str]) -> None:
    links, radius = chart.earclip.label_objects, chart.earclip.radius
    while len(links) > len(labels):
        _remove(chart, links[-1].object)
        links.remove(len(links) - 1)
    for position, (label, direction) in enumerate(
        zip(labels, directions(len(chart.earclip.axes)), strict=False)
    ):
        link = links[position] if position < len(links) else links.add()
        link.object = guide = _own_guide(chart, link.object or links[0].object, link.object, "Label", "FONT")
        x, y, _ = direction
        guide.location = direction * radius * _LABEL_DISTANCE
        guide.scale = (radius * _LABEL_SIZE,) * 3
        guide.data.body = label
        # Each label grows away from the chart, so a long one never covers it.
        guide.data.align_x = "LEFT" if x > 0.1 else "RIGHT" if x < -0.1 else "CENTER"
        guide.data.align_y = "BOTTOM" if y > 0.5 else "TOP" if y < -0.5 else "CENTER"


def _lay_out_grid(chart: Any) -> None:
    settings = chart.earclip
    if not settings.grid:
        _remove(chart, settings.grid_object)
        settings.grid_object = None
        return
    settings.grid_object = guide = _own_guide(
        chart, settings.grid_object, settings.grid_object, "Grid", "CURVE"
    )
    curve = guide.data
    curve.dimensions = "3D"
    curve.bevel_depth = settings.radius * _LINE_RADIUS
    curve.splines.clear()
    rim = directions(len(settings.axes)) * settings.radius
    rings = [rim * (ring + 1) / settings.grid for ring in range(settings.grid)]
    for line in (*rings, *(np.array([(0, 0, 0), end]) for end in rim)):
        spline = curve.splines.new("POLY")
        spline.points.add(len(line) - 1)
        spline.points.foreach_set("co", np.column_stack([line, np.ones(len(line))]).ravel().tolist())
        spline.use_cyclic_u = len(line) > 2


def _own_guide(chart: Any, model: Any, guide: Any, role: str, kind: Any) -> Any:
    """`guide` if it is the chart's own, or else a new one in the style of `model`."""
    if not guide or guide.parent != chart:
        name = f"{chart.name} {role}"
        guide = bpy.data.objects.new(name, model.data.copy() if model else bpy.data.curves.new(name, kind))
        guide.parent = chart
    elif guide.data.users > 1:
        guide.data = guide.data.copy()
    if not guide.users_collection:  # new, or deleted: while we point at it, that only unlinks it
        for collection in chart.users_collection:
            collection.objects.link(guide)
    return guide


def _remove(chart: Any, guide: Any) -> None:
    if guide and guide.parent == chart:
        data = guide.data
        bpy.data.objects.remove(guide)
        if not data.users:
            bpy.data.curves.remove(data)
