"""The height of each feature, from one of its properties."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from ..placement import LARGEST_SIZE

_FOOT, _INCH = 0.3048, 0.0254
_METRES = {
    **dict.fromkeys(("", "m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "'"), _FOOT),
    **dict.fromkeys(("in", '"'), _INCH),
    **{"km": 1000.0, "cm": 0.01, "mm": 0.001},
}
# A comma before three digits may be either a decimal mark or a thousands separator, so it does not match.
_LENGTH = re.compile(r"\+?((?:\d+(?:\.\d*|,\d\d?)?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]*|['\"])\.?")
_FEET_AND_INCHES = re.compile(r"(\d+)'\s*(\d+(?:\.\d+)?)\"")  # as OpenStreetMap has them
_KEYS_SHOWN = 12  # an OpenStreetMap export has hundreds, which would bury the warning


def metres(value: Any) -> float | None:
    """Returns a number or a text such as "12.5 m" in metres, or None if it is no length above zero."""
    if isinstance(value, str):
        text = value.strip().lower()
        if (match := _LENGTH.fullmatch(text)) and match[2] in _METRES:
            value = float(match[1].replace(",", ".")) * _METRES[match[2]]
        elif match := _FEET_AND_INCHES.fullmatch(text):
            value = float(match[1]) * _FOOT + float(match[2]) * _INCH
    return float(value) if type(value) in (int, float) and 0 < value <= LARGEST_SIZE else None


def missing_heights(lacking: Sequence[Mapping[str, Any]], total: int, key: str) -> str:
    """Returns the warning for the features, given by their properties, that have no height among `total`."""
    have, use = ("has", "uses") if len(lacking) == 1 else ("have", "use")
    warning = f'{len(lacking):,} of {total:,} features {have} no height in "{key}", and {use} the thickness'
    if unusable := [each[key] for each in lacking if each.get(key) not in (None, "")]:
        return f"{warning}; {reprlib.repr(unusable[0])}, for one, is not a length above zero such as '12.5 m'"
    if len(lacking) == total and (keys := sorted({name for each in lacking for name in each})):
        more = ", ..." if len(keys) > _KEYS_SHOWN else ""
        return f"{warning}; the properties are {', '.join(keys[:_KEYS_SHOWN])}{more}"
    return warning
