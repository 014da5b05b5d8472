"""The height of each feature, from its properties."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence
from typing import Any

from ..placement import LARGEST_SIZE
from ..units import METRES
from .syntax import HeightSource
from .tags import Tags, has, listed_keys

_FOOT, _INCH = METRES["ft"], METRES["in"]
_METRES = {
    **dict.fromkeys(("", "m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "'"), _FOOT),
    **dict.fromkeys(("in", '"'), _INCH),
    **{"km": 1000.0, "cm": 0.01, "mm": 0.001},
}
# A comma before three digits may be either a decimal mark or a thousands separator, so it does not match.
_LENGTH = re.compile(r"([+-]?(?:\d+(?:\.\d*|,\d\d?)?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]*|['\"])\.?")
_FEET_AND_INCHES = re.compile(r"(\d+)'\s*(\d+(?:\.\d+)?)\"")  # as OpenStreetMap has them


def height_of(tags: Tags, sources: Sequence[HeightSource], *, above: float = 0.0) -> float | None:
    """Returns metres from the first source that gives more than `above`. Of "3;4" the greater counts."""
    for key, factor, fixed in sources:
        if (value := tags.get(key)) is None:
            continue
        if fixed:
            if has(tags, key):
                return fixed
            continue
        lengths = map(metres, value.split(";") if isinstance(value, str) else [value])
        if usable := [length for length in lengths if length is not None and length > above]:
            return max(usable) * factor
    return None


def metres(value: Any) -> float | None:
    """Returns a number or a text such as "12.5 m" in metres, or None if it is no length."""
    if isinstance(value, str):
        text = value.strip().lower()
        if (match := _LENGTH.fullmatch(text)) and match[2] in _METRES:
            value = float(match[1].replace(",", ".")) * _METRES[match[2]]
        elif match := _FEET_AND_INCHES.fullmatch(text):
            value = float(match[1]) * _FOOT + float(match[2]) * _INCH
    return float(value) if type(value) in (int, float) and abs(value) <= LARGEST_SIZE else None


def missing_heights(lacking: Sequence[Tags], total: int, sources: Sequence[HeightSource]) -> str:
    """Returns the warning for the features that have no height among `total`."""
    have, use = ("has", "uses") if len(lacking) == 1 else ("have", "use")
    keys = " or ".join(f'"{source.key}"' for source in sources)
    warning = f"{len(lacking):,} of {total:,} features {have} no height in {keys}, and {use} the thickness"
    values = (tags.get(source.key) for tags in lacking for source in sources if not source.fixed)
    if (value := next((value for value in values if value not in (None, "")), None)) is not None:
        return f"{warning}; {reprlib.repr(value)}, for one, is not a length above zero such as '12.5 m'"
    return f"{warning}; {listed_keys(lacking)}" if len(lacking) == total else warning
