"""The gradients that fills and strokes refer to."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..colors import CLEAR, Color, faded
from ..gradients import Focus, Gradient, Stop, average_color, flat_color_remedy
from ..limits import MAX_GRADIENTS, check_limit
from .colors import parse_opacity
from .document import Document, href_of, tag_of
from .geometry import Box
from .limits import MAX_STOPS
from .styles import Cascade, color_of, opacity_of
from .transforms import IDENTITY, is_invertible, onto, transform_of
from .tree import Ink, Remarks
from .values import Units

GRADIENTS = ("linearGradient", "radialGradient")

# A gradient inherits the first attributes from either kind, and the others only from its own kind.
_OF_ANY_KIND = ("gradientUnits", "gradientTransform", "spreadMethod")
_OF_ITS_KIND = ("x1", "y1", "x2", "y2", "cx", "cy", "r", "fx", "fy", "fr")
_SPREADS = {"reflect": "REFLECT", "repeat": "REPEAT"}
_LOCAL_URL = re.compile(r"""url\(\s*["']?(#[^"'()\s]+)""")
_UNIT_BOX = Units(1.0, 1.0)


class _Definition(NamedTuple):
    """Holds what a gradient says, with what it inherits through `href`."""

    stops: tuple[Stop, ...] = ()
    average: Color = CLEAR
    attributes: dict[tuple[str, str], str] = {}  # by the tag that they apply to, and their name  # noqa: RUF012


def check_gradient_count(document: Document) -> None:
    """Refuses a file that paints with too many gradients, before any of its shapes is read."""
    texts = (text for element in document.root.iter() for text in (*element.attrib.values(), element.text))
    named = map(document.find, set(_LOCAL_URL.findall(" ".join(filter(None, texts)))))
    count = sum(element is not None and tag_of(element) in GRADIENTS for element in named)
    check_limit(count, MAX_GRADIENTS, "it paints with", f"gradients; {flat_color_remedy()}")


class Gradients:
    """Holds the gradients of a document that have been read so far."""

    def __init__(self, document: Document, cascade: Cascade, remarks: Remarks) -> None:
        self._document = document
        self._cascade = cascade
        self._remarks = remarks
        self._definitions: dict[Element, _Definition] = {}
        self._stops_used = 0

    def ink(self, element: Element, units: Units, bounds: Callable[[], Box], fallback: Color) -> Ink:
        """Returns how a gradient paints a shape that has these units and this bounding box."""
        stops, average, inherited = self._definition(element)
        self._stops_used += len(stops)
        check_limit(self._stops_used, MAX_STOPS, "its gradients expand to", "stops")
        if all(stop.color == stops[0].color for stop in stops):  # as Inkscape's swatches are
            return Ink(stops[0].color if stops else fallback)
        tag = tag_of(element)
        attributes = {name: value for (kind, name), value in inherited.items() if kind == tag}
        is_of_box = attributes.get("gradientUnits") != "userSpaceOnUse"
        units = _UNIT_BOX if is_of_box else units

        def warn(warning: str) -> None:
            self._remarks.warn(f"{self._document.name_of(element)}: {warning}")

        matrix = transform_of({"transform": attributes.get("gradientTransform", "")}, units, bounds, warn)
        if not is_invertible(matrix):
            warn("its gradientTransform flattens it, and is ignored")
            matrix = IDENTITY
        matrix = onto(bounds()) @ matrix if is_of_box else matrix
        if not is_invertible(matrix):  # as the box of a level line is not
            return Ink(fallback)
        gradient = (_linear if tag == "linearGradient" else _radial)(stops, attributes, units)
        if gradient is None:
            return Ink(stops[-1].color)
        spread = _SPREADS.get(attributes.get("spreadMethod", ""), "PAD")
        return Ink(average, gradient=gradient._replace(spread=spread).transformed(matrix))

    def _definition(self, gradient: Element) -> _Definition:
        """Returns what a gradient says or inherits, and keeps that for each in its chain of links."""
        chain: dict[Element, None] = {}
        link: Element | None = gradient
        while not (link is None or link in self._definitions or link in chain) and tag_of(link) in GRADIENTS:
            chain[link] = None
            link = self._document.find(href_of(link))
        definition = _Definition() if link is None else self._definitions.get(link, _Definition())
        is_loop = link in chain
        # Each member of a loop inherits from all the others, which takes a second time round.
        for element in [*reversed(chain)] * (2 if is_loop else 1):
            definition = self._definitions[element] = self._inheriting(definition, element)
        return definition

    def _inheriting(self, inherited: _Definition, element: Element) -> _Definition:
        """Returns the definition of a gradient that links to one with the `inherited` definition."""
        attributes = dict(inherited.attributes)
        for name, value in element.items():
            if name in _OF_ANY_KIND:
                attributes |= {(kind, name): value.strip() for kind in GRADIENTS}
            elif name in _OF_ITS_KIND:
                attributes[tag_of(element), name] = value.strip()
        if stops := self._stops(element):
            return _Definition(stops, average_color(stops), attributes)
        return inherited._replace(attributes=attributes)

    def _stops(self, gradient: Element) -> tuple[Stop, ...]:
        stops = [child for child in gradient if tag_of(child) == "stop"]
        offsets = accumulate((parse_opacity(stop.get("offset", "0")) or 0.0 for stop in stops), max)
        styles = map(self._cascade.style_in_place, stops)
        colors = (faded(color_of(style, "stop-color"), opacity_of(style, "stop-opacity")) for style in styles)
        return tuple(map(Stop, offsets, colors))


def _linear(stops: tuple[Stop, ...], attributes: dict[str, str], units: Units) -> Gradient | None:
    """Returns the gradient before its transform, or None if it has no length."""
    start = _point(attributes, "x1", "y1", units, 0j)
    span = _point(attributes, "x2", "y2", units, complex(units.width)) - start
    return Gradient(stops, _to_own(start, span)) if span else None


def _radial(stops: tuple[Stop, ...], attributes: dict[str, str], units: Units) -> Gradient | None:
    """Returns the gradient before its transform, or None if it has no radius."""
    centre = _point(attributes, "cx", "cy", units, complex(units.width, units.height) / 2)
    radius = _length(attributes, "r", units, units.diagonal, units.diagonal / 2)
    if radius <= 0:
        return None
    focus = (_point(attributes, "fx", "fy", units, centre) - centre) / radius
    focal_radius = max(_length(attributes, "fr", units, units.diagonal, 0.0), 0.0) / radius
    return Gradient(stops, _to_own(centre, radius), Focus(focus.real, focus.imag, focal_radius))


def _to_own(origin: complex, unit: complex) -> tuple[float, ...]:
    """Returns the rows of the similarity that takes `origin` to 0, and one `unit` further to 1."""
    turn, shift = 1 / unit, -origin / unit
    return turn.real, -turn.imag, shift.real, turn.imag, turn.real, shift.imag


def _point(attributes: dict[str, str], x: str, y: str, units: Units, default: complex) -> complex:
    across = _length(attributes, x, units, units.width, default.real)
    return complex(across, _length(attributes, y, units, units.height, default.imag))


def _length(attributes: dict[str, str], name: str, units: Units, whole: float, default: float) -> float:
    """Returns an attribute in user units or, like a browser, the default if it cannot be read."""
    with suppress(KeyError, ValueError):
        if math.isfinite(length := units.length(attributes[name], whole)):
            return length
    return default
