"""Image datablocks from the bytes of files, and their pixels."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..formats.drawing import Pixels
from ..formats.image.limits import check_pixels


def packed_image(name: str, data: bytes) -> bpy.types.Image:
    """Returns a new image that has these bytes of a file packed into it."""
    image: Any = bpy.data.images.new(name, 1, 1, alpha=True)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image  # type: ignore[no-any-return]


def decode_image(data: bytes) -> Pixels:
    """Returns the pixels of an image file's bytes."""
    image = packed_image("Earclip", data)
    try:
        return pixels_of(image)
    finally:
        bpy.data.images.remove(image)


def pixels_of(image: Any) -> Pixels:
    """Returns the pixels of an image datablock, with what has been painted on it and not saved."""
    was_loaded = image.has_data
    width, height = image.size
    if not width * height:
        packed = image.packed_file
        raise OutlineError(
            "the image's pixels cannot be decoded"
            if packed
            else f'the image "{image.filepath}" is missing or cannot be read'
        )
    check_pixels(width, height)
    values = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())
    linear = image.is_float and not image.colorspace_settings.is_data
    if not was_loaded:
        image.buffers_free()  # up to 1 GB, which Blender reads again when it needs it
    if values.shape[2] < 4:  # as in some OpenEXR files
        values = np.dstack(
            [np.broadcast_to(values, (height, width, 3)), np.ones((height, width), np.float32)]
        )
    return Pixels(values, linear)
