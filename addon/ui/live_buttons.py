"""The live panel's buttons, which edit its lists and lead from a live mesh to what it follows, and back."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..live import registry, reveal, selection
from ..live.controls import cheapest_gap
from ..live.dependencies import upstream
from ..live.kinds import links_of
from ..live.settings import FEWEST_CORNERS, has_target, is_from_library
from ..scene.objects import select_only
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
        """Makes the button's change."""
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
        settings.active_control = _remove_chosen(settings.controls, settings.active_control, "control")


class OBJECT_OT_earclip_control_move(_PanelOperator):
    """Move the chosen control earlier or later in the outline"""

    bl_idname = "object.earclip_control_move"
    bl_label = "Move Control"
    __annotations__ = {
        "direction": EnumProperty(name="Direction", items=[("UP", "Up", ""), ("DOWN", "Down", "")])
    }

    def edit(self: Any, settings: Any, _context: Any) -> None:
        _chosen(settings.controls, index := settings.active_control)
        settings.active_control = (index + (-1 if self.direction == "UP" else 1)) % len(settings.controls)
        settings.controls.move(index, settings.active_control)


def _chosen(links: Any, index: int, noun: str = "control") -> Any:
    if not 0 <= index < len(links):
        raise ValueError(f"Choose a {noun} in the list first")
    return links[index]


def _remove_chosen(links: Any, index: int, noun: str) -> int:
    """Removes a link, and any stored selection that only it needed. Returns the position to choose next."""
    link = _chosen(links, index, noun)
    source, name = link.object, link.selection
    links.remove(index)
    selection.discard(source, name)
    return max(0, min(index, len(links) - 1))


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
        settings.active_operand = _remove_chosen(settings.operands, settings.active_operand, "source")


class OBJECT_OT_earclip_target_clear(_PanelOperator):
    """Forget the deleted target, so that the fill lies flat"""

    bl_idname = "object.earclip_target_clear"
    bl_label = "Clear Target"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = live_object(context)
        return bool(obj and not is_from_library(obj) and has_target(obj.earclip))

    def edit(self, settings: Any, _context: Any) -> None:
        settings.onto = None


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


class OBJECT_OT_earclip_edit_source(BaseOperator):
    """Edit the outline or target that this mesh follows. A hidden one is shown until you leave Edit Mode"""

    bl_idname = "object.earclip_edit_source"
    bl_label = "Edit Source"
    bl_options = {"UNDO"}
    __annotations__ = {
        "index": IntProperty(
            description="Which of the sources; the target comes last", min=0, options={"HIDDEN", "SKIP_SAVE"}
        )
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = live_object(context)
        if not obj or obj.earclip.kind != "FILL":
            cls.poll_message_set("Select a mesh that was filled with Live ticked")
            return False
        return super().poll(context)

    def run(self: Any, context: Any) -> None:
        settings = live_object(context).earclip
        links = links_of(settings)
        if self.index >= len(links):
            raise ValueError(f'"{settings.id_data.name}" has no source {self.index + 1}')
        source = _followed(links[self.index])
        if source.library or not source.data or is_from_library(source.data):
            raise ValueError(f'"{source.name}" comes from a library; edit it there, or make it local')
        with reveal.showing(settings, source, context.view_layer):
            _select(context, source)
            bpy.ops.object.mode_set(mode="EDIT_GPENCIL" if source.type == "GPENCIL" else "EDIT")


class OBJECT_OT_earclip_control_select(BaseOperator):
    """Select the chosen control. A hidden one is shown for as long as it is selected"""

    bl_idname = "object.earclip_control_select"
    bl_label = "Select Control"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        obj = live_object(context)
        if not obj or not 0 <= obj.earclip.active_control < len(obj.earclip.controls):
            raise ValueError("Choose a control in a live polygon's list first")
        control = _followed(obj.earclip.controls[obj.earclip.active_control])
        with reveal.showing(obj.earclip, control, context.view_layer):
            _select(context, control)


class OBJECT_OT_earclip_source_select(BaseOperator):
    """Select the source, to slide it over the target. A hidden one is shown for as long as it is selected"""

    bl_idname = "object.earclip_source_select"
    bl_label = "Move on Target"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        obj = live_object(context)
        if not obj or obj.earclip.kind != "FILL":
            raise ValueError("Select a live fill first")
        source = _followed(obj.earclip.source)
        with reveal.showing(obj.earclip, source, context.view_layer, while_selected=True):
            _select(context, source)


class OBJECT_OT_earclip_select_live(bpy.types.Operator):
    """Select the live mesh that follows this object"""

    bl_idname = "object.earclip_select_live"
    bl_label = "Select Live Mesh"
    bl_options = {"UNDO", "INTERNAL"}
    # A name would not do: a library's object and its override have the same one.
    __annotations__ = {"session_uid": IntProperty(options={"HIDDEN", "SKIP_SAVE"})}

    def execute(self: Any, context: Any) -> Any:
        watch = registry.watches().get(self.session_uid)
        if not watch or not watch.obj.visible_get():
            cause = f'"{watch.obj.name}" is hidden; show it first' if watch else "There is no such live mesh"
            self.report({"ERROR"}, cause)
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        select_only([watch.obj], watch.obj)
        return {"FINISHED"}


def _followed(link: Any) -> Any:
    if not link.object or link.deleted:
        raise ValueError(f'"{link.name}" was deleted' if link.name else "Choose an object to follow first")
    return link.object


def _select(context: Any, followed: Any) -> None:
    if getattr(context.space_data, "local_view", None):
        followed.local_view_set(context.space_data, True)
    select_only([followed], followed)


_CLASSES = (
    *_PanelOperator.__subclasses__(),
    OBJECT_OT_earclip_edit_source,
    OBJECT_OT_earclip_control_select,
    OBJECT_OT_earclip_source_select,
    OBJECT_OT_earclip_select_live,
)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
