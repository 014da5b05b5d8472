"""Results that are split into pieces."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import bpy
import numpy as np

from ..core.model.checks import listed
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.mesh import Mesh
from ..core.model.outline import Outline
from ..core.model.target import Target
from ..live.create import note_new
from ..live.pieces.updating import note_pieces, recipe_of_piece
from ..pieces.islands import combined_pieces
from ..pieces.meshes import checked_meshes, local_mesh, one_mesh
from ..pieces.objects import add_child, piece_name
from ..pieces.piece import Pieces
from ..pieces.repeats import fills_with_repeats
from ..pieces.splitting import check_count, pieces_of
from ..pieces.standing import placed_on_target
from ..scene.model import new_objects
from ..scene.objects import put_beside
from ..scene.progress import progress_indicator
from ..scene.target import TargetObject
from ..sources import Source, read_matrices, read_placed
from ..sources.operands import operands_of
from .plan import (
    SHARE_OF_FILLING,
    FillPlan,
    Objects,
    ResultInput,
    filled,
    read_sources,
    result_name,
    result_of,
    within_memory,
    without_errors,
)

_EMPTY_SIZE = 0.5  # of the pieces' height: large enough to click on, and not in the way


@dataclass
class PiecesPlan(FillPlan):
    """Holds a plan whose results are Empties. Its model has the pieces of one result after another."""

    pieces: list[Pieces] = field(default_factory=list)  # of each result

    def create(self) -> list[bpy.types.Object]:
        """Returns an Empty beside each source, the parent of its pieces. After an error, none is left."""
        sources = self.objects[: len(self.pieces)]
        with (
            within_memory(self.objects),
            progress_indicator(SHARE_OF_FILLING, 1) as show,
            _new_empties([result_name(source) for source in sources]) as results,
        ):
            names = (
                piece_name(result.name, number, len(pieces.each), piece.text)
                for result, pieces in zip(results, self.pieces, strict=True)
                for number, piece in enumerate(pieces.each)
            )
            for each, name in zip(self.model.objects, names, strict=True):
                each.name = name
            with new_objects(self.model, show) as made:
                put_beside(results, sources)
                first = 0
                for index, (result, pieces) in enumerate(zip(results, self.pieces, strict=True)):
                    own = slice(first, first := first + len(pieces.each))
                    self._adopt(index, result, made[own], [each.fill for each in self.model.objects[own]])
        return results

    def _adopt(self, index: int, result: Any, children: list[Any], fills: list[Mesh | None]) -> None:
        """Makes the objects of a result's pieces its children, and makes it live if that is wanted."""
        pieces, collections = self.pieces[index], result.users_collection
        for child, piece in zip(children, pieces.each, strict=True):
            add_child(result, child, piece.place, collections)
        if heights := [np.ptp(fill.vertices[:, 1]) for fill in fills if fill]:
            result.empty_display_size = _EMPTY_SIZE * max(heights)
        if self.live:
            recipe = self.make_live(index, result, None)
            for child, piece, fill in zip(children, pieces.each, fills, strict=True):
                note_new(recipe_of_piece(recipe, child, piece), fill)
            note_pieces(recipe, pieces, children, fills)


@contextmanager
def _new_empties(names: list[str]) -> Iterator[list[Any]]:
    """Yields an Empty of each name. After an error, none is left."""
    empties = [bpy.data.objects.new(name, None) for name in names]
    try:
        yield empties
    except BaseException:
        bpy.data.batch_remove(empties)
        raise


def fill_pieces(plan: FillPlan, objects: Objects, target: TargetObject | None) -> None:
    """Puts the pieces of each object, or of their combination, into the plan."""
    if plan.combine != "NONE":
        _fill_combination(plan, objects, target)
        return
    matrices = read_matrices(objects) if target else None
    for index, (obj, source) in enumerate(zip(objects, read_sources(plan, objects), strict=True)):
        if isinstance(source, OutlineError):
            plan.skip(source, index)
            continue
        onto = target.under(matrices[index]) if target and matrices is not None else None
        try:
            _add(
                plan, obj, source, partial(pieces_of, obj, source.outline, plan.split.by, plan.options), onto
            )
        except OutlineError as error:
            error.name = obj.name
            plan.skip(error, index)


def _fill_combination(plan: FillPlan, objects: Objects, target: TargetObject | None) -> None:
    """Puts the islands of the combined objects into the plan. A fault in any of them leaves no result."""
    read, matrices = read_placed(objects, plan.options, selection=plan.selection)
    try:
        sources = without_errors(objects, read)
        operands = operands_of([obj.name for obj in objects], sources, matrices)
        picture = sources[0].picture if plan.combine != "UNION" else None
        source = Source(operands.outlines[0], operands.materials, picture=picture)
        find = partial(combined_pieces, operands, plan.combine, plan.options)
        _add(plan, objects[0], source, find, target.under(matrices[0]) if target else None)
    except OutlineError as error:
        error.name = error.name or objects[0].name
        plan.skip(error, error.index)
        return
    plan.objects, plan.inputs = [*objects], [plan.inputs[0]._replace(outline=None)]
    plan.model.warnings += operands.warnings


def _add(plan: FillPlan, obj: Any, source: Source, find: Callable[[], Pieces], onto: Target | None) -> None:
    """Adds the result that has the pieces which `find` gives, or raises `OutlineError` and adds nothing."""
    try:
        pieces, fills = _filled(plan, find(), source.outline, onto)
    except NoAreaError:
        if not plan.live:  # an animation often grows out of nothing
            raise
        pieces, fills = Pieces([], plan.options), []
    source = replace(source, warnings=source.warnings + pieces.warnings)
    plan.model.gaps_closed += pieces.gaps_closed
    if not isinstance(plan, PiecesPlan):
        plan.add(obj, source, one_mesh(pieces.each, fills))
        return
    for piece, fill in zip(pieces.each, fills, strict=True):
        local = fill and local_mesh(fill, piece.place)
        plan.model.objects.append(result_of(local, source.materials, obj, source.picture))
    source.warnings += tuple(dict.fromkeys(warning for fill in fills if fill for warning in fill.warnings))
    plan.note(obj, source, None)
    plan.pieces.append(pieces)
    plan.inputs.append(ResultInput(source.outline, source.materials))


def _filled(
    plan: FillPlan, pieces: Pieces, whole: Outline, onto: Target | None
) -> tuple[Pieces, list[Mesh | None]]:
    """Returns the pieces and their meshes. Unless the result is live, those without an area are left out."""
    if plan.split.as_objects:
        check_count(pieces)
    pieces = placed_on_target(pieces, onto) if onto else pieces
    fill_all = partial(filled, options=pieces.options)
    # Without pieces, the fill of the whole gives the error.
    found = fills_with_repeats(pieces, fill_all) if pieces.each else fill_all([replace(whole, onto=onto)])
    fills = checked_meshes(found)
    if not any(fills):
        raise next(error for error in found if isinstance(error, OutlineError))
    if plan.live or not plan.split.as_objects or all(fills):
        return pieces, fills
    lost = [piece.text or str(k + 1) for k, piece in enumerate(pieces.each) if not fills[k]]
    kept = [piece for piece, fill in zip(pieces.each, fills, strict=True) if fill]
    warning = f"pieces that are left with no area are left out: {listed(lost)}"
    return pieces._replace(each=kept, warnings=(*pieces.warnings, warning)), [*filter(None, fills)]
