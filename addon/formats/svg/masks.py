"""The clip paths and masks that elements refer to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from .colors import url_of
from .context import Context
from .document import Document, tag_of
from .geometry import Box
from .styles import Cascade, Style, keyword
from .transforms import IDENTITY, onto, transform_of
from .tree import Mask, Node, Remarks, window
from .values import Units

_TAGS = {"clip-path": "clipPath", "mask": "mask", "mask-image": "mask"}
_DEFAULT_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_OF_THE_BOX = "objectBoundingBox"


@dataclass
class Masks:
    _document: Document
    _cascade: Cascade
    _remarks: Remarks
    _children_of: Callable[[Element, Context], list[Node]]
    _contents: dict[tuple[Element, Units], tuple[Node, Context]] = field(default_factory=dict)
    _open: set[Element] = field(default_factory=set)  # being read: a reference to one would be a loop

    def on(self, element: Element, context: Context, bounds: Callable[[], Box]) -> Iterator[Mask]:
        """Yields the masks that an element's style names. `bounds` gives the box of what they apply to."""
        for name, tag in _TAGS.items():
            if keyword(context.style, name) in ("", "none") or (context.in_clip_path and tag == "mask"):
                continue
            url = url_of(context.style[name])
            target = self._document.find(url or "")
            if target is not None and tag_of(target) == tag:
                if target not in self._open:
                    self._open.add(target)
                    yield from self._masks_of(target, context, bounds)
                    self._open.remove(target)
            elif target is not None or not (url or "").startswith("#"):  # browsers pass over a lost id too
                self._remarks.warn(
                    f'{self._document.name_of(element)}: {name} "{context.style[name]}" is not a <{tag}> '
                    "in this file, and is ignored"
                )

    def _masks_of(self, target: Element, user: Context, bounds: Callable[[], Box]) -> Iterator[Mask]:
        content, own = self._content(target, user)
        is_mask = tag_of(target) == "mask"
        if missing := list(_left_out(content)):
            # Without its text or image, it would hide what it is meant to show.
            self._remarks.warn(f"{self._document.name_of(target)} is ignored, because {missing[0]}")
            return
        if target.get("maskContentUnits" if is_mask else "clipPathUnits") == _OF_THE_BOX:
            content = Node(content.matrix @ onto(bounds()), content.children)
        kinds = keyword(own.style, "mask-type"), keyword(user.style, "mask-mode")
        yield Mask(content, by_luminance=is_mask and "alpha" not in kinds)
        if is_mask:
            yield window(_region(target, own.style, user.units, bounds))
        yield from self.on(target, own._replace(depth=user.depth).entered(own.style), bounds)

    def _content(self, target: Element, user: Context) -> tuple[Node, Context]:
        """Returns what a mask draws. It is read once, so that its users share its outline in the mesh."""
        key = target, user.units
        if key not in self._contents:
            self._document.count(target)
            is_clip_path = tag_of(target) == "clipPath"
            own = user._replace(in_clip_path=is_clip_path).entered(self._cascade.style_in_place(target))
            content = Node(IDENTITY, self._children_of(target, own))
            if is_clip_path:
                content.matrix = transform_of(own.style, own.units, content.bounds, self._remarks.warn)
            self._contents[key] = content, own
        return self._contents[key]


def _region(mask: Element, style: Style, units: Units, bounds: Callable[[], Box]) -> Box:
    """Returns the rectangle outside which a mask hides all."""
    if mask.get("maskUnits", _OF_THE_BOX) != _OF_THE_BOX:
        return Box(*(units.get(_DEFAULT_REGION | style, name) for name in Box._fields))
    x, y, width, height = (Units(1.0, 1.0).get(_DEFAULT_REGION | style, name) for name in Box._fields)
    box = bounds()
    return Box(box.x + x * box.width, box.y + y * box.height, width * box.width, height * box.height)


def _left_out(node: Node) -> Iterator[str]:
    yield from node.left_out
    for child in node.children:
        yield from _left_out(child)
