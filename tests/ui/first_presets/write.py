"""How the .txt files here were made: by Blender's own preset writer, with the first release registered.

From a checkout of commit d4e2aa1: PYTHONPATH=. python <this file>
"""

import os
from pathlib import Path

import bpy

import addon

SHARED = {"fill_rule": "NONZERO", "faces": "QUADS", "max_edge": 0.5, "thickness": 0.25, "uv": "WORLD"}
OWN = {
    "object.earclip_fill": {"live": True},
    "mesh.earclip_fill": {"in_place": True},
    "import_scene.earclip_svg": {"size": 2.0, "origin": "BOTTOM"},
}

addon.register()
for operator, own in OWN.items():
    settings = bpy.context.window_manager.operator_properties_last(operator)
    for name, value in (SHARED | own).items():
        setattr(settings, name, value)
    with bpy.context.temp_override(active_operator=settings):
        bpy.ops.wm.operator_preset_add(name="First", operator=settings.bl_rna.identifier)
    written = Path(bpy.utils.preset_find("First", f"operator/{operator}"))
    Path(__file__).with_name(f"{operator}.txt").write_bytes(written.read_bytes())
    written.unlink()
os._exit(0)
