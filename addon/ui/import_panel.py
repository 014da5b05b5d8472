"""What the live panel shows of an import, and Reload."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy

from ..formats.table import FORMATS
from ..live.imports.reading import reload
from ..live.imports.sharing import all_parts, imports_of
from ..live.settings import has_target, is_import
from .base import BaseOperator, report_result
from .onto import HIDE_TARGET
from .options import draw_options


class OBJECT_OT_earclip_reload(BaseOperator):
    """Read the files of the selected live imports again. Materials, modifiers and animation stay"""

    bl_idname = "object.earclip_reload"
    bl_label = "Earclip Reload"
    bl_options = {"UNDO"}
    __annotations__ = {
        "filepath": bpy.props.StringProperty(
            name="File",
            description="Another file for the active import to read, from now on",
            subtype="FILE_PATH",
            options={"SKIP_SAVE"},
        )
    }

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        return "" if _chosen(context) else "Select a live import"

    def run(self: Any, context: Any) -> None:
        if not (chosen := _chosen(context)):
            active = context.object
            cause = f'"{active.name}" is not a live import' if active else "Nothing is selected"
            raise ValueError(f"{cause}; select a live import to reload")
        other = Path(bpy.path.abspath(self.filepath)) if self.filepath else None
        chosen = chosen[:1] if other else chosen
        depsgraph, fills, errors, warnings = context.evaluated_depsgraph_get(), [], [], []
        # The panel shows the path of the active part, so the first of `chosen` speaks for its import.
        for obj in [min(set(parts) & set(chosen), key=chosen.index) for parts in imports_of(chosen)]:
            try:
                path, model = reload(obj, other, depsgraph)
            except ValueError as error:
                errors.append(str(error))
                continue
            parts = _updated_parts(obj, context)
            warnings += [f'"{each.name}": {each.earclip.problem}' for each in parts if each.earclip.problem]
            fills += model.fills
            warnings += [f'"{path.name}": {warning}' for warning in model.warnings]
        if errors and not (fills or warnings):
            raise ValueError("\n".join(errors))
        report_result(self, "Reloaded", fills, warnings + errors)


def _updated_parts(obj: Any, context: Any) -> list[Any]:
    """Returns the parts of an import once they are rebuilt. One takes over if the active one has gone."""
    import_id, objects = obj.earclip.import_id, context.view_layer.objects
    context.view_layer.update()
    parts = [each for each in all_parts() if each.earclip.import_id == import_id]
    objects.active = objects.active or next((each for each in parts if each.visible_get()), None)
    return parts


def _chosen(context: Any) -> list[Any]:
    """Returns the parts of live imports among the active object and the selected ones."""
    return [
        obj for obj in dict.fromkeys([context.object, *context.selected_objects]) if obj and is_import(obj)
    ]


def draw_import(layout: Any, settings: Any) -> None:
    """Draws an import's file, its options and its target."""
    row = layout.row(align=True)
    row.use_property_split = False
    row.prop(settings, "filepath", text="")
    layout.operator("object.earclip_reload", text="Reload", icon="FILE_REFRESH")
    for format in FORMATS:
        if format.name == settings.format:
            draw_options(layout, settings, format.job, [*format.specs, *[HIDE_TARGET] * has_target(settings)])
    row = layout.row(align=True)
    row.prop(settings, "onto")
    if settings.onto:
        layout.prop(settings, "slide")
        layout.prop(settings, "turn")
    elif has_target(settings):  # it was deleted, and an empty field has no button to clear it
        row.operator("object.earclip_target_clear", text="", icon="X")


register, unregister = bpy.utils.register_classes_factory([OBJECT_OT_earclip_reload])  # type: ignore[misc]
