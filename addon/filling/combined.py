"""One mesh of several sources."""

from __future__ import annotations

from dataclasses import replace

from ..core.base.arrays import Floats
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.pipeline import fill_combined, fill_outlines
from ..formats.model import Model, ModelObject
from ..pieces.islands import combined_pieces
from ..pieces.merged import with_pieces
from ..scene.progress import progress_indicator
from ..scene.target import TargetObject
from ..sources import Source, read_placed
from ..sources.operands import OperandSources, operands_of
from .merged import merged_with
from .plan import SHARE_OF_FILLING, FillPlan, Objects, ResultInput, result_name, result_of


def fill_as_one(plan: FillPlan, objects: Objects, target: TargetObject | None) -> None:
    """Puts the one mesh of the combined objects into the plan.

    Where errors are skipped, an object that is broken in itself is left out. Any other fault, or one in the
    first object of a difference, leaves no result.
    """
    read, matrices = read_placed(objects, plan.options, selection=plan.selection)
    sources = {k: each for k, each in enumerate(read) if isinstance(each, Source)}

    def leave_out(error: OutlineError, index: int, is_own_fault: bool = True) -> None:
        plan.skip(error, index)
        sources.pop(index, None)
        if not is_own_fault or (plan.combine == "DIFFERENCE" and index == 0):
            sources.clear()

    for index, unread in enumerate(read):
        if isinstance(unread, OutlineError):
            leave_out(unread, index)
    while (kept := list(sources)) and not plan.objects:
        try:
            _add_combined(
                plan, [objects[index] for index in kept], [*sources.values()], matrices[kept], target
            )
        except OutlineError as error:
            index = kept[error.index]
            leave_out(error, index, plan.skip_errors and _is_own_fault(error, sources[index], plan.options))


def _add_combined(
    plan: FillPlan, objects: Objects, sources: list[Source], matrices: Floats, target: TargetObject | None
) -> None:
    """Adds the combination of these sources to the model, or raises the error of the one at fault."""
    operands, fill = OperandSources([], [], (), ()), None
    try:
        operands = operands_of([obj.name for obj in objects], sources, matrices)
        operands.outlines[0].onto = target.under(matrices[0]) if target else None
        with progress_indicator(0, SHARE_OF_FILLING) as progress:
            found = fill_combined(operands.outlines, operands.names, plan.combine, plan.options, progress)
        if isinstance(found, OutlineError):
            raise found
        fill = found
    except NoAreaError:
        if not plan.live:  # an animation often grows out of nothing
            raise
    used = int(fill.materials.max()) + 1 if fill else 1  # a cutter's materials are not wanted
    picture = sources[0].picture if plan.combine in ("DIFFERENCE", "INTERSECT") else None  # it lies within it
    if fill and target and plan.options.merges:
        whole, slots = merged_with(
            fill, operands.materials[:used], picture, target, matrices[0], plan.options
        )
        if plan.split.is_on:
            operands.outlines[0].onto = None  # the islands are found flat
            pieces = combined_pieces(operands, plan.combine, plan.options)
            whole = with_pieces(whole, fill, pieces, target.under(matrices[0]), None)
        result = ModelObject(whole, slots, result_name(objects[0]))
    else:
        result = result_of(fill, operands.materials[:used], objects[0], picture)
    plan.model = Model([result], [*operands.warnings, *(fill.warnings if fill else ())])
    plan.objects, plan.inputs = [*objects], [ResultInput(None, operands.materials)]


def _is_own_fault(error: OutlineError, source: Source, options: Options) -> bool:
    """Returns whether the source that a combination's error names fails by itself too.

    To be open is no fault here, since it may be one piece of an outline that has a gap elsewhere.
    """
    flat = replace(options, has_target=False, relief="EMBOSS") if options.has_target else options
    (alone,) = fill_outlines([replace(source.outline, closed=None)], flat)
    return not isinstance(error, NoAreaError) and type(alone) is OutlineError
