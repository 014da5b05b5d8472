"""Numbers, lengths and angles as SVG writes them. What cannot be read raises `ValueError`."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

CSS_INCH = 96  # in pixels

NUMBER = r"(?>[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
"""A pattern that never gives digits back, so that "10" is not read as 1 and 0."""
SEPARATOR = r"\s*+,?\s*+"

_QUANTITY = re.compile(rf"({NUMBER})((?>[a-zA-Z]+|%)?){SEPARATOR}")
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "q": 101.6, "pt": 72, "pc": 6}
_OF_THE_WINDOW = ("%", "vw", "vh", "vmin", "vmax")
_DEGREES = {"": 1.0, "deg": 1.0, "grad": 0.9, "rad": 180 / math.pi, "turn": 360.0}


class Quantity(NamedTuple):
    number: float
    unit: str  # in lower case; "" for a plain number

    def scaled(self, factors: dict[str, float]) -> float:
        """Returns the number times its unit's factor."""
        if self.unit not in factors:
            raise ValueError(f'"{self.unit}" is not a unit here')
        return self.number * factors[self.unit]

    def degrees(self) -> float:
        return self.scaled(_DEGREES)


def quantities(text: str) -> list[Quantity]:
    """Returns the items of a list such as "1 2.5mm,-3"."""
    text, found, position = text.strip(), [], 0
    while position < len(text):
        match = _QUANTITY.match(text, position)
        if not match or not math.isfinite(float(match[1])):
            raise ValueError(f'"{text}" is not a list of numbers')
        found.append(Quantity(float(match[1]), match[2].lower()))
        position = match.end()
    return found


def numbers(text: str) -> list[float]:
    """Returns the items of a list without units."""
    return [quantity.scaled({"": 1.0}) for quantity in quantities(text)]


def is_fixed_length(text: str) -> bool:
    """Returns whether a text is a length, and neither a share of the window nor a word such as "auto"."""
    try:
        return Units().length(text, 0.0) >= 0 and not text.strip().lower().endswith(_OF_THE_WINDOW)
    except ValueError:
        return False


@dataclass(frozen=True)
class Units:
    """Holds what percentages, inches and the units of fonts refer to."""

    width: float = 300.0  # as a browser sizes an image that states no size
    height: float = 150.0
    font_size: float = 16.0
    root_font_size: float = 16.0
    inch: float = CSS_INCH

    @property
    def diagonal(self) -> float:
        """Returns what 100% stands for in a length that is neither across nor down."""
        return math.hypot(self.width, self.height) / math.sqrt(2)

    def length(self, text: str, whole: float) -> float:
        """Returns one length in user units. `whole` is what 100% stands for."""
        (quantity,) = quantities(text)
        return self.resolve(quantity, whole)

    def resolve(self, quantity: Quantity, whole: float) -> float:
        if quantity.unit in ("", "px"):
            return quantity.number
        if quantity.unit in _PER_INCH:
            return quantity.number * (self.inch / _PER_INCH[quantity.unit])
        sides = self.width, self.height
        wholes = {"%": whole, "vw": sides[0], "vh": sides[1], "vmin": min(sides), "vmax": max(sides)}
        half_em = self.font_size / 2  # what CSS prescribes when the font is unknown
        fonts = {"em": self.font_size, "rem": self.root_font_size, "ex": half_em, "ch": half_em}
        return quantity.scaled(fonts | {unit: size / 100 for unit, size in wholes.items()})

    def get(self, style: dict[str, str], name: str, default: float = 0.0) -> float:
        """Returns a property that is one length, such as "x" or "stroke-width", in user units."""
        if style.get(name, "auto").lower() == "auto":
            return default
        if name in ("x", "x1", "x2", "cx", "rx", "width"):
            return self.length(style[name], self.width)
        if name in ("y", "y1", "y2", "cy", "ry", "height"):
            return self.length(style[name], self.height)
        return self.length(style[name], self.diagonal)
