"""A PNG or JPEG file as a drawing in the widths of its pixels: its colours, or one shape that shows it."""

from __future__ import annotations

import numpy as np

from ...core.model.errors import OutlineError
from ..drawing import Drawing, Texture
from ..limits import File, read_within
from ..settings import Host, ImportSettings
from ..units import METRES
from . import jpeg, png
from .backing import backed_png
from .limits import MAX_MEGABYTES
from .metadata import UPRIGHT, ImageFile, Resolution, upright
from .trace import trace


def read(file: File, settings: ImportSettings, host: Host) -> Drawing:
    data, resolution, orientation, is_portable = _checked(read_within(file, MAX_MEGABYTES))
    assert host.decode_image
    pixels = host.decode_image(data)
    pixels.rgba, resolution = upright(pixels.rgba, resolution, orientation)
    if not settings.colors and (orientation != UPRIGHT or not is_portable):
        # Browsers would turn the file's own image and Blender would not, so no UVs could suit both.
        data = backed_png(pixels, on_card=False, border=0)
    notes = []
    if settings.metres_per_input_unit:
        resolution = Resolution(settings.metres_per_input_unit)
    elif settings.keep_size and resolution.metres:
        notes.append(f"its size follows from the {METRES['in'] / resolution.metres:.4g} dpi that it states")
    shapes, background, warnings, traced_notes = trace(pixels, settings, host.makes_solid)
    if background:
        notes.append(
            f"it has no transparency, so what differs from its background, {background.hex()}, is traced"
        )
    stretch = np.array([1.0, resolution.aspect])
    for shape in shapes:
        shape.points *= stretch
    return Drawing(
        shapes,
        resolution.metres or METRES["px"],
        page=np.array([(0, 0), pixels.rgba.shape[1::-1]]) * stretch,
        texture=None if settings.colors else Texture(data, has_alpha=background is None),
        palette=tuple(dict.fromkeys(shape.color for shape in shapes if shape.color)),
        warnings=warnings,
        notes=notes + traced_notes,
    )


def _checked(data: bytes) -> ImageFile:
    """Returns what the file holds, by its content: pictures from the web often have the wrong extension."""
    if data.startswith(png.SIGNATURE):
        return png.checked_png(data)
    if data.startswith(jpeg.SIGNATURE):
        return jpeg.checked_jpeg(data)
    raise OutlineError(
        "it is not a PNG or JPEG file, whatever its name says; save it as PNG in an image editor"
    )
