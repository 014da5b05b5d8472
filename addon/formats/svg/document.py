"""An SVG file as a tree that is known to be within the limits. No other file is ever opened."""

from __future__ import annotations

import gzip
import io
import itertools
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from ...core.model.errors import OutlineError
from ..limits import File, check_limit, read_within
from .limits import MAX_DEPTH, MAX_ELEMENTS, MAX_MEGABYTES, MAX_NUMBERS, TOO_DEEP

GROUPS = frozenset({"a", "g", "svg", "switch", "symbol"})

_HTML_LINK = "{http://www.w3.org/1999/xhtml}link"
_GZIP = b"\x1f\x8b"
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")  # only to count them


def tag_of(element: Element) -> str:
    """Returns the SVG name. Elements of other namespaces keep theirs, and so match nothing."""
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def href_of(element: Element) -> str:
    return element.get("href", element.get("{http://www.w3.org/1999/xlink}href", "")).strip()


class _Expansion(NamedTuple):
    """Holds the size of all that an element draws."""

    elements: int
    levels: int
    numbers: int


class Document:
    def __init__(self, file: File) -> None:
        builder = _BoundedBuilder()
        self.root = _parse(file, builder)
        self.links_style_sheet, self.names_illustrator = builder.links_style_sheet, builder.names_illustrator
        if tag_of(self.root) != "svg":
            raise OutlineError(f"not an SVG file: its root element is <{tag_of(self.root)}>")
        self._by_id = {element.get("id"): element for element in reversed(list(self.root.iter()))}
        self.circular_uses = self._circular_uses()
        self._expansions: dict[Element, _Expansion] = {}
        self._elements = self._numbers = 0
        self.count([self.root])

    def count(self, elements: Iterable[Element]) -> None:
        """Adds all that these draw to the file's totals, before they are read, so a refusal is quick."""
        for element in elements:
            expansion = self._expansion(element, 0)
            self._elements += expansion.elements
            self._numbers += expansion.numbers
        check_limit(self._elements, MAX_ELEMENTS, "<use> expands to", "elements")
        check_limit(self._numbers, MAX_NUMBERS, "the paths it draws hold", "numbers")

    def name_of(self, element: Element) -> str:
        """Returns how a message names the element: by its id, or else by its place among its kind."""
        tag, name = tag_of(element), element.get("id")
        return f'<{tag} id="{name}">' if name else f"<{tag}> number {self._ordinals[element]}"

    @cached_property
    def _ordinals(self) -> dict[Element, int]:
        counters: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
        return {element: next(counters[element.tag]) for element in self.root.iter()}

    def find(self, url: str) -> Element | None:
        """Returns the element that "#id" names. Any other URL leads nowhere."""
        return self._by_id.get(unquote(url[1:])) if url.startswith("#") else None

    def _circular_uses(self) -> set[Element]:
        """Returns each `<use>` that would draw itself, from Tarjan's strongly connected components."""
        circular: set[Element] = set()
        stack: list[Element] = []
        lowest: dict[Element, float] = {}  # the lowest place on the stack that each leads to

        def visit(element: Element, depth: int) -> float:
            if depth >= MAX_DEPTH:
                raise OutlineError(TOO_DEEP)
            if element not in lowest:
                place = lowest[element] = len(stack)
                stack.append(element)
                children = self._drawn_by(element)
                reached = min([visit(child, depth + 1) for child in children], default=math.inf)
                if reached <= place and tag_of(element) == "use":
                    circular.add(element)
                lowest[element] = reached
                while reached >= place and len(stack) > place:
                    lowest[stack.pop()] = math.inf
            return lowest[element]

        for element in self.root.iter():
            if tag_of(element) == "use":
                visit(element, 0)
        return circular

    def _expansion(self, element: Element, depth: int) -> _Expansion:
        if depth >= MAX_DEPTH:
            raise OutlineError(TOO_DEEP)
        if element not in self._expansions:
            children = [] if element in self.circular_uses else self._drawn_by(element)
            parts = [self._expansion(child, depth + 1) for child in children]
            _, own_numbers = _NUMBER.subn("", element.get("d", element.get("points", "")))
            total = self._expansions[element] = _Expansion(
                elements=1 + sum(part.elements for part in parts),
                levels=1 + max((part.levels for part in parts), default=0),
                numbers=own_numbers + sum(part.numbers for part in parts),
            )
            if total.levels > MAX_DEPTH:
                raise OutlineError(TOO_DEEP)
        return self._expansions[element]

    def _drawn_by(self, element: Element) -> list[Element]:
        if tag_of(element) == "use":
            target = self.find(href_of(element))
            return [] if target is None else [target]
        return [child for child in element if tag_of(child) != "symbol"] if tag_of(element) in GROUPS else []


def _parse(file: File, builder: TreeBuilder) -> Element:
    data = read_within(file, MAX_MEGABYTES)
    parser = XMLParser(target=builder)
    try:
        parser.feed(_unpacked(data) if data.startswith(_GZIP) else data)
        root: Element = parser.close()
    except OutlineError:
        raise
    except ParseError as error:
        raise OutlineError(f"malformed XML: {error}") from error
    except (LookupError, ValueError) as error:
        raise OutlineError(f"its encoding cannot be read ({error}); save it as UTF-8") from error
    return root


def _unpacked(data: bytes) -> bytes:
    """Returns the content of an .svgz file, of which no more than the limit is ever unpacked."""
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_MEGABYTES * 1_000_000 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise OutlineError(f"the compressed file is damaged: {error}") from error
    check_limit(len(content) / 1e6, MAX_MEGABYTES, "it unpacks to", "MB")
    return content


class _BoundedBuilder(TreeBuilder):
    """Holds counts by which it stops the parser at the first limit, before the tree fills the memory."""

    _elements = _depth = _characters = 0
    links_style_sheet = names_illustrator = False

    def start(self, tag: str, attributes: dict[Any, Any], /) -> Element:
        self._elements += 1
        self._depth += 1
        check_limit(self._elements, MAX_ELEMENTS, "the file has", "elements")
        if self._depth > MAX_DEPTH:
            raise OutlineError(TOO_DEEP)
        self.links_style_sheet |= tag == _HTML_LINK and attributes.get("rel") == "stylesheet"
        self._count(sum(map(len, attributes.values())))
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)

    def data(self, text: str, /) -> None:
        self._count(len(text))
        super().data(text)

    def pi(self, target: str, text: str | None = None, /) -> Any:
        self.links_style_sheet |= target == "xml-stylesheet"

    def comment(self, text: str | None, /) -> Any:
        # A comment further down belongs to a drawing that was pasted in.
        self.names_illustrator |= self._depth <= 1 and "Generator: Adobe Illustrator" in (text or "")

    def _count(self, characters: int) -> None:
        self._characters += characters
        check_limit(self._characters / 1e6, MAX_MEGABYTES, "its entities expand to", "MB")
