"""The map settings that are given as text. A `ValueError` says what is wrong with one."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ...core.model.wording import option_name


class Condition(NamedTuple):
    """Holds one value of `where`."""

    key: str
    value: str | None  # None is any
    is_optional: bool  # a map in which no feature meets it is read whole


class HeightSource(NamedTuple):
    """Holds one of the alternatives in `height_from` or `base_from`."""

    key: str
    factor: float = 1.0
    fixed: float | None = None  # metres for each feature that has the key, whatever its value


def parse_condition(text: str) -> Condition:
    """Returns KEY, KEY=VALUE or KEY? as a condition. KEY=* is KEY, as OpenStreetMap writes it."""
    key, equals, value = map(str.strip, text.partition("="))
    if not key.rstrip("?") or (equals and not value):
        raise ValueError(f"{option_name('where')} must be KEY or KEY=VALUE, such as building, not {text!r}")
    if equals:
        return Condition(key, None if value == "*" else value, is_optional=False)
    return Condition(key.removesuffix("?"), None, key.endswith("?"))


def parse_height_sources(text: str, setting: str) -> list[HeightSource]:
    """Returns the alternatives of a text such as "height,building:levels*3,building=9"."""
    sources = []
    for term in text.split(",") if text.strip() else ():
        key, *rest = map(str.strip, re.split(r"([*=])", term, maxsplit=1))
        number = _number(rest[1]) if rest else 1.0
        if not key or not number > 0:
            raise ValueError(
                f"{option_name(setting)} must be properties with commas between them, each with an optional "
                f"*FACTOR or =METRES above 0, such as height,building:levels*3, not {text!r}"
            )
        sources.append(HeightSource(key, fixed=number) if "=" in rest else HeightSource(key, number))
    return sources


def parse_place(text: str) -> tuple[float, float] | None:
    """Returns the two numbers of `map_origin`, or None if it is empty."""
    if not text.strip():
        return None
    first, _, second = text.partition(",")
    place = _number(first), _number(second)
    if any(map(math.isnan, place)):
        raise ValueError(
            f"{option_name('map_origin')} must be LON,LAT or X,Y, such as 13.4,52.5, not {text!r}"
        )
    return place


def _number(text: str) -> float:
    """Returns a finite number, or NaN."""
    try:
        return number if math.isfinite(number := float(text)) else math.nan
    except ValueError:
        return math.nan
