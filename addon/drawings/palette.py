"""The `colors` setting: merges the nearest of the colours that a drawing shows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..core.base.arrays import where
from ..core.model.options import Options
from ..core.pipeline import figures_of
from ..formats.colors import Color, nearest_color, perceived
from ..formats.drawing import Drawing
from ..formats.flatten import TOLERANCE
from ..formats.settings import ImportSettings
from .groups import Mosaic
from .placing import Placing
from .slivers import without_slivers


def with_palette(drawing: Drawing, placing: Placing, options: Options, settings: ImportSettings) -> Drawing:
    """Returns the drawing with the colours that are to be left of it, which are some of its own."""
    areas = _shown_areas(drawing, placing, options, settings)
    if not drawing.parts_overlap:
        return replace(drawing, palette=merged_colors(areas, settings.colors))
    # Its shapes are sorted into objects by their own colours, and none is hidden.
    areas = {shape.color: 0.0 for shape in drawing.shapes if shape.color} | areas
    palette = merged_colors(areas, settings.colors)
    shapes = [
        replace(each, color=each.color and nearest_color(each.color, palette)) for each in drawing.shapes
    ]
    return replace(drawing, shapes=shapes)


def merged_colors(areas: Mapping[Color, float], count: int) -> tuple[Color, ...]:
    """Returns at most `count` of the colours. Of the two nearest, the larger takes the other's area."""
    colors, area = list(areas), np.array(list(areas.values()))
    places, is_left = np.array([*map(perceived, colors)]), np.ones(len(colors), np.bool_)
    nearest, distance = np.zeros(len(colors), np.int64), np.zeros(len(colors))
    stale = where(is_left)
    for _ in range(len(colors) - count):
        for each in stale.tolist():
            apart = np.where(is_left, ((places - places[each]) ** 2).sum(axis=1), np.inf)
            apart[each] = np.inf
            nearest[each], distance[each] = apart.argmin(), apart.min()
        one = int(distance.argmin())
        gone, stays = sorted((int(nearest[one]), one), key=area.item)
        area[stays] += area[gone]
        is_left[gone], distance[gone] = False, np.inf
        stale = where(is_left & (nearest == gone))
    return tuple(colors[each] for each in where(is_left).tolist())


def _shown_areas(
    drawing: Drawing, placing: Placing, options: Options, settings: ImportSettings
) -> dict[Color, float]:
    """Returns the area of each colour that is seen. What is covered, cut or a sliver is not."""
    mosaic = Mosaic("it", drawing.shapes, drawing, placing.scale, options, settings)
    (figure,) = figures_of([placing.outline_of(mosaic)], options)
    regions, appearances = figure.regions, mosaic.painter.appearances
    if len(regions.tails):
        regions = without_slivers(regions, mosaic.painter, TOLERANCE * placing.size, placing.scale)
    sides, xy = regions.sides(), regions.vertices.xy
    by_label = np.bincount(
        sides.labels, (xy[sides.tails].conj() * xy[sides.heads]).imag / 2, len(appearances)
    )
    areas: dict[Color, float] = {}
    for label in np.union1d(sides.labels, figure.stroked.left).tolist():
        if color := appearances[label].color:
            areas[color] = areas.get(color, 0.0) + by_label.item(label)
    return areas
