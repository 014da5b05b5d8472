"""The main job, objects in and objects out, for the API and the operators alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

import bpy
import numpy as np

from .core.base.arrays import Floats
from .core.model.checks import listed
from .core.model.errors import NoAreaError, OutlineError, format_point
from .core.model.mesh import Mesh
from .core.model.options import Options
from .core.model.outline import Outline
from .core.model.split import NO_SPLIT, Split
from .core.pipeline import fill_combined, fill_outlines
from .formats.base_slot import with_base_slot
from .formats.model import Model, ModelObject, Slots
from .live import Recipe, follow
from .scene.cutouts import Picture, PictureSlot
from .scene.merging import merged
from .scene.model import new_objects
from .scene.objects import put_beside
from .scene.progress import progress_indicator
from .scene.target import MergedMesh, TargetObject
from .sources import Source, empty_if_no_area, read_matrices, read_objects, read_placed, read_selections
from .sources.operands import OperandSources, operands_of
from .sources.target import check_target, read_target

_T = TypeVar("_T")
_Objects = Sequence[bpy.types.Object]
_SHARE_OF_FILLING = 0.7  # about its share of the time, for reports of progress
_COPY_NUMBER = re.compile(r"(\.[0-9]{3,})?\Z")  # what Blender appends to a name that is taken


@dataclass
class FillPlan:
    """Holds the model that a fill or a combination will make. Nothing in the file changes until `create`."""

    options: Options
    combine: str = "NONE"
    live: bool = False
    skip_errors: bool = False
    selection: bool = False  # whether only the loops that are selected in Edit Mode are read
    onto: bpy.types.Object | None = None
    split: Split = NO_SPLIT
    model: Model = field(default_factory=Model)
    objects: list[bpy.types.Object] = field(default_factory=list)  # the sources that went into the model
    skipped: list[OutlineError] = field(default_factory=list)  # of the other sources
    inputs: list[tuple[Outline | None, Slots]] = field(default_factory=list)  # of each result's recipe

    @property
    def is_one_object(self) -> bool:
        """Returns whether all the sources go into one result."""
        return self.combine != "NONE" or self.options.merges

    def add(self, obj: bpy.types.Object, source: Source, fill: Mesh | None) -> None:
        """Adds the result of one source to the model."""
        self.inputs.append((source.outline, source.materials))
        self.model.objects.append(_result(fill, source.materials, obj, source.picture))
        self.note(obj, source, fill)

    def note(self, obj: bpy.types.Object, source: Source, fill: Mesh | None) -> None:
        """Notes that a source went into the model, and what its user is to be told."""
        self.objects.append(obj)
        self.model.gaps_closed += fill.gaps_closed if fill else 0
        for warning in source.warnings + (fill.warnings if fill else ()):
            self.model.warnings.append(f'"{obj.name}": {warning}')

    def skip(self, error: OutlineError, index: int) -> None:
        """Notes the error of the source at this index, or raises it if errors are not to be skipped."""
        error.index = index
        if not self.skip_errors:
            raise error
        self.skipped.append(error)

    def create(self) -> list[bpy.types.Object]:
        """Returns the new objects, each beside its first source, or beside the target that it is merged with.

        If any cannot be made, none is left.
        """
        with (
            _within_memory(self.objects),
            progress_indicator(_SHARE_OF_FILLING, 1) as show,
            new_objects(self.model, show) as results,
        ):
            put_beside(results, ([self.onto] if self.options.merges else self.objects)[: len(results)])
            for index, (outline, materials) in enumerate(self.inputs if self.live else ()):
                recipe = Recipe(results[index], outline, self.options, tuple(materials), combine=self.combine)
                sources = self.objects if self.is_one_object else [self.objects[index]]
                follow(recipe, self.model.objects[index].fill, sources, self.selection, self.onto)
        return results


def plan_fill(
    objects: _Objects,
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
    plan = FillPlan(options, combine, live, skip_errors, selection, split=split)
    with _within_memory(objects):
        target = None if onto is None else _read_target(plan, onto, objects)
        if combine != "NONE":
            _fill_as_one(plan, objects, target)
        elif target and options.merges:
            _merge_in_turn(plan, objects, target)
        else:
            _fill_each(plan, objects, target)
    plan.model.warnings[:0] = map(skip_warning, plan.skipped)
    return plan


@contextmanager
def _within_memory(objects: _Objects) -> Iterator[None]:
    """Names the objects if memory runs out. The limits hold for each, but together they may need more."""
    try:
        yield
    except MemoryError:
        names = listed([obj.name for obj in objects])
        raise OutlineError(f"there is not enough memory to fill {names}; fill less at a time") from None


def skip_warning(error: OutlineError) -> str:
    """Returns what the user is told of an object that was skipped because of this error."""
    return f'"{error.name}": skipped: {error.cause}'


def without_errors(objects: _Objects, found: Sequence[_T | OutlineError]) -> list[_T]:
    """Returns what was found for each object, or raises the first error among it with its object's name."""
    sound = []
    for obj, item in zip(objects, found, strict=True):
        if isinstance(item, OutlineError):
            item.name = obj.name
            raise item
        sound.append(item)
    return sound


