"""The table of a live title on a target: what a step costs beside one of the flat title."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np

from addon.api import fill

from .live import drag, medians
from .measure import Bench, Rows, empty_scene

_RADIUS = 4.0  # of the ball, on which the title takes up a fifth of the way round


def sliding(bench: Bench) -> Rows:
    yield "Live bevelled title, on a ball of 100,000 triangles", "ms", "÷ flat"
    count, times = bench.size(20), {}
    for row, relief in {"flat": "EMBOSS", "on it": "EMBOSS", "engraved": "ENGRAVE"}.items():
        empty_scene()
        rings = math.isqrt(bench.size(100_000) // 4) + 1
        bpy.ops.mesh.primitive_uv_sphere_add(segments=2 * rings, ring_count=rings, radius=_RADIUS)
        ball = bpy.context.object
        bpy.ops.object.text_add(location=(0, -_RADIUS, 0), rotation=(math.pi / 2, 0, 0))
        text: Any = bpy.context.object
        text.data.body, text.data.align_x = "Bevelworks", "CENTER"
        onto = None if row == "flat" else ball
        made: Any = fill([text], onto=onto, live=True, thickness=0.15, bevel=0.01, relief=relief)[0]
        bpy.context.evaluated_depsgraph_get()
        steps = {"a new thickness": (made.earclip, "thickness")}
        for step, dragged in (steps | {"sliding": (text.location, "x")} if onto else steps).items():
            before = np.array([vertex.co for vertex in made.data.vertices])
            time = times[row, step] = medians(drag(*dragged), count)[1]
            now = np.array([vertex.co for vertex in made.data.vertices])
            assert not (made.earclip.problem or np.array_equal(before, now)), "it did not follow"
            yield f"{row}, {step}", f"{time:.0f}", f"{time / times['flat', 'a new thickness']:.1f}"
