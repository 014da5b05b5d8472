"""The main job, objects in and objects out, for the API and the operators alike.

`plan_fill` finds every fault before anything changes, by one of four routes into a `plan`:

    each      a mesh for each source
    combined  one mesh of several sources
    merged    sources that become one mesh with their target
    split     results that are split into pieces
"""

from __future__ import annotations

from contextlib import nullcontext

import bpy

from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..core.model.split import NO_SPLIT, Split
from ..live import as_stored, keeping_results
from ..pieces.splitting import check_split
from ..scene.target import TargetObject
from ..sources.target import check_target, read_target
from .combined import fill_as_one
from .each import fill_each
from .merged import merge_in_turn
from .plan import FillPlan, Objects, filled, skip_warning, within_memory, without_errors
from .split import PiecesPlan, fill_pieces

__all__ = ["FillPlan", "filled", "plan_fill", "skip_warning", "without_errors"]


def plan_fill(
    objects: Objects,
    options: Options,
    combine: str,
    live: bool,
    skip_errors: bool,
    selection: bool = False,
    onto: bpy.types.Object | None = None,
    split: Split = NO_SPLIT,
) -> FillPlan:
    """Returns the plan of a mesh for each object or, with `combine`, of one mesh for them all.

    Raises the `OutlineError` of an object that cannot be filled, or with `skip_errors` notes it in the plan.
    A fault of the target that they go `onto` is never skipped.
    """
    if not objects:
        raise OutlineError("nothing is selected; choose a curve, text, mesh or Grease Pencil object to fill")
    check_split(split, combine)
    options = as_stored(options) if live else options
    plan = (PiecesPlan if split.makes_objects and not options.merges else FillPlan)(
        options, combine, live, skip_errors, selection, split=split
    )
    with within_memory(objects), keeping_results() if live else nullcontext():
        target = None if onto is None else _read_target(plan, onto, objects)
        if split.is_on and not options.merges:
            fill_pieces(plan, objects, target)
        elif combine != "NONE":
            fill_as_one(plan, objects, target)
        elif target and options.merges:
            merge_in_turn(plan, objects, target)
        else:
            fill_each(plan, objects, target)
    plan.model.warnings[:0] = map(skip_warning, plan.skipped)
    return plan


def _read_target(plan: FillPlan, onto: bpy.types.Object, objects: Objects) -> TargetObject:
    check_target(onto, objects)
    plan.onto = onto.original
    try:
        return read_target(plan.onto, plan.options.merges)
    except OutlineError as error:
        error.name = objects[0].name
        raise
