"""The tables of live meshes: what a step costs with one, and in a scene without any."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from timeit import timeit
from typing import Any

import bpy
import numpy as np

from addon.api import fill, polygon
from addon.scene.attributes import vectors

from .measure import Bench, Rows, empty_scene

_CONTROLS = 100
_TEXTS = {
    "10 letters": "Bevelworks",
    "440 letters": "Sphinx of black quartz, judge my vow: it is fine to wait a day.\n" * 7,
}
_TYPED = "ACDEFGHJKLMNOPQ"  # none of which the texts have


def steps(bench: Bench) -> Rows:
    yield "Step", "Earclip's handlers, ms", "In all, ms"
    count = bench.size(100)
    times = {f"{_CONTROLS}-point polygon, frame change": _polygon(count)}
    scene, (mover, *_) = _empties(bench.size(10_000))
    times["10,000 objects, none live, frame change"] = medians(scene.frame_set, count)
    times["10,000 objects, none live, edit"] = medians(drag(mover.location, "x"), count)
    for step, (own, total) in times.items():
        yield step, f"{own:.3f}", f"{total:.2f}"


def title(bench: Bench) -> Rows:
    yield "Live bevelled text", "Earclip, ms", "Blender's own, ms", "Ratio"
    count = bench.size(len(_TYPED))
    for name, body in _TEXTS.items():
        for change in ("a new thickness", "a new bevel width", "a keystroke"):
            ours, theirs = _text_step(body[: bench.size(len(body))], change, count)
            yield f"{name}, {change}", f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.1f}"


def _text_step(body: str, change: str, count: int) -> tuple[float, float]:
    """Returns the milliseconds for a step of a live text, and for a new bevel on Blender's own."""
    empty_scene()
    bpy.ops.object.text_add()
    text: Any = bpy.context.object
    text.data.body, text.data.extrude, text.data.bevel_resolution = body, 0.075, 3
    theirs = _elapsed(drag(text.data, "bevel_depth"), count)
    text.data.extrude = text.data.bevel_depth = 0
    made: Any = fill([text], live=True, hide_source=True, thickness=0.15, bevel=0.005)[0]

    def type_letter(number: int) -> None:
        text.data.body += _TYPED[number]
        bpy.context.evaluated_depsgraph_get()

    bpy.context.evaluated_depsgraph_get()
    slider = drag(made.earclip, "thickness" if "thickness" in change else "bevel")
    ours = _elapsed(type_letter if "keystroke" in change else slider, count)
    fresh: Any = fill([text], thickness=made.earclip.thickness, bevel=made.earclip.bevel)[0]
    assert np.allclose(vectors(made.data, "position"), vectors(fresh.data, "position"), atol=1e-6), (
        "it differs"
    )
    return ours, theirs


def _elapsed(step: Callable[[int], None], count: int) -> float:
    """Returns the median milliseconds that a step takes by the clock, since Blender uses several cores."""
    return float(np.median([timeit(partial(step, number), number=1) for number in range(count)])) * 1e3


def _polygon(count: int) -> tuple[float, float]:
    scene, controls = _empties(_CONTROLS)
    angles = np.linspace(0, 2 * np.pi, _CONTROLS, endpoint=False)
    for frame, lobes in ((0, 5), (count, 8)):
        ring = (1 + 0.4 * np.sin(lobes * angles)) * np.exp(1j * angles)
        for control, point in zip(controls, ring, strict=True):
            control.location = (point.real, point.imag, 0)
            control.keyframe_insert("location", frame=frame)
    made: Any = polygon(controls)
    times = medians(scene.frame_set, count)
    x, y, _ = np.array([control.location for control in controls]).T
    area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert np.isclose(sum(face.area for face in made.data.polygons), area), "the polygon did not follow"
    return times


def _empties(count: int) -> tuple[Any, list[Any]]:
    scene = empty_scene()
    empties = [bpy.data.objects.new(f"Empty {number:05}", None) for number in range(count)]
    for empty in empties:
        scene.collection.objects.link(empty)
    bpy.context.evaluated_depsgraph_get()
    return scene, empties


def drag(owner: Any, name: str) -> Callable[[int], None]:
    """Returns a step that raises a property a little, as a slider does."""

    def step(_: int) -> None:
        setattr(owner, name, getattr(owner, name) + 0.001)
        bpy.context.evaluated_depsgraph_get()

    return step


def medians(step: Callable[[int], None], count: int) -> tuple[float, float]:
    """Returns the median milliseconds of processor time for a step, within the handlers and in all."""
    marks: list[float] = []
    lists: list[Any] = [bpy.app.handlers.frame_change_post, bpy.app.handlers.depsgraph_update_post]

    def mark(*_: Any) -> None:
        marks.append(time.thread_time())

    for handlers in lists:
        handlers[:] = [mark, *handlers, mark]
    times = []
    for number in range(count):
        marks.clear()
        start = time.process_time()
        step(number)
        times.append((max(marks, default=0) - min(marks, default=0), time.process_time() - start))
    for handlers in lists:
        handlers[:] = handlers[1:-1]
    own, total = np.median(times, axis=0) * 1e3
    return own, total
