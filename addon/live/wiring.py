"""What Blender needs to update a live object: a driver, a modifier, a constraint and a lock."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
from bpy.types import Object

from ..scene.objects import copy_placement
from .settings import LOCKED, is_from_library, is_live, notes_of

# Blender does not evaluate a hidden object unless something visible depends on it. A driver says so
# without making our transform depend on theirs, as a constraint would, so controls may be our children.
_DRIVEN = "earclip_inputs"
_DRIVEN_PATH = f'["{_DRIVEN}"]'

# Alembic and USD export a mesh once, unless its object has a modifier. This one does nothing.
MODIFIER = "Earclip Live"
CONSTRAINT = "Earclip Source"
TRANSFORM_PATHS = ("location", "rotation", "scale", "delta_", "constraints")


def connect(obj: Any, inputs: Sequence[Object], follows_shape: bool) -> bool:
    """Makes `obj` depend on just these inputs. Returns whether that leaves the depsgraph out of date."""
    if obj.type == "MESH":
        add_modifier(obj)
    targets = [(each, path) for each in inputs for path in _paths(each, follows_shape)]
    if _driver_targets(obj) == targets:
        return False
    _remove_driver(obj)
    if targets:
        _add_driver(obj, targets)
    if follows_shape and not obj.earclip.carries:
        constraint = obj.constraints.get(CONSTRAINT)
        if constraint is None:
            constraint = obj.constraints.new("COPY_TRANSFORMS")
            constraint.name, constraint.show_expanded = CONSTRAINT, False
        if not notes_of(obj).is_merged:
            constraint.target = inputs[0] if inputs else None
        elif constraint.target not in inputs[-1:]:  # it stays where it is until it is merged with the new one
            constraint.target = None
    return True


def take_place(obj: Any, inputs: Sequence[Object]) -> None:
    """Makes a fill stand where its first source does or, if its mesh is merged, where its target does."""
    constraint = obj.constraints.get(CONSTRAINT)
    if constraint and constraint.target != (wanted := inputs[-1 if notes_of(obj).is_merged else 0]):
        constraint.target = wanted


def add_modifier(obj: Any) -> None:
    """Adds the modifier last, or Blender would warn that the user's own is not first when it is applied."""
    if not (modifier := obj.modifiers.get(MODIFIER)):
        modifier = obj.modifiers.new(MODIFIER, "DISPLACE")
        modifier.strength = 0.0
        modifier.show_viewport = modifier.show_render = modifier.show_expanded = False
    # Cycles subdivides adaptively only if Subdivision Surface is last, so one that is there stays there.
    if not (modifier.use_pin_to_last or obj.modifiers[-1].type == "SUBSURF" or is_from_library(obj)):
        modifier.use_pin_to_last = True


def animate_hidden(objects: Iterable[Any]) -> bool:
    """Tags the animation of hidden objects, which would join the depsgraph with an older frame's values.

    Returns whether any had to be tagged, which leaves the depsgraph out of date.
    """
    found = False
    for obj in objects:
        blocks: tuple[Any, ...] = (obj, obj.data, getattr(obj.data, "shape_keys", None))
        animations = [block.animation_data for block in blocks if getattr(block, "animation_data", None)]
        if animations and not obj.visible_get():
            found = True
            # With TIME alone, Blender drops geometry that this update has made and does not make it again.
            obj.update_tag(refresh={"TIME", "DATA"})
            for animation in animations:
                if animation.action:
                    animation.action.update_tag()
    return found


def disconnect(obj: Any) -> None:
    """Removes all that `connect` added, and the animation of the settings."""
    _remove_driver(obj)
    _remove_animation_of_settings(obj)
    if modifier := obj.modifiers.get(MODIFIER):
        obj.modifiers.remove(modifier)
    unpin(obj)
    animation = obj.animation_data
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        obj.animation_data_clear()


def unpin(obj: Any) -> None:
    """Removes the constraint that places a fill."""
    if constraint := obj.constraints.get(CONSTRAINT):
        obj.constraints.remove(constraint)


