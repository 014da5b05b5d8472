"""A leaf's picture as a mesh of 48 points, as a sprite on that mesh, and as a cardboard cut-out."""

from __future__ import annotations

from typing import Any

import bpy

import studio


def leaf(name: str, x: float, **settings: Any) -> Any:
    imports: Any = bpy.ops.import_scene
    imports.earclip_png(filepath=str(studio.FILES / "leaf.png"), **settings)
    obj: Any = bpy.context.object
    obj.name, obj.location.x = name, x
    return obj


def build() -> list[Any]:
    mesh = leaf("Mesh", -1.1, max_points=48)
    mesh.data.materials[0] = studio.wired(studio.BLUE, 0.005)
    sprite = leaf("Sprite", 0, max_points=48)
    cardboard = leaf("Cardboard", 1.1, max_points=150, offset=0.03, join="ROUND", thickness=0.04)
    return [mesh, sprite, cardboard]


if __name__ == "__main__":
    studio.run(build)
