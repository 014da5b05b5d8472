"""Walks a document as a browser does, and gives the tree of what it draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ..blending import BLEND_MODES
from ..colors import WHITE
from . import unsupported
from .context import Context
from .document import GROUPS, Document, href_of, tag_of
from .geometry import SHAPES, Box, curves_of
from .masks import Masks
from .pages import first_page, further_pages
from .paints import Paints, rule_of
from .paths import Curves
from .styles import Cascade, Style, keyword, opacity_of
from .transforms import IDENTITY, transform_of, translation, view_box_of, view_transform
from .tree import Ink, Node, Remarks, window
from .values import Units

_IN_CLIP_PATHS = SHAPES | {"text", "use"}
_DRAWN = _IN_CLIP_PATHS | GROUPS | {"flowRoot", "foreignObject", "image"}
_ANY_BOX = Box(0.0, 0.0, 1.0, 1.0)  # in place of that of a text, which is not laid out
_LABELS = (
    "{http://www.inkscape.org/namespaces/inkscape}label",
    "data-name",
    "{http://www.serif.com/}id",
    "id",
)


class Tree(NamedTuple):
    root: Node  # whose matrix leads to pixels
    pages: list[Box]  # in pixels; none if the file states no size
    user_unit: float = 1.0  # the pixels that one of the file's numbers stands for


def read_tree(document: Document, inch: float, remarks: Remarks) -> Tree:
    """Returns what a document draws, if an inch is so many pixels."""
    if document.links_style_sheet:
        remarks.warn(unsupported.LINKED_STYLE_SHEET)
    return _Walk(document, remarks).tree(inch)


class _Walk:
    def __init__(self, document: Document, remarks: Remarks) -> None:
        self._document = document
        self._remarks = remarks
        self._cascade = Cascade(document, remarks.warn)
        self._paints = Paints(document, self._cascade, remarks)
        self._masks = Masks(document, self._cascade, remarks, self._children)
        self._curves: dict[tuple[Element, Units], Curves] = {}

    def tree(self, inch: float) -> Tree:
        element = self._document.root
        context = self._enter(element, Context({}, Units(inch=inch)))
        if self._is_hidden(element, context):
            return Tree(Node(), [])
        view_box = view_box_of(element, self._warner(element))
        page = first_page(context.style, context.units, view_box)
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
        fit = view_transform(element, view_box, page) if view_box and page else IDENTITY
        across, down, _ = fit.diagonal().tolist()
        pages = [page, *further_pages(self._document, across, down)] if page else []
        return Tree(self._finished(node, element, context), pages, across or 1.0)

    def _enter(self, element: Element, parent: Context) -> Context:
        """Returns the context inside an element."""
        for warning in unsupported.changes_in_time(element):
            self._remarks.warn(warning)
        return parent.entered(self._cascade.style(element, parent.style))

    def _is_hidden(self, element: Element, context: Context) -> bool:
        """Returns whether an element shows nothing or, if it is only measured, has no box."""
        tag, style = tag_of(element), context.style
        is_absent = keyword(style, "display") == "none" and tag != "symbol"
        if context.is_measured:
            return is_absent
        # A child can make itself visible again, so groups are still entered.
        is_invisible = keyword(style, "visibility") in ("hidden", "collapse") and tag not in (*GROUPS, "use")
        is_clear = opacity_of(style, "opacity") == 0 and not context.in_clip_path
        if is_hidden := is_absent or is_invisible or is_clear:
            self._remarks.skipped["hidden"] += 1
        return is_hidden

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

        def measured() -> list[Node]:
            return self._visit(element, parent._replace(is_measured=True), used)

        if self._is_hidden(element, context):
            return [] if context.is_measured else [Node(unseen=measured)]
        if tag == "text" and not self._is_inked(element, context):
            return []
        is_painted = not context.in_clip_path and not context.is_measured
        if is_painted and unsupported.is_only_a_shadow(context.style, self._document):
            return [Node(left_out=(unsupported.SHADOW,), unseen=measured)]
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
        return [node if context.is_measured else self._finished(node, element, context)]

    def _is_inked(self, text: Element, context: Context) -> bool:
        """Returns whether a text or a span in it has paint. Exports add clear text, for searching."""
        if context.in_clip_path or self._paints.inks(text, context.style, context.units, lambda: _ANY_BOX):
            return True
        return any(
            self._is_inked(span, context.entered(self._cascade.style(span, context.style))) for span in text
        )

    def _finished(self, node: Node, element: Element, context: Context) -> Node:
        """Returns the node with the masks, blending and warnings that apply to all that it draws."""
        node.masks = tuple(self._masks.on(element, context, node.bounds))
        node.left_out = tuple(unsupported.left_out(element, context.style, self._document))
        if not context.in_clip_path:
            node.opacity = opacity_of(context.style, "opacity")
            if (mode := keyword(context.style, "mix-blend-mode")) in BLEND_MODES:
                node.blend_mode = mode
            node.is_isolated = keyword(context.style, "isolation") == "isolate"
            node.effects = tuple(unsupported.effects(context.style, self._document))
        return node

    def _shape(self, element: Element, context: Context) -> Node:
        style, key = context.style, (element, context.units)
        if key not in self._curves:
            self._curves[key] = curves_of(element, style, context.units, self._warner(element))
        if not len(self._curves[key].controls):
            self._remarks.skipped["without area"] += 1
            return Node()
        node = Node(curves=self._curves[key], name=element.get("id", ""))
        if context.in_clip_path or context.is_measured:
            node.inks = (Ink(WHITE, rule_of(style, "clip-rule")),)
        else:
            node.inks = self._paints.inks(element, style, context.units, node.bounds)
        if not node.inks:
            self._remarks.skipped["unfilled"] += 1
        return node

    def _used(self, element: Element, context: Context) -> list[Node]:
        target = self._document.find(href_of(element))
        if target is None:
            self._remarks.warn(f'<use> of "{href_of(element)}" is left out: that is not in this file')
            return []
        if element in self._document.circular_uses:
            self._remarks.warn(f"{self._document.name_of(element)} is left out: it contains itself")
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


def _conditions_hold(element: Element) -> bool:
    """Returns whether an English browser without extensions draws it. Illustrator's own data needs one."""
    languages = [name.strip().partition("-")[0] for name in element.get("systemLanguage", "en").split(",")]
    return "en" in languages and "requiredExtensions" not in element.attrib
