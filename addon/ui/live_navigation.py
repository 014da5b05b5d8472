"""The buttons that lead from a live mesh to what it follows, and back."""

from typing import Any

import bpy
from bpy.props import IntProperty

from ..live import registry, reveal
from ..live.kinds import links_of
from ..live.settings import is_from_library
from ..scene.objects import select_only
from .base import BaseOperator
from .live_operators import live_object


class OBJECT_OT_earclip_edit_source(BaseOperator):
    """Edit the outline that this mesh follows. A hidden source is shown until you leave Edit Mode"""

    bl_idname = "object.earclip_edit_source"
    bl_label = "Edit Source"
    bl_options = {"UNDO"}
    __annotations__ = {
        "index": IntProperty(
            description="Which of the combined sources", min=0, options={"HIDDEN", "SKIP_SAVE"}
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


_CLASSES = (OBJECT_OT_earclip_edit_source, OBJECT_OT_earclip_control_select, OBJECT_OT_earclip_select_live)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
