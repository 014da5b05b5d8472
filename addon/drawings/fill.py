"""Places a drawing and fills it, in the XY plane and facing +Z."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.arrangement.lines import Figure
from ..core.base.arrays import Floats
from ..core.base.vectors import box_of
from ..core.batching import Progress, no_progress
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.model.outline import Fill, Outline
from ..core.model.regions import EMPTY, Regions
from ..core.model.wording import how_to_set, option_name
from ..core.pipeline import fill_outlines, fill_regions, find_regions
from ..formats.colors import Color
from ..formats.drawing import Drawing, MapOrigin, Texture
from ..formats.flatten import TOLERANCE
from ..formats.limits import MAX_WHOLE_SHAPES
from ..formats.settings import ImportSettings
from .background import background_notes, uncut_warnings
from .mosaic import Painter
from .parts import Plan, owners_of, plan_parts, shapes_by_part
from .slivers import without_slivers
from .stack import join_line_work, stack_of

_GRID_BITS = 22  # two short of float32's
_ERRORS_SHOWN = 5
_SAME_BOX = 1e-6  # a few steps of that grid


@dataclass
class Part:
    """What becomes one object."""

    fill: Fill
    colors: list[Color | None]  # per material
    name: str = ""  # its own, if it has one
    suffix: str = ""  # else it is named as the file, with this after it
    properties: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Artwork:
    """A filled drawing."""

    parts: list[Part]
    warnings: list[str]
    notes: list[str]
    gaps_closed: int
    map_origin: MapOrigin | None
    texture: Texture | None
    box: Floats  # (2, 2) round what is filled before reshaping, in the drawing's units


def fill_drawing(
    drawing: Drawing,
    options: Options,
    settings: ImportSettings,
    metres_per_unit: float = 1.0,
    progress: Progress = no_progress,
) -> Artwork:
    """The lengths in `options` and `settings` are in the output's units, each `metres_per_unit` long."""
    if not drawing.shapes:
        raise _nothing_to_fill(drawing, drawing.skipped)
    if drawing.parts_overlap and settings.parts == "SHAPE" and len(drawing.shapes) > MAX_WHOLE_SHAPES:
        raise OutlineError(
            f"it would be {len(drawing.shapes):,} objects, and the limit is {MAX_WHOLE_SHAPES:,}; "
            + how_to_set("parts", "one")
        )
    try:
        if drawing.parts_overlap and settings.parts == "SHAPE" and drawing.frame is not None:
            return _whole_shapes(drawing, drawing.frame, options, settings, metres_per_unit, progress)
        if drawing.parts_overlap and settings.parts != "ONE":
            return _whole_parts(drawing, options, settings, metres_per_unit)
        return _artwork(drawing, options, settings, metres_per_unit)
    except NoAreaError as error:
        unseen = Counter({"without visible area": len(drawing.shapes)})
        raise _nothing_to_fill(drawing, drawing.skipped + unseen) from error


def _whole_parts(
    drawing: Drawing, options: Options, settings: ImportSettings, metres_per_unit: float
) -> Artwork:
    """Fills each part by itself, all at one scale. One that cannot be filled gets a warning."""
    groups = shapes_by_part(drawing.shapes, settings.parts)

    def filled_within(frame: Floats) -> Artwork:
        artworks, errors = [], {}
        for label, shapes in groups:
            alone = replace(drawing, shapes=shapes, frame=frame, warnings=[], notes=[])
            try:
                artworks.append(_artwork(alone, options, settings, metres_per_unit))
            except OutlineError as error:
                errors[f"{label} is left out: {error.cause}"] = error
        if not artworks:
            raise next(iter(errors.values()))
        parts = [part for artwork in artworks for part in artwork.parts]
        if settings.parts == "SHAPE":
            parts = [replace(part, suffix=str(number)) for number, part in enumerate(parts, 1)]
        return replace(
            artworks[0],
            parts=parts,
            warnings=[*drawing.warnings, *errors, *(text for each in artworks for text in each.warnings)],
            notes=drawing.notes,
            gaps_closed=sum(artwork.gaps_closed for artwork in artworks),
            box=box_of(np.concatenate([artwork.box for artwork in artworks])),
        )

    expected = box_of(np.concatenate([shape.points for shape in drawing.shapes]))
    artwork = filled_within(expected)
    stays = settings.keep_size and settings.origin == "KEEP"
    if stays or abs(artwork.box - expected).max() <= _SAME_BOX * _size(expected):
        return artwork
    return filled_within(artwork.box)


