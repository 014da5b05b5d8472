"""The panel of a live mesh."""

import textwrap
from typing import Any

import bpy

from ..core.model.combine import COMBINE
from ..core.model.option_specs import Job
from ..core.model.split import AS_OBJECTS, SPLIT
from ..live import status, wiring
from ..live.kinds import links_of
from ..live.settings import FORMAT_VERSION, has_target, is_live, notes_of
from .import_panel import draw_import
from .live_operators import live_object, live_objects_of
from .onto import HIDE_TARGET
from .options import draw_options, draw_scale_note
from .text import draw_text

_CHARACTER_WIDTH = 7.5  # pixels at a scale of 1, on the wide side, as Blender cuts a long label short


class EARCLIP_UL_controls(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, _context: Any, layout: Any, _data: Any, link: Any, _icon: Any, _active: Any, _name: Any
    ) -> None:
        missing = link.deleted or not link.object
        layout.alert = missing
        name = link.object.name if link.object else link.name
        layout.label(text=name, translate=False, icon="ERROR" if missing else "OBJECT_DATA")


class _LivePanel(bpy.types.Panel):
    bl_label = "Earclip Live Mesh"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj and (is_live(obj) or obj.session_uid in status.baked or live_objects_of(obj)))

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        active, obj = context.object, live_object(context)
        if active != obj and active.session_uid in status.baked:
            note = (
                "It is now an ordinary mesh, so that your changes to it are kept. Undo makes it live again."
            )
            _draw_message(layout, context, note, icon="INFO")
        for follower in live_objects_of(active):
            text = f"Select {follower.name}"
            button = layout.operator(
                "object.earclip_select_live", text=text, translate=False, icon="MESH_DATA"
            )
            button.session_uid = follower.session_uid
        if obj:
            _draw_settings(layout, context, obj)
        if obj == active:
            layout.operator("object.earclip_bake", text="Bake to Ordinary Mesh", icon="MESH_DATA")


