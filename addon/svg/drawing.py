"""Walks a document as a browser does, and lists the filled shapes in paint order."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ..core.arrays import Floats
from ..core.errors import OutlineError
from . import geometry
from .colors import Color, faded
from .document import GROUPS, Document, describe, href_of, tag_of
from .fills import Fills
from .geometry import SHAPES, Box, Curves, Units
from .styles import Cascade, Style, keyword, opacity_of
from .unsupported import LINKED_STYLE_SHEET, warnings_about


@dataclass(eq=False)
class Veil:
    """A translucent group. Its shapes are stacked first, then faded as one."""

    opacity: float


@dataclass(eq=False)
class Viewport:
    """The page, or a nested `<svg>` or `<symbol>`, which crops what it holds."""

    corners: Floats  # (4, 2) on the page


@dataclass
class Shape:
    curves: Curves
    matrix: Floats  # (3, 3) from the curves to the page, in CSS pixels with Y down
    even_odd: bool
    color: Color
    veils: tuple[Veil, ...]  # outermost first
    viewports: tuple[Viewport, ...]


@dataclass
class Drawing:
    shapes: list[Shape] = field(default_factory=list)  # bottom first
    page: Viewport | None = None  # None when the file states no size
    skipped: Counter[str] = field(default_factory=Counter)  # elements, by what they are
    warnings: dict[str, None] = field(default_factory=dict)  # each once, in the order met

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None


def read_drawing(path: Path) -> Drawing:
    try:
        return _Walk(Document(path)).drawing
    except RecursionError as error:  # the depth of elements is limited, so this is tinycss2 or cssselect2
        raise OutlineError("its CSS is nested too deeply to be read") from error


@dataclass(frozen=True)
class _Context:
    """What an element gets from the one that draws it."""

    style: Style
    matrix: Floats
    units: Units
    veils: tuple[Veil, ...] = ()
    viewports: tuple[Viewport, ...] = ()


class _Walk:
    def __init__(self, document: Document) -> None:
        self.drawing = Drawing()
        self._document = document
        self._cascade = Cascade(document.root, self.drawing.warn)
        self._fills = Fills(document, self._cascade, self.drawing.warn)
        self._curves: dict[tuple[Element, Units], Curves] = {}
        if document.links_style_sheet:
            self.drawing.warn(LINKED_STYLE_SHEET)
        self._visit(document.root, _Context({}, np.eye(3), Units()))

    def _visit(self, element: Element, parent: _Context, used: bool = False) -> None:
        tag = tag_of(element)
        if tag == "defs" or (tag == "symbol" and not used):
            if any(tag_of(inner) in SHAPES for inner in element.iter()):
                self.drawing.skipped["only defined, in <defs> or <symbol>"] += 1
            return
        style = self._cascade.style(element, parent.style)
        if _is_hidden(tag, style):
            self.drawing.skipped["hidden"] += 1
            return
        for warning in warnings_about(element, style):
            self.drawing.warn(warning)
        try:
            if tag in SHAPES:
                self._add_shape(element, _entered(parent, style))
            elif tag == "use":
                self._use(element, _entered(parent, style))
            elif tag in GROUPS:
                context = _entered(parent, style)
                if tag in ("svg", "symbol"):
                    context = self._framed(element, context, parent.style if used else {})
                children = [child for child in element if _conditions_hold(child)]
                for child in _first_drawn(children) if tag == "switch" else children:
                    self._visit(child, context)
        except OutlineError:
            raise
        except ValueError as error:
            raise OutlineError(f"{describe(element)}: {error}") from error

    def _add_shape(self, element: Element, context: _Context) -> None:
        color = self._fills.color(context.style)
        if not color.alpha:
            self.drawing.skipped["unfilled"] += 1
            return
        key = element, context.units
        if key not in self._curves:
            self._curves[key] = geometry.curves_of(element, context.style, context.units)
        curves = self._curves[key]
        if not len(curves.controls):
            self.drawing.skipped["without area"] += 1
            return
        veils = context.veils
        if opacity_of(context.style, "opacity") < 1:  # a veil over one shape is just a paler colour
            color, veils = faded(color, veils[-1].opacity), veils[:-1]
        even_odd = keyword(context.style, "fill-rule") == "evenodd"
        self.drawing.shapes.append(Shape(curves, context.matrix, even_odd, color, veils, context.viewports))

    def _use(self, element: Element, context: _Context) -> None:
        target = self._document.find(href_of(element))
        if target is None:
            self.drawing.warn(f'<use> of "{href_of(element)}" is left out: that is not in this file')
            return
        shift = geometry.translation(*(context.units.get(context.style, name) for name in "xy"))
        self._visit(target, replace(context, matrix=context.matrix @ shift), used=True)

    def _framed(self, element: Element, context: _Context, use: Style) -> _Context:
        """Inside the viewport of an `<svg>` or `<symbol>`, whose size a `<use>` may set."""
        view_box = geometry.view_box_of(element)
        is_root = element is self._document.root
        units, style = context.units, context.style
        if is_root:
            box = _page(style, units, view_box)
            if box is None:
                return context
        else:
            width = units.get(use, "width", units.get(style, "width", units.width))
            height = units.get(use, "height", units.get(style, "height", units.height))
            box = Box(units.get(style, "x"), units.get(style, "y"), width, height)
        if min(box.width, box.height) < 0:
            raise ValueError("its width or height is negative")
        viewports = context.viewports
        if is_root or keyword(style, "overflow") not in ("visible", "auto"):
            viewports += (Viewport(geometry.transformed(box.corners(), context.matrix)),)
        if is_root:
            self.drawing.page = viewports[0]
        inner = view_box or Box(0.0, 0.0, box.width, box.height)
        fit = geometry.view_transform(element, view_box, box) if view_box else geometry.translation(*box[:2])
        units = replace(units, width=inner.width, height=inner.height)
        return replace(context, matrix=context.matrix @ fit, units=units, viewports=viewports)


def _is_hidden(tag: str, style: Style) -> bool:
    if opacity_of(style, "opacity") == 0 or (keyword(style, "display") == "none" and tag != "symbol"):
        return True
    # A child can make itself visible again, so groups are still entered.
    return keyword(style, "visibility") in ("hidden", "collapse") and tag not in (*GROUPS, "use")


def _entered(parent: _Context, style: Style) -> _Context:
    units = parent.units
    if "font-size" in style:
        with suppress(ValueError):  # a keyword, such as Inkscape's "medium", leaves the size as it is
            units = replace(units, font_size=units.length(style["font-size"], units.font_size))
    opacity = opacity_of(style, "opacity")
    veils = (*parent.veils, Veil(opacity)) if opacity < 1 else parent.veils
    matrix = parent.matrix @ geometry.transform_of(style, units) if "transform" in style else parent.matrix
    return _Context(style, matrix, units, veils, parent.viewports)


def _page(style: Style, units: Units, view_box: Box | None) -> Box | None:
    """A side that is left to the browser's window follows from the view box."""
    width, height = (_page_side(keyword(style, name), units) for name in ("width", "height"))
    if view_box:
        aspect = view_box.width / view_box.height
        if width is None:
            width = view_box.width if height is None else height * aspect
        if height is None:
            height = width / aspect
    return None if width is None or height is None else Box(0.0, 0.0, width, height)


def _page_side(text: str, units: Units) -> float | None:
    """None for a share of the window, and for what is no plain length, such as "auto" or `calc()`."""
    with suppress(ValueError):
        if not text.endswith(("%", "vw", "vh", "vmin", "vmax")):
            return units.length(text, 0.0)
    return None


def _conditions_hold(element: Element) -> bool:
    """As in an English browser without extensions. Illustrator hides its private data behind one."""
    languages = [name.strip().partition("-")[0] for name in element.get("systemLanguage", "en").split(",")]
    return "en" in languages and "requiredExtensions" not in element.attrib


def _first_drawn(children: list[Element]) -> list[Element]:
    return [child for child in children if tag_of(child) not in ("desc", "metadata", "title")][:1]
