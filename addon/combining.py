"""Several objects in and one object out: their union, difference, intersection or stack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import bpy

from .core.base.progress import no_progress
from .core.model.errors import NoAreaError, OutlineError
from .core.model.mesh import Mesh
from .core.model.options import Options
from .core.pipeline import fill_combined, fill_outlines
from .filling import check_any, skip_warning
from .live import Recipe, follow
from .scene.cutouts import Picture, show_pictures
from .scene.objects import create_objects, remove_objects
from .scene.progress import progress_indicator
from .sources import Source, read_placed
from .sources.operands import OperandSources, operands_of


@dataclass
class CombinedPlan:
    """The one mesh that a combined fill will make. Nothing in the file changes until `create`."""

    combine: str
    options: Options
    live: bool
    selection: bool
    objects: list[bpy.types.Object] = field(default_factory=list)  # none if there is to be no result
    operands: OperandSources = field(default_factory=lambda: OperandSources([], [], (), ()))
    fills: list[Mesh | None] = field(default_factory=list)  # one at most; None for an empty mesh
    skipped: list[OutlineError] = field(default_factory=list)
    picture: Picture | None = None  # the first source's, if the result lies within it

    def warnings(self) -> list[str]:
        """The objects that were skipped, and what stays unfilled in the others."""
        unfilled = [warning for fill in self.fills if fill for warning in fill.warnings]
        return [*map(skip_warning, self.skipped), *self.operands.warnings, *unfilled]

    def create(self) -> list[bpy.types.Object]:
        """The new mesh object, in the place and the collections of the first source."""
        if not self.objects:
            return []
        (fill,) = self.fills
        used = int(fill.materials.max()) + 1 if fill else 1  # a cutter's materials are not wanted
        results = create_objects(self.objects[:1], [self.operands.materials[:used]], [fill], no_progress)
        try:
            show_pictures(results, [self.picture], self.fills)
            if self.live:
                recipe = Recipe(results[0], None, self.options, self.operands.materials, combine=self.combine)
                follow(recipe, fill, self.objects, self.selection)
        except BaseException:
            remove_objects(results)
            raise
        return results


def plan_combined(
    objects: Sequence[bpy.types.Object],
    combine: str,
    options: Options,
    *,
    live: bool,
    skip_errors: bool,
    selection: bool = False,
) -> CombinedPlan:
    """Read the objects, or with `selection` their loops selected in Edit Mode, and fill them as one.

    Raises `OutlineError`. With `skip_errors` the plan notes it: an object that is broken in itself is
    left out, and any other fault, or one in the first object of a difference, leaves no result.
    """
    check_any(objects)
    plan = CombinedPlan(combine, options, live, selection)
    read, matrices = read_placed(objects, selection=selection)
    sources = {
        index: each.for_options(options) for index, each in enumerate(read) if isinstance(each, Source)
    }

    def skip(error: OutlineError, index: int, is_own_fault: bool = True) -> None:
        error.index = index
        if not skip_errors:
            raise error
        plan.skipped.append(error)
        sources.pop(index, None)
        if not is_own_fault or (combine == "DIFFERENCE" and index == 0):
            sources.clear()

    for index, unread in enumerate(read):
        if isinstance(unread, OutlineError):
            skip(unread, index)
    while kept := list(sources):
        try:
            plan.operands = operands_of([objects[k].name for k in kept], [*sources.values()], matrices[kept])
            plan.fills = [_filled(plan.operands, combine, options)]
        except OutlineError as error:
            if not (live and isinstance(error, NoAreaError)):
                index = kept[error.index]
                skip(error, index, skip_errors and _is_own_fault(error, sources[index], options))
                continue
            plan.fills = [None]  # an animation often grows out of nothing
        plan.objects = [objects[index] for index in kept]
        plan.picture = sources[kept[0]].picture if combine in ("DIFFERENCE", "INTERSECT") else None
        break
    return plan


def _filled(operands: OperandSources, combine: str, options: Options) -> Mesh:
    with progress_indicator(0, 1) as progress:
        fill = fill_combined(operands.outlines, operands.names, combine, options, progress)
    if isinstance(fill, OutlineError):
        raise fill
    return fill


def _is_own_fault(error: OutlineError, source: Source, options: Options) -> bool:
    """Whether the source that a combination's error names fails by itself too.

    To be open is no fault here, since it may be one piece of an outline that has a gap elsewhere.
    """
    (alone,) = fill_outlines([replace(source.outline, closed=None)], options)
    return not isinstance(error, NoAreaError) and type(alone) is OutlineError
