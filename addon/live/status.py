"""Why a live mesh is not up to date, for the panel and the log."""

from __future__ import annotations

import re
import sys
from typing import Any

import bpy
from bpy.types import Object

from .callbacks import problems
from .settings import is_import

baked: set[int] = set()  # by session_uid, the objects that an edit has baked
_logged: set[tuple[int | str, str]] = set()

_NUMBER = re.compile(r'("[^"]*")|-?\d[\d.]*(?:e[-+]?\d+)?')


def clear(obj: Object) -> None:
    """Forgets an object's problem, and that it was baked."""
    problems.pop(obj.session_uid, None)
    baked.discard(obj.session_uid)


def report(obj: Object, problem: str) -> None:
    """Notes why an object keeps its last mesh."""
    problems[obj.session_uid] = problem
    log(obj, f"keeps its last mesh: {problem}")


def report_baked(obj: Object) -> None:
    """Notes that an edit has baked an object."""
    baked.add(obj.session_uid)
    log(obj, "is now an ordinary mesh, so that the changes to it are kept")


def log(obj: Any, message: str) -> None:
    """Prints a message in a background run, once for an object or for all the parts of an import.

    Messages that differ only in numbers count as one.
    """
    fault = (obj.earclip.import_id if is_import(obj) else obj.session_uid, _NUMBER.sub(r"\1", message))
    if bpy.app.background and fault not in _logged:
        _logged.add(fault)
        print(f'Earclip: "{obj.name}" {message}', file=sys.stderr, flush=True)


def forget() -> None:
    """Forgets the file, before another is loaded."""
    problems.clear()
    baked.clear()
    _logged.clear()
