"""A name raised on a rounded plate with an eyelet, as one solid to print. It follows its text."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill

MILLIMETRES = 25  # in one unit


def build() -> list[Any]:
    bpy.ops.object.text_add()
    name: Any = bpy.context.object
    name.data.body = "Robin"
    plate: dict[str, Any] = {"base": 0.07, "base_margin": 0.12, "join": "ROUND", "eyelet": 0.14}
    (keychain,) = fill([name], thickness=0.04, live=True, hide_source=True, **plate)
    studio.paint(keychain, studio.ORANGE, studio.BLUE)
    return [keychain]


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES)
