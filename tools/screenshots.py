"""Drive a Blender window through the user guide's steps, and pause at each for a screenshot.

tools/pictures.py starts this inside Blender, with the add-on installed, and takes the screenshots:
Blender's own come out black on a virtual screen.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

Steps = Iterator[None]  # each `yield` lets Blender handle its events and redraw

BADGE = Path(__file__).parents[1] / "examples" / "files" / "badge.svg"

context: Any = bpy.context
window = context.window_manager.windows[0]
view = next(area for area in window.screen.areas if area.type == "VIEW_3D")


def press(key: str, x: int, y: int, **modifiers: Any) -> Steps:
    window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield
    for value in ("PRESS", "RELEASE"):
        window.event_simulate(key, value, x=x, y=y, **modifiers)
    yield


def choose(entry: str) -> Steps:
    """Run a menu entry by searching for it."""
    x, y = view.x + view.width // 2, view.y + view.height * 3 // 4
    yield from press("F3", x, y)
    for letter in entry:
        window.event_simulate("SPACE" if letter == " " else letter.upper(), "PRESS", unicode=letter, x=x, y=y)
    yield
    yield from press("RET", x, y)


def capture(name: str) -> Steps:
    view.tag_redraw()
    yield
    print(f"capture {name}", flush=True)
    sys.stdin.readline()


def capture_sidebar(name: str) -> Steps:
    view.spaces.active.show_region_hud, view.spaces.active.show_region_ui = False, True
    yield
    next(region for region in view.regions if region.type == "UI").active_panel_category = "Earclip"
    yield from capture(name)


def redo(**settings: Any) -> Steps:
    for name, value in settings.items():
        setattr(context.active_operator, name, value)
    bpy.ops.ed.undo_redo()
    yield


def start_afresh(distance: float, centre: tuple[float, float] | None = None, wireframes: bool = True) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove(list(bpy.data.objects))
    space = view.spaces.active
    context.preferences.themes[0].view_3d.vertex_size = 6
    space.overlay.show_wireframes, space.overlay.show_cursor = wireframes, False
    space.region_3d.view_distance = distance
    space.region_3d.view_location = (*(centre or (-0.1 * distance, 0)), 0)
    space.region_3d.view_rotation = (0.92, 0.39, 0, 0)


def fill_text() -> Steps:
    start_afresh(distance=3.4, wireframes=False)
    bpy.ops.object.text_add(location=(-0.95, -0.2, 0))
    context.object.data.body = "Open"
    bpy.ops.ed.undo_push()
    yield from choose("earclip fill")
    panel = next(region for region in view.regions if region.type == "HUD")
    yield from press("LEFTMOUSE", panel.x + 40, panel.y + panel.height // 2)
    window.event_simulate("MOUSEMOVE", "NOTHING", x=view.x + view.width // 2, y=panel.y)  # or a tooltip shows
    yield from redo(thickness=0.05, roof_pitch=45)
    yield from capture("redo-panel")


def add_a_title() -> Steps:
    start_afresh(distance=3.6, centre=(0.45, 0.2), wireframes=False)
    yield from choose("earclip text")
    yield from capture_sidebar("title-panel")


def import_a_badge() -> Steps:
    start_afresh(distance=2.2, centre=(0.25, 0), wireframes=False)
    importers: Any = bpy.ops.import_scene
    importers.earclip_svg(filepath=str(BADGE), live=True, cut_color="white", thickness=0.05, step=0.015)
    context.object.earclip.filepath = f"//{BADGE.name}"
    yield from capture_sidebar("import-panel")


def cap_a_tube() -> Steps:
    start_afresh(distance=9)
    bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=1.4, end_fill_type="NOTHING", enter_editmode=True)
    bpy.ops.mesh.flip_normals()
    bpy.ops.transform.resize(value=(0.6, 0.6, 1))
    bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=1.4, end_fill_type="NOTHING")
    bpy.ops.object.mode_set(mode="OBJECT")
    for vertex in context.object.data.vertices:
        vertex.co.z += 0.35 * vertex.co.x * (vertex.co.z > 0)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_mode(type="FACE")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.ed.undo_push()
    yield from choose("earclip cap")
    yield from redo(faces="QUADS")
    yield from capture("caps")


def show_a_gap() -> Steps:
    start_afresh(distance=7)
    bpy.ops.mesh.primitive_circle_add(vertices=16, location=(-0.7, -0.6, 0))
    outline = context.object.data
    points = [vertex.co.copy() for vertex in outline.vertices]
    outline.clear_geometry()
    outline.from_pydata(points, [(index, index + 1) for index in range(15)], [])
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_mode(type="EDGE")
    bpy.ops.mesh.select_all(action="SELECT")
    yield from choose("earclip cap")
    yield from capture("gap")
    yield from press("ESC", view.x + 100, view.y + 100)


def make_a_live_polygon() -> Steps:
    start_afresh(distance=9)
    for corner in range(6):
        place = (2.4 if corner % 2 else 1.0) * 1j ** (corner / 1.5)
        bpy.ops.object.empty_add(type="SPHERE", radius=0.12, location=(place.real - 2.2, place.imag, 0))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.ed.undo_push()
    yield from choose("earclip live polygon")
    yield from redo(smooth=8)
    yield from capture_sidebar("live-panel")


def all_steps() -> Steps:
    yield from press("ESC", view.x + 100, view.y + 100)  # the splash screen
    for scene in (show_a_gap, fill_text, cap_a_tube, make_a_live_polygon, import_a_badge, add_a_title):
        yield from scene()


def advance(steps: Steps) -> float | None:
    with context.temp_override(window=window, area=view, region=view.regions[-1]):
        try:
            next(steps)
        except BaseException as ending:
            bpy.ops.wm.quit_blender()
            if not isinstance(ending, StopIteration):
                raise
            return None
    return 0.7


if __name__ == "__main__":
    guide = all_steps()
    bpy.app.timers.register(lambda: advance(guide), first_interval=2, persistent=True)
