"""Image Empties: the cut-out of the image, where the viewport shows it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from ..formats.image.trace import trace
from ..formats.settings import ImportSettings
from ..scene.cutouts import Picture
from ..scene.images import pixels_of
from .source import Source

_SETTINGS = {"threshold": "earclip_threshold", "max_points": "earclip_max_points"}  # as custom properties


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
    traced, background = trace(pixels, settings, makes_solid)
    size = np.array(pixels.rgba.shape[1::-1])
    uvs, sides = traced.points / size, size * np.array(image.display_aspect)
    points = np.zeros((len(uvs), 3), np.float32)
    # The empty's offset is in widths and heights of the image.
    points[:, :2] = (uvs + np.array(obj.empty_image_offset)) * sides * (obj.empty_display_size / sides.max())
    outline = Outline(points, traced.starts, fill_rule="NONZERO", uvs=uvs)
    return Source(outline, (None,), traced.warnings, picture=Picture(image, has_alpha=background is None))
