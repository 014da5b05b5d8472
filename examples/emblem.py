"""A logo that exists only as a JPEG of 300 pixels, traced in three colours and chiselled in metal.

The same shape from the command:
    earclip files/emblem.jpg -o emblem.glb --colors 3 --thickness 0.02 --roof-pitch 35
"""

from __future__ import annotations

from typing import Any

import bpy

import studio

SILVER, COPPER = (0.42, 0.45, 0.5), (0.95, 0.42, 0.25)


def build() -> list[Any]:
    importers: Any = bpy.ops.import_scene
    importers.earclip_jpeg(filepath=str(studio.FILES / "emblem.jpg"), colors=3, thickness=0.02, roof_pitch=35)
    emblem: Any = bpy.context.object
    for slot, color in zip(emblem.material_slots, (SILVER, COPPER, studio.GOLD), strict=True):
        slot.material = studio.metal(color)
    return [emblem]


if __name__ == "__main__":
    studio.run(build, tilt=25)
