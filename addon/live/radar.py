"""A radar chart's outline, and its guides: labels and a grid, which are ordinary children of the chart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from numbers import Real
from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Floats
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from .settings import FEWEST_CORNERS, is_from_library

_LARGEST = float(np.finfo(np.float32).max)
# As shares of the radius, so that a chart looks the same at any size. Labels stand just clear of the rim.
_LABEL_SIZE, _LABEL_DISTANCE, _LINE_RADIUS = 0.12, 1.08, 0.004


@cache
def directions(count: int) -> Floats:
    """Returns (count, 3) unit vectors along the axes: the first along +Y, and the rest clockwise."""
    angles = np.arange(count) * (math.tau / count)
    # Rounded so that axes along X and Y lie exactly there.
    return np.stack([np.sin(angles), np.cos(angles), np.zeros(count)], axis=1).round(15)


def check_values(values: Sequence[float], labels: Sequence[str], from_script: bool) -> None:
    """Refuses too few axes, or a bad value. A script counts axes from 0, and the panel from 1."""
    if len(values) < FEWEST_CORNERS:
        raise OutlineError(f"a radar chart needs {FEWEST_CORNERS} or more axes, not {len(values)}")
    for number, (value, label) in enumerate(zip(values, labels, strict=True), 0 if from_script else 1):
        if fault := _fault(value):
            axis = f'axis {number}, "{label}",' if label else f"axis {number}"
            advice = f"; values[{number}] must be finite and 0 or more" if from_script else ""
            raise OutlineError(f"{axis} is {fault}{advice}")


def _fault(value: object) -> str:
    if not isinstance(value, float | Real):
        return f"{value!r}, not a number"
    number = float(value)
    if math.isnan(number):
        return "NaN"
    return f"negative ({number:g})" if number < 0 else "too large" if number >= _LARGEST else ""


def check_scale(radius: float, maximum: float) -> None:
    """Refuses a radius or a maximum that is not a finite number above 0."""
    for name, value in (("maximum", maximum), ("radius", radius)):
        if _fault(value) or value == 0:
            raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


def radar_outline(settings: Any) -> Outline:
    """Returns a chart's outline. A value below zero, where an easing curve can take it, counts as zero."""
    values = [max(axis.value, 0.0) for axis in settings.axes]
    check_values(values, [axis.name for axis in settings.axes], from_script=False)
    check_scale(settings.radius, settings.maximum)
    reach = np.array(values) * (settings.radius / settings.maximum)
    points = directions(len(values)) * reach[:, None]
    return Outline(points.astype(np.float32), np.array([0, len(values)]))


def lay_out(chart: Any) -> None:
    """Brings the guides in line with the settings. Between changes the user may restyle or move them."""
    settings = chart.earclip
    labels = [axis.name for axis in settings.axes]
    if len(labels) < FEWEST_CORNERS or not settings.radius > 0:
        return
    layout = repr((labels, settings.show_labels, settings.grid, settings.radius))
    if layout == settings.guide_layout and (is_from_library(chart) or not _borrows_guides(chart)):
        return
    if not is_from_library(chart):  # a library's collection can neither gain nor lose objects
        _provide_guides(chart)
    for link, label, direction in zip(settings.label_objects, labels, directions(len(labels)), strict=False):
        if _take_over(chart, link.object):
            _place_label(link.object, label, direction, settings.radius)
    if _take_over(chart, settings.grid_object):
        _draw_grid(settings.grid_object.data, settings)
    settings.guide_layout = layout


def _borrows_guides(chart: Any) -> bool:
    """Returns whether this is a duplicate that still points at the first chart's guides."""
    guides = [chart.earclip.grid_object, *(link.object for link in chart.earclip.label_objects)]
    return any(guide and guide.parent and guide.parent != chart for guide in guides)


def _provide_guides(chart: Any) -> None:
    """Adds and removes objects until the chart has the labels and the grid that its settings ask for."""
    settings = chart.earclip
    links, count = settings.label_objects, len(settings.axes) if settings.show_labels else 0
    while len(links) > count:
        _remove(chart, links[-1].object)
        links.remove(len(links) - 1)
    for position in range(count):
        link = links[position] if position < len(links) else links.add()
        link.object = _own_guide(chart, link.object or links[0].object, link.object, "Label", "FONT")
    if settings.grid:
        settings.grid_object = _own_guide(chart, settings.grid_object, settings.grid_object, "Grid", "CURVE")
    else:
        _remove(chart, settings.grid_object)
        settings.grid_object = None


def _take_over(chart: Any, guide: Any) -> bool:
    """Returns whether the chart may change this guide. If so, the guide gets data of its own."""
    if not guide or guide.parent != chart or guide.library:
        return False
    if guide.data.users > 1 or guide.data.library:
        guide.data = guide.data.copy()
    return True


def _place_label(guide: Any, label: str, direction: Floats, radius: float) -> None:
    x, y, _ = direction
    guide.location = direction * radius * _LABEL_DISTANCE
    guide.scale = (radius * _LABEL_SIZE,) * 3
    guide.data.body = label
    # Each label grows away from the chart, so a long one never covers it.
    guide.data.align_x = "LEFT" if x > 0.1 else "RIGHT" if x < -0.1 else "CENTER"
    guide.data.align_y = "BOTTOM" if y > 0.5 else "TOP" if y < -0.5 else "CENTER"


def _draw_grid(curve: Any, settings: Any) -> None:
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
    """Returns `guide` if it is the chart's own, or else a new one in the style of `model`."""
    if not guide or guide.parent != chart:
        name = f"{chart.name} {role}"
        guide = bpy.data.objects.new(name, model.data.copy() if model else bpy.data.curves.new(name, kind))
        guide.parent = chart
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
