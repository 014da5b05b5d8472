"""A PNG file as a drawing in pixels: one shape, on a page that shows the image."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..drawing import Drawing, Texture
from ..limits import read_within
from ..settings import Host, ImportSettings
from .chunks import check_png
from .limits import MAX_MEGABYTES
from .mask import mask_of
from .trace import trace

_METRES_PER_PIXEL = 0.0254 / 96  # as in SVG


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    data = read_within(path, MAX_MEGABYTES)
    check_png(data)
    assert host.decode_image
    mask = mask_of(host.decode_image(data), settings.threshold)
    return Drawing(
        [trace(mask, settings.max_points)],
        _METRES_PER_PIXEL,
        page=np.array([(0, 0), mask.pixels.shape[::-1]], np.float64),
        texture=Texture(data, has_alpha=not mask.is_scan),
        notes=["it has no transparency, so what is dark on light is traced"] * mask.is_scan,
    )