def followed_transform(obj: Any) -> Object | None:
    """Returns the source or the target whose place `obj` takes, unless it moves by itself."""
    return None if obj.earclip.carries or moves_by_itself(obj) else obj.constraints[CONSTRAINT].target


def moves_by_itself(obj: Any) -> bool:
    """Returns whether the user has switched off the constraint that places a fill."""
    constraint = obj.constraints.get(CONSTRAINT)
    return not (obj.earclip.carries or (constraint and constraint.enabled and constraint.influence == 1))


def keep_placement(obj: Any) -> bool:
    """Copies the source's parent and local transform, for when the constraint or the source is gone.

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
    """Returns whether an F-curve is the driver that `connect` adds."""
    return bool(curve.data_path == _DRIVEN_PATH)


def _remove_animation_of_settings(obj: Any) -> None:
    """Removes the keys and drivers of the settings, or Blender would warn of them at every load."""
    if not (animation := obj.animation_data):
        return
    holders = [animation.drivers]
    if (action := animation.action) and action.users - action.use_fake_user == 1:
        holders += _curve_lists(animation)
    for curves in holders:
        for curve in [curve for curve in curves if curve.data_path.startswith("earclip.")]:
            curves.remove(curve)


def _curve_lists(player: Any) -> list[Any]:
    """Returns the collections of F-curves that animation data or an NLA strip plays, in any Blender."""
    if not (action := player and player.action):
        return []
    if not getattr(action, "layers", None):
        return [action.fcurves] if hasattr(action, "fcurves") else []
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [bag.fcurves for bag in bags if bag.slot == player.action_slot]


def keyed_curves(obj: Any) -> list[Any]:
    """Returns the F-curves whose keys animate the object."""
    return _played(obj.animation_data)


def animating_curves(obj: Any) -> list[Any]:
    """Returns the F-curves of the object's keys, NLA strips and drivers, unless they are muted."""
    if not (animation := obj.animation_data):
        return []
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    played = [curve for each in (animation, *strips) for curve in _played(each)]
    return played + [curve for curve in animation.drivers if not curve.mute]


def is_animated(obj: Any) -> bool:
    """Returns whether constraints, keys, strips or drivers may move the object."""
    animation = obj.animation_data
    curves = [*keyed_curves(obj), *animation.drivers] if animation else []
    is_keyed = any(curve.data_path.startswith(TRANSFORM_PATHS) for curve in curves)
    return bool(is_keyed or obj.constraints or (animation and animation.nla_tracks))


def may_rise(obj: Any, path: str) -> bool:
    """Returns whether a driver, keys or an NLA strip may take one of an object's properties above 0."""
    curves = [curve for curve in animating_curves(obj) if curve.data_path == path]
    return any(
        curve.driver or curve.modifiers or any(key.co.y > 0 for key in curve.keyframe_points)
        for curve in curves
    )


def _played(player: Any) -> list[Any]:
    return [curve for each in _curve_lists(player) for curve in each if not (curve.mute or curve.is_empty)]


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


def lock_interface(scene: Any) -> None:
    """Sets Lock Interface, since a render runs the handlers in a thread and crashes if the viewport draws."""
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True
        setattr(scene, LOCKED, True)


def release_interface(objects: Sequence[Any], depsgraph: Any) -> None:
    """Takes back the lock that Earclip set, if none of the file's live `objects` needs it."""
    for scene in [depsgraph.scene.original] if objects else bpy.data.scenes:
        if getattr(scene, LOCKED) and not any(_is_used(obj, scene, depsgraph) for obj in objects):
            scene.render.use_lock_interface = False
            scene.property_unset(LOCKED)


def _is_used(obj: Any, scene: Any, depsgraph: Any) -> bool:
    """Returns whether a live object is evaluated, as an instance may be, or is hidden in the scene."""
    return is_live(obj) and (obj.evaluated_get(depsgraph).is_evaluated or scene in obj.users_scene)
