"""The sizes past which an image is refused, and the budgets of outline points."""

from __future__ import annotations

from ...core.model.errors import OutlineError

MAX_PIXELS = 8192 * 8192  # Blender hands pixels over as four floats each, which is 1 GB at this size
MAX_MEGABYTES = 300  # so many 8-bit pixels with alpha fit even without compression
MAX_SIDE = 32_768

FEWEST_POINTS, MOST_POINTS = 4, 50_000
SPRITE_POINTS = 64  # for a flat sprite, whose alpha hides what the mesh has in excess
MOST_CORNERS = 400_000  # of pixels, along an outline that is followed; a page of print has 300,000
PHOTOGRAPH_POINTS = 5000  # and for a shape with more corners: enough for a poster, and quick to bevel
PIXEL_ART = 256  # pixels across: the largest usual sprite, and more than a QR code of one pixel a module


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise OutlineError(
            f"the image is {width:,} x {height:,} pixels, and the limit is {MAX_PIXELS:,} in all "
            f"(8,192 x 8,192) and {MAX_SIDE:,} on a side; scale it down"
        )
