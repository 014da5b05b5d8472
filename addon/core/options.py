"""The fill options: one name, meaning and default each, for every way of calling Earclip."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

_LARGEST_LENGTH = float(np.finfo(np.float32).max)


class Choice(NamedTuple):
    value: str
    label: str
    description: str


class OptionSpec(NamedTuple):
    """An option as menus and `--help` show it. The default's type tells choice, length and switch apart."""

    name: str
    default: str | float | bool
    label: str
    description: str
    choices: tuple[Choice, ...]


def _option(default: str | float | bool, label: str, description: str, *choices: Choice) -> Any:
    return field(default=default, metadata={"label": label, "description": description, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked option values. A bad value is a `ValueError`, an unknown name a `TypeError`."""

    # .blend files store a choice by its position, so new choices go last.
    fill_rule: str = _option(
        "AUTO",
        "Fill Rule",
        "Which parts of nested or overlapping rings are filled",
        Choice("AUTO", "Auto", "Non-zero for text, the source's own rule if it has one, else even-odd"),
        Choice("EVEN_ODD", "Even-Odd", "Each ring switches between filled and empty"),
        Choice("NONZERO", "Non-Zero", "Rings of one direction unite, and opposite ones cut holes"),
    )
    quality: str = _option(
        "DELAUNAY",
        "Quality",
        "How well the triangles are shaped",
        Choice("DELAUNAY", "Delaunay", "Flip edges until the triangles are as plump as the outline allows"),
        Choice("FAST", "Fast", "Skip the flips and accept thin triangles"),
    )
    gap: float = _option(
        0.0, "Gap", "The widest gap between open ends that is closed; 0 is 0.1% of the outline's size"
    )
    simplify: float = _option(0.0, "Simplify", "Drop outline points that move the outline by less than this")
    max_edge: float = _option(
        0.0, "Max Edge", "Add points, inside and on the outline, until no edge is longer; 0 is off"
    )
    faces: str = _option(
        "TRIANGLES",
        "Faces",
        "The kind of faces to make",
        Choice("TRIANGLES", "Triangles", "Triangles only"),
        Choice("QUADS", "Quads", "Well-shaped convex quads, with triangles where none fits"),
        Choice("NGONS", "N-gons", "As few faces as the holes allow"),
    )
    thickness: float = _option(
        0.0, "Thickness", "Make a closed solid, from the plane to this distance along the normal"
    )
    uv: str = _option(
        "FIT",
        "UVs",
        "How the UV map is scaled",
        Choice("FIT", "Fit", "Each cap fits the 0-1 square with its aspect kept; walls share its scale"),
        Choice("WORLD", "World", "One texture tile per unit"),
        Choice("NONE", "None", "No UV map"),
    )
    flip_normals: bool = _option(
        False, "Flip Normals", "Face the other way; a solid moves to the other side and still faces outward"
    )

    def __post_init__(self) -> None:
        for spec in OPTION_SPECS:
            object.__setattr__(self, spec.name, _checked(spec, getattr(self, spec.name)))


OPTION_SPECS = tuple(
    OptionSpec(option.name, option.default, **option.metadata)  # type: ignore[arg-type]
    for option in fields(Options)
)


def _checked(spec: OptionSpec, value: object) -> str | float | bool:
    if spec.choices:
        allowed = [choice.value for choice in spec.choices]
        if isinstance(value, str) and value in allowed:
            return value
        wanted = "one of " + ", ".join(allowed)
    elif isinstance(spec.default, bool):
        if isinstance(value, int | np.bool_ | np.integer) and value in (0, 1):
            return bool(value)
        wanted = "True or False"
    else:
        length: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
        if 0 <= length <= _LARGEST_LENGTH:
            return float(length)
        wanted = "a finite length of 0 or more"
    raise ValueError(f"{spec.name} must be {wanted}, not {value!r}")
