"""What the operators that put their result on a target share."""

from __future__ import annotations

from typing import Any

import bpy

from ..core.model.matters import is_on_target
from ..core.model.option_specs import Group, Kind, OptionSpec
from ..scene.properties import spec_property
from ..sources.target import TARGET_TYPES

ONTO = OptionSpec(
    name="onto",
    kind=Kind.NAME,
    group=Group.TARGET,
    default="",
    label="Onto",
    description="The object on whose surface the result lies",
)
HIDE_TARGET = OptionSpec(
    name="hide_target",
    kind=Kind.SWITCH,
    group=Group.TARGET,
    default=True,
    label="Hide Target",
    description="Hide the target in the viewport and in renders, if the result is merged with it",
    matters=lambda values: values.merge or (values.relief != "EMBOSS" and not values.base),
)


def _target_names(_operator: Any, context: Any, _typed: str) -> list[str]:
    return [obj.name for obj in context.scene.objects if obj.type in TARGET_TYPES]


# An operator cannot point to an object, so it has its name.
TARGET_PROPERTIES = {
    "onto": spec_property(ONTO, options={"SKIP_SAVE"}, search=_target_names),
    "hide_target": spec_property(HIDE_TARGET),
}


def target_specs(operator: Any, *more: OptionSpec) -> list[OptionSpec]:
    """Returns the rows that head an operator's Target group. The `more` are those that need a target."""
    return [ONTO, *more, HIDE_TARGET] if is_on_target(operator) else [ONTO]


def named_target(context: Any, name: str) -> Any:
    """Returns the object of this name, or None for no name. The scene's own goes before a library's."""
    found = context.scene.objects.get(name) or bpy.data.objects.get(name)
    if name and found is None:
        raise ValueError(f'there is no object "{name}" to lie on')
    return found


def forget_relief(operator: Any) -> None:
    """Clears a relief that is only remembered from a run with a target, where it now has nothing to cut."""
    if not (is_on_target(operator) or operator.base or operator.properties.is_property_set("relief")):
        operator.properties.property_unset("relief")
