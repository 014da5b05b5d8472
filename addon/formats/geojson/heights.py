"""The height of each feature, from its properties."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence
from typing import Any

from ..placement import LARGEST_SIZE
from .syntax import HeightSource
from .tags import Tags, has, listed_keys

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
_ZERO = re.compile(r"0+([.,]0*)?\s*[a-z]*")


def height_of(tags: Tags, sources: Sequence[HeightSource], *, may_be_zero: bool = False) -> float | None:
    """Returns metres from the first of the sources that is usable, or None. Of "3;4" the greater counts."""
    for key, factor, fixed in sources:
        if (value := tags.get(key)) is None:
            continue
        if fixed:
            if has(tags, key):
                return fixed
        elif isinstance(value, str) and ";" in value:
            if greatest := max(metres(each) or 0 for each in value.split(";")):
                return greatest * factor
        elif height := metres(value):
            return height * factor
        elif may_be_zero and _ZERO.fullmatch(str(value).strip()):
            return 0.0
    return None


def metres(value: Any) -> float | None:
    """Returns a number or a text such as "12.5 m" in metres, or None if it is no length above zero."""
    if isinstance(value, str):
        text = value.strip().lower()
        if (match := _LENGTH.fullmatch(text)) and match[2] in _METRES:
            value = float(match[1].replace(",", ".")) * _METRES[match[2]]
        elif match := _FEET_AND_INCHES.fullmatch(text):
            value = float(match[1]) * _FOOT + float(match[2]) * _INCH
    return float(value) if type(value) in (int, float) and 0 < value <= LARGEST_SIZE else None


def missing_heights(lacking: Sequence[Tags], total: int, sources: Sequence[HeightSource]) -> str:
    """Returns the warning for the features that have no height among `total`."""
    have, use = ("has", "uses") if len(lacking) == 1 else ("have", "use")
    keys = " or ".join(f'"{source.key}"' for source in sources)
    warning = f"{len(lacking):,} of {total:,} features {have} no height in {keys}, and {use} the thickness"
    if example := _unusable(lacking, sources):
        return f"{warning}; {example}"
    return f"{warning}; {listed_keys(lacking)}" if len(lacking) == total else warning


def _unusable(features: Sequence[Tags], sources: Sequence[HeightSource]) -> str:
    values = (tags.get(source.key) for tags in features for source in sources if not source.fixed)
    value = next((value for value in values if value not in (None, "")), None)
    return (
        ""
        if value is None
        else f"{reprlib.repr(value)}, for one, is not a length above zero such as '12.5 m'"
    )
