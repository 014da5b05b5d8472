"""Files that the first release wrote."""

from pathlib import Path

import bpy
import pytest
import shapely
from mathutils import Matrix

from addon.live.settings import FORMAT_VERSION, is_live
from tests.live.scenes import area, assert_covers, shape_at
from tests.scenes import datablocks, select


def open_file(name):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("format_1") / name))
    bpy.context.view_layer.update()
    return bpy.data.objects


def test_format_1_opens_whole():
    open_file("plain.blend")
    polygon, fill, loop, chart = (bpy.data.objects[name] for name in ("Polygon", "Fill", "Loop", "Chart"))
    for frame in (3, 4, 1):
        assert_covers(polygon, shape_at(frame), frame)
        assert_covers(fill, shape_at(frame))
    assert [obj.earclip.version for obj in (polygon, fill, loop, chart)] == [FORMAT_VERSION] * 4

    bpy.data.objects["Grid"].data.transform(Matrix.Scale(2, 4))
    bpy.data.objects["Grid"].update_tag()
    assert_covers(loop, shapely.box(0, 0, 2, 2))

    settings = chart.earclip
    options = ("NONZERO", "FAST", 0.25, 0.0625, 4.0, "NGONS", 0.5, "WORLD", True)
    names = (
        "fill_rule",
        "quality",
        "gap",
        "simplify",
        "max_edge",
        "faces",
        "thickness",
        "uv",
        "flip_normals",
    )
    assert tuple(getattr(settings, name) for name in names) == options
    assert (settings.maximum, settings.radius, settings.grid, settings.show_labels) == (10, 2, 3, True)
    assert [(axis.name, axis.value) for axis in settings.axes] == [("N", 10), ("E", 5), ("S", 5), ("W", 5)]
    bpy.context.scene.frame_set(2)
    assert chart.dimensions[:] == pytest.approx((2, 4, 0.5))
    settings.axes[0].name = "North"
    bpy.context.view_layer.update()
    assert sorted(getattr(child.data, "body", "") for child in chart.children) == ["", "E", "North", "S", "W"]

    select(polygon)
    bpy.ops.object.earclip_bake()
    assert not polygon.keys()


@pytest.mark.parametrize("name", ["plain.blend", "used.blend"])
def test_opening_rebuilds_nothing(name, rebuilds):
    open_file(name)
    assert rebuilds == []


def test_the_users_work_is_there_and_the_meshes_go_on_following():
    objects = open_file("used.blend")
    painted, solid = objects["Painted"], objects["Solid"]
    assert painted.vertex_groups["Pinned"].weight(0) == 0.5
    objects["Never Updated"].hide_viewport = False
    for name in ("Painted", "Solid", "Never Updated"):
        objects[name].earclip.thickness = 1
        assert area(objects[name]) == pytest.approx(16)
    assert painted.vertex_groups["Pinned"].weight(0) == 0.5
    assert {face.use_smooth for face in painted.data.polygons} == {True}
    assert {face.use_smooth for face in solid.data.polygons} == {True, False}
    assert painted.data.uv_layers.keys() == ["Print"]
    for axis in objects["Empty"].earclip.axes:
        axis.value = 1
    assert area(objects["Empty"]) > 1
    assert {obj.earclip.version for obj in objects if is_live(obj)} == {FORMAT_VERSION}


def test_a_mesh_that_was_edited_without_the_add_on_is_baked():
    objects = open_file("used.blend")
    assert [obj.name for obj in objects if obj.type == "MESH" and not is_live(obj)] == ["Edited"]
    assert objects["Edited"].data.vertices[0].co.z == 1


def test_the_placeholder_goes_last_but_not_after_subdivision():
    objects = open_file("used.blend")
    assert objects["Arrayed"].modifiers.keys() == ["Mine", "Earclip Live"]
    assert objects["Subdivided"].modifiers.keys() == ["Earclip Live", "Mine"]


def test_a_newer_setting_works():
    polygon = open_file("plain.blend")["Polygon"]
    polygon.earclip.smooth = 4
    bpy.context.view_layer.update()
    assert len(polygon.data.vertices) == 16


def test_a_shots_overrides_follow_their_own_controls():
    objects = open_file("shot.blend")
    before = datablocks()
    assert area(objects["Polygon", None]) == pytest.approx(8)
    assert_covers(objects["Fill", None], shapely.box(4, -1, 6, 1))
    chart = objects["Chart", None]
    chart.earclip.axes[0].name, chart.earclip.axes[0].value = "Z", 3
    assert area(chart) == pytest.approx(4)
    assert "Z" in [child.data.body for child in chart.children if child.type == "FONT"]
    assert datablocks()["objects"] == before["objects"]
