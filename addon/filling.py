"""The main job, objects in and objects out, for the API and the operators alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import bpy

from .core.errors import NoAreaError, OutlineError, place
from .core.options import Options
from .core.outline import Fill, Outline
from .core.pipeline import fill_outlines
from .live import follow
from .objects import create_objects, remove_objects
from .progress import progress_indicator
from .sources import Source, read_objects, read_selections
from .sources.source import outline_of, source_of

_T = TypeVar("_T")
_Objects = Sequence[bpy.types.Object]
_SHARE_BEFORE_CREATING = 0.7


@dataclass
class Batch:
    """Filled outlines. Nothing in the file has changed yet."""

    objects: _Objects
    options: Options
    live: bool
    selection: bool
    sources: list[Source]
    fills: list[Fill | None]  # None for an empty mesh

    def warnings(self) -> list[str]:
        return [
            f'"{obj.name}": {warning}'
            for obj, source, fill in zip(self.objects, self.sources, self.fills, strict=True)
            for warning in source.warnings + (fill.warnings if fill else ())
        ]

    def create(self) -> list[bpy.types.Object]:
        with progress_indicator(_SHARE_BEFORE_CREATING, 1) as progress:
            results = create_objects(self.objects, self.sources, self.fills, progress)
        if self.live:
            try:
                for result, obj in zip(results, self.objects, strict=True):
                    follow(result, obj, self.options, selection=self.selection)
            except BaseException:
                remove_objects(results)
                raise
        return results


def fill_batch(objects: _Objects, options: Options, live: bool, selection: bool = False) -> Batch:
    """Read and fill all the objects at once, or with `selection` their loops selected in Edit Mode."""
    if not objects:
        raise OutlineError("nothing is selected; choose a curve, text, mesh or Grease Pencil object to fill")
    # An animation often grows out of nothing, so a live mesh may start empty.
    read = [
        source_of(obj, outline_of([])) if live and isinstance(source, NoAreaError) else source
        for obj, source in zip(
            objects, (read_selections if selection else read_objects)(objects), strict=True
        )
    ]
    sources = without_errors(objects, read)
    filled: Sequence[Fill | OutlineError | None] = _filled([source.outline for source in sources], options)
    if not live and any(isinstance(fill, Fill) for fill in filled):
        filled = [_unless_speck(source, fill) for source, fill in zip(sources, filled, strict=True)]
    fills = without_errors(objects, [None if live and isinstance(f, NoAreaError) else f for f in filled])
    return Batch(objects, options, live, selection, sources, fills)


def fill_or_raise(obj: bpy.types.Object, outline: Outline, options: Options) -> Fill:
    return without_errors([obj], _filled([outline], options))[0]


def _unless_speck(source: Source, fill: Fill | OutlineError | None) -> Fill | OutlineError | None:
    """Simplified maps shrink their smallest regions to a point or two. These must not stop the others."""
    outline = source.outline
    if isinstance(fill, NoAreaError) and outline.closed is None and 0 < len(outline.points) < 3:
        where = place(outline.points[0])
        source.warnings += (f"its ring at {where} has fewer than three points, so its mesh is empty",)
        return None
    return fill


def _filled(outlines: Sequence[Outline], options: Options) -> list[Fill | OutlineError]:
    with progress_indicator(0, _SHARE_BEFORE_CREATING) as progress:
        return fill_outlines(outlines, options, progress)


def without_errors(objects: _Objects, found: Sequence[_T | OutlineError]) -> list[_T]:
    """Raises the first error, under its object's name."""
    sound = []
    for obj, item in zip(objects, found, strict=True):
        if isinstance(item, OutlineError):
            item.name = obj.name
            raise item
        sound.append(item)
    return sound
