"""A cog of overlapping rings and a word, filled into solids that show their triangles."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill


def cog() -> Any:
    """A curve of overlapping rings: a disc, twelve teeth across its rim, and holes that run the other way."""
    curve = bpy.data.curves.new("Cog", "CURVE")
    add_circle(curve, 0j, 0.5)
    add_circle(curve, 0j, 0.12, hole=True)
    for tooth in range(12):
        turn = 1j ** (tooth / 3)
        spline: Any = curve.splines.new("POLY")
        spline.points.add(3)
        spline.use_cyclic_u = True
        for point, corner in zip(
            spline.points, (0.46 - 0.08j, 0.63 - 0.04j, 0.63 + 0.04j, 0.46 + 0.08j), strict=True
        ):
            point.co = ((corner * turn).real, (corner * turn).imag, 0, 1)
        if tooth % 2:
            add_circle(curve, 0.3 * turn, 0.085, hole=True)
    curve.materials.append(studio.wired(studio.ORANGE, 0.0035))
    return studio.add_object(curve, (-1.72, 0, 0))


def word() -> Any:
    text: Any = bpy.data.curves.new("Word", "FONT")
    text.body, text.size, text.resolution_u = "Earclip", 1.15, 4
    text.offset, text.space_character = 0.018, 1.06
    text.materials.append(studio.wired((0.1, 0.5, 1), 0.0035))
    return studio.add_object(text, (-0.98, -0.32, 0))


def add_circle(curve: Any, centre: complex, radius: float, hole: bool = False) -> None:
    spline = curve.splines.new("BEZIER")
    spline.bezier_points.add(3)
    spline.use_cyclic_u, spline.resolution_u = True, 4 if hole else 12
    for quarter, point in enumerate(spline.bezier_points):
        place = centre + radius * (-1j if hole else 1j) ** quarter
        point.co = (place.real, place.imag, 0)
        point.handle_left_type = point.handle_right_type = "AUTO"


def build() -> list[Any]:
    return list(fill([cog(), word()], fill_rule="NONZERO", thickness=0.14, hide_source=True))


if __name__ == "__main__":
    studio.run(build, size=(1400, 440))
