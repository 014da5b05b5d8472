"""What a file states about its pixels: how large they are, and which way up they are shown."""

from __future__ import annotations

import struct
from contextlib import suppress
from typing import NamedTuple

from ...core.base.arrays import Floats
from ..units import METRES

UPRIGHT = 1  # the orientation of an image that is shown as it is stored

_ORIENTATION, _ACROSS, _DOWN, _UNIT = 0x0112, 0x011A, 0x011B, 0x0128  # EXIF's tags
_JFIF_UNITS = {1: METRES["in"], 2: METRES["cm"]}
_EXIF_UNITS: dict[float, float] = {2: METRES["in"], 3: METRES["cm"]}
_MOST_STRETCH = 10  # a fax's pixels are twice as high as wide; far more is a broken file
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}


class Resolution(NamedTuple):
    metres: float | None = None  # the width of a pixel, if the file states it
    aspect: float = 1.0  # its height over its width

    def transposed(self) -> Resolution:
        return Resolution(self.metres and self.metres * self.aspect, 1 / self.aspect)


class ImageFile(NamedTuple):
    """Holds a file that has been checked."""

    data: bytes  # for a decoder
    resolution: Resolution
    orientation: int
    is_portable: bool = True  # or browsers and engines show other colours, as they do for CMYK


def png_resolution(chunk: bytes) -> Resolution:
    """Returns what a pHYs chunk states. A missing or broken one states nothing."""
    across, down, is_metric = struct.unpack(">IIB", chunk) if len(chunk) == 9 else (0, 0, 0)
    if is_metric:
        return _resolution(_unrounded(across), _unrounded(down), 1.0)
    return _resolution(across, down, None)


def jfif_resolution(segment: bytes) -> Resolution:
    """Returns what a JFIF segment states. A missing or broken one states nothing."""
    unit, across, down = struct.unpack_from(">7xBHH", segment) if len(segment) >= 12 else (0, 0, 0)
    return _resolution(across, down, _JFIF_UNITS.get(unit))


def exif_resolution(exif: bytes) -> Resolution:
    """Returns the resolution that EXIF data states, if any."""
    tags = _tags(exif)
    return _resolution(tags.get(_ACROSS, 0), tags.get(_DOWN, 0), _EXIF_UNITS.get(tags.get(_UNIT, 2)))


def _resolution(across: float, down: float, unit: float | None) -> Resolution:
    """Returns the resolution of so many pixels to a unit, which is given in metres."""
    if max(across, down) >= _MOST_STRETCH * min(across, down):
        return Resolution()
    return Resolution(unit and unit / across, across / down)


def _unrounded(per_metre: int) -> float:
    """Returns the pixels to the metre that were meant: 2,835 stands for 72 to the inch, not for 72.009."""
    meant = round(per_metre * METRES["in"]) / METRES["in"]
    return meant if abs(meant - per_metre) < 1 else per_metre


def orientation_of(exif: bytes) -> int:
    """Returns the orientation in EXIF data, from 1 to 8. Like a viewer, it takes broken data as upright."""
    orientation = _tags(exif).get(_ORIENTATION, UPRIGHT)
    return int(orientation) if 1 <= orientation <= 8 else UPRIGHT


def _tags(exif: bytes) -> dict[int, float]:
    """Returns the numbers in the first directory of EXIF data, as far as that is sound."""
    exif, tags = exif.removeprefix(b"Exif\0\0"), {}
    with suppress(KeyError, struct.error):
        order = _BYTE_ORDERS[exif[:2]]
        (directory,) = struct.unpack_from(f"{order}I", exif, 4)
        (count,) = struct.unpack_from(f"{order}H", exif, directory)
        for at in range(directory + 2, directory + 2 + 12 * count, 12):
            tag, value = struct.unpack_from(f"{order}H6xH", exif, at)
            if tag in (_ACROSS, _DOWN):  # a fraction, which lies elsewhere
                (place,) = struct.unpack_from(f"{order}I", exif, at + 8)
                above, below = struct.unpack_from(f"{order}II", exif, place)
                value = below and above / below
            tags[tag] = value
    return tags


def upright(rgba: Floats, resolution: Resolution, orientation: int) -> tuple[Floats, Resolution]:
    """Returns stored pixels (rows from the bottom) and their resolution as an orientation shows them."""
    if orientation >= 5:
        rgba, resolution = rgba.swapaxes(0, 1), resolution.transposed()
    rows = -1 if orientation in (3, 4, 5, 6) else 1
    columns = -1 if orientation in (2, 3, 5, 8) else 1
    return rgba[::rows, ::columns], resolution
