"""File > Export for 3MF, which Blender lacks."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.io_utils import ExportHelper

from ..core.model.errors import OutlineError
from ..core.model.wording import counted
from ..scene.selection import selection_model
from ..scene.units import metres_per_unit
from ..writers import three_mf
from ..writers.parts import all_in_world
from ..writers.staging import staged
from .base import BaseOperator

_props: Any = bpy.props  # the stubs say that these functions return nothing


class EXPORT_SCENE_OT_earclip_3mf(BaseOperator, ExportHelper):  # type: ignore[misc]
    """Save the selected meshes for printing, as one object with a part for each color"""

    bl_idname = "export_scene.earclip_3mf"
    bl_label = "Export 3MF"
    bl_options = set()

    filename_ext = ".3mf"
    filter_glob: _props.StringProperty(default="*.3mf", options={"HIDDEN"})  # type: ignore[valid-type]
    global_scale: _props.FloatProperty(  # type: ignore[valid-type]
        name="Scale",
        description="Multiply the size that the scene's units give; 0.001 prints a meter as a millimeter",
        default=1.0,
        min=1e-6,
        max=1e6,
        precision=3,
    )

    @classmethod
    def wrong_mode(cls, context: Any) -> str:
        return ""

    @classmethod
    def wrong_selection(cls, context: Any) -> str:
        return "" if context.selected_objects else "Select the meshes to export"

    def run(self: Any, context: Any) -> None:
        if not Path(self.filepath).name:
            raise ValueError("the file's name is empty")
        path = Path(bpy.path.ensure_ext(bpy.path.abspath(self.filepath), ".3mf"))
        model = selection_model(context.evaluated_depsgraph_get())
        if not model.objects:
            raise OutlineError("nothing to export: no selected object has faces")
        model.name, metres = path.stem, metres_per_unit(context.scene) * self.global_scale
        try:
            with staged([path]) as (scratch,):
                three_mf.write(scratch, [model], metres)
        except OSError as error:
            raise ValueError(f'cannot write "{path}": {error.strerror or error}') from error
        extent = np.ptp(all_in_world(model.objects)[0], axis=0)
        size = " x ".join(f"{side:,.1f}" for side in 1000 * metres * extent)
        done = f"Exported {counted(len(model.objects), 'object')}, {size} mm"
        self.report({"INFO"}, "; ".join([done, *model.notes]))
        for warning in model.warnings:
            self.report({"WARNING"}, warning)


register, unregister = bpy.utils.register_classes_factory([EXPORT_SCENE_OT_earclip_3mf])  # type: ignore[misc]
