"""The kinds of live mesh: what each follows, and its recipe at the depsgraph's frame."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Material

from ..core.base.arrays import Floats
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.option_specs import OptionSpec
from ..core.model.options import OPTION_SPECS, Options
from ..core.model.outline import Outline
from ..core.model.split import NO_SPLIT, Split
from ..pieces.islands import combined_pieces
from ..pieces.piece import Pieces
from ..pieces.splitting import check_split, pieces_of
from ..scene.properties import option_values
from ..sources import Source, empty_if_no_area, read_objects, world_matrices
from ..sources.operands import OperandSources, operands_of
from . import radar, selection, targets
from .controls import polygon_outline
from .frames import frame_of
from .settings import PROPERTY, SMOOTH, TargetLink, has_target, notes_of, selections_of
from .side import keep_side
from .wiring import keyed_curves, may_rise, moves_by_itself

# An animated `inflate` goes no lower. It cannot be seen, and still gives the cushion's faces.
LEAST_INFLATE = 1e-6


@dataclass(eq=False)
class Recipe:
    """Holds the outline and the options from which a live mesh is to be built."""

    obj: Any
    outline: Outline | None  # None when it has shrunk to nothing
    options: Options
    materials: tuple[Material | None, ...] = ()
    warnings: tuple[str, ...] = ()
    combine: str = "NONE"
    operands: OperandSources | None = None  # in place of the outline, where several are combined
    onto: targets.Onto | None = None
    further: tuple[Outline, ...] = ()  # those that are not combined, but merged with the target in turn
    frame: Floats | None = None  # (4, 4) from the fill's space to the object's, if they differ
    is_mirrored: bool = False  # an import's Mirror, which the user's work is to follow
    split: Split = NO_SPLIT
    # For the outline and each further one. To find pieces takes time, so it is left until a rebuild is due.
    piece_finders: tuple[Callable[[], Pieces], ...] = ()

    @property
    def has_children(self) -> bool:
        """Returns whether the fill goes into children of the object, and not into its own mesh."""
        return bool(self.split.makes_objects or self.obj.type == "EMPTY")


class Kind(NamedTuple):
    """Holds what one kind of live mesh follows, and how its recipe is read."""

    links: Callable[[Any], list[Any]]  # from its settings
    role: str  # what messages call a followed object
    follows_shape: bool  # of those objects, and the place of the first; else only their places
    read: Callable[[Recipe, Any, list[Any], Any], None] = lambda *_: None  # completes a recipe
    lay_out: Callable[[Any], None] = lambda obj: None  # the objects that go with it


def kind_of(obj: Any) -> Kind:
    """Returns a live object's row of `KINDS`."""
    return KINDS[obj.earclip.kind]


def links_of(settings: Any) -> list[Any]:
    """Returns the links to the objects that a live object follows."""
    return KINDS[settings.kind].links(settings)


def read_recipe(obj: Any, inputs: list[Any], depsgraph: Any) -> Recipe:
    """Returns an object's recipe, or raises ValueError. A new polygon or chart needs no depsgraph."""
    evaluated = obj.evaluated_get(depsgraph) if depsgraph else obj
    recipe = Recipe(obj, None, _options(evaluated.earclip, has_target(obj.earclip)))
    with suppress(NoAreaError):
        kind_of(obj).read(recipe, evaluated, inputs, depsgraph)
    return recipe


