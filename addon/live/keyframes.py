"""An object's keyframed curves, in the actions of Blender 4.2 and in the layered ones of later versions."""

from __future__ import annotations

from typing import Any


def curve_lists(obj: Any) -> list[Any]:
    """The collections of F-curves with which the object's action animates it."""
    animation = obj.animation_data
    if not (action := animation and animation.action):
        return []
    if not getattr(action, "layers", None):
        return [action.fcurves] if hasattr(action, "fcurves") else []
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [bag.fcurves for bag in bags if bag.slot == animation.action_slot]


def keyed_curves(obj: Any) -> list[Any]:
    return [curve for curves in curve_lists(obj) for curve in curves if not (curve.mute or curve.is_empty)]
