"""The fill options as Blender properties, for operators and stored settings alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import bpy

from ..core.model.matters import is_on_target
from ..core.model.option_specs import LARGEST_LENGTH, Kind, OptionSpec
from ..core.model.options import OPTION_SPECS, Options
from .profile_updates import profile_updates


def option_properties(update: Callable[[Any, Any], None] | None = None) -> dict[str, Any]:
    """Returns a property for each option, to be merged into a class's `__annotations__`."""
    # Calls and saved presets set properties in this order, so a profile that they name outlasts the points.
    specs = sorted(OPTION_SPECS, key=lambda spec: spec.kind is not Kind.POINTS)
    updates = profile_updates(update)
    # An offset suits one outline, and filling its result again would add it a second time.
    flags = {"offset": {"options": {"ANIMATABLE", "SKIP_SAVE"}}}
    return {
        spec.name: spec_property(spec, updates.get(spec.name, update), **flags.get(spec.name, {}))
        for spec in specs
    }


def option_values(owner: Any) -> dict[str, Any]:
    """Returns the unchecked values on an operator or property group with `option_properties`."""
    values = {spec.name: getattr(owner, spec.name) for spec in OPTION_SPECS}
    if values["bevel_profile"] != "CUSTOM":  # the owner keeps its drawing while another profile is tried
        values["bevel_points"] = ""
    return values


def options_of(owner: Any) -> Options:
    """Returns the options that are set on an operator or property group with `option_properties`."""
    return Options(**option_values(owner), has_target=is_on_target(owner))


def spec_property(spec: OptionSpec, update: Callable[[Any, Any], None] | None = None, **shared: Any) -> Any:
    """Returns the Blender property for an option or an import setting."""
    shared |= {"name": spec.label, "description": spec.description, "default": spec.default}
    if update:
        shared["update"] = update
    if spec.choices:
        return bpy.props.EnumProperty(
            items=[(choice.value, choice.label, choice.description) for choice in spec.choices], **shared
        )
    if spec.kind is Kind.SWITCH:
        return bpy.props.BoolProperty(**shared)
    if spec.kind in (Kind.NAME, Kind.NAMES, Kind.POINTS):
        shared["default"] = ""
        return bpy.props.StringProperty(**shared)
    # Only soft limits: hard ones would turn a script's bad value into another without a word.
    high = min(spec.high, spec.soft_high)
    if spec.kind is Kind.COUNT:
        return bpy.props.IntProperty(soft_min=int(spec.low), soft_max=int(high), **shared)
    if spec.kind is Kind.ANGLE:  # in degrees, as in the API; Blender's own angle properties hold radians
        return bpy.props.FloatProperty(soft_min=spec.low, soft_max=high, step=50, precision=1, **shared)
    if spec.kind is Kind.SHARE:
        return bpy.props.FloatProperty(soft_min=spec.low, soft_max=high, subtype="FACTOR", **shared)
    if spec.low > -LARGEST_LENGTH:
        shared["soft_min"] = spec.low
    shared["step"] = 100 * spec.step  # Blender counts it in hundredths
    return bpy.props.FloatProperty(precision=4, subtype="DISTANCE", **shared)