class OBJECT_PT_earclip_live(_LivePanel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "object"


class VIEW3D_PT_earclip_live(_LivePanel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Earclip"


def _draw_settings(layout: Any, context: Any, obj: Any) -> None:
    settings = obj.earclip
    if settings.problem:
        _draw_message(layout, context, f"The last good mesh stays: {settings.problem}", alert=True)
    elif warning := notes_of(obj).warning:
        _draw_message(layout, context, warning)
    if settings.version <= FORMAT_VERSION:
        layout.use_property_split = True
        _KINDS[settings.kind](layout, settings)
        draw_scale_note(layout, obj)  # last, or the rows would jump while its scale is animated


def _draw_message(layout: Any, context: Any, message: str, alert: bool = False, icon: str = "ERROR") -> None:
    column = layout.box().column(align=True)
    column.alert = alert
    scale = context.preferences.system.ui_scale or 1.0
    pixels = context.region.width / scale if context.region else 400
    for position, line in enumerate(textwrap.wrap(message, max(20, int(pixels / _CHARACTER_WIDTH) - 8))):
        column.label(text=line, translate=False, icon="BLANK1" if position else icon)


def _draw_controls(layout: Any, settings: Any) -> None:
    row = layout.row()
    row.template_list("EARCLIP_UL_controls", "", settings, "controls", settings, "active_control", rows=4)
    buttons = row.column(align=True)
    buttons.operator("object.earclip_control_add", text="", icon="ADD")
    buttons.operator("object.earclip_control_remove", text="", icon="REMOVE")
    buttons.separator()
    for direction in ("UP", "DOWN"):
        button = buttons.operator("object.earclip_control_move", text="", icon=f"TRIA_{direction}")
        button.direction = direction
    if 0 <= settings.active_control < len(settings.controls):
        row = layout.row(align=True)
        row.prop(settings.controls[settings.active_control], "object", text="Control")
        row.operator("object.earclip_control_select", text="", icon="RESTRICT_SELECT_OFF")
    layout.prop(settings, "smooth")
    draw_options(layout, settings, Job.POLYGON)


def _draw_fill(layout: Any, settings: Any) -> None:
    source = settings.source.object
    if source and source.type == "FONT":
        draw_text(layout, source.data)
    if any(link.object and link.object.mode != "OBJECT" for link in links_of(settings)):
        layout.operator("object.mode_set", text="Finish Editing", icon="OBJECT_DATAMODE").mode = "OBJECT"
    else:
        layout.operator("object.earclip_edit_source", icon="EDITMODE_HLT")
    if settings.onto and settings.carries and notes_of(settings.id_data).is_merged:
        layout.operator("object.earclip_source_select", icon="RESTRICT_SELECT_OFF")
    combines = bool(settings.operands) or settings.combine != "NONE"
    more = [
        *[COMBINE] * combines,
        SPLIT,
        AS_OBJECTS,
        *[HIDE_TARGET] * bool(settings.onto and settings.carries),
    ]
    draw_options(layout, settings, Job.OBJECT, more)
    header, body = layout.panel("EARCLIP_SOURCES", default_closed=True)
    header.label(text="Sources and Target")
    if body:
        _draw_sources(body, settings)


def _draw_sources(layout: Any, settings: Any) -> None:
    layout.prop(settings.source, "object", text="Source")
    if constraint := settings.id_data.constraints.get(wiring.CONSTRAINT):
        row = layout.row()
        row.use_property_split = False
        # Blender takes the next icon, the ticked box, while the constraint is on.
        row.prop(constraint, "enabled", text="Follow Source's Transform", icon="CHECKBOX_DEHLT")
    if settings.operands:
        _draw_operands(layout, settings)
    else:
        layout.operator("object.earclip_source_add", text="Combine with Selected", icon="ADD")
    _draw_target(layout, settings)


def _draw_target(layout: Any, settings: Any) -> None:
    row = layout.row(align=True)
    row.prop(settings, "onto")
    if settings.onto:
        edit = row.operator("object.earclip_edit_source", text="", icon="EDITMODE_HLT")
        edit.index = len(links_of(settings)) - 1
    elif has_target(settings):  # it was deleted, and an empty field has no button to clear it
        row.operator("object.earclip_target_clear", text="", icon="X")


def _draw_operands(layout: Any, settings: Any) -> None:
    row = layout.row()
    row.active = settings.combine != "NONE"
    row.template_list("EARCLIP_UL_controls", "", settings, "operands", settings, "active_operand", rows=3)
    buttons = row.column(align=True)
    buttons.operator("object.earclip_source_add", text="", icon="ADD")
    buttons.operator("object.earclip_source_remove", text="", icon="REMOVE")
    if 0 <= settings.active_operand < len(settings.operands):
        row = layout.row(align=True)
        row.prop(settings.operands[settings.active_operand], "object", text="With")
        edit = row.operator("object.earclip_edit_source", text="", icon="EDITMODE_HLT")
        edit.index = settings.active_operand + 1


def _draw_axes(layout: Any, settings: Any) -> None:
    column = layout.column(align=True)
    for number, axis in enumerate(settings.axes, start=1):
        row = column.row(align=True)
        numeral = row.row()
        numeral.ui_units_x = 1
        numeral.label(text=str(number), translate=False)
        label = row.row()
        label.use_property_decorate = False
        label.prop(axis, "name", text="")
        row.prop(axis, "value", text="")
    buttons = layout.row(align=True)
    buttons.operator("object.earclip_axis_add", icon="ADD")
    buttons.operator("object.earclip_axis_remove", icon="REMOVE")
    for name in ("maximum", "radius", "show_labels", "grid"):
        layout.prop(settings, name)
    draw_options(layout, settings, Job.RADAR)


_KINDS = {"POLYGON": _draw_controls, "FILL": _draw_fill, "RADAR": _draw_axes, "FILE": draw_import}
_CLASSES = (EARCLIP_UL_controls, OBJECT_PT_earclip_live, VIEW3D_PT_earclip_live)

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]
