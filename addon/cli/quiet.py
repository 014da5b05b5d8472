"""Keeps what Blender and its exporters print, from C as well as from Python, out of the command's output."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def reserved(stream: TextIO, descriptor: int) -> Iterator[TextIO]:
    """Yields a stream to where stdout or stderr led, and drops all else that is written there."""
    _flush(stream)
    with (
        os.fdopen(os.dup(descriptor), "w", encoding=stream.encoding, errors="backslashreplace") as kept,
        Path(os.devnull).open("wb") as nowhere,
    ):
        os.dup2(nowhere.fileno(), descriptor)
        try:
            yield kept
        finally:
            _flush(stream)
            os.dup2(kept.fileno(), descriptor)


def _flush(stream: TextIO) -> None:
    stream.flush()
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
