"""Recipes into live meshes: only those that changed, and in one batch per set of options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core import pipeline
from ..core.base.progress import Progress, no_progress
from ..core.model.errors import NoAreaError, OutlineError, TooFineError
from ..core.model.mesh import Mesh
from ..core.model.options import OPTION_SPECS, Options
from ..core.model.outline import Outline
from . import edits, migration, targets
from .frames import in_frame
from .kinds import Recipe
from .merging import merged_fill
from .slots import have_materials, materials_changed
from .writing import write

# Any other option counts only away from its default, so that a new one changes no stored digest.
_ALWAYS = ("fill_rule", "quality", "gap", "simplify", "max_edge", "faces", "thickness", "uv", "flip_normals")


def rebuild(
    recipes: Sequence[Recipe], progress: Progress = no_progress
) -> Iterator[tuple[Any, OutlineError | None]]:
    """Yields each object whose mesh was out of date, with None, or the error that kept it from a rebuild."""
    batches: dict[Options, dict[Recipe, str]] = {}
    for recipe in recipes:
        digest = _digest_of(recipe)
        if not _is_current(recipe, digest) or migration.is_due(recipe.obj):
            batches.setdefault(recipe.options, {})[recipe] = digest

    for options, digests in batches.items():
        for recipe, fill in (_merged if options.merges else _filled)(list(digests), options, progress):
            if isinstance(fill, OutlineError):
                yield recipe.obj, fill
                continue
            if migration.is_due(recipe.obj):
                migration.note_work(recipe, fill)
                if _is_current(recipe, digests[recipe]):
                    continue
            write(recipe, in_frame(fill, recipe.frame), digests[recipe])
            targets.note_placement(recipe.onto, recipe.obj.data.earclip)
            recipe.obj.data.earclip.warning = "\n".join(recipe.warnings + fill.warnings) if fill else ""
            yield recipe.obj, None


def _is_current(recipe: Recipe, digest: str) -> bool:
    mesh = recipe.obj.data
    is_same_recipe = digest == edits.noted_digests(mesh).recipe and not targets.has_moved(
        recipe.onto, mesh.earclip
    )
    return is_same_recipe and not (mesh.polygons and materials_changed(recipe.obj, recipe.materials))


def _merged(
    recipes: list[Recipe], options: Options, progress: Progress
) -> Iterator[tuple[Recipe, Mesh | OutlineError | None]]:
    """Yields each recipe with the one mesh of its fill and its target."""
    for recipe in recipes:
        yield recipe, merged_fill(recipe, lambda one: next(_filled([one], options, progress))[1])


def _filled(
    recipes: list[Recipe], options: Options, progress: Progress
) -> Iterator[tuple[Recipe, Mesh | OutlineError | None]]:
    """Yields each recipe with its fill, which is None if it has no area."""
    outlines = {
        each: _laid(each.outline, each) for each in recipes if each.outline and len(each.outline.points)
    }
    filled = pipeline.fill_outlines(list(outlines.values()), options, progress) if outlines else []
    fills = dict(zip(outlines, filled, strict=True))
    for recipe in recipes:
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
            if np.isfinite(axes := onto.matrices[0, :3, :3]).all() and np.linalg.matrix_rank(axes) < 2:
                fill = None  # as when a label is scaled up from nothing
        yield recipe, None if isinstance(fill, NoAreaError) else fill


def _laid(outline: Outline, recipe: Recipe) -> Outline:
    """Returns an outline of the recipe with the target that it is to lie on, if there is one."""
    return replace(outline, onto=onto.target.under(onto.matrices[0])) if (onto := recipe.onto) else outline


def _digest_of(recipe: Recipe) -> str:
    """Returns the digest of all in a recipe but its materials and its place on a target."""
    digest = _outlines_digest(recipe)
    if recipe.frame is not None:
        digest = edits.sha1(digest.encode() + recipe.frame.tobytes())
    if not recipe.onto:
        return digest
    parts = [digest, recipe.onto.digest, *(recipe_digest(each, recipe.options) for each in recipe.further)]
    if recipe.options.merges:  # where faces without a material take the target's
        parts += [slot.name_full if slot else "" for slot in recipe.onto.target.slots]
        parts += map(str, have_materials(recipe.obj, recipe.materials))
    return edits.sha1("\n".join(parts).encode())


def _outlines_digest(recipe: Recipe) -> str:
    """Returns the digest of a recipe, whether it has one outline or combines several."""
    if not recipe.operands:
        return recipe_digest(recipe.outline, recipe.options)
    digests = [recipe_digest(outline, recipe.options) for outline in recipe.operands.outlines]
    return edits.sha1("".join([recipe.combine, *digests]).encode())


def recipe_digest(outline: Outline | None, options: Options) -> str:
    """Returns the digest that files store. If its bytes change, every saved live mesh is rebuilt."""
    others = [spec.name for spec in OPTION_SPECS if getattr(options, spec.name) != spec.default]
    names = dict.fromkeys([*_ALWAYS, *others])
    chunks = [f"Options({', '.join(f'{name}={getattr(options, name)!r}' for name in names)})".encode()]
    for value in _values_of(outline) if outline else ():
        text = value.tobytes() if isinstance(value, np.ndarray) else value
        chunks.append(text if isinstance(text, bytes) else repr(text).encode())
    return edits.sha1(b"".join(chunks))


def _values_of(outline: Outline) -> Iterator[Any]:
    """Yields what is digested of an outline. The order and the labels are part of the stored format."""
    yield from (outline.points, outline.starts, outline.closed, outline.materials, outline.fronts)
    yield from (outline.fill_rule, outline.always_project, None)
    if (beside := outline.beside) is not None:
        yield from (b"beside", beside.shell, beside.normal, beside.inward, beside.capping)
    if outline.noise:
        yield from (b"noise", outline.noise)
    if outline.uvs is not None:
        yield from (b"uvs", outline.uvs)
