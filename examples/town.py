"""A made-up town from one map with OpenStreetMap's tags: houses with hipped roofs, and roads."""

from __future__ import annotations

from typing import Any

import bpy

import studio

VIEW: dict[str, Any] = {"tilt": 52, "turn": 20}


def build() -> list[Any]:
    imports: Any = bpy.ops.import_scene
    town = str(studio.FILES / "town.geojson")
    imports.earclip_geojson(
        filepath=town,
        where="building",
        height_from="height, building:levels*3",
        roof_pitch=40,
        part_materials=True,
    )
    houses = bpy.context.object
    studio.paint(houses, studio.BRICK, studio.BRICK, studio.WHITE, studio.WHITE)  # front, bevel, wall, back

    # Roads get no roof, so they are a second import. It takes its origin from the first, and the two line up.
    imports.earclip_geojson(filepath=town, where="highway", line_width=6, join="ROUND", thickness=0.2)
    roads = bpy.context.object
    studio.paint(roads, (0.12, 0.13, 0.15))
    return [houses, roads]


if __name__ == "__main__":
    studio.run(build, **VIEW)
