"""Blender's progress indicator, for work that turns out to be long."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

_PAUSE = 0.1  # seconds before the first update and between updates, so quick work never flickers


@contextmanager
def progress_indicator(start: float, end: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done of a step that spans `start` to `end` of the whole."""
    manager: Any = bpy.context.window_manager
    due = time.monotonic() + _PAUSE

    def show(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            manager.progress_update(start + share * (end - start))
            due = time.monotonic() + _PAUSE

    manager.progress_begin(0, 1)
    try:
        yield show
    finally:
        manager.progress_end()
