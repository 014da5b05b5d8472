"""Lock Interface, which is on for as long as a scene has a live mesh.

A render from the window runs the handlers in a thread, and crashes if the viewport draws meanwhile.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy

from .settings import LOCKED, is_live


def lock_interface(scene: Any) -> None:
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True
        setattr(scene, LOCKED, True)


def release_interface(objects: Sequence[Any], depsgraph: Any) -> None:
    """Take back the lock that Earclip set, if none of the file's live `objects` needs it."""
    for scene in [depsgraph.scene.original] if objects else bpy.data.scenes:
        if getattr(scene, LOCKED) and not any(_is_used(obj, scene, depsgraph) for obj in objects):
            scene.render.use_lock_interface = False
            scene.property_unset(LOCKED)


def _is_used(obj: Any, scene: Any, depsgraph: Any) -> bool:
    """Returns whether a live object is evaluated, as an instance may be, or is hidden in the scene."""
    return is_live(obj) and (obj.evaluated_get(depsgraph).is_evaluated or scene in obj.users_scene)
