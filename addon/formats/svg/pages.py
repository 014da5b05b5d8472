"""The size of a file's pixels, and its pages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..limits import check_limit
from .document import Document
from .geometry import Box
from .limits import MAX_PAGES
from .styles import Style, keyword
from .values import Units, is_fixed_length, numbers

_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_SODIPODI = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}"
_BEFORE_0_92 = re.compile(r"0\.([0-8]\d|9[01])")


class Maker(NamedTuple):
    """Holds a program whose inch is not a browser's."""

    name: str
    inch: int  # in pixels


def maker_of(document: Document) -> Maker | None:
    """Returns the program that saved the file, if it has an inch of its own."""
    if version := document.root.get(f"{_INKSCAPE}version"):  # first, as Inkscape keeps others' comments
        return Maker("Inkscape before 0.92", 90) if _BEFORE_0_92.match(version) else None
    return Maker("Illustrator", 72) if document.names_illustrator else None


def first_page(style: Style, units: Units, view_box: Box | None) -> Box | None:
    """Returns the page, if it has a size. A side that is left to the window follows from the view box."""
    sides = (keyword(style, name) for name in ("width", "height"))
    width, height = (units.length(side, 0.0) if is_fixed_length(side) else None for side in sides)
    if view_box:
        aspect = view_box.width / view_box.height
        if width is None:
            width = view_box.width if height is None else height * aspect
        if height is None:
            height = width / aspect
    return None if width is None or height is None else Box(0.0, 0.0, width, height)


def further_pages(document: Document, across: float, down: float) -> Iterator[Box]:
    """Yields Inkscape's pages after the first, in pixels. A user unit is `across` by `down` pixels."""
    pages = document.root.findall(f"{_SODIPODI}namedview/{_INKSCAPE}page")
    check_limit(len(pages), MAX_PAGES, "the file has", "pages")
    for page in pages if len(pages) > 1 else ():
        with suppress(ValueError):
            x, y, width, height = numbers(" ".join(page.get(name, "0") for name in Box._fields))
            if (x or y) and min(width, height) > 0:
                yield Box(x * across, y * down, width * across, height * down)
