"""Ctrl+C. Blender's handler stops only renders, and its operators swallow a `KeyboardInterrupt`."""

from __future__ import annotations

import signal

_presses: list[int] = []


def listen_for_ctrl_c() -> None:
    _presses.clear()
    signal.signal(signal.SIGINT, _pressed)


def stop_if_interrupted() -> None:
    if _presses:
        raise KeyboardInterrupt


def _pressed(number: int, frame: object) -> None:
    _presses.append(number)
    stop_if_interrupted()
