"""The buttons that edit a polygon's controls, a fill's further sources and a chart's axes."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ..live import selection
from ..live.dependencies import upstream
from ..live.kinds import links_of
from ..live.ordering import cheapest_gap
from ..live.settings import FEWEST_CORNERS, is_from_library
from ..sources import has_outline
from .base import BaseOperator
from .live_operators import FIRST_VALUE, axis_name, live_object, places_of


class _PanelOperator(BaseOperator):
    """Edits the settings that the panel shows."""

    bl_options = {"UNDO", "INTERNAL"}
    kind = "POLYGON"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = live_object(context)
        if obj and is_from_library(obj):
            cls.poll_message_set("It comes from a library; change its list there, or make it local")
            return False
        return bool(obj and obj.earclip.kind == cls.kind)

    def run(self, context: Any) -> None:
        obj = live_object(context)
        self.edit(obj.earclip, context)
        obj.update_tag()

    def edit(self, settings: Any, context: Any) -> None:
        raise NotImplementedError


class OBJECT_OT_earclip_control_add(_PanelOperator):
    """Add the other selected objects where they fit best. With none selected, add a new empty"""

    bl_idname = "object.earclip_control_add"
    bl_label = "Add Control"

    def edit(self, settings: Any, context: Any) -> None:
        polygon, links = settings.id_data, settings.controls
        controls = [link.object for link in links]
        chosen = [obj for obj in context.selected_objects if obj != polygon and obj not in controls]
        upstream(polygon, "POLYGON", chosen)
        for obj in chosen:
            loop = places_of([link.object or polygon for link in links])
            self._insert(settings, obj, cheapest_gap(loop, places_of([obj])[0]))
        if not chosen:
            position = min(settings.active_control + 1, len(links))
            beside = [controls[index % len(controls)] for index in (position - 1, position) if controls]
            beside = [obj for obj in beside if obj]
            empty: Any = bpy.data.objects.new("Control", None)
            empty.location = places_of(beside).mean(axis=0) if beside else context.scene.cursor.location
            empty.empty_display_size = beside[0].empty_display_size if beside else 1.0
            polygon.users_collection[0].objects.link(empty)
            self._insert(settings, empty, position)

    @staticmethod
    def _insert(settings: Any, obj: Any, position: int) -> None:
        settings.controls.add().object = obj
        settings.controls.move(len(settings.controls) - 1, position)
        settings.active_control = position


class OBJECT_OT_earclip_control_remove(_PanelOperator):
    """Take the chosen control out of the outline. The object itself stays"""

    bl_idname = "object.earclip_control_remove"
    bl_label = "Remove Control"

    def edit(self, settings: Any, _context: Any) -> None:
        settings.controls.remove(_chosen_control(settings))
        settings.active_control = max(0, min(settings.active_control, len(settings.controls) - 1))


class OBJECT_OT_earclip_control_move(_PanelOperator):
    """Move the chosen control earlier or later in the outline"""

    bl_idname = "object.earclip_control_move"
    bl_label = "Move Control"
    __annotations__ = {
        "direction": EnumProperty(name="Direction", items=[("UP", "Up", ""), ("DOWN", "Down", "")])
    }

    def edit(self: Any, settings: Any, _context: Any) -> None:
        index = _chosen_control(settings)
        settings.active_control = (index + (-1 if self.direction == "UP" else 1)) % len(settings.controls)
        settings.controls.move(index, settings.active_control)


def _chosen_control(settings: Any) -> int:
    if not 0 <= settings.active_control < len(settings.controls):
        raise ValueError("Choose a control in the list first")
    return int(settings.active_control)


class OBJECT_OT_earclip_source_add(_PanelOperator):
    """Combine the other selected objects too"""

    bl_idname = "object.earclip_source_add"
    bl_label = "Add Source"
    kind = "FILL"

    def edit(self, settings: Any, context: Any) -> None:
        known = [settings.id_data, *(link.object for link in links_of(settings))]
        chosen = [obj for obj in context.selected_objects if has_outline(obj) and obj not in known]
        if not chosen:
            raise ValueError("Select the outlines to add, and then the live mesh with Shift")
        upstream(settings.id_data, "FILL", chosen)
        for obj in chosen:
            settings.operands.add().object = obj
        settings.active_operand = len(settings.operands) - 1
        if settings.combine == "NONE":
            settings.combine = "UNION"


class OBJECT_OT_earclip_source_remove(_PanelOperator):
    """Stop combining the chosen source. The object itself stays"""

    bl_idname = "object.earclip_source_remove"
    bl_label = "Remove Source"
    kind = "FILL"

    def edit(self, settings: Any, _context: Any) -> None:
        index = settings.active_operand
        if not 0 <= index < len(settings.operands):
            raise ValueError("Choose a source in the list first")
        source, mark = settings.operands[index].object, settings.operands[index].selection
        settings.operands.remove(index)
        settings.active_operand = max(0, min(index, len(settings.operands) - 1))
        selection.unmark(source, mark)


class OBJECT_OT_earclip_axis_add(_PanelOperator):
    """Add an axis at the end"""

    bl_idname = "object.earclip_axis_add"
    bl_label = "Add Axis"
    kind = "RADAR"

    def edit(self, settings: Any, _context: Any) -> None:
        axis = settings.axes.add()
        axis.name, axis.value = axis_name(len(settings.axes) - 1), FIRST_VALUE * settings.maximum


class OBJECT_OT_earclip_axis_remove(_PanelOperator):
    """Remove the last axis"""

    # Only the last: keyframes and drivers know an axis by its position.
    bl_idname = "object.earclip_axis_remove"
    bl_label = "Remove Axis"
    kind = "RADAR"

    def edit(self, settings: Any, _context: Any) -> None:
        if len(settings.axes) <= FEWEST_CORNERS:
            raise ValueError(f'"{settings.id_data.name}": a radar chart needs {FEWEST_CORNERS} or more axes')
        settings.axes.remove(len(settings.axes) - 1)


_CLASSES = (
    OBJECT_OT_earclip_control_add,
    OBJECT_OT_earclip_control_remove,
    OBJECT_OT_earclip_control_move,
    OBJECT_OT_earclip_source_add,
    OBJECT_OT_earclip_source_remove,
    OBJECT_OT_earclip_axis_add,
    OBJECT_OT_earclip_axis_remove,
)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
