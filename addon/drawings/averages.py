"""Puts its average colour in the place of each gradient, for a result that cannot show one."""

from __future__ import annotations

from dataclasses import replace

from ..core.model.options import Options
from ..core.model.wording import option_name
from ..formats.drawing import Drawing
from ..formats.gradients import PRINT_NOTE
from ..formats.settings import ImportSettings


def with_averages(drawing: Drawing, options: Options, settings: ImportSettings) -> Drawing:
    """Returns the drawing as it is if its gradients can show, or else without them and with a note."""
    if drawing.is_print or drawing.splits_colors:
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
