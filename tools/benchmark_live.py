"""What live meshes cost: a 100-point polygon per frame, and the handlers in a scene without any.

python tools/run.py python tools/benchmark_live.py
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon import live

FRAME = 1 / 60
REBUILD_LIMIT = 0.25  # of a frame
IDLE_LIMIT = 0.01  # of a frame
CONTROLS, BYSTANDERS, REPEATS = 100, 10_000, 100


@contextmanager
def timed_handlers() -> Iterator[list[float]]:
    """Collects the time of each call of Earclip's handlers."""
    times: list[float] = []
    lists: list[Any] = [bpy.app.handlers.frame_change_post, bpy.app.handlers.depsgraph_update_post]

    def start(*_: Any) -> None:
        times.append(-time.thread_time())

    def stop(*_: Any) -> None:
        times[-1] += time.thread_time()

    for handlers in lists:
        handlers[:] = [start, *handlers, stop]
    try:
        yield times
    finally:
        for handlers in lists:
            handlers[:] = handlers[1:-1]


def median_times(step: Callable[[int], None]) -> tuple[float, float]:
    """The CPU seconds of one step in Earclip's handlers, and in all."""
    totals = []
    with timed_handlers() as in_handlers:
        for number in range(REPEATS):
            start = time.process_time()
            step(number)
            totals.append(time.process_time() - start)
    return statistics.median(in_handlers), statistics.median(totals)


def new_empties(count: int) -> list[Any]:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene: Any = bpy.context.scene
    empties = [bpy.data.objects.new(f"Empty {number:05}", None) for number in range(count)]
    for empty in empties:
        scene.collection.objects.link(empty)
    bpy.context.evaluated_depsgraph_get()
    return empties


def rebuild_times() -> tuple[float, float]:
    """A concave polygon whose controls are all keyframed."""
    controls = new_empties(CONTROLS)
    angles = np.linspace(0, 2 * np.pi, CONTROLS, endpoint=False)
    for frame, lobes in ((0, 5), (REPEATS, 8)):
        ring = (1 + 0.4 * np.sin(lobes * angles)) * np.exp(1j * angles)
        for control, point in zip(controls, ring, strict=True):
            control.location = (point.real, point.imag, 0)
            control.keyframe_insert("location", frame=frame)
    polygon: Any = live.polygon(controls)
    scene: Any = bpy.context.scene
    times = median_times(scene.frame_set)

    x, y, _ = np.array([control.location for control in controls]).T
    area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    if not np.isclose(sum(face.area for face in polygon.data.polygons), area, rtol=1e-5):
        raise AssertionError("the live polygon did not follow its controls")
    return times


def idle_times() -> dict[str, tuple[float, float]]:
    mover = new_empties(BYSTANDERS)[0]
    context: Any = bpy.context

    def move(number: int) -> None:
        mover.location.x = number
        context.view_layer.update()

    return {"frame change": median_times(context.scene.frame_set), "edit": median_times(move)}


def main() -> bool:
    """Print the table. Returns whether every row is within its limit."""
    enabled = hasattr(bpy.types.Object, "earclip")
    live.register()
    try:
        rows = [(f"{CONTROLS}-point polygon, frame change", rebuild_times(), REBUILD_LIMIT)]
        rows += [
            (f"{BYSTANDERS:,} objects, none live, {event}", times, IDLE_LIMIT)
            for event, times in idle_times().items()
        ]
    finally:
        if not enabled:
            live.unregister()
    print(f"Median CPU time of {REPEATS} steps, on Blender {bpy.app.version_string}\n")
    print("| Work | Earclip, ms | With Blender's own, ms | Share of a 60 fps frame | Limit |")
    print("|---|---:|---:|---:|---:|")
    for name, (own, total), limit in rows:
        print(f"| {name} | {own * 1e3:.3f} | {total * 1e3:.2f} | {own / FRAME:.4f} | {limit} |")
    return all(own / FRAME <= limit for _, (own, _), limit in rows)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
