"""The fills of recipes, made by the core: whole, in pieces, or merged with a target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core import pipeline
from ..core.base.progress import Progress, no_progress
from ..core.model.errors import NoAreaError, OutlineError, TooFineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..pieces.meshes import checked_meshes, one_mesh
from ..pieces.piece import Piece, Pieces
from ..pieces.repeats import Fill, fills_with_repeats
from ..pieces.standing import placed_on_target
from ..sources.source import outline_of
from .kinds import Recipe
from .merging import merged_fill
from .targets import Onto

Fills = Iterator[tuple[Recipe, Mesh | OutlineError | None]]


def fills_of(recipes: list[Recipe], options: Options, progress: Progress) -> Fills:
    """Yields each recipe with its fill, which is None if it has no area, and may be merged with a target."""
    if not options.merges:
        yield from _filled(recipes, options, progress)
        return
    for recipe in recipes:
        yield recipe, merged_fill(recipe, lambda one: next(_filled([one], options, progress))[1])


def pieces_to_fill(recipe: Recipe) -> Pieces:
    """Returns the pieces of a recipe, each standing on any target. One that is not split is one piece."""
    if not recipe.split.makes_objects:
        return Pieces([Piece(recipe.outline or outline_of([]), "", np.eye(4))], recipe.options)
    return _pieces(recipe)


def fills_of_pieces(recipe: Recipe, pieces: Pieces, progress: Progress) -> list[Mesh | None]:
    """Returns the fills for some of `pieces_to_fill`, or raises the first error."""
    if not recipe.split.makes_objects:
        return checked_meshes([next(fills_of([recipe], recipe.options, progress))[1] for _ in pieces.each])
    return _separate_fills(recipe, pieces, progress)


def _pieces(recipe: Recipe) -> Pieces:
    try:
        pieces = recipe.piece_finders[0]() if recipe.piece_finders else Pieces([], recipe.options)
    except NoAreaError:
        return Pieces([], recipe.options)
    if not (onto := recipe.onto) or _is_collapsed(onto):
        return pieces
    return placed_on_target(pieces, onto.target.under(onto.matrices[0]))


def _separate_fills(recipe: Recipe, pieces: Pieces, progress: Progress) -> list[Mesh | None]:
    def fill_all(outlines: list[Outline]) -> list[Fill]:
        each = [Recipe(recipe.obj, outline, pieces.options, onto=recipe.onto) for outline in outlines]
        return [fill for _, fill in _filled(each, pieces.options, progress)]

    return checked_meshes(fills_with_repeats(pieces, fill_all))


def _split_mesh(recipe: Recipe, progress: Progress) -> Mesh | OutlineError | None:
    try:
        pieces = _pieces(recipe)
        fill = one_mesh(pieces.each, _separate_fills(recipe, pieces, progress))
    except OutlineError as error:
        return error
    return fill and replace(fill, warnings=pieces.warnings + fill.warnings)


def _filled(recipes: list[Recipe], options: Options, progress: Progress) -> Fills:
    """Yields each recipe with its fill, apart from any target."""
    whole = [each for each in recipes if not each.split.is_on]
    outlines = {
        each: _laid(each.outline, each) for each in whole if each.outline and len(each.outline.points)
    }
    filled = pipeline.fill_outlines(list(outlines.values()), options, progress) if outlines else []
    fills = dict(zip(outlines, filled, strict=True))
    for recipe in recipes:
        if recipe.split.is_on:
            yield recipe, _split_mesh(recipe, progress)
            continue
        fill = fills.get(recipe)
        if operands := recipe.operands:
            laid = [_laid(outline, recipe) for outline in operands.outlines]
            fill = pipeline.fill_combined(laid, operands.names, recipe.combine, options, progress)
        if isinstance(fill, TooFineError) and options.bevel:  # as when its width is keyframed up from 0
            warning = f"the bevel is left out: {fill.cause}"
            ((_, fill),) = _filled([recipe], replace(options, bevel=0.0), no_progress)
            if isinstance(fill, Mesh):
                fill.warnings += (warning,)
        if isinstance(fill, OutlineError) and (onto := recipe.onto):
            fill.name = fill.name or onto.names[0]
            fill = None if _is_collapsed(onto) else fill
        yield recipe, None if isinstance(fill, NoAreaError) else fill


def _is_collapsed(onto: Onto) -> bool:
    """Returns whether the outline is scaled to a line or a point, as a label that grows from nothing is."""
    axes = onto.matrices[0, :3, :3]
    return bool(np.isfinite(axes).all() and np.linalg.matrix_rank(axes) < 2)


def _laid(outline: Outline, recipe: Recipe) -> Outline:
    """Returns an outline of the recipe with the target that it is to lie on, if there is one."""
    if outline.onto or not (onto := recipe.onto):
        return outline
    return replace(outline, onto=onto.target.under(onto.matrices[0]))
