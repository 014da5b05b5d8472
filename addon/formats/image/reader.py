"""A PNG file as a drawing in the widths of its pixels: one shape, on a page that shows the image."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..drawing import Drawing, Texture
from ..limits import read_within
from ..settings import Host, ImportSettings
from ..units import METRES
from .backing import backed_png
from .chunks import checked_chunks
from .limits import MAX_MEGABYTES
from .metadata import UPRIGHT, Resolution, orientation_of, resolution_of, upright
from .trace import trace


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    data = read_within(path, MAX_MEGABYTES)
    chunks = checked_chunks(data, (b"pHYs", b"eXIf"))
    assert host.decode_image
    pixels, resolution = host.decode_image(data), resolution_of(chunks[b"pHYs"])
    if (orientation := orientation_of(chunks[b"eXIf"])) != UPRIGHT:
        pixels.rgba, resolution = upright(pixels.rgba, resolution, orientation)
        # Browsers would turn the file's own image and Blender would not, so no UVs could suit both.
        data = backed_png(pixels, on_card=False, border=0)
    notes = []
    if settings.metres_per_input_unit:
        resolution = Resolution(settings.metres_per_input_unit)
    elif settings.keep_size and resolution.metres:
        notes.append(f"its size follows from the {METRES['in'] / resolution.metres:.4g} dpi that it states")
    shape, background = trace(pixels, settings, host.makes_solid)
    if background:
        notes.append(
            f"it has no transparency, so what differs from its background, {background.hex()}, is traced"
        )
    stretch = np.array([1.0, resolution.aspect])
    shape.points *= stretch
    return Drawing(
        [shape],
        resolution.metres or METRES["px"],
        page=np.array([(0, 0), pixels.rgba.shape[1::-1]]) * stretch,
        texture=Texture(data, has_alpha=background is None),
        notes=notes,
    )
