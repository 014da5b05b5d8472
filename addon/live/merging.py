"""The mesh of a live fill that is one with its target."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..core.base.arrays import Ints
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.split import NO_SPLIT
from ..formats.model import Slots
from ..pieces.merged import with_pieces
from ..scene.materials import material_of
from ..scene.merging import merged
from ..scene.target import MATERIAL_INDEX, MergedMesh, TargetObject
from .kinds import Recipe
from .slots import TARGET, Use, by_use, have_materials


@dataclass(kw_only=True, eq=False)
class LiveMerged(MergedMesh):
    """Holds a merged mesh whose `materials` are indices into `uses`, and not yet into slots."""

    uses: list[Use]
    anchors: Ints  # (v,) the target's vertex that each vertex is, or -1


def merged_fill(
    recipe: Recipe, fill_of: Callable[[Recipe], Mesh | OutlineError | None]
) -> Mesh | OutlineError:
    """Returns the target with each of the recipe's outlines that has an area merged into it in turn."""
    assert recipe.onto
    target = recipe.onto.target
    whole, anchors = _alone(target), np.arange(len(target.mesh.points))
    has_material = have_materials(recipe.obj, recipe.materials)
    outlines = [recipe.outline, *recipe.further]
    rows = zip(outlines, recipe.onto.matrices, recipe.onto.names, strict=True)
    for index, (outline, matrix, name) in enumerate(rows):
        onto = recipe.onto._replace(target=target, matrices=matrix[None], names=[name])
        one = replace(recipe, outline=outline, onto=onto, split=NO_SPLIT)
        if isinstance(fill := fill_of(one), OutlineError):
            return fill
        if fill is None:
            continue
        assert fill.inherited
        anchors = np.append(anchors, -1)[fill.inherited.vertices]
        numbers, uses = by_use(fill, recipe.materials)
        # A face for which there is no material takes after the target under it.
        own = [
            use if use.part or fill.parts is not None or has_material[use.position] else None for use in uses
        ]
        fill = replace(fill, materials=numbers, parts=None, is_base=None)
        fill.warnings = whole.warnings + fill.warnings
        before, (whole, slots) = whole, merged(fill, own, target, matrix, recipe.options)
        if recipe.split.is_on:
            try:
                whole = with_pieces(whole, fill, recipe.piece_finders[index](), target.under(matrix), before)
            except OutlineError as error:
                error.name = name
                return error
        whole.normal = fill.normal  # it goes with `flat`, which stays in the outline's space
        target = whole.as_target(target, slots)
    return LiveMerged(**vars(whole), uses=_uses(target.slots), anchors=anchors)


def _alone(target: TargetObject) -> MergedMesh:
    """Returns the target with nothing on it."""
    mesh, layers = target.mesh, target.layers
    assert layers
    everywhere, slots = np.ones(len(mesh.face_starts) - 1, np.bool_), layers.attributes.get(MATERIAL_INDEX)
    return MergedMesh(
        vertices=mesh.points,
        triangles=np.empty((0, 3), np.int64),
        corners=mesh.corners,
        face_starts=mesh.face_starts,
        materials=(everywhere * (slots.values if slots else 0)).clip(0, max(len(target.slots) - 1, 0)),
        is_target=everywhere,
        smooth=everywhere,
        layers=layers,
    )


def _uses(slots: Slots) -> list[Use]:
    """Returns the use of each slot of a merged mesh. An inlay's own colour counts as one of the target's."""
    uses: list[Use] = []
    for slot in slots or [None]:
        position = sum(use.part == TARGET for use in uses)
        material = material_of(slot)
        uses.append(slot if isinstance(slot, Use) else Use(TARGET, position, material))
    return uses
