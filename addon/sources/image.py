"""Image Empties: the cut-out of the image, where the viewport shows it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.base.arrays import owners
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline, Windings
from ..formats.drawing import merged
from ..formats.image.trace import trace
from ..formats.settings import ImportSettings
from ..scene.cutouts import Picture
from ..scene.images import pixels_of
from ..scene.materials import material_of
from .source import Source

_SETTINGS = {name: f"earclip_{name}" for name in ("threshold", "max_points", "colors")}  # custom properties


def read_cutout(obj: Any, makes_solid: bool) -> Source:
    """Returns the image's cut-out, whose longer side is the empty's display size."""
    if obj.data is None:
        raise OutlineError("the Image Empty has no image; open one in its Object Data properties")
    own = obj.original  # setting a custom property from a script does not update the evaluated copy
    try:
        settings = ImportSettings(**{name: own[key] for name, key in _SETTINGS.items() if key in own})
    except ValueError as error:
        raise OutlineError(f"its custom property earclip_{error}") from None
    image = obj.data.original
    pixels = pixels_of(image)
    shapes, background, warnings, notes = trace(pixels, settings, makes_solid)
    traced = merged(shapes)
    size = np.array(pixels.rgba.shape[1::-1])
    uvs, sides = traced.points / size, size * np.array(image.display_aspect)
    points = np.zeros((len(uvs), 3), np.float32)
    # The empty's offset is in widths and heights of the image.
    points[:, :2] = (uvs + np.array(obj.empty_image_offset)) * sides * (obj.empty_display_size / sides.max())
    outline = Outline(points, traced.starts, fill_rule="NONZERO", uvs=uvs)
    if not settings.colors:
        return Source(outline, (None,), (*warnings, *notes), Picture(image, has_alpha=background is None))
    outline.materials = owners(np.array([len(shape.starts) - 1 for shape in shapes]))
    outline.paint = _topmost
    return Source(outline, tuple(material_of(shape.color) for shape in shapes), (*warnings, *notes))


def _topmost(windings: Windings) -> int:
    return max(windings, default=-1)
