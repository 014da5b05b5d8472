"""The table of a live title on a target: what a step costs beside one of the flat title."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from addon.api import fill
from addon.scene.attributes import vectors

from .live import drag, medians
from .measure import Bench, Rows, empty_scene

_RADIUS = 4.0  # of the ball, on which the title takes up a fifth of the way round


def sliding(bench: Bench) -> Rows:
    yield "Live bevelled title, on a ball of 100,000 triangles", "ms", "÷ flat"
    empty_scene()
    rings = math.isqrt(bench.size(100_000) // 4) + 1
    bpy.ops.mesh.primitive_uv_sphere_add(segments=2 * rings, ring_count=rings, radius=_RADIUS)
    ball = bpy.context.object
    flat, label, engraved = _title(), _title(onto=ball), _title(onto=ball, relief="ENGRAVE")
    steps = {"flat, a new bevel width": (flat, drag(flat.earclip, "bevel"))}
    for row, made in {"on it": label, "engraved": engraved}.items():
        steps[f"{row}, a new thickness"] = made, drag(made.earclip, "thickness")
        steps[f"{row}, sliding"] = made, drag(made.earclip.source.object.location, "x")
    bpy.context.evaluated_depsgraph_get()
    # The steps take turns, as the machine drifts.
    times = np.median([[_time(*step) for step in steps.values()] for _ in range(bench.size(20))], axis=0)
    for row, time in zip(steps, times, strict=True):
        yield row, f"{time:.0f}", f"{time / times[0]:.1f}"


def _title(**options: Any) -> Any:
    bpy.ops.object.text_add(location=(0, -_RADIUS, 0), rotation=(math.pi / 2, 0, 0))
    text: Any = bpy.context.object
    text.data.body, text.data.align_x = "Bevelworks", "CENTER"
    return fill([text], live=True, thickness=0.15, bevel=0.01, **options)[0]


def _time(made: Any, step: Callable[[int], None]) -> float:
    """Returns the milliseconds of a step, which must change the live mesh."""
    before, time = vectors(made.data, "position"), medians(step, 1)[1]
    is_same = np.array_equal(before, vectors(made.data, "position"))
    assert not (made.earclip.problem or is_same), "it did not follow"
    return time
