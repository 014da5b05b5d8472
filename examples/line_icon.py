"""A line icon, which is all strokes, as a rounded solid on a backing that follows its silhouette."""

from __future__ import annotations

from typing import Any

import bpy

import studio

ICON = str(studio.FILES / "bicycle.svg")


def build() -> list[Any]:
    importers: Any = bpy.ops.import_scene
    importers.earclip_svg(
        filepath=ICON, thickness=0.03, bevel=0.015, base=0.04, base_margin=0.04, join="ROUND"
    )
    icon: Any = bpy.context.object
    icon.data.materials[-1] = studio.material(studio.ORANGE)
    return [icon]


if __name__ == "__main__":
    studio.run(build)
