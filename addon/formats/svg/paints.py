"""How a shape is painted: its fill and its stroke, each in one colour."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from ...core.pen.stroke import Join, LineCap
from ..colors import BLACK, CLEAR, Color, faded, mixed
from ..limits import check_limit
from .colors import PaintValue, parse_opacity, parse_paint
from .document import Document, href_of, tag_of
from .limits import MAX_NUMBERS
from .styles import Cascade, Style, keyword, opacity_of
from .tree import Ink, Pen, Remarks
from .unsupported import GRADIENT, PATTERN
from .values import Units, numbers, quantities

_GREY = Color(0.5, 0.5, 0.5, 1.0)


def rule_of(style: Style, name: str) -> str:
    """Returns `fill-rule` or `clip-rule` as the core spells it."""
    return "EVEN_ODD" if keyword(style, name) == "evenodd" else "NONZERO"


class Paints:
    def __init__(self, document: Document, cascade: Cascade, remarks: Remarks) -> None:
        self._document = document
        self._cascade = cascade
        self._remarks = remarks
        self._gradients: dict[Element, Ink] = {}
        self._dash_numbers = 0

    def inks(self, element: Element, style: Style, units: Units) -> tuple[Ink, ...]:
        """Returns those of a shape's fill and stroke that are not clear, in paint order."""
        inks = []
        if tag_of(element) != "line" and (fill := self._ink(style, "fill", "black")):
            inks.append(fill._replace(fill_rule=rule_of(style, "fill-rule")))
        # CAD programs write a hairline as an unfilled shape with a stroke of no width.
        if (not inks or units.get(style, "stroke-width", 1.0) > 0) and (
            stroke := self._ink(style, "stroke", "none")
        ):
            pen = _pen(element, style, units)
            self._dash_numbers += len(pen.dashes)  # a small file can hand a long pattern down to every shape
            check_limit(self._dash_numbers, MAX_NUMBERS, "its dash patterns expand to", "numbers")
            inks.append(stroke._replace(pen=pen))
        order = [*keyword(style, "paint-order").split(), "fill", "stroke"]
        return tuple(reversed(inks) if order.index("stroke") < order.index("fill") else inks)

    def _ink(self, style: Style, name: str, default: str) -> Ink | None:
        url, color = _paint(style, name, default).url, _plain_color(style, name, default)
        server = None if url is None else self._document.find(url)
        ink = Ink(color)
        if server is not None and tag_of(server) in ("linearGradient", "radialGradient"):
            if server not in self._gradients:
                self._gradients[server] = self._average(server)
            ink = self._gradients[server]
        elif server is not None and tag_of(server) == "pattern":
            ink = Ink(color if color.alpha else _GREY, warnings=(PATTERN,))
        elif url is not None:
            self._remarks.warn(
                f'{name} "url({url})" is not a gradient or pattern in this file, and is ignored'
            )
        color = faded(ink.color, opacity_of(style, f"{name}-opacity"))
        return ink._replace(color=color) if color.alpha else None

    def _average(self, gradient: Element) -> Ink:
        stops = self._stops(gradient)
        styles = map(self._cascade.style_in_place, stops)
        colors = [faded(_plain_color(s, "stop-color"), opacity_of(s, "stop-opacity")) for s in styles]
        if len(set(colors)) <= 1:  # as Inkscape's swatches are
            return Ink(colors[0] if colors else CLEAR)
        offsets = accumulate((parse_opacity(stop.get("offset", "0")) or 0.0 for stop in stops), max)
        # Each stop counts for the stretch that is nearer to it than to its neighbours.
        borders = [0.0, *((before + after) / 2 for before, after in pairwise(offsets)), 1.0]
        return Ink(mixed(colors, [end - start for start, end in pairwise(borders)]), warnings=(GRADIENT,))

    def _stops(self, gradient: Element | None) -> list[Element]:
        """Returns a gradient's stops or, if it has none, those of the one that it links to."""
        seen = set()
        while gradient is not None and gradient not in seen:
            if stops := [child for child in gradient if tag_of(child) == "stop"]:
                return stops
            seen.add(gradient)
            gradient = self._document.find(href_of(gradient))
        return []


def _paint(style: Style, name: str, default: str = "black") -> PaintValue:
    return parse_paint(style.get(name, default)) or PaintValue(None, BLACK)


def _plain_color(style: Style, name: str, default: str = "black") -> Color:
    return _paint(style, name, default).color or _paint(style, "color").color or BLACK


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
