"""A cloth banner, pinned at the three short lines in its pattern."""

from __future__ import annotations

import math
from typing import Any

import bpy

import studio

VIEW: dict[str, Any] = {"tilt": 78, "turn": 25}
FRAMES = 24


def build() -> list[Any]:
    imports: Any = bpy.ops.import_scene
    imports.earclip_dxf(
        filepath=str(studio.FILES / "banner.dxf"), max_edge=0.05, min_angle=25, keep_lines=True, uv="WORLD"
    )
    banner: Any = bpy.context.object
    banner.data.shade_smooth()
    banner.data.materials.append(studio.wired(studio.ORANGE, 0.002))
    banner.rotation_euler.x = math.radians(88)

    cloth = banner.modifiers.new("Cloth", "CLOTH").settings
    cloth.vertex_group_mass = "Lines"  # the pins
    cloth.shrink_min, cloth.bending_stiffness = -0.12, 0.05  # slack between the pins makes the folds
    scene: Any = bpy.context.scene
    for frame in range(1, FRAMES + 1):
        scene.frame_set(frame)
    return [banner]


if __name__ == "__main__":
    studio.run(build, **VIEW)
