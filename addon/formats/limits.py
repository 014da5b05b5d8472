"""The sizes past which a drawing of any format is refused."""

from __future__ import annotations

import io
from pathlib import Path

from ..core.model.errors import OutlineError

File = Path | bytes
"""A file on disk, or its bytes as a live import keeps them."""

MAX_COLORS = 10_000  # in the picture, since each becomes a material
MAX_GRADIENTS = 10_000  # that show, alone or mixed with other shapes, since each is baked by itself
MAX_GRADIENT_LAYERS = 50_000  # in all those mixtures together, since each is computed by itself
MAX_WHOLE_SHAPES = 100_000  # features or areas that become an object each: Blender needs 3 GB for so many


def check_limit(count: float, limit: int, subject: str, what: str) -> None:
    """Refuses a count past its limit, or NaN, as "<subject> more than the limit of 1,000 <what>"."""
    if not count <= limit:
        raise OutlineError(f"{subject} more than the limit of {limit:,} {what}")


def read_within(file: File, megabytes: int) -> bytes:
    """Returns the bytes of a file that is neither empty nor larger than the limit."""
    most = megabytes * 1_000_000
    try:
        with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream:
            size = len(file) if isinstance(file, bytes) else file.stat().st_size
            # A pipe or a device has no size until it is read.
            if size > most or len(data := stream.read(most + 1)) > most:
                raise OutlineError(f"the file is larger than the limit of {megabytes} MB")
    except OSError as error:
        raise OutlineError(f"cannot be read: {error.strerror}") from error
    if not data:
        raise OutlineError("the file is empty")
    return data
