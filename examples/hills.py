"""A map's roads draped over hills, which are an open mesh."""

from __future__ import annotations

import math
from typing import Any

import bpy

import studio

VIEW = {"tilt": 60.0, "turn": 25.0}
_HILLS = [(-45, 35, 34, 38), (50, 40, 26, 30), (30, -45, 20, 34), (-60, -50, 12, 24)]  # x, y, height, width


def hills() -> Any:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=80, y_subdivisions=80, size=180)
    obj: Any = bpy.context.object
    obj.name = "Terrain"
    for vertex in obj.data.vertices:
        vertex.co.z = sum(
            top * math.exp(-((math.dist(vertex.co[:2], (x, y)) / width) ** 2)) for x, y, top, width in _HILLS
        )
    obj.data.shade_smooth()
    return obj


def build() -> list[Any]:
    terrain = hills()
    studio.paint(terrain, (0.1, 0.24, 0.05))
    importers: Any = bpy.ops.import_scene
    town = str(studio.FILES / "town.geojson")
    importers.earclip_geojson(
        filepath=town,
        onto=terrain.name,
        wrap="PROJECT",
        where="highway",
        line_width=6,
        join="ROUND",
        thickness=0.5,
    )
    roads = bpy.context.object
    studio.paint(roads, (0.75, 0.68, 0.52))
    return [terrain, roads]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"], turn=VIEW["turn"])
