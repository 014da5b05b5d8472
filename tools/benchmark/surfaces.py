"""The table of a bevelled title on a ball, beside the same title flat."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np

from addon.api import fill
from addon.core.model.mesh import Mesh
from addon.scene.mesh import write_mesh

from .measure import Bench, Rows, empty_scene, least_processor_time, peak_megabytes

TITLE: dict[str, Any] = {"thickness": 0.1, "bevel": 0.02}
RADIUS = 3.0  # the title then spans a quarter of the way round
JOBS: dict[str, dict[str, Any]] = {
    "Sticker": {},
    "Label": {"wrap": "AROUND"},
    "Projection": {"wrap": "PROJECT"},
    "Sticker, merged": {"merge": True},
    "Sticker, engraved": {"relief": "ENGRAVE"},
    "Sticker, inlaid": {"relief": "INLAY"},
}


def titles(bench: Bench) -> Rows:
    yield "A title on a ball", "100,000 triangles, ms", "÷ flat", "1,000,000 triangles, ms", "Peak MB"
    for job, options in JOBS.items():
        flat, small, _ = bench.call(_measured, max(bench.size(100_000), 2000), options)
        _, large, megabytes = bench.call(_measured, bench.size(1_000_000), options)
        yield job, f"{1000 * small:.0f}", f"{small / flat:.1f}", f"{1000 * large:.0f}", f"{megabytes:.0f}"


def _measured(triangles: int, options: dict[str, Any]) -> tuple[float, float, float]:
    """Returns the seconds flat and on the ball, and the peak memory of the whole process."""
    scene = empty_scene()
    ball = bpy.data.objects.new("Ball", _ball(triangles))
    scene.collection.objects.link(ball)
    bpy.ops.object.text_add(location=(0, -RADIUS - 0.5, 0), rotation=(math.pi / 2, 0, 0))
    text: Any = bpy.context.object
    text.data.body, text.data.align_x, text.data.align_y = "Bevelworks", "CENTER", "CENTER"

    def clear() -> None:
        made = [obj for obj in bpy.data.objects if obj not in (ball, text)]
        bpy.data.batch_remove([*made, *(obj.data for obj in made)])
        bpy.context.evaluated_depsgraph_get()

    flat = least_processor_time(lambda _: fill([text], **TITLE), clear)
    wrapped = least_processor_time(lambda _: fill([text], onto=ball, **TITLE, **options), clear)
    result: Any = bpy.context.object
    assert result.dimensions.z > 0.1 and min(result.dimensions) > 0.5, "it is not on the ball"
    return flat, wrapped, peak_megabytes()


def _ball(triangles: int) -> Any:
    """Returns a smooth ball of about so many triangles, with UVs. Blender's own operator takes minutes."""
    rings = round(math.sqrt(triangles / 4))
    around = 2 * rings
    down, turn = np.meshgrid(
        np.arange(1, rings) * np.pi / rings, np.arange(around) * np.pi / rings, indexing="ij"
    )
    points = np.stack([np.sin(down) * np.cos(turn), np.sin(down) * np.sin(turn), np.cos(down)], axis=-1)
    points = np.vstack([points.reshape(-1, 3), (0, 0, 1), (0, 0, -1)])
    poles = np.full((2, 1, around), len(points) - 2) + np.arange(2)[:, None, None]
    grid = np.vstack([poles[0], np.arange(down.size).reshape(down.shape), poles[1]])
    a, b, c, d = grid[:-1], grid[1:], np.roll(grid[1:], -1, axis=1), np.roll(grid[:-1], -1, axis=1)
    faces = np.vstack([np.stack([a, b, c], axis=-1)[:-1], np.stack([a, c, d], axis=-1)[1:]]).reshape(-1, 3)
    mesh = bpy.data.meshes.new("Ball")
    ball = Mesh(
        vertices=RADIUS * points,
        triangles=faces,
        corners=faces.ravel(),
        face_starts=3 * np.arange(len(faces) + 1),
        materials=np.zeros(len(faces), np.int64),
        smooth=np.ones(len(faces), np.bool_),
        uvs=points[faces.ravel()][:, ::2],
    )
    write_mesh(mesh, ball)
    return mesh
