"""A coloured drawing inlaid in a ball. Exported as 3MF, the ball and each colour are closed parts."""

from __future__ import annotations

from typing import Any

import bpy

import studio

MILLIMETRES = 30  # in one unit
VIEW = {"tilt": 75.0, "turn": 9.0}


def build() -> list[Any]:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48)
    ball: Any = bpy.context.object
    ball.data.shade_smooth()
    studio.paint(ball, (0.7, 0.08, 0.04))
    importers: Any = bpy.ops.import_scene
    badge = str(studio.FILES / "badge.svg")
    importers.earclip_svg(
        filepath=badge, onto_active=True, size=1.6, cut_color="white", relief="INLAY", thickness=0.05
    )
    return [bpy.context.object]


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES, tilt=VIEW["tilt"], turn=VIEW["turn"])
