"""What a file states about its pixels: how large they are, and which way up they are shown."""

from __future__ import annotations

import struct
from contextlib import suppress
from typing import NamedTuple

from ...core.base.arrays import Floats
from ..units import METRES

UPRIGHT = 1  # the orientation of an image that is shown as it is stored

_ORIENTATION_TAG = 0x0112
_MOST_STRETCH = 10  # a fax's pixels are twice as high as wide; far more is a broken file
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}


class Resolution(NamedTuple):
    metres: float | None = None  # the width of a pixel, if the file states it
    aspect: float = 1.0  # its height over its width

    def transposed(self) -> Resolution:
        return Resolution(self.metres and self.metres * self.aspect, 1 / self.aspect)


def resolution_of(chunk: bytes) -> Resolution:
    """Returns what a pHYs chunk states. A missing or broken one states nothing."""
    across, down, is_metric = struct.unpack(">IIB", chunk) if len(chunk) == 9 else (0, 0, 0)
    if max(across, down) >= _MOST_STRETCH * min(across, down):
        return Resolution()
    if not is_metric:
        return Resolution(None, across / down)
    return Resolution(1 / _unrounded(across), _unrounded(across) / _unrounded(down))


def _unrounded(per_metre: int) -> float:
    """Returns the pixels to the metre that were meant: 2,835 stands for 72 to the inch, not for 72.009."""
    meant = round(per_metre * METRES["in"]) / METRES["in"]
    return meant if abs(meant - per_metre) < 1 else per_metre


def orientation_of(exif: bytes) -> int:
    """Returns the orientation in EXIF data, from 1 to 8. Like a viewer, it takes broken data as upright."""
    exif = exif.removeprefix(b"Exif\0\0")
    with suppress(KeyError, struct.error):
        order = _BYTE_ORDERS[exif[:2]]
        (directory,) = struct.unpack_from(f"{order}I", exif, 4)
        (count,) = struct.unpack_from(f"{order}H", exif, directory)
        for entry in range(count):
            tag, value = struct.unpack_from(f"{order}H6xH", exif, directory + 2 + 12 * entry)
            if tag == _ORIENTATION_TAG and 1 <= value <= 8:
                return int(value)
    return UPRIGHT


def upright(rgba: Floats, resolution: Resolution, orientation: int) -> tuple[Floats, Resolution]:
    """Returns stored pixels (rows from the bottom) and their resolution as an orientation shows them."""
    if orientation >= 5:
        rgba, resolution = rgba.swapaxes(0, 1), resolution.transposed()
    rows = -1 if orientation in (3, 4, 5, 6) else 1
    columns = -1 if orientation in (2, 3, 5, 8) else 1
    return rgba[::rows, ::columns], resolution
