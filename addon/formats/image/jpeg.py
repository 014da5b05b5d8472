"""The segments of a JPEG file. They are checked first: a decoder paints what is missing grey."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from ...core.model.errors import OutlineError
from .limits import check_pixels
from .metadata import ImageFile, exif_resolution, jfif_resolution, orientation_of

SIGNATURE = b"\xff\xd8\xff"

_END, _SCAN, _JFIF, _EXIF, _ADOBE, _COMMENT = 0xD9, 0xDA, 0xE0, 0xE1, 0xEE, 0xFE
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_READABLE_FRAMES, _PROGRESSIVE = (0xC0, 0xC1, 0xC2), 0xC2
_NOT_FOR_DECODERS = {*range(_JFIF, 0xF0), _COMMENT} - {_ADOBE}  # Adobe's says how the colours are coded
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # a scan's data has stuffed bytes and restart markers
_MAX_SEGMENTS = 10_000  # a file with a large colour profile has a few dozen
_MAX_SCANS = 100  # each is a pass over all pixels, and encoders write about ten


def checked_jpeg(data: bytes) -> ImageFile:
    """Returns what a JPEG file holds. Refuses it unless it is whole, and within the limits."""
    segments = list(_segments(data))
    frame = next(((kind, content) for kind, content, _ in segments if kind in _FRAMES), None)
    scans = [content for kind, content, _ in segments if kind == _SCAN]
    if frame is None or not scans:
        raise OutlineError("the JPEG file is damaged: it holds no picture")
    if len(scans) > _MAX_SCANS:
        raise OutlineError(f"the JPEG file has more than the limit of {_MAX_SCANS} scans")
    channels = frame[1][6::3]
    if not _codes_all(scans, channels, frame[0] == _PROGRESSIVE):
        raise OutlineError("the JPEG file is cut short: its last scans are missing")

    def first(wanted: int, start: bytes) -> bytes:
        return next((each for kind, each, _ in segments if kind == wanted and each.startswith(start)), b"")

    exif = first(_EXIF, b"Exif\0\0")
    resolution = jfif_resolution(first(_JFIF, b"JFIF\0"))
    if not resolution.metres and (stated := exif_resolution(exif)).metres:
        resolution = stated
    # A decoder reports only its first complaint, which must not be a harmless one about metadata.
    bare = SIGNATURE[:2] + b"".join(whole for kind, _, whole in segments if kind not in _NOT_FOR_DECODERS)
    return ImageFile(bare, resolution, orientation_of(exif), is_portable=len(channels) != 4)


def _segments(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Yields each segment's kind, its content, and all its bytes, which for a scan include its data."""
    marker = _MARKER.search(data, 2)
    for _ in range(_MAX_SEGMENTS):
        if marker is None:
            raise OutlineError(f"the JPEG file is cut short, after {len(data):,} bytes")
        at, kind = marker.start(), marker[0][1]
        if kind == _END:
            yield kind, b"", marker[0]
            return
        end = at + 2 + max(int.from_bytes(data[at + 2 : at + 4]), 2)
        content, marker = data[at + 4 : end], _MARKER.search(data, end)
        if kind in _FRAMES and end <= len(data):
            _check_frame(kind, content)
        yield kind, content, data[at : marker.start() if marker and kind == _SCAN else end]
    raise OutlineError(f"the JPEG file has more than the limit of {_MAX_SEGMENTS:,} segments")


def _check_frame(kind: int, content: bytes) -> None:
    if len(content) < 9:
        raise OutlineError("the JPEG file is damaged: its header is too short")
    bits, height, width = struct.unpack_from(">BHH", content)
    check_pixels(width, height)
    if not width * height:
        raise OutlineError("the JPEG file is damaged: its header gives no size")
    if kind not in _READABLE_FRAMES or bits != 8:
        raise OutlineError(
            "the JPEG file is lossless, arithmetic-coded or of more than 8 bits, which cannot be read; "
            "save it as PNG in an image editor"
        )


def _codes_all(scans: list[bytes], channels: bytes, is_progressive: bool) -> bool:
    """Returns whether the scans' headers name every channel and, if progressive, its finest detail."""
    finished = [
        scan
        for scan in scans
        if len(scan) > 5 and (not is_progressive or (scan[-2], scan[-1] & 15) == (63, 0))
    ]
    return set(channels) <= {channel for scan in finished for channel in scan[1:-3:2]}
