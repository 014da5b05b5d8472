"""A cookie cutter around a drawing: a thin blade on a wide foot, as one solid to print."""

from __future__ import annotations

from typing import Any

import bpy

import studio

MILLIMETRES = 70  # in one unit, which is the size of the drawing


def build() -> list[Any]:
    imports: Any = bpy.ops.import_scene
    imports.earclip_svg(
        filepath=str(studio.FILES / "cat.svg"),
        fill_holes=True,
        stroke=0.07,
        join="ROUND",
        thickness=0.2,
        # A hollow bevel, almost as high as the solid, thins the stroke to a blade.
        bevel=0.028,
        bevel_height=0.175,
        bevel_profile="COVE",
    )
    return [bpy.context.object]


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES)
