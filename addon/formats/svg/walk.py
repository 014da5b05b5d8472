"""Walks a document as a browser does, and gives the tree of what it draws."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ..colors import WHITE
from . import unsupported
from .context import Context
from .document import GROUPS, Document, href_of, tag_of
from .geometry import SHAPES, Box, curves_of
from .masks import Masks
from .paints import Paints, rule_of
from .paths import Curves
from .styles import Cascade, Style, keyword, opacity_of
from .transforms import IDENTITY, transform_of, translation, view_box_of, view_transform
from .tree import Ink, Node, Remarks, window
from .values import Units

_IN_CLIP_PATHS = SHAPES | {"text", "use"}
_DRAWN = _IN_CLIP_PATHS | GROUPS | {"flowRoot", "foreignObject", "image"}
_LABELS = (
    "{http://www.inkscape.org/namespaces/inkscape}label",
    "data-name",
    "{http://www.serif.com/}id",
    "id",
)


def read_tree(document: Document, remarks: Remarks) -> tuple[Node, Box | None]:
    """Returns the root, whose matrix leads to CSS pixels, and the page if the file states its size."""
    if document.links_style_sheet:
        remarks.warn(unsupported.LINKED_STYLE_SHEET)
    return _Walk(document, remarks).root()


class _Walk:
    def __init__(self, document: Document, remarks: Remarks) -> None:
        self._document = document
        self._remarks = remarks
        self._cascade = Cascade(document, remarks.warn)
        self._paints = Paints(document, self._cascade, remarks)
        self._masks = Masks(document, self._cascade, remarks, self._children)
        self._curves: dict[tuple[Element, Units], Curves] = {}

    def root(self) -> tuple[Node, Box | None]:
        element = self._document.root
        context = self._enter(element, Context({}, Units()))
        if context is None:
            return Node(), None
        view_box = view_box_of(element, self._warner(element))
        page = _page(context.style, context.units, view_box)
        units = replace(context.units, width=page.width, height=page.height) if page else context.units
        frame = Box(0.0, 0.0, units.width, units.height)
        about_middle = {"transform-origin": "center"} | context.style  # as for any box in CSS
        matrix = transform_of(about_middle, units, lambda: frame, self._warner(element))
        if not np.allclose(matrix, IDENTITY):
            self._remarks.warn(unsupported.ROOT_TRANSFORM)
        node = Node(matrix)
        if page:
            context = self._frame(node, element, context, view_box, page)
        node.children = self._children(element, context)
        return self._finished(node, element, context), page

    def _enter(self, element: Element, parent: Context) -> Context | None:
        """Returns the context inside an element, or None if it is hidden."""
        tag, style = tag_of(element), self._cascade.style(element, parent.style)
        for warning in unsupported.changes_in_time(element):
            self._remarks.warn(warning)
        # A child can make itself visible again, so groups are still entered.
        is_invisible = keyword(style, "visibility") in ("hidden", "collapse") and tag not in (*GROUPS, "use")
        is_clear = opacity_of(style, "opacity") == 0 and not parent.in_clip_path
        if is_invisible or is_clear or (keyword(style, "display") == "none" and tag != "symbol"):
            self._remarks.skipped["hidden"] += 1
            return None
        return parent.entered(style)

    def _children(self, element: Element, context: Context) -> list[Node]:
        children = []
        for child in filter(_conditions_hold, element):
            if tag_of(child) in ("defs", "symbol"):
                if any(tag_of(inner) in SHAPES for inner in child.iter()):
                    self._remarks.skipped["only defined, in <defs> or <symbol>"] += 1
            elif tag_of(child) in _DRAWN:
                children += self._visit(child, context)
                if tag_of(element) == "switch":
                    break
        return children

    def _visit(self, element: Element, parent: Context, used: bool = False) -> list[Node]:
        """Returns the element's node in a list, which is empty if it draws nothing."""
        tag = tag_of(element)
        if tag not in (_IN_CLIP_PATHS if parent.in_clip_path else _DRAWN):
            return []
        context = self._enter(element, parent)
        if context is None or (tag == "text" and not self._is_inked(element, context)):
            return []
        if not context.in_clip_path and unsupported.is_only_a_shadow(context.style, self._document):
            return [Node(left_out=(unsupported.SHADOW,))]
        node, shift = Node(), IDENTITY
        if tag in SHAPES:
            node = self._shape(element, context)
        elif tag == "use":
            node = Node(children=self._used(element, context), name=element.get("id", ""))
            shift = translation(context.units.get(context.style, "x"), context.units.get(context.style, "y"))
        elif tag == "image":
            box = Box(*(context.units.get(context.style, name) for name in Box._fields))
            node.frame = box if box.width and box.height else None  # else the image's file has its size
        elif tag in ("svg", "symbol"):
            node.children = [self._viewport(element, context, parent.style if used else {})]
        elif tag in GROUPS:
            label = next(filter(None, map(element.get, _LABELS)), "")
            node = Node(children=self._children(element, context), name=label, is_layer=True)
        node.matrix = transform_of(context.style, context.units, node.bounds, self._warner(element)) @ shift
        return [self._finished(node, element, context)]

    def _is_inked(self, text: Element, context: Context) -> bool:
        """Returns whether a text or a span in it has paint. Exports add clear text, for searching."""
        if context.in_clip_path or self._paints.inks(text, context.style, context.units):
            return True
        return any(
            self._is_inked(span, context.entered(self._cascade.style(span, context.style))) for span in text
        )

    def _finished(self, node: Node, element: Element, context: Context) -> Node:
        """Returns the node with the masks, opacity and warnings that apply to all that it draws."""
        node.masks = tuple(self._masks.on(element, context, node.bounds))
        node.left_out = tuple(unsupported.left_out(element, context.style, self._document))
        if not context.in_clip_path:
            node.opacity = opacity_of(context.style, "opacity")
            node.effects = tuple(unsupported.effects(context.style, self._document))
        return node

    def _shape(self, element: Element, context: Context) -> Node:
        style, key = context.style, (element, context.units)
        if key not in self._curves:
            self._curves[key] = curves_of(element, style, context.units, self._warner(element))
        if not len(self._curves[key].controls):
            self._remarks.skipped["without area"] += 1
            return Node()
        if context.in_clip_path:
            inks: tuple[Ink, ...] = (Ink(WHITE, rule_of(style, "clip-rule")),)
        else:
            inks = self._paints.inks(element, style, context.units)
        if not inks:
            self._remarks.skipped["unfilled"] += 1
        return Node(curves=self._curves[key], inks=inks, name=element.get("id", ""))

    def _used(self, element: Element, context: Context) -> list[Node]:
        target = self._document.find(href_of(element))
        if target is None:
            self._remarks.warn(f'<use> of "{href_of(element)}" is left out: that is not in this file')
            return []
        return self._visit(target, context, used=True)

    def _viewport(self, element: Element, context: Context, use: Style) -> Node:
        """Returns the content of a nested `<svg>` or `<symbol>`, whose size a `<use>` may set."""
        units, style = context.units, context.style
        width = units.get(use, "width", units.get(style, "width", units.width))
        height = units.get(use, "height", units.get(style, "height", units.height))
        box = Box(units.get(style, "x"), units.get(style, "y"), width, height)
        inner = Node()
        context = self._frame(inner, element, context, view_box_of(element, self._warner(element)), box)
        inner.children = self._children(element, context)
        overflows = keyword(style, "overflow") in ("visible", "auto")
        return Node(children=[inner], masks=() if overflows else (window(box),))

    @staticmethod
    def _frame(node: Node, element: Element, context: Context, view_box: Box | None, box: Box) -> Context:
        """Fits a node's user space into a viewport, and returns the context inside it."""
        fit = view_transform(element, view_box, box) if view_box else translation(box.x, box.y)
        node.matrix = node.matrix @ fit
        _, _, width, height = view_box or box
        return context._replace(units=replace(context.units, width=width, height=height))

    def _warner(self, element: Element) -> Callable[[str], None]:
        return lambda warning: self._remarks.warn(f"{self._document.name_of(element)}: {warning}")


def _page(style: Style, units: Units, view_box: Box | None) -> Box | None:
    """Returns the page, if it has a size. A side that is left to the window follows from the view box."""
    width, height = (_page_side(keyword(style, name), units) for name in ("width", "height"))
    if view_box:
        aspect = view_box.width / view_box.height
        if width is None:
            width = view_box.width if height is None else height * aspect
        if height is None:
            height = width / aspect
    return None if width is None or height is None else Box(0.0, 0.0, width, height)


def _page_side(text: str, units: Units) -> float | None:
    """Returns a side's length, or None for a share of the window or a word such as "auto"."""
    with suppress(ValueError):
        if not text.endswith(("%", "vw", "vh", "vmin", "vmax")):
            return units.length(text, 0.0)
    return None


def _conditions_hold(element: Element) -> bool:
    """Returns whether an English browser without extensions draws it. Illustrator's own data needs one."""
    languages = [name.strip().partition("-")[0] for name in element.get("systemLanguage", "en").split(",")]
    return "en" in languages and "requiredExtensions" not in element.attrib
