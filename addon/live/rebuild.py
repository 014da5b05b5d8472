"""Recipes into live meshes: only those that changed, and in one batch per set of options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..core import pipeline
from ..core.base.progress import Progress, no_progress
from ..core.model.errors import NoAreaError, OutlineError, TooFineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from . import edits, migration
from .digest import combined_digest, noted_digests, recipe_digest
from .kinds import Recipe
from .slots import materials_changed
from .writing import write


def rebuild(
    recipes: Sequence[Recipe], progress: Progress = no_progress
) -> Iterator[tuple[Any, OutlineError | None]]:
    """Yields each object whose mesh was out of date, with None, or the error that kept it from a rebuild."""
    batches: dict[Options, list[tuple[Recipe, str]]] = {}
    for recipe in recipes:
        operands = recipe.operands
        digest = (
            combined_digest(recipe.combine, operands.outlines, recipe.options)
            if operands
            else recipe_digest(recipe.outline, recipe.options)
        )
        if migration.is_due(recipe.obj) or not _is_current(recipe, digest):
            batches.setdefault(recipe.options, []).append((recipe, digest))

    for options, batch in batches.items():
        fills = _filled([recipe for recipe, _ in batch], options, progress)
        for (recipe, digest), fill in zip(batch, fills, strict=True):
            if isinstance(fill, TooFineError):  # as when its width is keyframed up from 0
                fill = _without_bevel(recipe, fill.cause)
            if isinstance(fill, OutlineError):
                yield recipe.obj, fill
                continue
            if migration.is_due(recipe.obj):
                migration.note_work(recipe, fill)
            if not _is_current(recipe, digest):
                write(recipe, fill)
                edits.note_mesh(recipe.obj, digest)
                recipe.obj.data.earclip.warning = "\n".join(recipe.warnings + fill.warnings) if fill else ""
                yield recipe.obj, None


def _is_current(recipe: Recipe, digest: str) -> bool:
    obj = recipe.obj
    has_faces = bool(obj.data.polygons)
    return digest == noted_digests(obj.data).recipe and not (
        has_faces and materials_changed(obj, recipe.materials)
    )


def _filled(
    recipes: list[Recipe], options: Options, progress: Progress
) -> Iterator[Mesh | OutlineError | None]:
    """Yields the fill of each recipe, or None if it has no area."""
    single = {id(each): each.outline for each in recipes if each.outline and len(each.outline.points)}
    fills = dict(
        zip(
            single,
            pipeline.fill_outlines([*single.values()], options, progress) if single else (),
            strict=True,
        )
    )
    for recipe in recipes:
        fill = fills.get(id(recipe))
        if operands := recipe.operands:
            fill = pipeline.fill_combined(
                operands.outlines, operands.names, recipe.combine, options, progress
            )
        yield None if isinstance(fill, NoAreaError) else fill


def _without_bevel(recipe: Recipe, cause: str) -> Mesh | OutlineError | None:
    (fill,) = _filled([recipe], replace(recipe.options, bevel=0.0), no_progress)
    if isinstance(fill, Mesh):
        fill.warnings += (f"the bevel is left out: {cause}",)
    return fill
