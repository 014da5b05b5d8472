"""Library overrides that were saved without their links, as they are without the add-on."""

from __future__ import annotations

from typing import Any

import bpy

from .kinds import links_of


def relink(obj: Any) -> None:
    """Point an override's links from a library's objects to their overrides in the same hierarchy."""
    settings, root = obj.earclip, obj.override_library.hierarchy_root
    slots = [(link, "object") for link in (*links_of(settings), *settings.label_objects)]
    slots.append((settings, "grid_object"))
    linked = [(owner, name) for owner, name in slots if getattr(getattr(owner, name), "library", None)]
    if not linked:
        return
    overrides = [(other.override_library, other) for other in bpy.data.objects if other.override_library]
    override_of = {about.reference: other for about, other in overrides if about.hierarchy_root == root}
    for owner, name in linked:
        if other := override_of.get(getattr(owner, name)):
            setattr(owner, name, other)
