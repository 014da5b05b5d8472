"""The panel of a live mesh, and the menu entries of the live operators."""

import textwrap
from typing import Any

import bpy

from ..live import wiring
from ..live.settings import FORMAT_VERSION, is_live
from .options import draw_options

_CHARACTER_WIDTH = 7.5  # pixels at a scale of 1; labels do not wrap by themselves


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
        return context.object is not None and is_live(context.object)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        obj = context.object
        settings = obj.earclip
        if settings.problem:
            _draw_message(layout, context, f"The last good mesh stays: {settings.problem}", alert=True)
        elif obj.data.is_property_set("earclip") and obj.data.earclip.warning:
            _draw_message(layout, context, obj.data.earclip.warning, alert=False)
        if settings.version <= FORMAT_VERSION:
            layout.use_property_split = True
            draw_inputs, unused = _KINDS[settings.kind]
            draw_inputs(layout, settings)
            layout.separator()
            draw_options(layout, settings, unused)
        layout.operator("object.earclip_bake", text="Bake to Ordinary Mesh", icon="MESH_DATA")


class OBJECT_PT_earclip_live(_LivePanel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "object"


class VIEW3D_PT_earclip_live(_LivePanel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Earclip"


def _draw_message(layout: Any, context: Any, message: str, alert: bool) -> None:
    column = layout.box().column(align=True)
    column.alert = alert
    scale = context.preferences.system.ui_scale or 1.0
    pixels = context.region.width / scale if context.region else 400
    for position, line in enumerate(textwrap.wrap(message, max(20, int(pixels / _CHARACTER_WIDTH) - 8))):
        column.label(text=line, translate=False, icon="BLANK1" if position else "ERROR")


def _draw_controls(layout: Any, settings: Any) -> None:
    row = layout.row()
    row.template_list("EARCLIP_UL_controls", "", settings, "controls", settings, "active_control", rows=4)
    buttons = row.column(align=True)
    buttons.operator("object.earclip_control_add", text="", icon="ADD")
    buttons.operator("object.earclip_control_remove", text="", icon="REMOVE")
    buttons.separator()
    for direction in ("UP", "DOWN"):
        buttons.operator(
            "object.earclip_control_move", text="", icon=f"TRIA_{direction}"
        ).direction = direction
    if 0 <= settings.active_control < len(settings.controls):
        layout.prop(settings.controls[settings.active_control], "object", text="Control")


def _draw_source(layout: Any, settings: Any) -> None:
    layout.prop(settings.source, "object", text="Source")
    if constraint := settings.id_data.constraints.get(wiring.CONSTRAINT):
        layout.prop(constraint, "enabled", text="Follow Transform")


def _draw_axes(layout: Any, settings: Any) -> None:
    column = layout.column(align=True)
    for axis in settings.axes:
        row = column.row(align=True)
        label = row.row()
        label.use_property_decorate = False
        label.prop(axis, "name", text="")
        row.prop(axis, "value", text="")
    buttons = layout.row(align=True)
    buttons.operator("object.earclip_axis_add", icon="ADD")
    buttons.operator("object.earclip_axis_remove", icon="REMOVE")
    for name in ("maximum", "radius", "show_labels", "grid"):
        layout.prop(settings, name)


# How each kind shows its inputs, and the options that do not apply to it.
_KINDS = {
    "POLYGON": (_draw_controls, ("gap",)),
    "FILL": (_draw_source, ()),
    "RADAR": (_draw_axes, ("gap", "fill_rule")),
}


def _add_menu(menu: Any, _context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator("object.earclip_radar_add", text="Earclip Radar Chart", icon="SEQ_CHROMA_SCOPE")
    menu.layout.operator("object.earclip_polygon", icon="MESH_DATA")


def _object_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator("object.earclip_polygon")
    menu.layout.operator("object.earclip_bake")


_CLASSES = (EARCLIP_UL_controls, OBJECT_PT_earclip_live, VIEW3D_PT_earclip_live)
_MENUS = (("VIEW3D_MT_mesh_add", _add_menu), ("VIEW3D_MT_object", _object_menu))


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for menu, draw in _MENUS:
        getattr(bpy.types, menu).append(draw)


def unregister() -> None:
    for menu, draw in _MENUS:
        getattr(bpy.types, menu).remove(draw)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
