"""The `colors` setting: merges the nearest of the colours that a drawing shows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.model.options import Options
from ..core.pipeline import figures_of
from ..formats.colors import Color, merged_colors, nearest_color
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
