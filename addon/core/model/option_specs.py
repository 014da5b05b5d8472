"""How an option is described, so that menus, stored settings and `--help` can be made from one table."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from .profile_points import checked_points, text_of
from .wording import option_name

LARGEST_LENGTH = float(np.finfo(np.float32).max)
_COMMA = re.compile(r",(?![^(]*\))")  # but not those of rgb(0, 0, 0)

Value = str | float | int | bool | tuple[str, ...]


class Kind(Enum):
    """Says what type of value an option takes."""

    CHOICE = "choice"
    SWITCH = "switch"
    LENGTH = "length"
    ANGLE = "degrees"
    COUNT = "count"
    SHARE = "share"
    NAME = "name"
    NAMES = "names"  # a tuple, or one text with commas between them
    POINTS = "points"  # pairs, which are held as text: "0,1 1,1 1,0"


class Group(Enum):
    """Lists the steps of the work, by which the options are grouped."""

    FILE = "File"  # the import settings
    OUTLINE = "Outline"
    MESH = "Mesh"
    SOLID = "Solid"
    BASE = "Base"
    TARGET = "Target"
    SURFACE = "UVs and Materials"


class Job(Enum):
    """Says what is being filled. Some options can never apply to some jobs."""

    OBJECT = "object"
    CAP = "cap in place"
    FILE = "file of closed areas"
    LINE_WORK = "file that may have loose lines"
    POLYGON = "polygon"
    RADAR = "radar chart"


class Choice(NamedTuple):
    value: str
    label: str
    description: str


@dataclass(frozen=True, kw_only=True)
class OptionSpec:
    """Holds all that is known of one option or import setting: its type, limits, default and wording."""

    name: str
    kind: Kind
    group: Group = Group.FILE
    default: Value
    label: str
    description: str
    choices: tuple[Choice, ...] = ()
    low: float = 0.0
    high: float = LARGEST_LENGTH
    soft_high: float = math.inf  # where its slider ends, if that is before `high`
    step: float = 0.0005  # of a length, for a pixel of dragging. Blender rounds it up to 1 mm or 1 cm
    label_at_zero: str = ""  # where 0 stands for a value that is chosen automatically
    not_for: tuple[Job, ...] = ()
    matters: Callable[[Any], object] = lambda values: True  # false while other options leave it idle

    def checked(self, value: object) -> Value:
        """Returns the value as the option's own type. Raises `ValueError` if the option does not take it."""
        if self.kind is Kind.POINTS:
            return text_of(checked_points(value, option_name(self.name)))
        if self.kind is Kind.CHOICE:
            if isinstance(value, str) and value in [choice.value for choice in self.choices]:
                return value
        elif self.kind is Kind.SWITCH:
            if isinstance(value, int | np.bool_ | np.integer) and value in (0, 1):
                return bool(value)
        elif self.kind is Kind.NAME:
            if isinstance(value, str):
                return value
        elif self.kind is Kind.NAMES:
            names = _COMMA.split(value) if isinstance(value, str) else value
            if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
                return tuple(name.strip() for name in names if name.strip())
        else:
            whole = self.kind is Kind.COUNT
            is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
            number: Any = value if is_number else math.nan
            if self.low <= number <= self.high:
                return int(number) if whole else float(number)
        raise ValueError(f"{option_name(self.name)} must be {self._wanted()}, not {value!r}")

    def _wanted(self) -> str:
        limits = f"from {self.low:g} to {self.high:g}"
        any_length = "a finite length" + (" of 0 or more" if self.low == 0 else "")
        return {
            Kind.CHOICE: "one of " + ", ".join(choice.value for choice in self.choices),
            Kind.SWITCH: "True or False",
            Kind.LENGTH: f"a length {limits}" if self.high < LARGEST_LENGTH else any_length,
            Kind.ANGLE: f"an angle {limits} degrees",
            Kind.COUNT: f"a whole number {limits}",
            Kind.SHARE: f"a number {limits}",
            Kind.NAME: "a name",
            Kind.NAMES: "a list of names",
        }[self.kind]
