"""The chunks of a PNG file. They are checked first: a decoder gives no cause, or a part of the picture."""

from __future__ import annotations

import struct
import zlib

import numpy as np

from ...core.model.errors import OutlineError
from .limits import check_pixels
from .metadata import ImageFile, orientation_of, png_resolution

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MAX_CHUNKS = 1_000_000  # bounds the time to check them; the largest file has 37,000 of the usual 8 kB
_UP_FILTER = 2  # each row is stored as its difference from the row above
_COLOR_TYPES = {3: 2, 4: 6}  # by the number of channels


def checked_png(data: bytes) -> ImageFile:
    """Returns what a PNG file holds. Refuses it unless every chunk is whole, and it is within the limits."""
    view, at = memoryview(data), len(SIGNATURE)
    found = {b"pHYs": b"", b"eXIf": b""}
    for number in range(_MAX_CHUNKS):
        end = at + 8 + int.from_bytes(view[at : at + 4])
        if end + 4 > len(data):
            raise OutlineError(f"the PNG file is cut short, after {len(data):,} bytes")
        kind = data[at + 4 : at + 8]
        is_sound = zlib.crc32(view[at + 4 : end]) == int.from_bytes(view[end : end + 4])
        # Decoders pass over a bad checksum in an optional chunk, whose name starts in lower case.
        if not is_sound and not kind[:1].islower():
            raise OutlineError(f"the PNG file is damaged: the chunk at byte {at:,} fails its checksum")
        if number == 0:
            if kind != b"IHDR" or end - at < 16:
                raise OutlineError("the PNG file is damaged: it does not start with its header")
            check_pixels(*struct.unpack_from(">II", data, at + 8))
        if is_sound and kind in found:
            found[kind] = data[at + 8 : end]
        if kind == b"IEND":
            return ImageFile(data, png_resolution(found[b"pHYs"]), orientation_of(found[b"eXIf"]))
        at = end + 4
    raise OutlineError(f"the PNG file has more than the limit of {_MAX_CHUNKS:,} chunks")


def encode_png(values: np.typing.NDArray[np.uint8]) -> bytes:
    """Returns the PNG file for (rows from the top, columns, 3 or 4) sRGB values."""
    height, width, channels = values.shape
    rows = np.full((height, 1 + width * channels), _UP_FILTER, np.uint8)
    rows[:, 1:] = values.reshape(height, -1)
    rows[1:, 1:] -= rows[:-1, 1:]
    header = struct.pack(">IIBBxxx", width, height, 8, _COLOR_TYPES[channels])
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 3), b"IEND"
    return SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
