"""A badge to print in colour, from a drawing on white: an object per colour, each a step higher.

The same from the command, for a slicer:
    earclip files/badge.svg -o badge.3mf --unit mm --size keep --cut-color white --thickness 2 --step 0.6
"""

from __future__ import annotations

from typing import Any

import bpy

import studio

BADGE = str(studio.FILES / "badge.svg")


def build() -> list[Any]:
    importers: Any = bpy.ops.import_scene
    importers.earclip_svg(
        filepath=BADGE, keep_size=True, cut_color="white", parts="COLOR", thickness=0.002, step=0.0006
    )
    return list(bpy.context.selected_objects)


if __name__ == "__main__":
    studio.run(build)
