"""One SVG file into one mesh, in the XY plane and facing +Z."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.arrays import Floats
from ..core.errors import NoAreaError, OutlineError
from ..core.options import Options
from ..core.outline import Fill, Outline
from ..core.pipeline import fill_outlines
from ..placement import Placement
from .colors import Color
from .drawing import Drawing, read_drawing
from .geometry import PIXELS_PER_INCH
from .layers import Layers, stack
from .mosaic import Painter

_METRES_PER_PIXEL = 0.0254 / PIXELS_PER_INCH
_GRID_BITS = 22  # two short of float32's


@dataclass
class Artwork:
    fill: Fill
    colors: list[Color]  # per material
    warnings: list[str]


def fill_svg(path: Path, options: Options, placement: Placement) -> Artwork:
    """The lengths in `options` are in the units of the finished mesh. Errors carry the file's name."""
    try:
        drawing = read_drawing(path)
        layers = stack(drawing)
        if layers is None:
            raise _nothing_to_fill(drawing)
        try:
            return _artwork(drawing, layers, options, placement)
        except NoAreaError as error:
            drawing.skipped["without visible area"] += len(layers.shapes)
            raise _nothing_to_fill(drawing) from error
    except OutlineError as error:
        error.name = path.name
        raise


def _artwork(drawing: Drawing, layers: Layers, options: Options, placement: Placement) -> Artwork:
    painter = Painter(layers, options.fill_rule)

    def filled(anchor: Floats, scale: float, options: Options) -> Fill:
        points = _snapped((layers.points - anchor) * scale, float(np.ptp(layers.box, axis=0).max()) * scale)
        outline = Outline(points, layers.starts, materials=layers.ring_layer, paint=painter.paint)
        (fill,) = fill_outlines([outline], options)
        if isinstance(fill, OutlineError):
            raise fill
        return fill

    anchor, scale = placement.fit(_frame(layers, placement, filled))
    fill = filled(anchor, scale if placement.size else _METRES_PER_PIXEL, options)
    used, fill.materials = np.unique(fill.materials, return_inverse=True)
    palette = list(painter.palette)
    return Artwork(fill, [palette[index] for index in used], [*drawing.warnings, *fill.warnings])


def _frame(layers: Layers, placement: Placement, filled: Callable[[Floats, float, Options], Fill]) -> Floats:
    """The points that size and origin refer to."""
    if placement.bounds == "PAGE" and layers.page is not None:
        return layers.page
    # Only a fill tells which points are seen: spikes, cropped parts and rings that cancel are not.
    anchor, scale = Placement().fit(layers.box)
    draft = filled(anchor, scale, Options(quality="FAST", uv="NONE"))
    seen: Floats = draft.vertices.astype(np.float64) / scale + anchor
    return seen


def _snapped(points: Floats, size: float) -> Floats:
    """On an even grid, so that points which differ only by rounding merge, near the origin too."""
    step = math.ldexp(1.0, math.frexp(size)[1] - _GRID_BITS)
    with np.errstate(over="ignore"):  # the core refuses what is not finite
        snapped: Floats = (np.round(points / step) * step).astype(np.float32)
    return snapped


def _nothing_to_fill(drawing: Drawing) -> OutlineError:
    reasons = [
        f"{count} element is {what}" if count == 1 else f"{count} elements are {what}"
        for what, count in drawing.skipped.items()
    ]
    return NoAreaError(
        "nothing to fill: " + "; ".join([*(reasons or ["it has no shapes"]), *drawing.warnings])
    )
