"""Places a drawing and fills it, in the XY plane and facing +Z."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from ..core.base.arrays import Floats, distinct
from ..core.base.keys import pack, unpack
from ..core.base.progress import Progress, no_progress, step_of
from ..core.base.vectors import box_of
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.figure import Figure
from ..core.model.labels import Labels
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.wording import how_to_set
from ..core.pipeline import figures_of, meshes_of
from ..formats.drawing import Drawing
from ..formats.flatten import TOLERANCE, snapped
from ..formats.limits import MAX_WHOLE_SHAPES
from ..formats.model import Model
from ..formats.settings import ImportSettings
from .background import background_notes
from .groups import Group, MapFeature, Mosaic, grouped
from .lines import as_used
from .objects import Plan, Row
from .slivers import without_slivers

_ERRORS_SHOWN = 5  # a map may have thousands of broken features; the rest are counted
_GRID_BITS = 22  # two short of float32's, so that points which differ only by rounding merge
_SAME_BOX = 1e-6  # of its size: a few steps of the grid that points are snapped to


def fill_drawing(
    drawing: Drawing,
    options: Options,
    settings: ImportSettings,
    metres_per_unit: float = 1.0,
    progress: Progress = no_progress,
) -> Model:
    """Returns the filled drawing. Lengths are in the output's units, each `metres_per_unit` long.

    Where the drawing is several groups of shapes, one that cannot be filled is left out with a warning.
    """
    drawing = as_used(drawing, options, settings, metres_per_unit)
    if options.base:  # one plate carries all, so the objects on it cannot overlap
        drawing.parts_overlap = False
    if not drawing.shapes:
        raise _nothing_to_fill(drawing, drawing.skipped)
    if drawing.parts_overlap and settings.parts == "SHAPE" and len(drawing.shapes) > MAX_WHOLE_SHAPES:
        raise OutlineError(
            f"it would be {len(drawing.shapes):,} objects, and the limit is {MAX_WHOLE_SHAPES:,}; "
            + how_to_set("parts", "one")
        )
    filling = _Filling(drawing, options, settings, metres_per_unit)
    groups, done = filling.groups(), 0
    for figure in filling.figures(groups) if groups else ():
        report = step_of(progress, done / len(groups), (done + len(figure)) / len(groups))
        filling.add_meshes(figure, groups[done : done + len(figure)], report)
        done += len(figure)
    return filling.finished()


class _Filling:
    """Holds the work on one drawing: where it is placed, and what has come of it so far."""

    def __init__(
        self, drawing: Drawing, options: Options, settings: ImportSettings, metres_per_unit: float
    ) -> None:
        self._drawing, self._options, self._settings = drawing, options, settings
        self._true_scale = drawing.metres_per_unit / metres_per_unit if drawing.metres_per_unit else 1.0
        self._result = Model([], [], [*drawing.notes], 0, drawing.map_origin, drawing.texture)
        self._errors: list[tuple[str, OutlineError]] = []
        self._box = box_of(np.concatenate([shape.points for shape in drawing.shapes]))
        self._anchor, self._scale = self._fitted(self._box)

    def _fitted(self, box: Floats) -> tuple[Floats, float]:
        """Returns the anchor and the scale that place the drawing, if it fills this box."""
        drawing, placement = self._drawing, self._settings.placement
        frame = drawing.page if placement.bounds == "PAGE" and drawing.page is not None else drawing.frame
        return placement.fit(box if frame is None else frame, self._true_scale)

    def groups(self) -> list[Group]:
        """Returns each group whose lines could be joined."""
        drawing, settings = self._drawing, self._settings
        if drawing.is_map and drawing.parts_overlap:
            return [MapFeature(shape, self._box) for shape in drawing.shapes]
        groups: list[Group] = []
        for name, shapes in grouped(drawing, settings.parts):
            try:
                group = Mosaic(name, shapes, self._scale, self._options, settings)
            except OutlineError as error:
                self._errors.append((name, error))
            else:
                group.box = group.box if drawing.page is None else group.box.clip(*drawing.page)
                groups.append(group)
        return groups

    def figures(self, groups: list[Group]) -> list[Figure]:
        """Returns the groups arranged where they are to lie.

        Size and origin refer to what is seen, which only the figures tell: spikes, cropped parts and rings
        that cancel are not. Crossings are rounded where they are stored, so a figure cannot be moved, and a
        drawing that shows less than it draws is arranged anew.
        """
        self._box = box_of(np.concatenate([group.box for group in groups]))
        anchor, scale = self._anchor, self._scale = self._fitted(self._box)
        figures = self._arranged(groups)
        if len(points := np.concatenate([figure.visible_points()[:, :2] for figure in figures])):
            drawn, self._box = self._box, box_of(points) / scale + anchor
            if abs(self._box - drawn).max() > _SAME_BOX * _size_of(drawn):
                self._anchor, self._scale = self._fitted(self._box)
        is_in_place = self._scale == scale and (self._anchor == anchor).all()
        return figures if is_in_place else self._arranged(groups)

    def _arranged(self, groups: list[Group]) -> list[Figure]:
        with np.errstate(over="ignore"):  # the core refuses what is not finite
            outlines = [self._placed(group) for group in groups]
        return list(figures_of(outlines, self._options))

    def _placed(self, group: Group) -> Outline:
        outline, size = group.outline(), _size_of(group.box) * self._scale
        points = (outline.points - self._anchor) * self._scale
        outline.points = snapped(points, size, _GRID_BITS).astype(np.float32)
        return outline

    def add_meshes(self, figure: Figure, groups: list[Group], progress: Progress) -> None:
        """Adds the objects of the groups that are the figure's shapes."""
        if not self._drawing.parts_overlap and isinstance(groups[0], Mosaic) and not figure.is_empty:
            figure = self._tidied(figure, groups[0])
        shown = _shown_labels(figure)
        plans = [group.plan(labels, self._scale) for group, labels in zip(groups, shown, strict=True)]
        found = meshes_of(replace(figure, labels=self._labels(plans)), self._options, progress)
        for group, labels, plan, fills in zip(groups, shown, plans, found, strict=True):
            if isinstance(fills, NoAreaError) and isinstance(group, Mosaic):
                fills = group.explained(fills, labels)
            if isinstance(fills, OutlineError):
                self._errors.append((group.name, fills))
                continue
            first = next(iter(fills.values()))
            self._result.objects += [plan.filled(number, fill) for number, fill in fills.items()]
            self._result.warnings += group.warnings(first.warnings)
            self._result.gaps_closed += group.gaps_closed + first.gaps_closed

    def _tidied(self, figure: Figure, group: Mosaic) -> Figure:
        """Returns the figure of a whole painted drawing, without slivers if they would show."""
        painter, settings, regions = group.painter, self._settings, figure.regions
        has_borders = len(regions.tails) and (len(painter.appearances) > 1 or painter.colors_cut)
        if has_borders and (self._options.makes_solid or settings.step or settings.parts != "ONE"):
            regions = without_slivers(regions, painter, TOLERANCE * _size_of(self._box), self._scale)
        if not settings.step:
            self._result.notes += background_notes(painter, self._drawing.page, regions, self._scale)
        return replace(figure, regions=regions)

    def _labels(self, plans: list[Plan]) -> Labels:
        """Returns the labels of the groups that have these plans."""
        rows = [plan.labels or [Row(0, 0, 0.0)] for plan in plans]  # one that shows nothing has a label too
        columns = map(np.array, zip(*chain.from_iterable(rows), strict=True))
        labels = Labels.plain(np.array([len(each) for each in rows]))
        labels = labels._replace(**dict(zip(Row._fields, columns, strict=True)))
        if self._drawing.texture and (page := self._drawing.page) is not None:
            uvs = np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])
            corners = (page[0] + uvs * (page[1] - page[0]) - self._anchor) * self._scale
            return labels.with_uv_map(0, corners, uvs)
        return labels

    def finished(self) -> Model:
        """Returns the model of the filled groups, or raises the first group's error if none was filled."""
        drawing, result, errors = self._drawing, self._result, self._errors
        if not result.objects:
            if isinstance(errors[0][1], NoAreaError):
                unseen = Counter({"without visible area": len(drawing.shapes)})
                raise _nothing_to_fill(drawing, drawing.skipped + unseen) from errors[0][1]
            raise errors[0][1]
        left_out = [f"{name} is left out: {error.cause}" for name, error in errors[:_ERRORS_SHOWN]]
        if len(errors) > _ERRORS_SHOWN:
            total = len(errors) + len(result.objects)
            left_out.append(f"{len(errors):,} of {total:,} shapes are left out in all")
        if drawing.parts_overlap and self._settings.parts == "SHAPE":
            for number, obj in enumerate(result.objects, 1):
                obj.suffix = obj.suffix and str(number)
        return replace(result, warnings=[*drawing.warnings, *left_out, *result.warnings])


def _shown_labels(figure: Figure) -> list[set[int]]:
    """Returns the labels that each shape has on some edge."""
    shown: list[set[int]] = [set() for _ in figure.shapes]
    for edges in (figure.regions, figure.stroked):
        sides = edges.sides()
        owner = figure.planes.shape[edges.vertices.patch[sides.tails]]
        shapes, labels = unpack(distinct(pack(owner, sides.labels)))
        for shape, label in zip(shapes.tolist(), labels.tolist(), strict=True):
            shown[shape].add(label)
    return shown


def _size_of(box: Floats) -> float:
    """Returns the longer side of a (2, 2) box."""
    (left, bottom), (right, top) = box.tolist()
    return float(max(right - left, top - bottom))


def _nothing_to_fill(drawing: Drawing, skipped: Counter[str]) -> OutlineError:
    reasons = [
        f"{count} element is {what}" if count == 1 else f"{count} elements are {what}"
        for what, count in skipped.items()
    ]
    return NoAreaError(
        "nothing to fill: " + "; ".join([*(reasons or ["it has no shapes"]), *drawing.warnings])
    )
