"""A logo in full colour: its gradients are images, which go on over the bevels and down the walls.

The same from the command:
    earclip files/sunrise.svg -o sunrise.glb --thickness 0.06 --step 0.015 --bevel 0.012 --parts color
"""

from __future__ import annotations

from typing import Any

import bpy

import studio

LOGO = str(studio.FILES / "sunrise.svg")


def build() -> list[Any]:
    importers: Any = bpy.ops.import_scene
    importers.earclip_svg(filepath=LOGO, thickness=0.06, step=0.015, bevel=0.012, parts="COLOR")
    return list(bpy.context.selected_objects)


if __name__ == "__main__":
    studio.run(build)