def filled(outlines: Sequence[Outline], options: Options) -> list[Mesh | OutlineError]:
    """Returns a mesh or an error for each outline, and shows the progress of a long fill."""
    with progress_indicator(0, _SHARE_OF_FILLING) as progress:
        return fill_outlines(outlines, options, progress)


def _read_target(plan: FillPlan, onto: bpy.types.Object, objects: _Objects) -> TargetObject:
    check_target(onto, objects)
    plan.onto = onto.original
    try:
        return read_target(plan.onto, plan.options.merges)
    except OutlineError as error:
        error.name = objects[0].name
        raise


def _read(plan: FillPlan, objects: _Objects) -> list[Source | OutlineError]:
    """Returns each object's outline or, only where errors are skipped, what is wrong with it."""
    read = (read_selections if plan.selection else read_objects)(objects, plan.options)
    if plan.live:  # an animation often grows out of nothing, so a live mesh may start empty
        read = [empty_if_no_area(*each) for each in zip(objects, read, strict=True)]
    if not plan.skip_errors:
        without_errors(objects, read)
    return read


def _fill_each(plan: FillPlan, objects: _Objects, target: TargetObject | None) -> None:
    """Puts a mesh for each object into the plan. They are all filled in one batch."""
    read = _read(plan, objects)
    sources = {k: each for k, each in enumerate(read) if isinstance(each, Source)}
    if target:
        matrices = read_matrices(objects)
        for index, source in sources.items():
            source.outline.onto = target.under(matrices[index])
    fills = dict(zip(sources, filled([each.outline for each in sources.values()], plan.options), strict=True))
    # Simplified maps shrink their smallest regions to two points, and these must not stop the others.
    passes_collapsed = not plan.skip_errors and any(isinstance(fill, Mesh) for fill in fills.values())
    for index, (obj, each) in enumerate(zip(objects, read, strict=True)):
        fill = each if isinstance(each, OutlineError) else fills[index]
        if isinstance(fill, Mesh):
            plan.add(obj, sources[index], fill)
        elif isinstance(fill, NoAreaError) and plan.live:
            plan.add(obj, sources[index], None)
        elif isinstance(fill, NoAreaError) and passes_collapsed and _is_collapsed(sources[index].outline):
            place = format_point(sources[index].outline.points[0])
            warning = f"its ring at {place} has fewer than three points that differ, so its mesh is empty"
            sources[index].warnings += (warning,)
            plan.add(obj, sources[index], None)
        else:
            fill.name = obj.name
            plan.skip(fill, index)


def _merge_in_turn(plan: FillPlan, objects: _Objects, target: TargetObject) -> None:
    """Puts one mesh into the plan: the target, with one object after another merged into it."""
    for index, (obj, source, matrix) in enumerate(
        zip(objects, _read(plan, objects), read_matrices(objects), strict=True)
    ):
        if isinstance(source, OutlineError):
            plan.skip(source, index)
            continue
        source.outline.onto = target.under(matrix)
        (fill,) = filled([source.outline], plan.options)
        if isinstance(fill, Mesh):
            whole, slots = _merged(fill, source.materials, source.picture, target, matrix, plan.options)
            plan.model.objects, target = [ModelObject(whole, slots)], whole.as_target(target, slots)
        elif not (isinstance(fill, NoAreaError) and plan.live):
            fill.name = obj.name
            plan.skip(fill, index)
            continue
        plan.note(obj, source, fill if isinstance(fill, Mesh) else None)
        plan.inputs = plan.inputs or [(source.outline, source.materials)]
    if plan.objects:
        plan.model.objects = plan.model.objects or [ModelObject(None, target.slots)]
        plan.model.objects[0].name = _result_name(plan.objects[0])


