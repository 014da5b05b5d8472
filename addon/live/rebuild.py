"""The rebuild of the live meshes whose recipes have changed, in one batch per set of options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..core.base.progress import Progress, no_progress
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from . import migration, targets
from .digest import digest_of
from .fills import fills_of, pieces_to_fill
from .frames import in_frame
from .kinds import Recipe
from .pieces import placing, spares
from .pieces.updating import update_pieces
from .settings import notes_of
from .slots import materials_changed
from .writing import write


def rebuild(
    recipes: Sequence[Recipe], progress: Progress = no_progress
) -> Iterator[tuple[Any, OutlineError | None]]:
    """Yields each object whose mesh was out of date, with None, or the error that kept it from a rebuild."""
    batches: dict[Options, dict[Recipe, str]] = {}
    for recipe in recipes:
        digest = digest_of(recipe)
        if recipe.has_children:
            placing.note_frame(recipe)
            if not _is_current(recipe, digest):
                yield recipe.obj, _rebuild_children(recipe, digest, progress)
            placing.mark_as_moving(recipe.obj)
        elif not _is_current(recipe, digest) or migration.is_due(recipe.obj):
            batches.setdefault(recipe.options, {})[recipe] = digest

    for options, digests in batches.items():
        for recipe, fill in fills_of(list(digests), options, progress):
            if isinstance(fill, OutlineError):
                yield recipe.obj, fill
                continue
            if migration.is_due(recipe.obj):
                migration.note_work(recipe, _built_whole(recipe, progress) or fill)
                if _is_current(recipe, digests[recipe]):
                    continue
            write(recipe, in_frame(fill, recipe.frame), digests[recipe])
            spares.retire(recipe.obj.earclip.pieces, recipe)
            _note(recipe, recipe.warnings + fill.warnings if fill else ())
            yield recipe.obj, None


def _built_whole(recipe: Recipe, progress: Progress) -> Mesh | None:
    """Returns a text's fill as the older formats have it, which is not made of copies of its glyphs."""
    if not (recipe.outline and recipe.outline.is_text and recipe.options.has_slopes):
        return None
    whole = replace(recipe, outline=replace(recipe.outline, is_text=False))
    ((_, fill),) = fills_of([whole], recipe.options, progress)
    return fill if isinstance(fill, Mesh) else None


def _rebuild_children(recipe: Recipe, digest: str, progress: Progress) -> OutlineError | None:
    """Returns None once a result has a child for each of its pieces, or else the error."""
    try:
        pieces = pieces_to_fill(recipe)
        warnings = update_pieces(recipe, pieces, progress)
    except OutlineError as error:
        return error
    if recipe.obj.type == "MESH":
        if migration.is_due(recipe.obj):
            migration.note_work(recipe, None)
        write(recipe, None, digest)
    else:
        notes = notes_of(recipe.obj)
        notes.digest, notes.is_merged = digest, recipe.options.merges
    _note(recipe, recipe.warnings + pieces.warnings + warnings)
    return None


def _note(recipe: Recipe, warnings: tuple[str, ...]) -> None:
    notes = notes_of(recipe.obj)
    targets.note_placement(recipe.onto, notes)
    notes.warning = "\n".join(warnings)


def _is_current(recipe: Recipe, digest: str) -> bool:
    obj, notes = recipe.obj, notes_of(recipe.obj)
    if not notes.digest.startswith(digest) or targets.has_moved(recipe.onto, notes):
        return False
    return recipe.has_children or not (obj.data.polygons and materials_changed(obj, recipe.materials))
