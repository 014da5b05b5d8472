"""An SVG file as a drawing, in pixels from the first page's top left corner."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import Floats
from ...core.base.vectors import box_of
from ...core.model.errors import OutlineError
from ..drawing import Drawing, Shape
from ..limits import File
from ..settings import Host, ImportSettings
from ..units import METRES
from . import laser
from .document import Document
from .gradients import check_gradient_count
from .layout import Graphic, lay_out
from .pages import maker_of
from .shapes import shapes_of
from .tree import Remarks
from .unsupported import NON_SCALING_STROKE
from .values import CSS_INCH
from .walk import read_tree

_THINNEST = 2e-6  # of the drawing's size: a few steps of the grid that points are rounded to
_NO_PAGE = np.array([[[-np.inf] * 2, [np.inf] * 2]])
_MOST_WARNINGS = 20  # about a screenful; a file may have one for every element


def read(file: File, settings: ImportSettings, host: Host) -> Drawing:
    document, remarks = Document(file), Remarks()
    if not settings.colors:
        check_gradient_count(document)
    maker = maker_of(document)
    inch = maker.inch if maker else CSS_INCH
    try:
        with np.errstate(all="ignore"):  # the layout leaves out what overflows
            root, boxes, user_unit = read_tree(document, inch, remarks)
            corners = [[(x, -y - height), (x + width, -y)] for x, y, width, height in boxes]
            pages = np.array(corners) if boxes else _NO_PAGE
            graphics = lay_out(root, pages, remarks)
    except RecursionError as error:  # the depth of elements is limited, so this is tinycss2 or cssselect2
        raise OutlineError("its CSS is nested too deeply to be read") from error
    lines = [graphic for graphic in graphics if graphic.is_painted_stroke]
    if lines and settings.strokes == "CUT":
        shapes = laser.cut_shapes(graphics, _size(lines, _NO_PAGE), remarks)
    else:
        if lines and settings.strokes == "SKIP":
            remarks.skipped["stroked, and strokes are skipped"] += len(lines)
            remarks.note("its strokes are skipped")
            graphics = [graphic for graphic in graphics if not graphic.is_painted_stroke]
        shapes = _picture(graphics, pages, remarks)
    if len(pages) > 1:
        remarks.note(f"it has {len(pages):,} pages, which lie as they do in Inkscape")
    unit = settings.metres_per_input_unit
    if maker and settings.keep_size and not unit:
        remarks.note(f"it is from {maker.name}, so its true size has {inch} pixels to the inch")
    warnings = list(remarks.warnings)
    if len(warnings) > _MOST_WARNINGS + 1:
        warnings[_MOST_WARNINGS:] = [f"there are {len(warnings) - _MOST_WARNINGS:,} more warnings"]
    return Drawing(
        shapes,
        unit / user_unit if unit else METRES["in"] / inch,
        box_of(pages.reshape(-1, 2)) if boxes else None,
        warnings=warnings,
        notes=list(remarks.notes),
        skipped=remarks.skipped,
    )


def _picture(graphics: list[Graphic], pages: Floats, remarks: Remarks) -> list[Shape]:
    """Returns the shapes of what a browser would show on the (k, 2, 2) pages."""
    graphics = [each for each in graphics if _has_width(each, remarks) and _reaches(each, pages, remarks)]
    painted = [graphic for graphic in graphics if graphic.place.part_of is None]
    if not painted:
        return []
    size = _size(painted, pages)
    laser.note_hairlines(painted, size, remarks)
    drawn = []
    for graphic in graphics:
        pen = graphic.ink.pen
        if pen and pen.width < size * _THINNEST:
            remarks.warn(f"strokes that are too thin for a mesh are left out: {laser.advice()}")
            continue
        drawn.append(graphic)
        for warning in graphic.place.effects:
            remarks.warn(warning)
        if pen and not pen.scales:
            remarks.warn(NON_SCALING_STROKE)
    return shapes_of(drawn, size, pages)


def _has_width(graphic: Graphic, remarks: Remarks) -> bool:
    if graphic.ink.pen and not graphic.ink.pen.width:
        remarks.skipped[f"stroked without width ({laser.advice()})"] += 1
        return False
    return True


def _reaches(graphic: Graphic, pages: Floats, remarks: Remarks) -> bool:
    low, high = graphic.box
    margin = graphic.ink.pen.reach if graphic.ink.pen else 0.0
    if ((low - margin <= pages[:, 1]) & (high + margin >= pages[:, 0])).all(axis=1).any():
        return True
    if graphic.place.part_of is None:
        remarks.skipped["outside the page"] += 1
        if not graphic.place.clips:  # else the author has cropped it on purpose
            remarks.note("shapes outside the page are left out, as a browser does not show them")
    return False


def _size(graphics: list[Graphic], pages: Floats) -> float:
    """Returns the longest side of what the graphics cover of the box round the pages."""
    boxes = np.array([graphic.box for graphic in graphics])
    margins = np.array([[graphic.ink.pen.width / 2 if graphic.ink.pen else 0.0] for graphic in graphics])
    box = np.array([(boxes[:, 0] - margins).min(axis=0), (boxes[:, 1] + margins).max(axis=0)])
    return float(np.ptp(box.clip(*box_of(pages.reshape(-1, 2))), axis=0).max()) or 1.0