def _whole_shapes(
    drawing: Drawing,
    frame: Floats,
    options: Options,
    settings: ImportSettings,
    metres_per_unit: float,
    progress: Progress,
) -> Artwork:
    """Fills each shape by itself, all in one batch: a map may have a hundred thousand."""
    anchor, scale = settings.placement.fit(frame, _true_scale(drawing, metres_per_unit))
    box = box_of(np.concatenate([shape.points for shape in drawing.shapes]))
    size = _size(box) * scale
    outlines = [
        Outline(
            _snapped((shape.points - anchor) * scale, size),
            shape.starts,
            shape.closed,
            fill_rule=shape.fill_rule if shape.closed is None else "EVEN_ODD",  # lines are stroked as drawn
            thicknesses=[shape.thickness * scale] if shape.thickness else None,
        )
        for shape in drawing.shapes
    ]
    parts, errors = [], []
    for shape, fill in zip(drawing.shapes, fill_outlines(outlines, options, progress), strict=True):
        if isinstance(fill, OutlineError):
            errors.append((shape.name, fill))
        else:
            parts.append(Part(fill, [shape.color], shape.name, properties=shape.properties or {}))
    if not parts:
        raise errors[0][1]
    warnings = [f'"{name}" is left out: {error.cause}' for name, error in errors[:_ERRORS_SHOWN]]
    if len(errors) > _ERRORS_SHOWN:
        warnings.append(f"{len(errors):,} of {len(outlines):,} shapes are left out in all")
    warnings += [f'"{part.name}": {text}' for part in parts for text in part.fill.warnings]
    gaps_closed = sum(part.fill.gaps_closed for part in parts)
    return Artwork(
        parts, drawing.warnings + warnings, drawing.notes, gaps_closed, drawing.map_origin, None, box
    )


