"""A name carved into a plate with a V-shaped chisel, and gilded."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill


def build() -> list[Any]:
    bpy.ops.object.text_add()
    name: Any = bpy.context.object
    name.data.body, name.data.offset = "Studio 8", 0.012
    plate: dict[str, Any] = {"base": 0.12, "base_margin": 0.2, "base_shape": "RECTANGLE", "join": "ROUND"}
    (carved,) = fill([name], roof_pitch=45, relief="ENGRAVE", hide_source=True, **plate)
    studio.paint(carved, studio.GOLD, studio.BLUE)
    return [carved]


if __name__ == "__main__":
    studio.run(build)
