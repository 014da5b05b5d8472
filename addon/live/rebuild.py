"""Recipes into live meshes: only those that changed, and in one batch per set of options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
import bmesh

from ..core import pipeline
from ..core.batching import Progress, no_progress
from ..core.model.errors import NoAreaError, OutlineError, TooFineError
from ..core.model.options import Options
from ..core.model.outline import Fill, Outline
from ..scene.marks import write_marks
from ..scene.mesh import write_mesh
from . import edits, surface
from .digest import combined_digest, noted_digests, recipe_digest
from .groups import marked_groups, note_groups
from .recipes import Recipe
from .slots import fit_slots


def rebuild(
    recipes: Sequence[Recipe], progress: Progress = no_progress
) -> Iterator[tuple[Any, OutlineError | None]]:
    """Yields each object whose mesh was out of date, with None, or the error that kept it from a rebuild."""
    batches: dict[Options, list[tuple[Recipe, Outline, str]]] = {}
    for recipe in recipes:
        operands = recipe.operands
        digest = (
            combined_digest(recipe.combine, operands.outlines, recipe.options)
            if operands
            else recipe_digest(recipe.outline, recipe.options)
        )
        if digest == noted_digests(recipe.obj.data).recipe:
            continue
        if operands:
            fill = pipeline.fill_combined(
                operands.outlines, operands.names, recipe.combine, recipe.options, progress
            )
            yield recipe.obj, _deliver(recipe, fill, digest)
        elif recipe.outline is None or not len(recipe.outline.points):
            _write(recipe, None, digest)
            yield recipe.obj, None
        else:
            batches.setdefault(recipe.options, []).append((recipe, recipe.outline, digest))

    for options, batch in batches.items():
        fills = pipeline.fill_outlines([outline for _, outline, _ in batch], options, progress)
        for (recipe, _, digest), fill in zip(batch, fills, strict=True):
            yield recipe.obj, _deliver(recipe, fill, digest)


def _deliver(recipe: Recipe, fill: Fill | OutlineError, digest: str) -> OutlineError | None:
    """Write the mesh, an empty one if there is no area, or else return the error."""
    if isinstance(fill, TooFineError):  # as when its width is keyframed up from 0
        fill = _without_bevel(recipe, fill.cause)
    if isinstance(fill, OutlineError) and not isinstance(fill, NoAreaError):
        return fill
    _write(recipe, None if isinstance(fill, OutlineError) else fill, digest)
    return None


def _without_bevel(recipe: Recipe, cause: str) -> Fill | OutlineError:
    options, operands = replace(recipe.options, bevel=0.0), recipe.operands
    if operands:
        fill = pipeline.fill_combined(operands.outlines, operands.names, recipe.combine, options)
    else:
        assert recipe.outline is not None
        (fill,) = pipeline.fill_outlines([recipe.outline], options)
    if isinstance(fill, Fill):
        fill.warnings += (f"the bevel is left out: {cause}",)
    return fill


def _write(recipe: Recipe, fill: Fill | None, digest: str) -> None:
    mesh, groups = recipe.obj.data, recipe.obj.vertex_groups
    group_names, marked = groups.keys(), marked_groups(recipe.obj)
    surface.remember(mesh)
    if fill is None:
        mesh.clear_geometry()
    else:
        fill = fit_slots(recipe.obj, fill, recipe.materials)
        if mesh.library or mesh.override_library:
            _write_linked(mesh, fill)
        else:
            write_mesh(mesh, fill)
            surface.restore(mesh, mesh.earclip)
    for name in group_names[len(groups) :]:  # they went with the old vertices, but modifiers still name them
        groups.new(name=name)
    write_marks(recipe.obj, fill, marked)
    note_groups(recipe.obj, marked)
    edits.note_mesh(recipe.obj, digest)
    mesh.earclip.warning = "\n".join(recipe.warnings + fill.warnings) if fill else ""


def _write_linked(mesh: Any, fill: Fill) -> None:
    """Blender silently drops bulk writes to a library's mesh, and then crashes on it. BMesh gets through."""
    local, carrier = bpy.data.meshes.new("Earclip"), bmesh.new()
    try:
        write_mesh(local, fill)
        surface.restore(local, mesh.earclip)
        carrier.from_mesh(local)
        carrier.to_mesh(mesh)
        mesh.update()
    finally:
        carrier.free()
        bpy.data.meshes.remove(local)