def _read_fill(recipe: Recipe, evaluated: Any, inputs: list[Any], depsgraph: Any) -> None:
    combine, options = evaluated.earclip.combine, recipe.options
    recipe.split = Split(evaluated.earclip.split, evaluated.earclip.as_objects and not options.merges)
    check_split(recipe.split, combine)
    count = len(inputs) - options.has_target if combine != "NONE" or options.merges else 1
    recipe.frame = frame_of(recipe.obj, inputs[-1 if options.merges else 0], depsgraph)
    if options.has_target:
        is_free = moves_by_itself(evaluated) and not options.merges
        placed = [recipe.obj] if is_free else inputs[: count if combine == "NONE" else 1]
        recipe.onto = targets.read(inputs[-1], options.merges, placed, depsgraph)
    sources, inputs = _sources(recipe.obj, count, options, depsgraph), inputs[:count]
    if combine != "NONE":
        found = operands_of([each.name for each in inputs], sources, world_matrices(inputs, depsgraph))
        recipe.operands, recipe.materials, recipe.warnings = found, found.materials, found.warnings
        recipe.combine, recipe.piece_finders = combine, (partial(combined_pieces, found, combine, options),)
        return
    first, *others = sources
    recipe.outline, recipe.materials, recipe.warnings = first.outline, first.materials, first.warnings
    recipe.piece_finders = tuple(
        partial(pieces_of, obj, source.outline, recipe.split.by, options, depsgraph)
        for obj, source in zip(inputs, sources, strict=True)
    )
    for source in others:
        outline, known = source.outline, recipe.materials or (None,)
        own = np.zeros(len(outline.starts) - 1, np.int64) if outline.materials is None else outline.materials
        recipe.further += (replace(outline, materials=own + len(known)),)
        recipe.materials, recipe.warnings = (
            known + (source.materials or (None,)),
            recipe.warnings + source.warnings,
        )


def _read_polygon(recipe: Recipe, evaluated: Any, inputs: list[Any], depsgraph: Any) -> None:
    segments = (_without_overshoot(evaluated.earclip, SMOOTH) or 1) if evaluated.earclip.smooth else 0
    SMOOTH.checked(segments)
    recipe.outline = polygon_outline(evaluated, inputs, segments, depsgraph)


def _read_chart(recipe: Recipe, evaluated: Any, _inputs: list[Any], _depsgraph: Any) -> None:
    recipe.outline = radar.radar_outline(evaluated.earclip)


def _fill_links(settings: Any) -> list[Any]:
    """Returns the links to a fill's sources and, last, to its target if it has one."""
    return [settings.source, *settings.operands, *[TargetLink(settings)] * has_target(settings)]


KINDS = {
    "FILL": Kind(_fill_links, "source", True, _read_fill),
    "POLYGON": Kind(lambda settings: list(settings.controls), "control", False, _read_polygon),
    "RADAR": Kind(lambda settings: [], "", False, _read_chart, radar.lay_out),
    # An import has recipes of its own, in `imports/`.
    "FILE": Kind(lambda settings: [TargetLink(settings)] * has_target(settings), "target", True),
}


def _options(settings: Any, on_target: bool) -> Options:
    values = option_values(settings) | {"has_target": on_target}
    try:
        options = _checked_options(**values)
    except ValueError:
        numbers = [spec for spec in OPTION_SPECS if not isinstance(values[spec.name], str)]
        values |= {spec.name: _without_overshoot(settings, spec) for spec in numbers}
        options = _checked_options(**values)
    is_deflated = options.inflate < LEAST_INFLATE and not options.roof_pitch
    if is_deflated and may_rise(settings.id_data.original, f"{PROPERTY}.inflate"):
        return _checked_options(**values | {"inflate": LEAST_INFLATE})
    return options


@lru_cache(maxsize=64)  # options seldom change from frame to frame, and few scenes have more sets of them
def _checked_options(**values: Any) -> Options:
    return Options(**values)


def _without_overshoot(settings: Any, spec: OptionSpec) -> Any:
    """Returns a setting's value, held at its limit where easing between valid keys takes it past that."""
    value = getattr(settings, spec.name)
    if spec.low <= value <= spec.high:
        return value
    path = f"{PROPERTY}.{spec.name}"
    curves = [curve for curve in keyed_curves(settings.id_data.original) if curve.data_path == path]
    if curves and all(spec.low <= key.co.y <= spec.high for key in curves[0].keyframe_points):
        return type(value)(min(max(value, spec.low), spec.high))
    return value


def _sources(obj: Any, count: int, options: Options, depsgraph: Any) -> list[Source]:
    """Returns the first `count` sources of a fill. The very first keeps the side that it had."""
    selections = selections_of(obj.earclip)[:count]
    whole = iter(read_objects([source for source, name in selections if not name], options, depsgraph))
    sources = []
    for source, name in selections:
        found = selection.read(source, name, depsgraph) if name else empty_if_no_area(source, next(whole))
        if isinstance(found, OutlineError):
            raise found
        sources.append(found)
    keep_side(sources[0].outline, notes_of(obj))
    return sources
