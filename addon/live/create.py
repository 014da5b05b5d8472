"""Making live objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.options import OPTION_SPECS, Options
from ..formats.model import PARTS
from ..scene.objects import remove_objects
from ..scene.target import MergedMesh
from . import edits, radar, registry, selection, wiring
from .dependencies import upstream
from .digest import digest_of
from .handlers import ensure_registered
from .kinds import Recipe, kind_of, read_recipe
from .layers import read_layers
from .names import note_groups
from .rebuild import rebuild
from .settings import FORMAT_VERSION, GRID_RINGS, MOST_GRID_RINGS, SMOOTH, is_from_library, selections_of
from .side import keep_side
from .slots import note_merged_slots, note_new_slots
from .stretching import note_originals
from .work import note_built


def polygon(controls: Iterable[Object], *, smooth: int = 0, **options: Any) -> Object:
    """Returns a live mesh through the origins of three or more objects, in their order.

    Its sides are straight, or with `smooth` a curve through them all, of that many segments between each two.

    Raises `OutlineError` for bad controls and `ValueError` for a bad option value.
    """
    checked = _checked(options)
    segments = SMOOTH.checked(smooth)
    listed: list[Any] = list(controls) if isinstance(controls, Iterable) else [controls]
    for index, control in enumerate(listed):
        if not isinstance(control, Object):
            raise OutlineError(f"controls[{index}] is {control!r}, not a Blender object", index=index)
    listed = [control.original for control in listed]
    with _new_object("Polygon", "POLYGON", checked) as obj:
        obj.earclip.smooth = segments
        for control in listed:
            obj.earclip.controls.add().object = control
        _build(obj, listed)
    return obj  # type: ignore[no-any-return]


def radar_chart(
    values: Iterable[float] | Mapping[str, float],
    *,
    labels: Iterable[str] | None = None,
    grid: int | bool = 0,
    maximum: float | None = None,
    radius: float | None = None,
    **options: Any,
) -> Object:
    """Returns a live chart with an axis per value, the first along +Y and the rest clockwise.

    `labels`, or the keys of a mapping, name the axes and appear as text. `grid` is a number of rings,
    or True for four. The value `maximum` (by default the largest value, or 1 if that is more) reaches
    the rim at `radius` (by default `maximum`, so that a value is a length).

    Raises `OutlineError` for bad values and `ValueError` for any other bad argument.
    """
    checked = _checked(options)
    numbers, names = _axes(values, labels)
    maximum = max(1.0, *numbers) if maximum is None else maximum
    radius = maximum if radius is None else radius
    radar.check_scale(radius, maximum)
    if not isinstance(grid, Integral) or not 0 <= grid <= MOST_GRID_RINGS:
        raise ValueError(f"grid must be True, False or up to {MOST_GRID_RINGS} rings, not {grid!r}")
    with _new_object("Radar Chart", "RADAR", checked) as obj:
        settings = obj.earclip
        for number, name in zip(numbers, names, strict=True):
            axis = settings.axes.add()
            axis.value, axis.name = number, name
        settings.maximum, settings.radius, settings.show_labels = maximum, radius, any(names)
        settings.grid = GRID_RINGS if grid is True else int(grid)
        _build(obj, [])
    return obj


def follow(
    recipe: Recipe, fill: Mesh | None, sources: Sequence[Object], selected: bool, onto: Object | None = None
) -> None:
    """Makes the recipe's object, which has just been given this fill, keep following its sources.

    With `selected` it follows the loops that are now selected in them. It also follows any target `onto`.
    """
    ensure_registered()
    result, (source, *others) = recipe.obj, sources
    inputs = [*sources, onto] if onto else sources
    upstream(result, "FILL", inputs)
    _store(result, "FILL", recipe.options)
    result.earclip.split, result.earclip.as_objects = recipe.split
    result.earclip.source.object = source
    if selected:
        result.earclip.selection = selection.store(source)
    result.earclip.combine, result.earclip.onto = recipe.combine, onto
    for other in others:
        operand = result.earclip.operands.add()
        operand.object, operand.selection = other, selection.store(other) if selected else ""
    wiring.connect(result, inputs, follows_shape=True)
    if result.type == "MESH":
        note_new(recipe, fill)
        _note_as_current(recipe, fill)
    wiring.take_place(result, inputs)
    _go_live(result)


def as_stored(options: Options) -> Options:
    """Returns the options in float32, as a live object stores them and each rebuild reads them."""
    floats = [spec.name for spec in OPTION_SPECS if isinstance(spec.default, float)]
    rounded: dict[str, Any] = {name: float(np.float32(getattr(options, name))) for name in floats}
    return replace(options, **rounded)


def _note_as_current(recipe: Recipe, fill: Mesh | None) -> None:
    """Notes the recipe of a new mesh of one outline, so that its first update has nothing to do.

    A recipe with a target, several sources or pieces is whole only then, and its stages are in the cache.
    """
    notes = recipe.obj.data.earclip
    if fill and recipe.outline and not (recipe.options.has_target or recipe.split.is_on):
        keep_side(outline := replace(recipe.outline), notes)
        digest = digest_of(replace(recipe, outline=outline))
        notes.digest = "".join(edits.noted_digests(recipe.obj.data)._replace(recipe=digest))
        notes.warning = "\n".join(recipe.warnings + fill.warnings)
        note_originals(recipe.obj.data, fill)


def note_new(recipe: Recipe, fill: Mesh | None) -> None:
    """Notes a new mesh's layers as generated, so that none counts as the user's."""
    obj, layers = recipe.obj, read_layers(recipe.obj)
    obj.data.earclip.built_without_uvs = not obj.data.uv_layers
    note_groups(obj)
    front_slots = len(obj.data.materials) - len(PARTS) if fill and fill.parts is not None else 0
    obj.data.earclip.is_merged = isinstance(fill, MergedMesh)
    if recipe.options.merges:
        _note_merged_slots(recipe)
    else:
        note_new_slots(obj, recipe.materials, front_slots, fill is not None and fill.is_base is not None)
    note_built(recipe, layers, layers, {}, fill)
    edits.note_mesh(obj)


def _note_merged_slots(recipe: Recipe) -> None:
    """Notes the slots of a merged mesh. Sources that are merged in turn have their materials end to end."""
    first, *others = (source for source, _ in selections_of(recipe.obj.earclip))
    materials, pictured = list(recipe.materials or [None]), [0] * (first.type == "EMPTY")
    for source in others if recipe.combine == "NONE" else ():
        pictured += [len(materials)] * (source.type == "EMPTY")
        materials += [slot.material for slot in source.material_slots] or [None]
    has_parts = recipe.options.part_materials and recipe.options.makes_solid
    note_merged_slots(recipe.obj, materials, pictured, has_parts)


def active_collection(context: Any) -> Any:
    """Returns the collection that a new object goes into. Nothing can be linked into a library's."""
    collection = context.collection
    return context.scene.collection if collection is None or is_from_library(collection) else collection


