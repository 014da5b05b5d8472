"""How the .txt files here were made: by Blender's own preset writer, with an older release registered.

From a checkout of commit d4e2aa1 or 6ca51bc: PYTHONPATH=. python <this file> <that commit>
"""

import os
import sys
from pathlib import Path

import bpy

import addon

FIRST = {"fill_rule": "NONZERO", "faces": "QUADS", "max_edge": 0.5, "thickness": 0.25, "uv": "WORLD"}
SECOND = FIRST | {"offset": -0.125, "join": "ROUND", "bevel": 0.0625, "bevel_profile": "COVE", "crease": True}
PRESETS = {
    "d4e2aa1": {
        "object.earclip_fill": FIRST | {"live": True},
        "mesh.earclip_fill": FIRST | {"in_place": True},
        "import_scene.earclip_svg": FIRST | {"size": 2.0, "origin": "BOTTOM"},
    },
    "6ca51bc": {
        "object.earclip_fill": SECOND | {"bevel_segments": 7, "roof_pitch": 30.0, "part_materials": True},
        "mesh.earclip_fill": SECOND | {"in_place": True},
        "mesh.earclip_cap": {"faces": "NGONS", "min_angle": 20.0},
        "import_scene.earclip_svg": SECOND | {"size": 2.0, "parts": "COLOR", "cut_color": "white, #fc0"},
        "import_scene.earclip_dxf": SECOND | {"keep_size": False, "origin": "KEEP", "layer": "Türen, A's"},
        "import_scene.earclip_geojson": SECOND | {"height_from": "height", "parts": "SHAPE"},
        "import_scene.earclip_png": SECOND | {"threshold": 0.25, "max_points": 40},
    },
}

if __name__ == "__main__":
    addon.register()
    for operator, values in PRESETS[sys.argv[1]].items():
        settings = bpy.context.window_manager.operator_properties_last(operator)
        for name, value in values.items():
            setattr(settings, name, value)
        with bpy.context.temp_override(active_operator=settings):
            bpy.ops.wm.operator_preset_add(name="Old", operator=settings.bl_rna.identifier)
        written = Path(bpy.utils.preset_find("Old", f"operator/{operator}"))
        (Path(__file__).parent / sys.argv[1] / f"{operator}.txt").write_bytes(written.read_bytes())
        written.unlink()
    os._exit(0)
