"""What becomes of a drawing's gradients: images or, in a result that cannot show them, average colours."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.base.arrays import Floats, where
from ..core.model.figure import Figure
from ..core.model.options import Options
from ..core.model.wording import option_name
from ..formats.colors import mixed, rounded
from ..formats.drawing import Drawing
from ..formats.gradients import PRINT_NOTE, GradientImage
from ..formats.settings import ImportSettings
from .baking import baked
from .mosaic import Painter
from .objects import Plan
from .placing import Placing


def with_averages(drawing: Drawing, options: Options, settings: ImportSettings) -> Drawing:
    """Returns the drawing as it is if its gradients can show, or else without them and with a note."""
    if drawing.is_print:
        note = PRINT_NOTE
    elif settings.colors:
        note = f"with {option_name('colors')}, each gradient is its average colour"
    elif options.uv == "NONE":
        note = "without UVs, each gradient is its average colour"
    else:
        return drawing
    if not any(shape.gradient for shape in drawing.shapes):
        return drawing
    shapes = [replace(shape, gradient=None) if shape.gradient else shape for shape in drawing.shapes]
    return replace(drawing, shapes=shapes, notes=[*drawing.notes, note])


def with_images(plan: Plan, painter: Painter, figure: Figure, placing: Placing, options: Options) -> Plan:
    """Returns the plan of a figure's one mosaic, with an image for each label that shows a gradient."""
    corners = _corners_of_stacks(painter, figure, placing)
    margin = (max(options.offset, 0) + options.stroke / 2) / placing.scale
    found = baked(
        [(painter.stacks[stack], points) for stack, points in corners.items()], margin, placing.size
    )
    images, materials, uv_maps = dict(zip(corners, found, strict=True)), plan.materials.copy(), {}
    colors = {
        label: each.color
        for label, each in enumerate(painter.appearances)
        if each.color and each.stack in images
    }
    overall = rounded(mixed([*colors.values()], [1 / len(colors) for _ in colors]))
    for label, average in colors.items():
        png, has_alpha, is_shared, to_uv = images[painter.appearances[label].stack]
        materials[plan.labels[label].material] = GradientImage(
            overall if is_shared else average, png, has_alpha
        )
        uv_maps[label] = placing.uv_map_of(to_uv)
    return plan._replace(materials=materials, uv_maps=uv_maps)


def _corners_of_stacks(painter: Painter, figure: Figure, placing: Placing) -> dict[int, Floats]:
    """Returns the (n, 2) corners of the faces of each stack that shows, in the drawing's units."""
    sides = figure.regions.sides()
    stack = np.array([each.stack for each in painter.appearances])[sides.labels]
    chosen = where(stack >= 0)
    chosen = chosen[stack[chosen].argsort()]
    points = figure.regions.vertices.points[sides.tails[chosen], :2].astype(np.float64)
    stacks, firsts = np.unique(stack[chosen], return_index=True)
    corners = np.split(points / placing.scale + placing.anchor, firsts)[1:]
    return dict(zip(stacks.tolist(), corners, strict=True))
