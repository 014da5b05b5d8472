"""The Earclip submenus, one in each of Blender's menus that has any of its operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import bpy

from ..formats.table import FORMATS
from .base import BaseOperator
from .export_3mf import EXPORT_SCENE_OT_earclip_3mf
from .fill import MESH_OT_earclip_cap, MESH_OT_earclip_fill, OBJECT_OT_earclip_fill
from .import_files import operator_id
from .live_operators import OBJECT_OT_earclip_bake, OBJECT_OT_earclip_polygon
from .wrap import OBJECT_OT_earclip_wrap


class _Submenu(bpy.types.Menu):
    bl_label = "Earclip"
    parents: ClassVar[tuple[str, ...]]

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        self.entries(layout, context)

    def entries(self, layout: Any, context: Any) -> None:
        raise NotImplementedError


def _fill_entries(layout: Any, context: Any, operator: type[BaseOperator]) -> list[Any]:
    at_once = operator.draw_entry(layout, context, text="Fill", icon="MOD_TRIANGULATE")
    asking = operator.draw_entry(layout, context, text="Fill with Options...")
    asking.ask = True
    return [at_once, asking]


def _polygon_entry(layout: Any, context: Any) -> None:
    OBJECT_OT_earclip_polygon.draw_entry(layout, context, text="Live Polygon", icon="MESH_DATA")


class VIEW3D_MT_earclip_object(_Submenu):
    parents = ("VIEW3D_MT_object", "VIEW3D_MT_object_context_menu")

    def entries(self, layout: Any, context: Any) -> None:
        _fill_entries(layout, context, OBJECT_OT_earclip_fill)
        OBJECT_OT_earclip_wrap.draw_entry(layout, context, text="Put on Surface", icon="MOD_SHRINKWRAP")
        OBJECT_OT_earclip_wrap.draw_entry(layout, context, text="Put on Surface with Options...").ask = True
        layout.separator()
        _polygon_entry(layout, context)
        layout.operator("object.earclip_edit_source")
        OBJECT_OT_earclip_bake.draw_entry(layout, context, text="Bake Live Mesh")


class VIEW3D_MT_earclip_curve(_Submenu):
    parents = ("VIEW3D_MT_edit_curve", "VIEW3D_MT_edit_curve_context_menu")

    def entries(self, layout: Any, context: Any) -> None:
        _fill_entries(layout, context, OBJECT_OT_earclip_fill)


class VIEW3D_MT_earclip_mesh(_Submenu):
    parents = ("VIEW3D_MT_edit_mesh_faces", "VIEW3D_MT_edit_mesh_context_menu")

    def entries(self, layout: Any, context: Any) -> None:
        for entry in _fill_entries(layout, context, MESH_OT_earclip_fill):
            entry.in_place = False
        layout.separator()
        MESH_OT_earclip_cap.draw_entry(layout, context, text="Cap in Place")
        MESH_OT_earclip_cap.draw_entry(layout, context, text="Cap with Options...").ask = True


class VIEW3D_MT_earclip_add(_Submenu):
    parents = ("VIEW3D_MT_mesh_add",)

    def entries(self, layout: Any, context: Any) -> None:
        layout.operator("object.earclip_text_add", text="Text", icon="OUTLINER_OB_FONT")
        layout.operator("object.earclip_radar_add", text="Radar Chart", icon="SEQ_CHROMA_SCOPE")
        _polygon_entry(layout, context)


class TOPBAR_MT_earclip_import(_Submenu):
    parents = ("TOPBAR_MT_file_import",)

    def entries(self, layout: Any, context: Any) -> None:
        for format in FORMATS:
            layout.operator(operator_id(format), text=f"{format.label} as Mesh ({format.extensions[0]})")


class TOPBAR_MT_earclip_export(_Submenu):
    parents = ("TOPBAR_MT_file_export",)

    def entries(self, layout: Any, context: Any) -> None:
        EXPORT_SCENE_OT_earclip_3mf.draw_entry(layout, context, text="Selection as 3MF (.3mf)")


def _opener(submenu: type[_Submenu]) -> Callable[[Any, Any], None]:
    def draw(parent: Any, _context: Any) -> None:
        parent.layout.separator()
        parent.layout.menu(submenu.__name__)

    return draw


_OPENERS = {submenu: _opener(submenu) for submenu in _Submenu.__subclasses__()}


def register() -> None:
    for submenu, opener in _OPENERS.items():
        bpy.utils.register_class(submenu)
        for parent in submenu.parents:
            getattr(bpy.types, parent).append(opener)


def unregister() -> None:
    for submenu, opener in _OPENERS.items():
        for parent in submenu.parents:
            getattr(bpy.types, parent).remove(opener)
        bpy.utils.unregister_class(submenu)
