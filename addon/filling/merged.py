"""Sources that become one mesh with their target."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..core.base.arrays import Floats
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..formats.model import ModelObject, Slots
from ..pieces.merged import with_pieces
from ..pieces.piece import Pieces
from ..pieces.splitting import pieces_of
from ..scene.cutouts import Picture, PictureSlot
from ..scene.merging import merged
from ..scene.target import MergedMesh, TargetObject
from ..sources import Source, read_matrices
from .plan import FillPlan, Objects, ResultInput, filled, read_sources, result_name


def merge_in_turn(plan: FillPlan, objects: Objects, target: TargetObject) -> None:
    """Puts one mesh into the plan: the target, with one object after another merged into it."""
    for index, (obj, source, matrix) in enumerate(
        zip(objects, read_sources(plan, objects), read_matrices(objects), strict=True)
    ):
        if isinstance(source, OutlineError):
            plan.skip(source, index)
            continue
        try:
            pieces = _pieces(plan, obj, source)
        except OutlineError as error:
            error.name = obj.name
            plan.skip(error, index)
            continue
        source.outline.onto = target.under(matrix)
        (fill,) = filled([source.outline], plan.options)
        if isinstance(fill, Mesh):
            whole, slots = merged_with(fill, source.materials, source.picture, target, matrix, plan.options)
            if pieces:
                before = plan.model.objects[0].fill if plan.model.objects else None
                whole = with_pieces(whole, fill, pieces, source.outline.onto, before)
            plan.model.objects, target = [ModelObject(whole, slots)], whole.as_target(target, slots)
        elif not (isinstance(fill, NoAreaError) and plan.live):
            fill.name = obj.name
            plan.skip(fill, index)
            continue
        plan.note(obj, source, fill if isinstance(fill, Mesh) else None)
        plan.inputs = plan.inputs or [ResultInput(source.outline, source.materials)]
    if plan.objects:
        plan.model.objects = plan.model.objects or [ModelObject(None, target.slots)]
        plan.model.objects[0].name = result_name(plan.objects[0])


def _pieces(plan: FillPlan, obj: Any, source: Source) -> Pieces | None:
    """Returns the pieces of a source that is to be split, and has an area."""
    with suppress(NoAreaError):  # which its fill reports
        if plan.split.is_on:
            return pieces_of(obj, source.outline, plan.split.by, plan.options)
    return None


def merged_with(
    fill: Mesh, slots: Slots, picture: Picture | None, target: TargetObject, matrix: Floats, options: Options
) -> tuple[MergedMesh, Slots]:
    """Returns a fill as one mesh with its target, and its slots. A picture replaces the source's slots."""
    return merged(fill, [PictureSlot.of(picture, fill)] if picture else slots, target, matrix, options)