def _artwork(drawing: Drawing, options: Options, settings: ImportSettings, metres_per_unit: float) -> Artwork:
    placement = settings.placement
    true_scale = _true_scale(drawing, metres_per_unit)
    frame = drawing.page if placement.bounds == "PAGE" and drawing.page is not None else drawing.frame

    def fitted(points: Floats) -> tuple[Floats, float]:
        return placement.fit(points if frame is None else frame, true_scale)

    # Solids that overlap are as high as the highest, so that one goes on top.
    shapes = sorted(drawing.shapes, key=lambda shape: shape.thickness or 0.0)
    _, scale = fitted(np.concatenate([shape.points for shape in shapes]))
    joined = join_line_work(shapes, scale, options)
    stack = stack_of(shapes, joined.rings_of)
    painter = Painter(stack, options.fill_rule, owners_of(shapes, settings.parts), settings.cut_colors())
    if not len(stack.painted_points):
        raise NoAreaError("it has no points")
    expected = box_of(stack.painted_points)
    if drawing.page is not None:
        expected = expected.clip(*drawing.page)

    def arranged(anchor: Floats, scale: float) -> Figure:
        points = _snapped((stack.points - anchor) * scale, _size(expected) * scale)
        outline = Outline(points, stack.starts, stack.closed, materials=stack.ring_layer, paint=painter.paint)
        return find_regions(outline, options)

    anchor, scale = fitted(expected)
    try:
        figure = arranged(anchor, scale)
    except NoAreaError as error:
        if painter.colors_cut:
            raise OutlineError("nothing to fill: all that it shows is in a cut color") from error
        if joined.warnings:
            raise OutlineError("; ".join(["nothing to fill", *joined.warnings])) from error
        raise
    # Only the regions tell which points are seen: spikes, cropped parts and rings that cancel are not.
    seen = box_of(figure.points()[:, :2]) / scale + anchor
    if abs(seen - expected).max() > _SAME_BOX * _size(expected):
        right_anchor, right_scale = fitted(seen)
        if right_scale != scale or (right_anchor != anchor).any():
            anchor, scale = right_anchor, right_scale
            figure = arranged(anchor, scale)

    is_mosaic = not drawing.parts_overlap and (len(painter.tiles) > 1 or painter.colors_cut)
    if (
        is_mosaic
        and len(figure.regions.tails)
        and (options.thickness or settings.step or settings.parts != "ONE")
    ):
        figure = figure._replace(
            regions=without_slivers(figure.regions, painter, TOLERANCE * _size(seen), scale)
        )
    shown = {*figure.regions.sides().labels.tolist(), *figure.lines.left.tolist()}
    plans = plan_parts(painter, shown, settings.parts, options.thickness, settings.step, scale)
    fills = fill_regions(figure, [plan.thicknesses for plan in plans], options)
    parts = [_part(plan, fill, painter) for plan, fill in zip(plans, fills, strict=True) if fill]
    if not parts:
        raise OutlineError(f"nothing is left of it after the {option_name('offset')}; bring that closer to 0")
    for fill in (part.fill for part in parts):
        if drawing.texture and drawing.page is not None and fill.uvs is not None:
            points = fill.vertices[:, :2].astype(np.float64) / scale + anchor
            fill.uvs = ((points - drawing.page[0]) / np.ptp(drawing.page, axis=0))[fill.corners]
    slab = [] if settings.step else background_notes(painter, drawing.page, _area(figure.regions) / scale**2)
    return Artwork(
        parts=parts,
        warnings=[
            *drawing.warnings,
            *dict.fromkeys(text for shape in painter.seen_shapes() for text in shape.warnings),
            *uncut_warnings(painter, settings.cut_colors()),
            *joined.warnings,
            *dict.fromkeys(text for part in parts for text in part.fill.warnings),
        ],
        notes=[*drawing.notes, *slab],
        gaps_closed=joined.gaps_closed,
        map_origin=drawing.map_origin,
        texture=drawing.texture,
        box=seen,
    )


def _true_scale(drawing: Drawing, metres_per_unit: float) -> float:
    return drawing.metres_per_unit / metres_per_unit if drawing.metres_per_unit else 1.0


def _part(plan: Plan, fill: Fill, painter: Painter) -> Part:
    """The fill's materials are the plan's tiles. They become one per colour that is left."""
    colors = [painter.tiles[label].color for label in plan.thicknesses]
    if len(colors) > 1:
        used = dict.fromkeys(colors[tile] for tile in np.unique(fill.materials).tolist())
        slots = {color: slot for slot, color in enumerate(used)}
        fill.materials = np.array([slots.get(color, 0) for color in colors])[fill.materials]
        colors = list(used)
    return Part(fill, colors, plan.name, plan.suffix, plan.properties)


def _area(regions: Regions) -> float:
    xy, is_rim = regions.vertices.xy, regions.right == EMPTY
    return float((xy[regions.tails].conj() * xy[regions.heads]).imag[is_rim].sum()) / 2


def _size(points: Floats) -> float:
    return float(np.ptp(points, axis=0).max())


def _snapped(points: Floats, size: float) -> Floats:
    """On an even grid, so that points which differ only by rounding merge, near the origin too."""
    step = math.ldexp(1.0, math.frexp(size)[1] - _GRID_BITS)
    with np.errstate(over="ignore"):  # the core refuses what is not finite
        snapped: Floats = (np.round(points / step) * step).astype(np.float32)
    return snapped


def _nothing_to_fill(drawing: Drawing, skipped: Counter[str]) -> OutlineError:
    reasons = [
        f"{count} element is {what}" if count == 1 else f"{count} elements are {what}"
        for what, count in skipped.items()
    ]
    return NoAreaError(
        "nothing to fill: " + "; ".join([*(reasons or ["it has no shapes"]), *drawing.warnings])
    )
