"""A made-up town from two GeoJSON files: houses with their own heights and hipped roofs, and roads."""

from __future__ import annotations

from typing import Any

import bpy

import studio

VIEW: dict[str, Any] = {"tilt": 52, "turn": 20}


def build() -> list[Any]:
    imports: Any = bpy.ops.import_scene
    imports.earclip_geojson(
        filepath=str(studio.FILES / "houses.geojson"),
        height_from="height",
        roof_pitch=40,
        part_materials=True,
    )
    houses = bpy.context.object
    studio.paint(houses, studio.BRICK, studio.BRICK, studio.WHITE, studio.WHITE)  # front, bevel, wall, back

    # The second map takes its origin from the first, so the two line up.
    imports.earclip_geojson(
        filepath=str(studio.FILES / "roads.geojson"), stroke=6, join="ROUND", thickness=0.2
    )
    roads = bpy.context.object
    studio.paint(roads, (0.12, 0.13, 0.15))
    return [houses, roads]


if __name__ == "__main__":
    studio.run(build, **VIEW)
