"""Making live objects ordinary again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import registry, reveal, status, wiring
from . import selection as marks
from .settings import erase, marks_of


def bake(objects: Sequence[Any], depsgraph: Any) -> None:
    """Makes live objects ordinary, each with the mesh that it has and its place in the depsgraph."""
    for obj in objects:
        settings = obj.earclip
        marked = marks_of(settings)
        placed_by = wiring.followed_transform(obj)
        if placed_by and placed_by.constraints:
            obj.matrix_world = placed_by.evaluated_get(depsgraph).matrix_world
        reveal.hide_again(settings, depsgraph.view_layer)
        wiring.disconnect(obj)
        registry.discard(obj)
        status.clear(obj)
        erase(obj)
        if obj.type == "MESH":  # Convert may have made it a curve
            if obj.data.users > 1 and any(w.obj.data == obj.data for w in registry.watches().values()):
                obj.data = obj.data.copy()
            erase(obj.data)
        for source, mark in marked:
            marks.unmark(source, mark)
        obj.update_tag()
