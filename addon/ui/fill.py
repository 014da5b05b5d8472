"""The two fill operators, their menu entries and their presets."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

from ..caps import UNUSED_OPTIONS, add_caps, plan_caps
from ..core.errors import OutlineError
from ..core.options import Options
from ..core.outline import Fill
from ..filling import Batch, fill_batch
from ..objects import select_only
from .faults import select_faults
from .options import draw_options, option_properties, options_of, switch

_PRESETS_PARENT = str(Path(__file__).parents[1])
_MOST_WARNINGS = 10  # more would bury the Info editor


class _Fill(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO", "PRESET"}

    def run(self, context: Any, options: Options) -> None:
        raise NotImplementedError

    def invoke(self, context: Any, event: Any) -> set[Any]:
        # A fill that fails has no redo panel, so there has to be another way to the options.
        settings: Any = self.properties
        return context.window_manager.invoke_props_dialog(self) if settings.ask else self.execute(context)

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context, options_of(self))
        except ValueError as error:
            if isinstance(error, OutlineError):
                select_faults(context, error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def create(self, context: Any, batch: Batch) -> None:
        results = batch.create()
        pairs = zip(batch.objects, results, strict=True)
        active = next((result for obj, result in pairs if obj == context.active_object), results[-1])
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")  # no other object can be active while one is edited
        if getattr(context.space_data, "local_view", None):
            for result in results:
                result.local_view_set(context.space_data, True)
        select_only(results, active)
        self.summarise("Filled", batch.fills, batch.warnings())

    def summarise(self, verb: str, fills: Sequence[Fill | None], warnings: list[str]) -> None:
        faces = sum(len(fill.materials) for fill in fills if fill)
        gaps = sum(fill.gaps_closed for fill in fills if fill)
        closed = f", closed {_counted(gaps, 'gap')}" if gaps else ""
        self.report(
            {"INFO"}, f"{verb} {_counted(len(fills), 'object')} with {_counted(faces, 'face')}{closed}"
        )
        for warning in warnings[:_MOST_WARNINGS]:  # last, since the status bar shows only the latest
            self.report({"WARNING"}, warning)
        if rest := warnings[_MOST_WARNINGS:]:
            self.report({"WARNING"}, f"{_counted(len(rest), 'more warning')}:\n" + "\n".join(rest))


def _fill_properties() -> dict[str, Any]:
    description = "Keep following the source as it is edited or animated"
    return option_properties() | {
        "live": switch("Live", description),
        "ask": switch("Ask", "Show the options before filling", options={"HIDDEN", "SKIP_SAVE"}),
    }


class OBJECT_OT_earclip_fill(_Fill):
    bl_idname = "object.earclip_fill"
    bl_label = "Earclip Fill"
    bl_description = (
        "Fill the outline of each selected curve, text, mesh or Grease Pencil object into a new mesh"
    )
    __annotations__ = _fill_properties()

    def run(self, context: Any, options: Options) -> None:
        editing = context.objects_in_mode if context.mode != "OBJECT" else None
        objects = editing or context.selected_objects
        self.create(context, fill_batch(objects, options, self.properties.live))

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        draw_options(layout, self)
        layout.prop(self, "live")


class MESH_OT_earclip_fill(_Fill):
    bl_idname = "mesh.earclip_fill"
    bl_label = "Earclip Fill"
    bl_description = "Fill the selected edge loops, or the boundary of the selected faces"
    __annotations__ = _fill_properties() | {
        "in_place": switch(
            "In Place",
            "Close the selected boundary loops in this mesh, and make no new object",
        )
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        # Filling into a new object ends in Object Mode, and Blender asks again there before a redo.
        latest = context.active_operator
        if context.mode == "EDIT_MESH" or (latest and latest.bl_idname == "MESH_OT_earclip_fill"):
            return True
        cls.poll_message_set("Needs a mesh in Edit Mode")
        return False

    def run(self, context: Any, options: Options) -> None:
        if context.mode != "EDIT_MESH":
            raise OutlineError("select edge loops or faces in Edit Mode first")
        settings: Any = self.properties
        editing = context.objects_in_mode_unique_data
        objects = [obj for obj in editing if obj.data.total_edge_sel] or [context.edit_object]
        if not settings.in_place:
            self.create(context, fill_batch(objects, options, settings.live, selection=True))
            return
        planned = [plan_caps(obj, options) for obj in objects]
        for caps in planned:
            add_caps(caps)
        warnings = [f'"{caps.obj.name}": {warning}' for caps in planned for warning in caps.warnings]
        self.summarise("Capped", [caps.fill for caps in planned], warnings)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        settings: Any = self.properties
        layout.use_property_split = True
        layout.prop(self, "in_place")
        unused: tuple[str, ...] = ()
        if settings.in_place:
            has_uvs = context.edit_object and context.edit_object.data.uv_layers
            unused = UNUSED_OPTIONS if has_uvs else (*UNUSED_OPTIONS, "uv")
        draw_options(layout, self, unused)
        row = layout.row()
        row.active = not settings.in_place
        row.prop(self, "live")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _fill_entries(layout: Any, operator: str) -> list[Any]:
    layout.separator()
    layout.operator_context = "INVOKE_REGION_WIN"
    at_once = layout.operator(operator, icon="MOD_TRIANGULATE")
    asking = layout.operator(operator, text="Earclip Fill with Options...")
    asking.ask = True
    return [at_once, asking]


def _object_entries(menu: Any, context: Any) -> None:
    _fill_entries(menu.layout, OBJECT_OT_earclip_fill.bl_idname)


def _mesh_entries(menu: Any, context: Any) -> None:
    for entry in _fill_entries(menu.layout, MESH_OT_earclip_fill.bl_idname):
        entry.in_place = False
    menu.layout.operator(MESH_OT_earclip_fill.bl_idname, text="Earclip Cap in Place").in_place = True


_OPERATORS = (OBJECT_OT_earclip_fill, MESH_OT_earclip_fill)
_MENUS = {
    "VIEW3D_MT_object": _object_entries,
    "VIEW3D_MT_object_context_menu": _object_entries,
    "VIEW3D_MT_edit_curve": _object_entries,
    "VIEW3D_MT_edit_mesh_faces": _mesh_entries,
    "VIEW3D_MT_edit_mesh_context_menu": _mesh_entries,
}


def register() -> None:
    for operator in _OPERATORS:
        bpy.utils.register_class(operator)
    for name, entry in _MENUS.items():
        getattr(bpy.types, name).append(entry)
    bpy.utils.register_preset_path(_PRESETS_PARENT)  # type: ignore[attr-defined]


def unregister() -> None:
    bpy.utils.unregister_preset_path(_PRESETS_PARENT)  # type: ignore[attr-defined]
    for name, entry in _MENUS.items():
        getattr(bpy.types, name).remove(entry)
    for operator in _OPERATORS:
        bpy.utils.unregister_class(operator)
