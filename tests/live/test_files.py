"""Saving, undo, renaming, duplicating, appending and the stored format."""

import re

import bpy
import pytest

from addon import api
from addon.core.model.options import OPTION_SPECS
from addon.formats.settings import SETTING_SPECS
from addon.live.settings import FORMAT_VERSION, EarclipNotes, EarclipSettings
from tests.live.scenes import (
    SQUARE,
    animated_fill,
    animated_polygon,
    area,
    assert_covers,
    empties,
    reopen,
    shape_at,
)
from tests.processes import ROOT
from tests.scenes import select

each_kind = pytest.mark.parametrize("make", [animated_polygon, animated_fill])


@each_kind
def test_survives_renaming_and_reloading(make, tmp_path):
    result = make()
    for number, obj in enumerate(list(bpy.data.objects)):
        obj.name = f'é "{number}"]'
    assert_covers(result, shape_at(2), 2)
    name = result.name
    reopen(tmp_path)
    assert_covers(bpy.data.objects[name], shape_at(4), 4)


def test_opening_a_file_rebuilds_nothing(tmp_path, batches):
    animated_polygon()
    area(animated_fill())
    batches.clear()
    reopen(tmp_path)
    bpy.context.view_layer.update()
    assert batches == []


def test_survives_undo_and_redo():
    def corner():
        return bpy.data.objects["Control 2"]

    def state():
        polygon = bpy.data.objects["Polygon"]
        return round(area(polygon), 4), bool(polygon.earclip.problem)

    controls = empties(SQUARE)
    bpy.ops.ed.undo_push()
    api.polygon(controls)
    bpy.ops.ed.undo_push()
    corner().location = (3, 3, 0)
    bpy.ops.ed.undo_push()
    select(corner())
    bpy.ops.object.delete()
    bpy.ops.ed.undo_push()
    assert state() == (8, True)
    for step, expected in [
        ("undo", (8, False)),
        ("undo", (4, False)),
        ("redo", (8, False)),
        ("redo", (8, True)),
    ]:
        getattr(bpy.ops.ed, step)()
        assert state() == expected
    for _ in range(3):
        bpy.ops.ed.undo()
    bpy.context.view_layer.update()
    assert "Polygon" not in bpy.data.objects
    bpy.ops.ed.redo()
    corner().location = (2, 2, 0)
    assert state() == (6, False)


def test_undoing_a_bake_makes_it_live_again():
    select(animated_polygon())
    bpy.ops.ed.undo_push()
    bpy.ops.object.earclip_bake()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert_covers(bpy.data.objects["Polygon"], shape_at(3), 3)


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("with_controls", [False, True])
def test_a_duplicate_follows_its_own_controls(linked, with_controls):
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    select(polygon, *(controls if with_controls else ()), active=0)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    copy.earclip.controls[2].object.location = (3, 3, 0)
    assert [area(polygon), area(copy)] == pytest.approx([4 if with_controls else 8, 8])


def by_operator(path, name, link):
    load = bpy.ops.wm.link if link else bpy.ops.wm.append
    load(directory=f"{path}/Object/", filename=name)


def by_script(path, name, link):
    with bpy.data.libraries.load(path, link=link) as (_, wanted):
        wanted.objects = [name]
    bpy.context.scene.collection.objects.link(wanted.objects[0])


@each_kind
@pytest.mark.parametrize("load", [by_operator, by_script])
@pytest.mark.parametrize("link", [False, True])
def test_can_be_appended_or_linked(make, load, link, tmp_path):
    name = make().name
    path = reopen(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.view_layer.update()
    load(path, name, link)
    for frame in (3, 2):
        assert_covers(bpy.data.objects[name], shape_at(frame), frame)
    assert bpy.context.scene.render.use_lock_interface


def test_a_reloaded_library_stays_live(tmp_path):
    animated_polygon()
    path = reopen(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    by_operator(path, "Polygon", link=True)
    bpy.data.libraries[0].reload()
    assert_covers(bpy.data.objects["Polygon"], shape_at(3), 3)


def test_without_the_add_on_a_file_shows_the_last_mesh_and_keeps_its_settings(tmp_path, run_script):
    area(animated_polygon(), 2)
    path = reopen(tmp_path)
    script = """
import bpy, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
bpy.context.scene.frame_set(3)
mesh = bpy.data.objects["Polygon"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
print("area", round(sum(face.area for face in mesh.polygons), 3))
bpy.ops.wm.save_mainfile()
"""
    output = run_script("-c", script, path)
    assert f"area {round(shape_at(2).area, 3)}" in output
    assert not re.search("warn|error", output, re.IGNORECASE)
    bpy.ops.wm.open_mainfile(filepath=path)
    assert_covers(bpy.data.objects["Polygon"], shape_at(3))


def test_a_newer_format_is_left_alone():
    polygon = animated_polygon()
    before = area(polygon, 1)
    polygon.earclip.version = FORMAT_VERSION + 1
    assert area(polygon, 2) == before
    assert "newer Earclip" in polygon.earclip.problem


def test_the_manual_names_every_stored_property_but_the_options():
    manual = (ROOT / "docs/stored-format.md").read_text()
    properties = EarclipSettings.__annotations__ | EarclipNotes.__annotations__
    stored = properties.keys() - {spec.name for spec in (*OPTION_SPECS, *SETTING_SPECS)}
    assert [name for name in stored if f"`{name}`" not in manual] == []
