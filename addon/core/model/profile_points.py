"""The points of a drawn profile. An option holds them as text, as the command and a .blend file do."""

from __future__ import annotations

import re
from functools import lru_cache
from numbers import Real
from typing import Any

Points = tuple[tuple[float, float], ...]

MOST_POINTS = 1_000  # each is a contour round the whole outline; ten times the most segments of a bevel
EXAMPLE = '"0,1 1,1 1,0"'


def checked_points(given: Any, name: str) -> Points:
    """Returns the pairs (across, up) in a text or a sequence. Raises `ValueError` for the option `name`."""
    wanted = f"{name} must be pairs of numbers (across, up), such as {EXAMPLE}"
    if isinstance(given, str):
        given = re.sub(r" ?, ?", ",", " ".join(given.split())).split()
    try:
        count = len(given)
    except TypeError:
        raise ValueError(f"{wanted}, not {given!r}") from None
    if count > MOST_POINTS:
        raise ValueError(f"{name} has {count:,} points, and the limit is {MOST_POINTS:,}; use fewer")
    points: list[tuple[float, float]] = []
    for number, each in enumerate(given, 1):
        if not (point := _pair(each)):
            raise ValueError(f"{wanted}, but point {number} is {each!r}")
        place = f"point {number}, ({point[0]:g}, {point[1]:g}),"
        if not all(0 <= value <= 1 for value in point):
            raise ValueError(f"{name} must be from 0 to 1, but {place} is out of that range")
        if points and point[0] < points[-1][0]:
            raise ValueError(
                f"{name} must be in order, with across never decreasing, "
                f"but {place} goes back from {points[-1][0]:g}"
            )
        points.append(point)
    return tuple(points)


def text_of(points: Points) -> str:
    """Returns the points as an option holds them, with no digit lost."""
    return " ".join(",".join(repr(value + 0.0).removesuffix(".0") for value in point) for point in points)


@lru_cache(maxsize=64)  # a live mesh asks at each rebuild
def points_of(text: str) -> Points:
    """Returns the points that an option holds."""
    return checked_points(text, "bevel_points")


def _pair(given: Any) -> tuple[float, float] | None:
    try:
        across, up = map(float, given.split(",")) if isinstance(given, str) else given
        return (float(across), float(up)) if isinstance(across, Real) and isinstance(up, Real) else None
    except (TypeError, ValueError, OverflowError):
        return None
