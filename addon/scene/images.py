"""Image datablocks from the bytes of files, and their pixels."""

from __future__ import annotations

import os
import re
from tempfile import TemporaryFile
from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..formats.drawing import Pixels
from ..formats.image.limits import check_pixels

# Some cameras leave a few spare bytes after the last block.
_DAMAGE = re.compile(r"Corrupt JPEG data: (?!\d extraneous)(.*)")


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
        if damage := _DAMAGE.search(_decoder_output(image)):
            raise OutlineError(f"the JPEG file is damaged: {damage[1].strip()}")
        return pixels_of(image)
    finally:
        bpy.data.images.remove(image)


def _decoder_output(image: Any) -> str:
    """Returns what is printed while the image loads. libjpeg tells of damage in no other way."""
    with TemporaryFile() as printed, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(printed.fileno(), 2)
        try:
            image.size[:]
        finally:
            os.dup2(stderr.fileno(), 2)
        printed.seek(0)
        return printed.read().decode(errors="replace")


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
