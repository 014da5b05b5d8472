"""The main job, objects in and objects out, for the API and the operators alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import bpy
import numpy as np

from .core.model.errors import NoAreaError, OutlineError, format_point
from .core.model.mesh import Mesh
from .core.model.options import Options
from .core.model.outline import Outline
from .core.pipeline import fill_outlines
from .live import Recipe, follow
from .scene.cutouts import show_pictures
from .scene.objects import create_objects, remove_objects
from .scene.progress import progress_indicator
from .sources import Source, empty_if_no_area, read_objects, read_selections

_T = TypeVar("_T")
_Objects = Sequence[bpy.types.Object]
_SHARE_BEFORE_CREATING = 0.7


@dataclass
class FillPlan:
    """The meshes that a fill will make, one per object. Nothing in the file changes until `create`."""

    objects: list[bpy.types.Object]
    options: Options
    live: bool
    selection: bool
    sources: list[Source]
    fills: list[Mesh | None]  # None for an empty mesh
    skipped: list[OutlineError] = field(default_factory=list)  # of objects that are not in `objects`

    def warnings(self) -> list[str]:
        """The objects that were skipped, and what stays unfilled in the others."""
        return [skip_warning(error) for error in self.skipped] + [
            f'"{obj.name}": {warning}'
            for obj, source, fill in zip(self.objects, self.sources, self.fills, strict=True)
            for warning in source.warnings + (fill.warnings if fill else ())
        ]

    def create(self) -> list[bpy.types.Object]:
        """A new mesh object for each of `objects`. If any cannot be made, none is left."""
        with progress_indicator(_SHARE_BEFORE_CREATING, 1) as progress:
            materials = [source.materials for source in self.sources]
            results = create_objects(self.objects, materials, self.fills, progress)
        try:
            show_pictures(results, [source.picture for source in self.sources], self.fills)
            if self.live:
                for result, obj, source, fill in zip(
                    results, self.objects, self.sources, self.fills, strict=True
                ):
                    follow(
                        Recipe(result, source.outline, self.options, source.materials),
                        fill,
                        [obj],
                        self.selection,
                    )
        except BaseException:
            remove_objects(results)
            raise
        return results


def plan_fill(
    objects: _Objects, options: Options, *, live: bool, skip_errors: bool, selection: bool = False
) -> FillPlan:
    """Read and fill all the objects at once, or with `selection` their loops selected in Edit Mode.

    Raises the `OutlineError` of an object that cannot be filled, or with `skip_errors` notes it in the plan.
    """
    check_any(objects)
    read = (read_selections if selection else read_objects)(objects)
    if live:  # an animation often grows out of nothing, so a live mesh may start empty
        read = [empty_if_no_area(*each) for each in zip(objects, read, strict=True)]
    if not skip_errors:
        without_errors(objects, read)
    sources = {
        index: each.for_options(options) for index, each in enumerate(read) if isinstance(each, Source)
    }
    fills: Sequence[Mesh | OutlineError | None] = _filled([s.outline for s in sources.values()], options)
    if live:
        fills = [None if isinstance(fill, NoAreaError) else fill for fill in fills]
    elif not skip_errors and any(isinstance(fill, Mesh) for fill in fills):
        fills = [_unless_speck(source, fill) for source, fill in zip(sources.values(), fills, strict=True)]

    plan = FillPlan([], options, live, selection, [], [])
    fill_of = dict(zip(sources, fills, strict=True))
    for index, (obj, source) in enumerate(zip(objects, read, strict=True)):
        outcome = source if isinstance(source, OutlineError) else fill_of[index]
        if isinstance(outcome, OutlineError):
            outcome.index, outcome.name = index, obj.name
            if not skip_errors:
                raise outcome
            plan.skipped.append(outcome)
        else:
            plan.objects.append(obj)
            plan.sources.append(sources[index])
            plan.fills.append(outcome)
    return plan


def check_any(objects: _Objects) -> None:
    if not objects:
        raise OutlineError("nothing is selected; choose a curve, text, mesh or Grease Pencil object to fill")


def fill_or_raise(obj: bpy.types.Object, outline: Outline, options: Options) -> Mesh:
    """The mesh of one outline. An error carries the name of `obj`."""
    return without_errors([obj], _filled([outline], options))[0]


def skip_warning(error: OutlineError) -> str:
    """What the user is told of an object that was skipped because of this error."""
    return f'"{error.name}": skipped: {error.cause}'


def without_errors(objects: _Objects, found: Sequence[_T | OutlineError]) -> list[_T]:
    """What was found for each object, if none of it is an error. Else raises the first, with its name."""
    sound = []
    for obj, item in zip(objects, found, strict=True):
        if isinstance(item, OutlineError):
            item.name = obj.name
            raise item
        sound.append(item)
    return sound


def _filled(outlines: Sequence[Outline], options: Options) -> list[Mesh | OutlineError]:
    with progress_indicator(0, _SHARE_BEFORE_CREATING) as progress:
        return fill_outlines(outlines, options, progress)


def _unless_speck(source: Source, fill: Mesh | OutlineError | None) -> Mesh | OutlineError | None:
    """None and a warning in place of the error, if every ring has fewer than three distinct points.

    Simplified maps shrink their smallest regions to that, and these must not stop the others.
    """
    outline = source.outline
    if not isinstance(fill, NoAreaError) or outline.closed is not None or not len(outline.points):
        return fill
    if any(len(np.unique(ring, axis=0)) >= 3 for ring in np.split(outline.points, outline.starts[1:-1])):
        return fill
    where = format_point(outline.points[0])
    source.warnings += (f"its ring at {where} has fewer than three points that differ, so its mesh is empty",)
    return None