def _checked(options: dict[str, Any]) -> Options:
    if not options.pop("live", True):
        raise ValueError("live must be True here; bake the result to get an ordinary mesh")
    return Options(**options)


def _axes(values: Any, labels: Any) -> tuple[list[float], list[str]]:
    if isinstance(values, Mapping):
        values, labels = values.values(), values.keys() if labels is None else labels
    if not np.iterable(values) or isinstance(values, str):
        raise OutlineError(f"values must be a list of numbers, not {values!r}")
    numbers = list(values)
    if labels is None:
        labels = [""] * len(numbers)
    if not isinstance(labels, Iterable) or isinstance(labels, str):
        raise ValueError(f"labels must be a list of names, not {labels!r}")
    names = [str(label) for label in labels]
    if len(names) != len(numbers):
        raise ValueError(f"labels must have one name per value: {len(numbers)}, not {len(names)}")
    radar.check_values(numbers, names, from_script=True)
    return [float(number) for number in numbers], names


@contextmanager
def _new_object(name: str, kind: str, options: Options) -> Iterator[Any]:
    """Yields an object that goes live once the block has built it. If that fails, nothing is left."""
    ensure_registered()
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    try:
        _store(obj, kind, options)
        active_collection(bpy.context).objects.link(obj)
        yield obj
    except BaseException:
        remove_objects([obj])
        raise
    _go_live(obj)


def _store(obj: Any, kind: str, options: Options) -> None:
    obj.earclip.kind = kind
    # Defaults too: Blender stores only what was set, and a later release's defaults may differ.
    for spec in OPTION_SPECS:
        setattr(obj.earclip, spec.name, getattr(options, spec.name))


def _build(obj: Any, inputs: list[Object]) -> None:
    wiring.connect(obj, inputs, follows_shape=False)
    wiring.animate_hidden(inputs)
    recipe = read_recipe(obj, inputs, None)
    note_new(recipe, None)
    for _, error in rebuild([recipe]):
        if error:
            error.name = obj.name
            raise error
    kind_of(obj).lay_out(obj)


def _go_live(obj: Any) -> None:
    obj.earclip.version = FORMAT_VERSION
    registry.add(obj)
    wiring.lock_interface(bpy.context.scene)
