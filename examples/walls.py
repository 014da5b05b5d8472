"""Walls along the centre lines on one layer of a floor plan."""

from __future__ import annotations

from typing import Any

import bpy

import studio

VIEW: dict[str, Any] = {"tilt": 42, "turn": 22}


def build() -> list[Any]:
    imports: Any = bpy.ops.import_scene
    imports.earclip_dxf(
        filepath=str(studio.FILES / "plan.dxf"), layer="WALLS", stroke=0.2, thickness=2.5, uv="WORLD"
    )
    studio.paint(bpy.context.object, studio.BRICK)
    return [bpy.context.object]


if __name__ == "__main__":
    studio.run(build, **VIEW)
