"""The one colour that stands for a shape's `fill`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from .colors import BLACK, CLEAR, Color, Paint, faded, mixed, parse_opacity, parse_paint
from .document import Document, href_of, tag_of
from .styles import Cascade, Style, opacity_of
from .unsupported import GRADIENT, PATTERN

_GREY = Color(0.5, 0.5, 0.5, 1.0)


class Fills:
    def __init__(self, document: Document, cascade: Cascade, warn: Callable[[str], None]) -> None:
        self._document = document
        self._cascade = cascade
        self._warn = warn
        self._averages: dict[Element, Color] = {}

    def color(self, style: Style) -> Color:
        url, color = _paint(style, "fill").url, _plain_color(style, "fill")
        server = None if url is None else self._document.find(url)
        if server is not None and tag_of(server) in ("linearGradient", "radialGradient"):
            self._warn(GRADIENT)
            if server not in self._averages:
                self._averages[server] = self._average(server)
            color = self._averages[server]
        elif server is not None and tag_of(server) == "pattern":
            self._warn(PATTERN)
            color = color if color.alpha else _GREY
        elif url is not None:
            self._warn(f'fill "url({url})" is not a gradient or pattern in this file, and is ignored')
        return faded(color, opacity_of(style, "fill-opacity"))

    def _average(self, gradient: Element) -> Color:
        stops = self._stops(gradient)
        if not stops:
            return CLEAR
        styles = map(self._cascade.style_in_place, stops)
        colors = [faded(_plain_color(s, "stop-color"), opacity_of(s, "stop-opacity")) for s in styles]
        offsets = accumulate((parse_opacity(stop.get("offset", "0")) or 0.0 for stop in stops), max)
        # Each stop counts for the stretch that is nearer to it than to its neighbours.
        borders = [0.0, *((before + after) / 2 for before, after in pairwise(offsets)), 1.0]
        return mixed(colors, [end - start for start, end in pairwise(borders)])

    def _stops(self, gradient: Element | None) -> list[Element]:
        """A gradient without stops borrows those of the one it links to."""
        seen = set()
        while gradient is not None and gradient not in seen:
            if stops := [child for child in gradient if tag_of(child) == "stop"]:
                return stops
            seen.add(gradient)
            gradient = self._document.find(href_of(gradient))
        return []


def _paint(style: Style, name: str) -> Paint:
    return parse_paint(style.get(name, "black")) or Paint(None, BLACK)


def _plain_color(style: Style, name: str) -> Color:
    return _paint(style, name).color or _paint(style, "color").color or BLACK
