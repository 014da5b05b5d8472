"""The fill options as Blender properties, for operators and stored settings alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import bpy

from ..core.options import OPTION_SPECS, Options, OptionSpec

_COMMON = ("fill_rule", "faces", "thickness", "uv", "flip_normals")
_FINE = tuple(spec.name for spec in OPTION_SPECS if spec.name not in _COMMON)


def option_properties(update: Callable[[Any, Any], None] | None = None) -> dict[str, Any]:
    """A property per option, to be merged into a class's `__annotations__`."""
    return {spec.name: _property(spec, update) for spec in OPTION_SPECS}


def switch(label: str, description: str, **settings: Any) -> Any:
    """A checkbox that starts off."""
    return bpy.props.BoolProperty(name=label, description=description, **settings)


def options_of(owner: Any) -> Options:
    """The values of an operator or property group that has `option_properties`."""
    return Options(**{spec.name: getattr(owner, spec.name) for spec in OPTION_SPECS})


def draw_options(layout: Any, owner: Any, unused: tuple[str, ...] = ()) -> None:
    """Common options first. Those named in `unused`, and those that others overrule, are greyed out."""
    layout.use_property_split = True
    if owner.max_edge > 0:
        unused += ("quality",)  # an even inner mesh is always Delaunay
    for position, names in enumerate((_COMMON, _FINE)):
        if position:
            layout.separator()
        column = layout.column()
        for name in names:
            row = column.row()
            row.active = name not in unused
            row.prop(owner, name)


def _property(spec: OptionSpec, update: Callable[[Any, Any], None] | None) -> Any:
    shared: dict[str, Any] = {"name": spec.label, "description": spec.description, "default": spec.default}
    if update:
        shared["update"] = update
    if spec.choices:
        return bpy.props.EnumProperty(
            items=[(choice.value, choice.label, choice.description) for choice in spec.choices], **shared
        )
    if isinstance(spec.default, bool):
        return bpy.props.BoolProperty(**shared)
    # Only a soft minimum: a hard one would turn a script's negative length into 0 without a word.
    return bpy.props.FloatProperty(soft_min=0.0, step=1, precision=4, subtype="DISTANCE", **shared)
