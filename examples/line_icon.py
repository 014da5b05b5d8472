"""A line icon, which is all strokes, as a rounded solid on a backing that follows its silhouette."""

from __future__ import annotations

from typing import Any

import bpy

import studio

ICON = str(studio.FILES / "bicycle.svg")


def build() -> list[Any]:
    importers: Any = bpy.ops.import_scene
    importers.earclip_svg(filepath=ICON, size=1, offset=0.03, join="ROUND", fill_holes=True, thickness=0.02)
    backing = bpy.context.object
    studio.paint(backing, studio.ORANGE)

    # Size and origin refer to the drawing before its offset, so the two line up.
    importers.earclip_svg(filepath=ICON, size=1, thickness=0.04, bevel=0.015)
    icon: Any = bpy.context.object
    icon.location.z = 0.02
    return [backing, icon]


if __name__ == "__main__":
    studio.run(build)
