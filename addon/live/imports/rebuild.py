"""The rebuild of an import's parts from its model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from ...core.base.arrays import Floats
from ...core.base.progress import Progress, no_progress
from ...core.model.errors import OutlineError
from ...core.model.outline import Outline
from ...formats.model import ModelObject
from ...scene.materials import material_of
from .. import edits, targets
from ..frames import frame_of, in_frame
from ..kinds import Recipe
from ..merging import merged_fill
from ..slots import drop_unused_slots, follow_with_part_slots, have_materials, note_new_slots
from ..work import note_built
from ..writing import write
from .changes import note_map_origin
from .models import PlacedModel
from .paints import Paints, shown_materials
from .parts import arrange, by_key, check_count
from .paths import last_read
from .recipes import ImportRecipe, own_frame, read_recipe, variant_of
from .sharing import imports_of, is_animated

_CORNERS = np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])
_SPARE = "the drawing has no such part now, so this object is empty"

# Under its recipe's key, a model that was just made to check a file, or the last error. It has one at most.
_known: dict[Any, PlacedModel | OutlineError] = {}


def offer_model(recipe: ImportRecipe, model: PlacedModel) -> None:
    """Keeps a recipe's model, so that the next rebuild need not make it again."""
    _known.clear()
    _known[recipe.key] = model


def rebuild_imports(
    objects: Sequence[Any], depsgraph: Any, progress: Progress = no_progress
) -> Iterator[tuple[Any, OutlineError | None]]:
    """Yields each part whose mesh was out of date or is new, with None, or the error that kept it so."""
    due, may_change_scene = set(objects), not depsgraph or depsgraph.mode == "VIEWPORT"
    for parts in imports_of(objects):
        # Parts have one model, unless they have keys or places on a target of their own.
        variants: dict[Any, list[Any]] = {}
        for obj in filter(due.__contains__, parts):
            variants.setdefault(variant_of(obj, depsgraph), []).append(obj)
        keys = None
        for alike in variants.values():
            try:
                recipe = read_recipe(alike[0], parts, depsgraph)
                if all(_is_current(obj, recipe, depsgraph) for obj in alike):
                    continue
                model = _model(recipe, progress)
            except ValueError as error:
                yield from ((obj, OutlineError(getattr(error, "cause", str(error)))) for obj in alike)
                continue
            model.name = PureWindowsPath(last_read(alike[0].earclip)).stem  # which takes either separator
            paints, reassigned = Paints(parts, model, recipe.file.digest), list[Any]()
            if keys is None:  # the first model decides which objects there are
                keys, reassigned = arrange(parts, recipe, model, paints, may_change_scene)
                alike += [obj for obj in reassigned if _is_new(obj) and obj not in alike]
            shown, keeps_slots = by_key(model), is_animated(parts)
            for obj in filter(keys.__contains__, alike):
                each = shown.get(keys[obj])
                materials = paints.materials(obj, each, obj in reassigned)
                digest = _digest(obj, recipe, depsgraph)
                _write(_part_recipe(obj, recipe, model, materials, depsgraph), each, keeps_slots, digest)
                if obj in reassigned:
                    paints.take_choices(obj)
                note_map_origin(obj, model)
                obj.data.earclip.warning = "\n".join(model.warnings if each or not shown else [_SPARE])
                yield obj, None
            paints.tidy()


def _model(recipe: ImportRecipe, progress: Progress) -> PlacedModel:
    found = _known.get(recipe.key)
    _known.clear()
    try:
        if isinstance(found, OutlineError):
            raise found
        model = found or recipe.model(progress)
        check_count(model)
    except OutlineError as error:
        _known[recipe.key] = OutlineError(error.cause)
        raise
    return model


def _is_new(obj: Any) -> bool:
    return not obj.data.earclip.checksums


def _is_current(obj: Any, recipe: ImportRecipe, depsgraph: Any) -> bool:
    is_same = edits.noted_digests(obj.data).recipe == _digest(obj, recipe, depsgraph)
    return is_same and not targets.has_moved(recipe.onto, obj.data.earclip)


def _digest(obj: Any, recipe: ImportRecipe, depsgraph: Any) -> str:
    """Returns the digest of all that a part's mesh is made from, but for its place on a target."""
    frame = _frame(obj, recipe, depsgraph)
    values: list[Any] = [recipe.digest, None if frame is None else frame.tolist()]
    if recipe.onto and recipe.options.merges:  # where faces without a material take the target's
        values += [slot.name_full if slot else "" for slot in recipe.onto.target.slots]
        values += have_materials(obj, shown_materials(obj))
    return edits.sha1(repr(values).encode())


def _frame(obj: Any, recipe: ImportRecipe, depsgraph: Any) -> Floats | None:
    """Returns the (4, 4) matrix from the space that a part is built in to its own, if the two differ."""
    if recipe.options.merges:
        return frame_of(obj, obj.earclip.onto, depsgraph)
    frame = np.array(own_frame(obj, depsgraph), np.float64)
    return None if np.array_equal(frame, np.eye(4)) else frame


def _part_recipe(
    obj: Any, recipe: ImportRecipe, model: PlacedModel, materials: tuple[Any, ...], depsgraph: Any
) -> Recipe:
    """Returns a part's `Recipe`, with which it is written as any live mesh is."""
    frame = _frame(obj, recipe, depsgraph)
    # Fixed points of the drawing stand for the outline, so that the user's work follows its size and origin.
    points = np.column_stack([(_CORNERS - model.anchor) * model.scale, np.zeros(3)])
    if frame is not None and not recipe.onto:
        points = points @ frame[:3, :3].T + frame[:3, 3]
    outline = Outline(points, np.array([0, 3]))
    return Recipe(
        obj,
        outline,
        recipe.options,
        materials,
        onto=recipe.onto,
        frame=frame,
        is_mirrored=recipe.settings.mirror,
    )


def _write(recipe: Recipe, each: ModelObject | None, keeps_slots: bool, digest: str) -> None:
    """Gives an object its part of the model, or an empty mesh."""
    obj, notes = recipe.obj, recipe.obj.data.earclip
    if _is_new(obj):
        if not recipe.options.merges:  # or else the target's slots come first
            for material in recipe.materials:
                obj.data.materials.append(material)
            note_new_slots(obj, recipe.materials, 0)
        note_built(recipe, {}, {}, {})
    own = replace(each.fill, is_base=None) if each and each.fill else None  # a base has its slot already
    fill = merged_fill(recipe, lambda _: own) if recipe.options.merges and (own or notes.is_merged) else own
    assert not isinstance(fill, OutlineError)
    slot_count = len(obj.material_slots)
    write(recipe, fill := in_frame(fill, recipe.frame), digest)
    if each and own and own.parts is not None:
        material = _material_of_sides(recipe, each)
        if material or not recipe.options.merges:  # or else they look like the target
            follow_with_part_slots(obj, material, range(slot_count, len(obj.material_slots)))
    if fill and not keeps_slots and drop_unused_slots(obj):
        write(recipe, fill, digest)  # which renumbers the slots in the notes
    targets.note_placement(recipe.onto, notes)


def _material_of_sides(recipe: Recipe, each: ModelObject) -> Any:
    """Returns the material that an ordinary import has in the slots of its bevel, walls and back."""
    paint = each.slotted()[1][-1]
    is_as_front = paint is each.materials[0] if paint else recipe.options.merges  # as a merged picture is
    return next(iter(recipe.materials), None) if is_as_front else material_of(paint)