def _merged(
    fill: Mesh, slots: Slots, picture: Picture | None, target: TargetObject, matrix: Floats, options: Options
) -> tuple[MergedMesh, Slots]:
    return merged(fill, [PictureSlot.of(picture, fill)] if picture else slots, target, matrix, options)


def _fill_as_one(plan: FillPlan, objects: _Objects, target: TargetObject | None) -> None:
    """Puts the one mesh of the combined objects into the plan.

    Where errors are skipped, an object that is broken in itself is left out. Any other fault, or one in the
    first object of a difference, leaves no result.
    """
    read, matrices = read_placed(objects, plan.options, selection=plan.selection)
    sources = {k: each for k, each in enumerate(read) if isinstance(each, Source)}

    def leave_out(error: OutlineError, index: int, is_own_fault: bool = True) -> None:
        plan.skip(error, index)
        sources.pop(index, None)
        if not is_own_fault or (plan.combine == "DIFFERENCE" and index == 0):
            sources.clear()

    for index, unread in enumerate(read):
        if isinstance(unread, OutlineError):
            leave_out(unread, index)
    while (kept := list(sources)) and not plan.objects:
        try:
            _add_combined(
                plan, [objects[index] for index in kept], [*sources.values()], matrices[kept], target
            )
        except OutlineError as error:
            index = kept[error.index]
            leave_out(error, index, plan.skip_errors and _is_own_fault(error, sources[index], plan.options))


def _add_combined(
    plan: FillPlan, objects: _Objects, sources: list[Source], matrices: Floats, target: TargetObject | None
) -> None:
    """Adds the combination of these sources to the model, or raises the error of the one at fault."""
    operands, fill = OperandSources([], [], (), ()), None
    try:
        operands = operands_of([obj.name for obj in objects], sources, matrices)
        operands.outlines[0].onto = target.under(matrices[0]) if target else None
        with progress_indicator(0, _SHARE_OF_FILLING) as progress:
            found = fill_combined(operands.outlines, operands.names, plan.combine, plan.options, progress)
        if isinstance(found, OutlineError):
            raise found
        fill = found
    except NoAreaError:
        if not plan.live:  # an animation often grows out of nothing
            raise
    used = int(fill.materials.max()) + 1 if fill else 1  # a cutter's materials are not wanted
    picture = sources[0].picture if plan.combine in ("DIFFERENCE", "INTERSECT") else None  # it lies within it
    if fill and target and plan.options.merges:
        whole = _merged(fill, operands.materials[:used], picture, target, matrices[0], plan.options)
        result = ModelObject(*whole, _result_name(objects[0]))
    else:
        result = _result(fill, operands.materials[:used], objects[0], picture)
    plan.model = Model([result], [*operands.warnings, *(fill.warnings if fill else ())])
    plan.objects, plan.inputs = [*objects], [(None, operands.materials)]


def _is_own_fault(error: OutlineError, source: Source, options: Options) -> bool:
    """Returns whether the source that a combination's error names fails by itself too.

    To be open is no fault here, since it may be one piece of an outline that has a gap elsewhere.
    """
    flat = replace(options, has_target=False, relief="EMBOSS") if options.has_target else options
    (alone,) = fill_outlines([replace(source.outline, closed=None)], flat)
    return not isinstance(error, NoAreaError) and type(alone) is OutlineError


def _is_collapsed(outline: Outline) -> bool:
    """Returns whether the outline is rings that each have fewer than three distinct points."""
    if outline.closed is not None or not len(outline.points):
        return False
    return all(len(np.unique(ring, axis=0)) < 3 for ring in np.split(outline.points, outline.starts[1:-1]))


def _result(
    fill: Mesh | None, slots: Slots, source: bpy.types.Object, picture: Picture | None
) -> ModelObject:
    """Returns a source's result, with a slot for its base if it has one."""
    if fill:  # the first slot stays the source's, even if it has no material or no face
        fill, slots = with_base_slot(fill, slots or [None] * (fill.is_base is not None))
    return ModelObject(fill, slots, _result_name(source), picture=picture)


def _result_name(source: bpy.types.Object) -> str:
    """Returns Room101_fill for Room101, and Curve_fill.001 for Curve.001."""
    return _COPY_NUMBER.sub(r"_fill\1", source.name, count=1)
