"""Making live objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from numbers import Integral
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..scene.objects import remove_objects
from . import edits, guides, radar, registry, surface, wiring
from . import selection as marks
from .dependencies import upstream
from .groups import note_groups
from .handlers import ensure_registered
from .rebuild import rebuild
from .recipes import read_recipe
from .refresh import lock_interface
from .settings import GRID_RINGS, MOST_GRID_RINGS, SMOOTH, raise_version


def polygon(controls: Iterable[Object], *, smooth: int = 0, **options: Any) -> Object:
    """A live mesh through the origins of three or more objects, in their order.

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
        wiring.connect(obj, listed)
        wiring.animate_hidden(listed)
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
    """A live chart with an axis per value, the first along +Y and the rest clockwise.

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
        wiring.connect(obj, [])
        _build(obj, [])
        guides.lay_out(obj)
    return obj


def follow(
    result: Any,
    source: Object,
    options: Options,
    selection: bool = False,
    combine: str = "NONE",
    others: Sequence[Object] = (),
) -> None:
    """Make a fill keep following `source`, and the `others` that it combines with it.

    With `selection` it follows the loops that are now selected in them.
    """
    ensure_registered()
    upstream(result, "FILL", [source, *others])
    _store(result, "FILL", options)
    result.earclip.source.object = source
    if selection:
        result.earclip.selection = marks.mark(source)
    result.earclip.combine = combine
    for other in others:
        operand = result.earclip.operands.add()
        operand.object, operand.selection = other, marks.mark(other) if selection else ""
    wiring.connect(result, [source, *others])
    surface.note_built(result.data, result.data.earclip)
    note_groups(result)
    edits.note_mesh(result)
    _go_live(result, options)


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
    radar.check_values(numbers, names)
    return [float(number) for number in numbers], names


@contextmanager
def _new_object(name: str, kind: str, options: Options) -> Iterator[Any]:
    """The handlers ignore it until the block has built it. If that fails, nothing is left."""
    ensure_registered()
    context: Any = bpy.context
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    try:
        _store(obj, kind, options)
        collection = context.collection
        if collection is None or collection.library or collection.override_library:
            collection = context.scene.collection
        collection.objects.link(obj)
        yield obj
    except BaseException:
        remove_objects([obj])
        raise
    _go_live(obj, options)


def _store(obj: Any, kind: str, options: Options) -> None:
    obj.earclip.kind = kind
    # Defaults too: Blender stores only what was set, and a later release's defaults may differ.
    for name, value in asdict(options).items():
        setattr(obj.earclip, name, value)


def _build(obj: Any, inputs: list[Object]) -> None:
    for _, error in rebuild([read_recipe(obj, inputs, None)]):
        if error:
            error.name = obj.name
            raise error


def _go_live(obj: Any, options: Options) -> None:
    raise_version(obj.earclip, options)
    registry.add(obj)
    lock_interface(bpy.context.scene)
