"""Ctrl+C and `kill`. They stop the command only where it can clean up after itself.

Blender's own handler stops only renders, and its operators swallow a `KeyboardInterrupt`.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

_received: list[int] = []
_may_stop = False


class Stopped(KeyboardInterrupt):
    """Holds the number of the signal that stopped the command."""


@contextmanager
def listening() -> Iterator[None]:
    """Defers signals until the next block that is `interruptible`."""
    _received.clear()
    numbers = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]  # as by nohup
    before = [signal.signal(number, _receive) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


@contextmanager
def interruptible() -> Iterator[None]:
    """Raises `Stopped` for a signal that came before the block or comes during it."""
    global _may_stop
    try:
        _may_stop = True
        _stop_if_signalled()
        yield
    finally:
        _may_stop = False
        _stop_if_signalled()


def _stop_if_signalled() -> None:
    if _received:
        raise Stopped(_received[0])


def _receive(number: int, frame: object) -> None:
    _received.append(number)
    if _may_stop:
        _stop_if_signalled()
