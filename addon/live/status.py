"""Why a live mesh is not up to date, for the panel and the log."""

from __future__ import annotations

import re
import sys

import bpy
from bpy.types import Object

from .callbacks import problems

_logged: set[tuple[int, str]] = set()

_NUMBER = re.compile(r'("[^"]*")|-?\d[\d.]*(?:e[-+]?\d+)?')


def clear(obj: Object) -> None:
    problems.pop(obj.session_uid, None)


def report(obj: Object, problem: str) -> None:
    problems[obj.session_uid] = problem
    log(obj, f"keeps its last mesh: {problem}")


def log(obj: Object, message: str) -> None:
    """Say it once where there is no panel. A fault that only moves from frame to frame is the same fault."""
    fault = (obj.session_uid, _NUMBER.sub(r"\1", message))
    if bpy.app.background and fault not in _logged:
        _logged.add(fault)
        print(f'Earclip: "{obj.name}" {message}', file=sys.stderr, flush=True)


def forget() -> None:
    problems.clear()
    _logged.clear()
