"""The driver, modifier and constraint through which Blender knows what a live object follows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from bpy.types import Object

from ..scene.objects import copy_placement
from .keyframes import curve_lists
from .kinds import kind_of
from .settings import is_from_library

# Blender does not evaluate a hidden object unless something visible depends on it. A driver says so
# without making our transform depend on theirs, as a constraint would, so controls may be our children.
_DRIVEN = "earclip_inputs"
_DRIVEN_PATH = f'["{_DRIVEN}"]'

# Alembic and USD export a mesh once, unless its object has a modifier. This one does nothing.
MODIFIER = "Earclip Live"
CONSTRAINT = "Earclip Source"


def connect(obj: Any, inputs: Sequence[Object]) -> bool:
    """Make `obj` depend on just these. Returns whether that changed, and the depsgraph is out of date."""
    _add_modifier(obj)
    follows_shape = kind_of(obj).follows_shape
    targets = [(each, path) for each in inputs for path in _paths(each, follows_shape)]
    if _driver_targets(obj) == targets:
        return False
    _remove_driver(obj)
    if targets:
        _add_driver(obj, targets)
    if follows_shape:
        constraint = obj.constraints.get(CONSTRAINT)
        if constraint is None:
            constraint = obj.constraints.new("COPY_TRANSFORMS")
            constraint.name, constraint.show_expanded = CONSTRAINT, False
        constraint.target = inputs[0] if inputs else None
    return True


def _add_modifier(obj: Any) -> None:
    """It goes last, or Blender would warn that the user's own modifier is not first when it is applied."""
    if not (modifier := obj.modifiers.get(MODIFIER)):
        modifier = obj.modifiers.new(MODIFIER, "DISPLACE")
        modifier.strength = 0.0
        modifier.show_viewport = modifier.show_render = modifier.show_expanded = False
    # Cycles subdivides adaptively only if Subdivision Surface is last, so one that is there stays there.
    if not (modifier.use_pin_to_last or obj.modifiers[-1].type == "SUBSURF" or is_from_library(obj)):
        modifier.use_pin_to_last = True


def animate_hidden(objects: Iterable[Any]) -> bool:
    """Tag the animation of hidden objects, which would join the depsgraph with the values of an older frame.

    Returns whether any had to be tagged, which leaves the depsgraph out of date.
    """
    found = False
    for obj in objects:
        blocks: tuple[Any, ...] = (obj, obj.data, getattr(obj.data, "shape_keys", None))
        animations = [block.animation_data for block in blocks if getattr(block, "animation_data", None)]
        if animations and not obj.visible_get():
            found = True
            obj.update_tag(refresh={"TIME"})
            for animation in animations:
                if animation.action:
                    animation.action.update_tag()
    return found


def disconnect(obj: Any) -> None:
    _remove_driver(obj)
    _remove_animation_of_settings(obj)
    if modifier := obj.modifiers.get(MODIFIER):
        obj.modifiers.remove(modifier)
    if constraint := obj.constraints.get(CONSTRAINT):
        obj.constraints.remove(constraint)
    animation = obj.animation_data
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        obj.animation_data_clear()


def followed_transform(obj: Any) -> Object | None:
    """The source whose place `obj` takes, unless the user has switched that off."""
    constraint = obj.constraints.get(CONSTRAINT)
    return constraint.target if constraint and constraint.enabled and constraint.influence == 1 else None


def keep_placement(obj: Any) -> bool:
    """Take the source's parent and local transform too, for when the constraint or the source is gone.

    Returns whether they had changed.
    """
    source = followed_transform(obj)
    if source and _placement(obj) != _placement(source):
        copy_placement(obj, source)
        return True
    return False


def _placement(obj: Any) -> tuple[Any, ...]:
    return obj.matrix_basis, obj.parent and (obj.parent, obj.parent_bone, obj.matrix_parent_inverse)


def is_own_driver(curve: Any) -> bool:
    return bool(curve.data_path == _DRIVEN_PATH)


def _remove_animation_of_settings(obj: Any) -> None:
    """Remove the keys and drivers of the settings. Once these are gone, Blender would warn at every load."""
    if not (animation := obj.animation_data):
        return
    holders = [animation.drivers]
    if (action := animation.action) and action.users - action.use_fake_user == 1:
        holders += curve_lists(obj)
    for curves in holders:
        for curve in [curve for curve in curves if curve.data_path.startswith("earclip.")]:
            curves.remove(curve)


def _paths(followed: Object, follows_shape: bool) -> tuple[str, ...]:
    """Returns the properties through which to depend on an object, of which "" is its transform."""
    if not follows_shape:
        return ("",)
    # Dimensions are known only once the geometry and the transform are. An Empty has no geometry to wait for.
    return ("", "empty_display_size") if followed.type == "EMPTY" else ("dimensions[0]",)


def _driver_targets(obj: Any) -> list[tuple[Object | None, str]]:
    curve = obj.animation_data and _DRIVEN in obj and obj.animation_data.drivers.find(_DRIVEN_PATH)
    targets = [variable.targets[0] for variable in curve.driver.variables] if curve else []
    return [(target.id, target.data_path) for target in targets]


def _add_driver(obj: Any, targets: Sequence[tuple[Object, str]]) -> None:
    obj[_DRIVEN] = 0.0
    driver = obj.driver_add(_DRIVEN_PATH).driver
    driver.type = "SUM"  # needs no Python, so it also runs in a file that is not trusted
    for position, (followed, path) in enumerate(targets):
        variable = driver.variables.new()
        variable.name = f"input{position}"
        variable.type = "SINGLE_PROP" if path else "TRANSFORMS"
        variable.targets[0].id, variable.targets[0].data_path = followed, path


def _remove_driver(obj: Any) -> None:
    if obj.animation_data and (curve := obj.animation_data.drivers.find(_DRIVEN_PATH)):
        obj.animation_data.drivers.remove(curve)
    obj.pop(_DRIVEN, None)
