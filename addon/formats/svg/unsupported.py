"""What a browser draws and Earclip does not, and what happens in its place."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from ..colors import CLEAR
from .colors import parse_paint, url_of
from .document import Document, href_of, tag_of
from .properties import MARKERS
from .styles import Style, keyword
from .values import numbers

PATTERN = "patterns are not supported: each is filled with a plain colour"
LINKED_STYLE_SHEET = "linked style sheets are not read: put their rules in a <style> element"
SOFT_MASK = "masks that fade are not supported: shapes are kept whole where a mask is light"
SHADOW = "filters are not supported: shapes that are only there to cast a shadow are left out"
NON_SCALING_STROKE = "a mesh cannot have non-scaling strokes: they are as wide as at the page's own size"
ROOT_TRANSFORM = "viewers differ on a transform of the outermost <svg>: put it on a group"

_TEXT = "text is not supported and is left out: convert it to paths first"
_ANIMATION = "animation is not supported and is ignored"
_EFFECTS = {
    "filter": "filters, such as blurs and shadows, are not supported and are ignored",
    "offset-path": "offset-path is not supported and is ignored",
    "animation": _ANIMATION,
    "animation-name": _ANIMATION,
}
_SAME_COLORS = [float(row == column) for row in range(4) for column in range(5)]
_ANIMATIONS = ("animate", "animateColor", "animateMotion", "animateTransform", "set")
_MARKED = ("line", "path", "polygon", "polyline")


def left_out(element: Element, style: Style, document: Document) -> Iterator[str]:
    """Yields warnings about what a browser would show of this element, and a mesh does not."""
    tag = tag_of(element)
    backgrounds = (parse_paint(style.get(name, "none")) for name in ("background", "background-color"))
    if tag in ("text", "flowRoot") and "".join(element.itertext()).strip():
        yield _TEXT
    elif tag == "image" and href_of(element):
        yield "images are not supported and are left out"
    elif tag == "foreignObject" and len(element):
        yield "<foreignObject> is not supported and is left out"
    elif tag == "path" and "d" in style:
        yield "path data in CSS is not supported and is ignored: put it in the d attribute"
    elif tag == "svg" and any(paint != (None, CLEAR) for paint in backgrounds):
        yield "the page's CSS background is left out: draw a rectangle in its place"
    markers = (document.find(url_of(style[name]) or "") for name in MARKERS if name in style)
    if tag in _MARKED and any(marker is not None and len(marker) for marker in markers):
        yield "markers, such as arrowheads, are not supported and are left out: convert them to paths first"


def effects(style: Style, document: Document) -> Iterator[str]:
    """Yields warnings about how a browser would change what an element draws."""
    for name, warning in _EFFECTS.items():
        if keyword(style, name) not in ("", "none", "normal") and not _is_idle_filter(style[name], document):
            yield warning
    if (mode := keyword(style, "mix-blend-mode")) in ("plus-lighter", "plus-darker"):
        yield f"the blend mode {mode} is not supported and is ignored"


def is_only_a_shadow(style: Style, document: Document) -> bool:
    """Returns whether an element's filter draws its shadow in its place, as on the copies Sketch makes."""
    steps = _filter_steps(style.get("filter", ""), document)
    inputs = {node.get(name) for step in steps for node in step.iter() for name in ("in", "in2")}
    is_shifted = any(tag_of(step) == "feOffset" for step in steps)
    return is_shifted and steps[0].get("in") == "SourceAlpha" and "SourceGraphic" not in inputs


def _is_idle_filter(value: str, document: Document) -> bool:
    """Returns whether a value names a filter that changes no colour, as in Illustrator's opacity masks."""
    with suppress(ValueError):
        (step,) = _filter_steps(value, document)
        if tag_of(step) == "feColorMatrix" and step.get("in", "SourceGraphic") == "SourceGraphic":
            return numbers(step.get("values", "")) == _SAME_COLORS
    return False


def _filter_steps(value: str, document: Document) -> list[Element]:
    """Returns the primitives of the filter that a value names, if it names just one."""
    target = document.find(url_of(value) or "") if value.count("(") == 1 else None
    return list(target) if target is not None and tag_of(target) == "filter" else []


def changes_in_time(element: Element) -> Iterator[str]:
    """Yields warnings about what may move an element, or show one that is hidden."""
    for child in element:
        if tag_of(child) in _ANIMATIONS:
            yield _ANIMATION
        elif tag_of(child) == "script" and (href_of(child) or (child.text or "").strip()):
            yield "scripts are not supported and are ignored"
