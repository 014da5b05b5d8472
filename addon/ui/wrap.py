"""Put on Surface: a fill that finds its target among the selected objects."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..sources import has_outline
from ..sources.target import likeliest_target
from .fill import FILL_PROPERTIES, FillOperator

_FIRST_THICKNESS = 0.05  # of the outline's height: plain to see, and less than most walls


class OBJECT_OT_earclip_wrap(FillOperator):
    bl_idname = "object.earclip_wrap"
    bl_label = "Earclip Put on Surface"
    bl_description = "Wrap, emboss, engrave or inlay the selected outlines on the selected solid or surface"
    __annotations__ = FILL_PROPERTIES
    in_place = False
    has_target = True

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        selected = context.selected_objects
        is_enough = len(selected) > 1 and any(map(has_outline, selected))
        return "" if is_enough else "Select an outline and the object to put it on"

    def invoke(self: Any, context: Any, event: Any) -> Any:
        if len(context.selected_objects) > 1:
            self._find_target(context)
            # At first it is raised, since a flat result in the target's own grey would seem to be none.
            if not self.properties.is_property_set("thickness", ghost=False):
                source = next(obj for obj in context.selected_objects if obj.name != self.onto)
                height = np.median(np.ptp(source.bound_box, axis=0))
                self.thickness = float(f"{_FIRST_THICKNESS * height:.1g}")
        return super().invoke(context, event)

    def run(self: Any, context: Any) -> None:
        self._find_target(context)
        super().run(context)

    def _find_target(self: Any, context: Any) -> None:
        if not self.onto:
            if len(context.selected_objects) < 2:
                raise OutlineError("select an outline and the object to put it on")
            self.onto = likeliest_target(context.selected_objects, context.active_object).name

    @staticmethod
    def sources(context: Any) -> Any:
        return context.selected_objects


register, unregister = bpy.utils.register_classes_factory([OBJECT_OT_earclip_wrap])  # type: ignore[misc]
