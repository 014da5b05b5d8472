"""A name raised on a rounded plate with an eyelet, as one solid to print. It follows its text."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill

MILLIMETRES = 20  # in one unit


def build() -> list[Any]:
    bpy.ops.object.text_add(location=(0, 0, 0.06))  # this much above the plate
    name: Any = bpy.context.object
    name.data.body = "Robin"
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.1, location=(-0.2, 0.35, 0))
    eyelet = bpy.context.object
    studio.paint(name, studio.ORANGE)

    (plate,) = fill([eyelet, name], combine="UNION", offset=0.15, fill_holes=True, join="ROUND", live=True)
    (plate,) = fill([plate, eyelet], combine="DIFFERENCE", live=True, hide_source=True)
    studio.paint(plate, studio.BLUE, studio.BLUE)  # a slot from each source
    return list(fill([plate, name], combine="STACK", thickness=0.1, live=True, hide_source=True))


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES)
