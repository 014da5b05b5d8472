"""What a browser draws and Earclip does not, and what happens in its place."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from .colors import CLEAR, parse_paint
from .document import tag_of
from .geometry import SHAPES
from .styles import Style, keyword, opacity_of

GRADIENT = "gradients are not supported: each is filled with its average colour"
PATTERN = "patterns are not supported: each is filled with a plain colour"
LINKED_STYLE_SHEET = "linked style sheets are not read: put their rules in a <style> element"

_STROKE = "strokes are not supported and are left out: convert them to paths first"
_TEXT = "text is not supported and is left out: convert it to paths first"
_ANIMATION = "animation is not supported and is ignored"
_ELEMENTS = {
    "text": _TEXT,
    "flowRoot": _TEXT,
    "image": "images are not supported and are left out",
    "foreignObject": "<foreignObject> is not supported and is left out",
    "script": "scripts are not supported and are ignored",
}
_EFFECTS = {
    "clip-path": "clip paths are not supported: the shapes are filled unclipped",
    "mask": "masks are not supported: the shapes are filled unmasked",
    "filter": "filters, such as blurs and shadows, are not supported and are ignored",
    "mix-blend-mode": "blend modes are not supported and are ignored",
}
_MARKERS = ("marker", "marker-start", "marker-mid", "marker-end")
_ANIMATIONS = ("animate", "animateMotion", "animateTransform", "set")


def warnings_about(element: Element, style: Style) -> Iterator[str]:
    """For an element that a browser would draw."""

    def is_set(name: str) -> bool:
        return keyword(style, name) not in ("", "none", "normal")

    tag = tag_of(element)
    if tag in _ELEMENTS:
        yield _ELEMENTS[tag]
    yield from (warning for name, warning in _EFFECTS.items() if is_set(name))
    if is_set("transform") and is_set("transform-box") and keyword(style, "transform-box") != "view-box":
        yield "transform-box is not supported: transforms are about the view box"
    if tag == "path" and "d" in style:
        yield "path data in CSS is not supported and is ignored: put it in the d attribute"
    if tag == "svg" and any(_is_painted(style, name) for name in ("background", "background-color")):
        yield "the page's CSS background is left out: draw a rectangle in its place"
    if any(tag_of(child) in _ANIMATIONS for child in element):
        yield _ANIMATION
    if tag in SHAPES and _has_stroke(style):
        yield _STROKE
    if tag in SHAPES and any(map(is_set, _MARKERS)):
        yield "markers are not supported and are left out"


def _has_stroke(style: Style) -> bool:
    has_width = style.get("stroke-width", "1").strip("0.px%") != ""
    return _is_painted(style, "stroke") and has_width and opacity_of(style, "stroke-opacity") > 0


def _is_painted(style: Style, name: str) -> bool:
    return parse_paint(style.get(name, "none")) != (None, CLEAR)
