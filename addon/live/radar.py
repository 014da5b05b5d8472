"""A radar chart's outline. The first axis points along +Y, and the rest follow clockwise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from .settings import FEWEST_CORNERS

_LARGEST = float(np.finfo(np.float32).max)


def directions(count: int) -> Floats:
    """(count, 3) unit vectors along the axes."""
    angles = np.arange(count) * (math.tau / count)
    # Rounded so that axes along X and Y lie exactly there.
    directions: Floats = np.stack([np.sin(angles), np.cos(angles), np.zeros(count)], axis=1).round(15)
    return directions


def check_values(values: Sequence[float], labels: Sequence[str]) -> None:
    """Check the values that a script has passed, which it knows by their index."""
    if found := _first_fault(values, labels, first_number=0):
        position, fault = found
        raise OutlineError(f"{fault}; values[{position}] must be finite and 0 or more")


def _first_fault(values: Sequence[float], labels: Sequence[str], first_number: int) -> tuple[int, str] | None:
    """The first bad axis's number and what is wrong with it. Raises if there are too few axes."""
    if len(values) < FEWEST_CORNERS:
        raise OutlineError(f"a radar chart needs {FEWEST_CORNERS} or more axes, not {len(values)}")
    for number, (value, label) in enumerate(zip(values, labels, strict=True), first_number):
        if fault := _fault(value):
            return number, f'axis {number}, "{label}", is {fault}' if label else f"axis {number} is {fault}"
    return None


def _fault(value: object) -> str:
    if not isinstance(value, Real):
        return f"{value!r}, not a number"
    number = float(value)
    if math.isnan(number):
        return "NaN"
    return f"negative ({number:g})" if number < 0 else "too large" if number >= _LARGEST else ""


def check_scale(radius: float, maximum: float) -> None:
    for name, value in (("maximum", maximum), ("radius", radius)):
        if _fault(value) or value == 0:
            raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


def radar_outline(values: Sequence[float], labels: Sequence[str], radius: float, maximum: float) -> Outline:
    """The outline of a live chart. A value below zero, where an easing curve can take it, counts as zero."""
    values = [0.0 if value < 0 else value for value in values]
    if found := _first_fault(values, labels, first_number=1):  # as the panel numbers them
        raise OutlineError(found[1])
    check_scale(radius, maximum)
    reach = np.array(values) * (radius / maximum)
    points = directions(len(values)) * reach[:, None]
    return Outline(points.astype(np.float32), np.array([0, len(values)]))
