"""How a shape is painted: its fill and its stroke."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element

from ...core.pen.stroke import Join, LineCap
from ..colors import Color
from ..limits import check_limit
from .document import Document, tag_of
from .geometry import Box
from .gradients import GRADIENTS, Gradients
from .limits import MAX_NUMBERS
from .styles import Cascade, Style, color_of, keyword, opacity_of, paint_of
from .tree import Ink, Pen, Remarks
from .unsupported import PATTERN
from .values import Units, numbers, quantities

_GREY = Color(0.5, 0.5, 0.5, 1.0)


def rule_of(style: Style, name: str) -> str:
    """Returns `fill-rule` or `clip-rule` as the core spells it."""
    return "EVEN_ODD" if keyword(style, name) == "evenodd" else "NONZERO"


class Paints:
    def __init__(self, document: Document, cascade: Cascade, remarks: Remarks) -> None:
        self._document = document
        self._remarks = remarks
        self._gradients = Gradients(document, cascade, remarks)
        self._dash_numbers = 0

    def inks(
        self, element: Element, style: Style, units: Units, bounds: Callable[[], Box]
    ) -> tuple[Ink, ...]:
        """Returns those of a shape's fill and stroke that are not clear, in paint order."""
        inks = []
        if tag_of(element) != "line" and (fill := self._ink(style, "fill", "black", units, bounds)):
            inks.append(fill._replace(fill_rule=rule_of(style, "fill-rule")))
        # CAD programs write a hairline as an unfilled shape with a stroke of no width.
        if (not inks or units.get(style, "stroke-width", 1.0) > 0) and (
            stroke := self._ink(style, "stroke", "none", units, bounds)
        ):
            pen = _pen(element, style, units)
            self._dash_numbers += len(pen.dashes)  # a small file can hand a long pattern down to every shape
            check_limit(self._dash_numbers, MAX_NUMBERS, "its dash patterns expand to", "numbers")
            inks.append(stroke._replace(pen=pen))
        order = [*keyword(style, "paint-order").split(), "fill", "stroke"]
        return tuple(reversed(inks) if order.index("stroke") < order.index("fill") else inks)

    def _ink(
        self, style: Style, name: str, default: str, units: Units, bounds: Callable[[], Box]
    ) -> Ink | None:
        url, color = paint_of(style, name, default).url, color_of(style, name, default)
        server = None if url is None else self._document.find(url)
        ink = Ink(color)
        if server is not None and tag_of(server) in GRADIENTS:
            ink = self._gradients.ink(server, units, bounds, color)
        elif server is not None and tag_of(server) == "pattern":
            ink = Ink(color if color.alpha else _GREY, warnings=(PATTERN,))
        elif url is not None:
            self._remarks.warn(
                f'{name} "url({url})" is not a gradient or pattern in this file, and is ignored'
            )
        ink = ink.faded(opacity_of(style, f"{name}-opacity"))
        return ink if ink.color.alpha else None


def _pen(element: Element, style: Style, units: Units) -> Pen:
    path_length = 0.0
    with suppress(ValueError):
        (path_length,) = numbers(element.get("pathLength", "0"))
    return Pen(
        width=units.get(style, "stroke-width", 1.0),
        join=Join[style.get("stroke-linejoin", "miter").upper()],
        cap=LineCap[style.get("stroke-linecap", "butt").upper()],
        miter_limit=numbers(style.get("stroke-miterlimit", "4"))[0],
        dashes=_dashes(keyword(style, "stroke-dasharray"), units),
        dash_offset=units.get(style, "stroke-dashoffset"),
        path_length=path_length if path_length > 0 else None,
        scales=keyword(style, "vector-effect") != "non-scaling-stroke",
    )


@lru_cache(maxsize=16)
def _dashes(text: str, units: Units) -> tuple[float, ...]:
    """Returns the lengths of a dash and a gap in turn, or nothing for a pattern without gaps."""
    pattern = quantities(text.replace("none", ""))
    dashes = tuple(units.resolve(length, units.diagonal) for length in pattern) * (1 + len(pattern) % 2)
    return dashes if any(dashes[1::2]) else ()
