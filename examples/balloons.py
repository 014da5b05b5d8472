"""Foil balloons, in the script font Leckerli One if it is installed, and else in Blender's."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy

import studio
from earclip.api import fill

VIEW = {"tilt": 20.0}
FONT_FOLDERS = [
    "/usr/share/fonts",
    "/Library/Fonts",
    "C:/Windows/Fonts",
    "~/.local/share/fonts",
    "~/Library/Fonts",
]
ROSE: studio.Color = (0.95, 0.42, 0.45)


def balloons(word: str, location: tuple[float, float], color: studio.Color) -> Any:
    bpy.ops.object.text_add(location=(*location, 0))
    text: Any = bpy.context.object
    text.data.body, text.data.align_x = word, "CENTER"
    fonts = (path for folder in FONT_FOLDERS for path in Path(folder).expanduser().rglob("LeckerliOne*"))
    if font := next(fonts, None):
        text.data.font = bpy.data.fonts.load(str(font), check_existing=True)
    foil = studio.metal(color)
    foil.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.08
    text.data.materials.append(foil)
    return fill([text], inflate=1, both_sides=True, offset=0.008, join="ROUND", hide_source=True)[0]


def build() -> list[Any]:
    return [balloons("Happy", (0, 0.72), studio.GOLD), balloons("days", (0.1, 0), ROSE)]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
