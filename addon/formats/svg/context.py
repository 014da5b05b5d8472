"""What an element gets from the one that draws it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...core.model.errors import OutlineError
from .limits import MAX_DEPTH, TOO_DEEP
from .styles import Style, keyword
from .values import Units, quantities

_FONT_SIZES = {
    **{"xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24"},
    **{"xx-large": "32", "xxx-large": "48", "smaller": "83.3%", "larger": "120%"},
}
_INHERITED_LENGTHS = ("stroke-width", "stroke-dasharray", "stroke-dashoffset")


class Context(NamedTuple):
    style: Style
    units: Units
    depth: int = 0
    in_clip_path: bool = False  # where only geometry counts
    is_measured: bool = False  # it is read only for a bounding box, in which invisible shapes count

    def entered(self, style: Style) -> Context:
        """Returns the context inside an element that has this style."""
        if self.depth >= MAX_DEPTH:
            raise OutlineError(TOO_DEEP)
        units = self.units
        if size := keyword(style, "font-size"):
            units = replace(units, font_size=_font_size(size, units))
        if not self.depth:
            units = replace(units, root_font_size=units.font_size)
        for name in _INHERITED_LENGTHS:
            if "em" in keyword(style, name):  # of this element's font, also for those that inherit it
                style[name] = " ".join(str(units.resolve(q, units.diagonal)) for q in quantities(style[name]))
        return Context(style, units, self.depth + 1, self.in_clip_path, self.is_measured)


def _font_size(value: str, parent: Units) -> float:
    """Returns the size in a value of `font-size` or of `font`, such as "italic 700 12px/1.5 serif"."""
    words = re.split(r"[\s/]+", value)
    for word in words:
        if len(words) == 1 or not word.isdigit():  # else it is a weight
            with suppress(ValueError):
                return parent.length(_FONT_SIZES.get(word, word), parent.font_size)
    return parent.font_size
