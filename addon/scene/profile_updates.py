"""The update functions that keep a profile and its points in step.

Blender 4 never frees these, so they live where no import keeps bpy alive, which would crash it at exit.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Update = Callable[[Any, Any], None]

_CHAMFER = "0,0 1,1"  # what a drawing starts from


def profile_updates(update: Update | None) -> dict[str, Update]:
    """Returns the update functions of the two options by name. Each ends in one call of `update`."""

    def points_changed(owner: Any, context: Any) -> None:
        if owner.bevel_points and owner.bevel_profile != "CUSTOM":
            owner.bevel_profile = "CUSTOM"
        elif update:
            update(owner, context)

    def profile_changed(owner: Any, context: Any) -> None:
        if owner.bevel_profile == "CUSTOM" and not owner.bevel_points:
            owner.bevel_points = _CHAMFER
        elif update:
            update(owner, context)

    return {"bevel_points": points_changed, "bevel_profile": profile_changed}
