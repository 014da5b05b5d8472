"""Blender's progress indicator, for work that turns out to be long."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..core.base.progress import Progress

_PAUSE = 0.2  # seconds before the first update and between updates, so quick work never flickers


@contextmanager
def progress_indicator(start: float, end: float) -> Iterator[Progress]:
    """Yields a function to call with the share done of a step that spans `start` to `end` of the whole."""
    manager: Any = bpy.context.window_manager
    due, is_shown = time.monotonic() + _PAUSE, False

    def show(share: float) -> None:
        nonlocal due, is_shown
        if time.monotonic() >= due:
            if not is_shown:  # no sooner: to end it takes away the cursor of a tool that is running
                manager.progress_begin(0, 1)
            manager.progress_update(start + share * (end - start))
            due, is_shown = time.monotonic() + _PAUSE, True

    try:
        yield show
    finally:
        if is_shown:
            manager.progress_end()
