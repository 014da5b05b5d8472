"""One SVG file into one mesh, in the XY plane and facing +Z."""

from __future__ import annotations

import math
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
_SAME_BOX = 1e-6  # a few steps of that grid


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

    def filled_within(frame: Floats) -> tuple[Fill, Floats]:
        """The mesh with size and origin taken from the frame's points, and its own points on the page."""
        anchor, scale = placement.fit(frame)
        scale = scale if placement.size else _METRES_PER_PIXEL
        points = _snapped((layers.points - anchor) * scale, _size(layers.box) * scale)
        outline = Outline(points, layers.starts, materials=layers.ring_layer, paint=painter.paint)
        (fill,) = fill_outlines([outline], options)
        if isinstance(fill, OutlineError):
            raise fill
        return fill, fill.vertices[:, :2].astype(np.float64) / scale + anchor

    if placement.bounds == "PAGE" and layers.page is not None:
        fill, _ = filled_within(layers.page)
    else:
        expected = layers.points[layers.ring_layer.repeat(np.diff(layers.starts)) < len(layers.shapes)]
        expected = expected.clip(layers.box.min(axis=0), layers.box.max(axis=0))
        fill, seen = filled_within(expected)
        # Only a fill tells which points are seen: spikes, cropped parts and rings that cancel are not.
        if abs(_box(seen) - _box(expected)).max() > _SAME_BOX * _size(expected):
            fill, _ = filled_within(seen)
    used, fill.materials = np.unique(fill.materials, return_inverse=True)
    palette = list(painter.palette)
    return Artwork(fill, [palette[index] for index in used], [*drawing.warnings, *fill.warnings])


def _box(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])


def _size(points: Floats) -> float:
    return float(np.ptp(points, axis=0).max())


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
