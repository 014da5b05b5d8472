"""A live title in polished gold, whose bevel is wide enough to meet itself in the thin strokes."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill

VIEW = {"tilt": 25.0}


def build() -> list[Any]:
    bpy.ops.object.text_add()
    text: Any = bpy.context.object
    text.data.body, text.data.align_x, text.data.space_line = "Golden\nAge", "CENTER", 0.85
    text.data.materials.append(studio.metal(studio.GOLD))
    return list(fill([text], thickness=0.12, bevel=0.035, bevel_segments=6, live=True, hide_source=True))


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
