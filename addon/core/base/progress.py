"""Reports of how much of the work is done."""

from __future__ import annotations

from collections.abc import Callable

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""


def no_progress(share: float) -> None:
    """Does nothing: it is the `Progress` of work that nobody watches."""


def step_of(progress: Progress, start: float, stop: float) -> Progress:
    """Returns the `Progress` of a step that takes the whole work from the share `start` to `stop`."""
    return lambda share: progress(float(start + share * (stop - start)))
