"""How a message names an option and gives a length: as a script, the command or the panel has them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_CEILING, Context
from typing import NamedTuple


class Wording(NamedTuple):
    """Holds the names and the unit for messages. The default is a script's: arguments and bare numbers."""

    labels: Mapping[str, str] = {}  # by argument name
    unit: str = ""  # written after a length, as " mm"
    scale: float = 1.0  # from the outline's lengths to that unit


FOR_SCRIPTS = Wording()
_current = ContextVar("wording", default=FOR_SCRIPTS)


def current_wording() -> Wording:
    return _current.get()


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    """Makes the errors and warnings that arise within the block use this wording."""
    token = _current.set(wording)
    try:
        yield
    finally:
        _current.reset(token)


def option_name(name: str) -> str:
    """Returns what a message calls an option or an import setting, given its argument name."""
    return current_wording().labels.get(name, name)


def flag_of(name: str) -> str:
    """Returns the command's flag for an argument name: --max-edge for max_edge."""
    return f"--{name.replace('_', '-')}"


def how_to_set(name: str, value: str) -> str:
    """Returns the advice to give an import setting a value, such as "use --strokes cut" in a script."""
    flag = flag_of(name)
    label = current_wording().labels.get(name, flag)
    return f"use {flag} {value}" if label == flag else f"set {label} to {value.capitalize()}"


def format_length(length: float, digits: int = 6) -> str:
    """Returns a length as a message shows it, to so many significant digits."""
    wording = current_wording()
    return f"{length * wording.scale:.{digits}g}{wording.unit}"


def format_at_least(length: float) -> str:
    """Returns a length rounded up to three digits, so that it is enough when typed in."""
    wording = current_wording()
    rounded = Context(3, ROUND_CEILING).create_decimal(f"{length * wording.scale:.7g}")
    return f"{float(rounded):g}{wording.unit}"


def counted(count: int, noun: str) -> str:
    """Returns a number with its noun, as in "1 face" and "2,000 faces"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
