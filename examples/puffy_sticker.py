"""A leaf's picture as two glossy, puffy stickers: one cut along its edge, and one with a white margin."""

from __future__ import annotations

from typing import Any

import bpy

import studio

VIEW = {"tilt": 40.0}


def sticker(name: str, x: float, **settings: Any) -> Any:
    imports: Any = bpy.ops.import_scene
    imports.earclip_png(filepath=str(studio.FILES / "leaf.png"), thickness=0.01, inflate=0.4, **settings)
    obj: Any = bpy.context.object
    obj.name, obj.location.x = name, x
    for material in obj.data.materials:
        material.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.12
    return obj


def build() -> list[Any]:
    return [sticker("Leaf", -0.55), sticker("Die-cut", 0.55, offset=0.05, join="ROUND")]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
