"""A logo engraved in the shoulder of a hollow bottle, where the surface curves both ways."""

from __future__ import annotations

import math
from typing import Any

import bpy

import studio

MILLIMETRES = 35  # in one unit
VIEW = {"tilt": 62.0, "turn": 12.0}
_WALL = 0.08


def bottle() -> Any:
    """A squat bottle, to which a modifier gives an inside."""
    shoulder = [(0.25 + 0.75 * math.cos(k / 16), 0.7 + 0.95 * math.sin(k / 16)) for k in range(24)]
    neck = [
        (0.31, 1.67),
        (0.285, 1.71),
        (0.275, 1.77),
        (0.275, 2.05),
        (0.28, 2.1),
        (0.32, 2.14),
        (0.32, 2.25),
    ]
    obj = studio.lathe(
        "Bottle", [(0.88, 0), (0.94, 0.02), (0.98, 0.06), (1, 0.13), *shoulder, *neck], 96, is_open=True
    )
    obj.data.set_sharp_from_angle(angle=math.radians(60))
    obj.modifiers.new("Wall", "SOLIDIFY").thickness = _WALL
    return obj


def build() -> list[Any]:
    target = bottle()
    studio.paint(target, (0.02, 0.25, 0.14))
    scene: Any = bpy.context.scene
    scene.cursor.location = (0, -0.25 - 0.75 * math.cos(0.5), 0.7 + 0.95 * math.sin(0.5))
    importers: Any = bpy.ops.import_scene
    logo = str(studio.FILES / "bicycle.svg")
    importers.earclip_svg(
        filepath=logo, onto=target.name, side="CURSOR", size=1.1, relief="ENGRAVE", thickness=0.045
    )
    result: Any = bpy.context.object
    result.data.materials[1] = studio.material(studio.WHITE)
    return [result]


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES, tilt=VIEW["tilt"], turn=VIEW["turn"])
