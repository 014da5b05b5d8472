"""The plan of a fill, and the steps that every way of filling shares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import bpy

from ..core.model.checks import listed
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.split import NO_SPLIT, Split
from ..core.pipeline import fill_outlines
from ..formats.base_slot import with_base_slot
from ..formats.model import Model, ModelObject, Slots
from ..live import Recipe, follow
from ..scene.cutouts import Picture
from ..scene.model import new_objects
from ..scene.objects import put_beside
from ..scene.progress import progress_indicator
from ..sources import Source, empty_if_no_area, read_objects, read_selections

_T = TypeVar("_T")
Objects = Sequence[bpy.types.Object]
SHARE_OF_FILLING = 0.7  # about its share of the time, for reports of progress
_ENDING = re.compile(r"(_fill)?(\.[0-9]{3,})?\Z")  # Blender appends the number to a name that is taken


class ResultInput(NamedTuple):
    """Holds what one result is made from, for its recipe if it is live."""

    outline: Outline | None  # None for a combination
    materials: Slots
    warnings: tuple[str, ...] = ()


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
    inputs: list[ResultInput] = field(default_factory=list)  # of each result

    @property
    def is_one_object(self) -> bool:
        """Returns whether all the sources go into one result."""
        return self.combine != "NONE" or self.options.merges

    def add(self, obj: bpy.types.Object, source: Source, fill: Mesh | None) -> None:
        """Adds the result of one source to the model."""
        self.inputs.append(ResultInput(source.outline, source.materials, source.warnings))
        self.model.objects.append(result_of(fill, source.materials, obj, source.picture))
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
            within_memory(self.objects),
            progress_indicator(SHARE_OF_FILLING, 1) as show,
            new_objects(self.model, show) as results,
        ):
            put_beside(results, ([self.onto] if self.options.merges else self.objects)[: len(results)])
            for index, result in enumerate(results if self.live else ()):
                self.make_live(index, result, self.model.objects[index].fill)
        return results

    def make_live(self, index: int, result: bpy.types.Object, fill: Mesh | None) -> Recipe:
        """Makes the result at an index, which has this fill, follow its sources. Returns its recipe."""
        outline, materials, warnings = self.inputs[index]
        recipe = Recipe(
            result, outline, self.options, tuple(materials), warnings, self.combine, split=self.split
        )
        sources = self.objects if self.is_one_object else [self.objects[index]]
        follow(recipe, fill, sources, self.selection, self.onto)
        return recipe


@contextmanager
def within_memory(objects: Objects) -> Iterator[None]:
    """Names the objects if memory runs out. The limits hold for each, but together they may need more."""
    try:
        yield
    except MemoryError:
        names = listed([obj.name for obj in objects])
        raise OutlineError(f"there is not enough memory to fill {names}; fill less at a time") from None


def skip_warning(error: OutlineError) -> str:
    """Returns what the user is told of an object that was skipped because of this error."""
    return f'"{error.name}": skipped: {error.cause}'


def without_errors(objects: Objects, found: Sequence[_T | OutlineError]) -> list[_T]:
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
    with progress_indicator(0, SHARE_OF_FILLING) as progress:
        return fill_outlines(outlines, options, progress)


def read_sources(plan: FillPlan, objects: Objects) -> list[Source | OutlineError]:
    """Returns each object's outline or, only where errors are skipped, what is wrong with it."""
    read = (read_selections if plan.selection else read_objects)(objects, plan.options)
    if plan.live:  # an animation often grows out of nothing, so a live mesh may start empty
        read = [empty_if_no_area(*each) for each in zip(objects, read, strict=True)]
    if not plan.skip_errors:
        without_errors(objects, read)
    return read


def result_of(
    fill: Mesh | None, slots: Slots, source: bpy.types.Object, picture: Picture | None
) -> ModelObject:
    """Returns a source's result, with a slot for its base if it has one."""
    if fill:  # the first slot stays the source's, even if it has no material or no face
        fill, slots = with_base_slot(fill, slots or [None] * (fill.is_base is not None))
    return ModelObject(fill, slots, result_name(source), picture=picture)


def result_name(source: bpy.types.Object) -> str:
    """Returns Room101_fill for Room101, and Curve_fill.001 for Curve.001. A name never gets _fill twice."""
    return _ENDING.sub(r"_fill\2", source.name, count=1)
