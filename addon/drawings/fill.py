"""Places a drawing and fills it, in the XY plane and facing +Z."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ..core.base.arrays import chunks, distinct
from ..core.base.keys import pack, unpack
from ..core.base.progress import Progress, no_progress, step_of
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.figure import Figure
from ..core.model.labels import Labels
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.target import Target
from ..core.model.wording import how_to_set
from ..core.pipeline import Meshes, figures_of, meshes_of
from ..formats.drawing import Drawing
from ..formats.flatten import TOLERANCE
from ..formats.limits import MAX_WHOLE_SHAPES
from ..formats.model import Model
from ..formats.settings import ImportSettings
from .background import background_notes
from .gradients import with_averages, with_images
from .groups import Group, MapFeature, Mosaic, grouped
from .lines import as_used
from .mirror import mirrored
from .objects import Plan, Row
from .palette import with_palette
from .placing import Placing
from .slivers import without_slivers
from .together import joined, parted

_ERRORS_SHOWN = 5  # a map may have thousands of broken features; the rest are counted
_JOINED_EDGES = 8192  # about as many as the core takes at once where it has the most work for each


def fill_drawing(
    drawing: Drawing,
    options: Options,
    settings: ImportSettings,
    metres_per_unit: float = 1.0,
    progress: Progress = no_progress,
    onto: Target | None = None,
) -> Model:
    """Returns the filled drawing. Lengths are in the output's units, each `metres_per_unit` long.

    Where the drawing is several groups of shapes, one that cannot be filled is left out with a warning.
    """
    filling = Filling(drawing, options, settings, metres_per_unit, onto)
    fill_together([filling], progress)
    return filling.finished()


def fill_together(fillings: Sequence[Filling], progress: Progress = no_progress) -> None:
    """Fills drawings of the same options, each as it would be alone. `finished` gives its model."""
    figures = _arranged(fillings)
    if moved := [each for each in fillings if each.placing.refit(figures[each])]:
        figures |= _arranged(moved)
    whose = [each for each in fillings for _ in figures[each]]
    labelled = [each.labelled(figure) for each in fillings for figure in figures[each]]
    edges = np.array([len(each.regions.tails) + len(each.stroked.tails) for each in labelled], np.int64)
    for batch in chunks(edges, _JOINED_EDGES) if labelled else ():
        report = step_of(progress, batch.start / len(labelled), batch.stop / len(labelled))
        found = iter(meshes_of(joined(labelled[batch]), fillings[0].options, report))
        for each, figure in zip(whose[batch], labelled[batch], strict=True):
            each.add_meshes(islice(found, len(figure)))


def _arranged(fillings: Sequence[Filling]) -> dict[Filling, list[Figure]]:
    outlines = [each.outlines() for each in fillings]
    figures = figures_of([*chain.from_iterable(outlines)], fillings[0].options)
    return dict(zip(fillings, parted(figures, [*map(len, outlines)]), strict=True))


class Filling:
    """Holds the work on one drawing: its groups, where it is placed, and what has come of it so far."""

    def __init__(
        self,
        drawing: Drawing,
        options: Options,
        settings: ImportSettings,
        metres_per_unit: float,
        onto: Target | None = None,
    ) -> None:
        if options.merges:  # the target is in it, and only once
            settings = replace(settings, parts="ONE")
        if drawing.texture:  # it has no colours to step or to cut
            settings = replace(settings, step=0.0, cut_color=())
        self._onto = onto
        drawing = as_used(
            mirrored(drawing) if settings.mirror else drawing, options, settings, metres_per_unit
        )
        drawing = with_averages(drawing, options, settings)
        is_one_cushion = options.inflate and settings.parts != "ONE" and not drawing.is_map
        if options.base or onto or is_one_cushion:  # the objects that share any of these cannot overlap
            drawing.parts_overlap = False
        if not drawing.shapes:
            raise _nothing_to_fill(drawing, drawing.skipped)
        if drawing.parts_overlap and settings.parts == "SHAPE" and len(drawing.shapes) > MAX_WHOLE_SHAPES:
            raise OutlineError(
                f"it would be {len(drawing.shapes):,} objects, and the limit is {MAX_WHOLE_SHAPES:,}; "
                + how_to_set("parts", "one")
            )
        self.placing = Placing(drawing, settings.placement, metres_per_unit)
        if settings.colors and not drawing.palette:
            drawing = with_palette(drawing, self.placing, options, settings)
        self._drawing, self.options, self._settings = drawing, options, settings
        self._result = Model([], [], [*drawing.notes], 0, drawing.map_origin, drawing.texture)
        self._errors: list[tuple[str, OutlineError]] = []
        self._groups = deque(self._grouped())  # those that are not labelled yet
        self._planned: deque[tuple[Group, set[int], Plan]] = deque()  # those that have no meshes yet
        if self._groups:
            self.placing.fit(np.concatenate([group.box for group in self._groups]))

    def _grouped(self) -> Iterator[Group]:
        """Yields each group whose lines could be joined."""
        drawing, settings = self._drawing, self._settings
        if drawing.is_map and drawing.parts_overlap:
            yield from (MapFeature(shape, self.placing.box) for shape in drawing.shapes)
            return
        for name, shapes in grouped(drawing, settings.parts):
            try:
                yield Mosaic(name, shapes, drawing, self.placing.scale, self.options, settings)
            except OutlineError as error:
                self._errors.append((name, error))

    def outlines(self) -> list[Outline]:
        """Returns each group's outline, where the drawing is now placed."""
        return [replace(self.placing.outline_of(group), onto=self._onto) for group in self._groups]

    def labelled(self, figure: Figure) -> Figure:
        """Returns the figure of the next groups, with what its labels stand for."""
        groups = [self._groups.popleft() for _ in figure.shapes]
        if not self._drawing.parts_overlap and isinstance(groups[0], Mosaic) and not figure.is_empty:
            figure = self._tidied(figure, groups[0])
        shown = _shown_labels(figure)
        plans = [group.plan(labels, self.placing.scale) for group, labels in zip(groups, shown, strict=True)]
        if isinstance(groups[0], Mosaic) and groups[0].painter.mixtures:  # only a painted drawing has any
            plans = [with_images(plans[0], groups[0].painter, figure, self.placing, self.options)]
        self._planned += zip(groups, shown, plans, strict=True)
        return replace(figure, labels=self._labels(plans))

    def add_meshes(self, found: Iterable[Meshes | OutlineError]) -> None:
        """Adds the objects of the next groups."""
        for fills in found:
            group, labels, plan = self._planned.popleft()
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
        if has_borders and (self.options.makes_solid or settings.step or settings.parts != "ONE"):
            regions = without_slivers(regions, painter, TOLERANCE * self.placing.size, self.placing.scale)
        if not settings.step:
            self._result.notes += background_notes(painter, self._drawing.page, regions, self.placing.scale)
        return replace(figure, regions=regions)

    def _labels(self, plans: list[Plan]) -> Labels:
        """Returns the labels of the groups that have these plans."""
        rows = [plan.labels or [Row(0, 0, 0.0)] for plan in plans]  # one that shows nothing has a label too
        columns = map(np.array, zip(*chain.from_iterable(rows), strict=True))
        labels = Labels.plain(np.array([len(each) for each in rows]))
        labels = labels._replace(**dict(zip(Row._fields, columns, strict=True)))
        is_even = (labels.thickness == self.options.thickness).all() and not labels.floor.any()
        if is_even and not (self.options.base or self._onto):  # its cached walls can then be stretched
            labels = labels._replace(thickness=np.full(len(labels.thickness), np.nan))
        if self._drawing.texture and (page := self._drawing.page) is not None:
            uvs = np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])
            corners = (page[0] + uvs * (page[1] - page[0]) - self.placing.anchor) * self.placing.scale
            return labels.with_uv_map(0, corners, abs((1, 0) - uvs) if self._settings.mirror else uvs)
        if uv_maps := plans[0].uv_maps:
            labels = labels._replace(uv_map=labels.uv_map.copy())
            labels.uv_map[[*uv_maps]] = [*uv_maps.values()]
        return labels

    def finished(self) -> Model:
        """Returns the model of the filled groups, or raises the first group's error if none was filled."""
        drawing, result, errors = self._drawing, self._result, self._errors
        if not result.objects:
            _, first = errors[0]
            if isinstance(first, NoAreaError):
                unseen = Counter({"without visible area": len(drawing.shapes)})
                raise _nothing_to_fill(drawing, drawing.skipped + unseen) from first
            first.cause = "; ".join([first.cause, *drawing.notes])  # a note may say what is missing
            raise first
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


def _nothing_to_fill(drawing: Drawing, skipped: Counter[str]) -> OutlineError:
    reasons = [
        f"{count} element is {what}" if count == 1 else f"{count} elements are {what}"
        for what, count in skipped.items()
    ]
    return NoAreaError(
        "nothing to fill: " + "; ".join([*(reasons or ["it has no shapes"]), *drawing.warnings])
    )
