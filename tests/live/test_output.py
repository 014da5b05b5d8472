"""Renders and exports, which evaluate the scene in a depsgraph of their own."""

import bpy
import numpy as np
import pytest
import shapely
from PIL import Image

from addon import api
from tests.live.scenes import (
    CORNER_AT,
    animated_fill,
    animated_polygon,
    area,
    assert_covers,
    assert_picture,
    curve,
    hide,
    key,
    reopen,
    set_up_render,
    shape_at,
)
from tests.processes import ROOT
from tests.scenes import area as area_of_mesh
from tests.scenes import link


def chained():
    polygon = animated_polygon()
    (result,) = api.fill([polygon], live=True)
    hide(polygon)
    return result


@pytest.mark.parametrize("make", [animated_polygon, animated_fill, chained])
@pytest.mark.parametrize("persistent_data", [False, True])
def test_a_reopened_file_renders_every_frame(make, persistent_data, tmp_path):
    name = make().name
    set_up_render(tmp_path).render.use_persistent_data = persistent_data
    # An ordinary animated object must stay right too.
    marker = link("Marker", bpy.data.meshes.new("Marker"))
    marker.data.from_pydata([(0, -2, 0), (0.5, -2, 0), (0.5, -1.5, 0), (0, -1.5, 0)], [], [range(4)])
    marker.shape_key_add()
    slide = marker.shape_key_add()
    for point in slide.data:
        point.co.x += 4
    key(slide, "value", {frame: frame / 8 for frame in CORNER_AT})
    key(marker, "location", {frame: (frame / 2 - 3, 0, 0) for frame in CORNER_AT})
    reopen(tmp_path)
    bpy.context.scene.frame_set(2)
    bpy.ops.render.render(animation=True)
    for frame in CORNER_AT:
        expected = shape_at(frame).union(shapely.box(frame - 3, -2, frame - 2.5, -1.5))
        assert_picture(tmp_path / f"frame{frame:04}.png", expected)
    assert_covers(bpy.data.objects[name], shape_at(2))


def test_a_still_is_right_without_an_update_before_it(tmp_path):
    animated_polygon()
    set_up_render(tmp_path).frame_current = 4
    bpy.ops.render.render(write_still=True)
    assert_picture(tmp_path / "frame.png", shape_at(4))


def test_keyframed_values_options_and_visibility_render(tmp_path):
    chart = api.radar_chart([1, 1, 1, 1])
    key(chart.earclip.axes[1], "value", {1: 1, 2: 0, 3: 1.8})
    key(chart, "hide_render", {1: True, 2: False})
    key(chart.earclip, "maximum", {2: 1, 3: 2})
    set_up_render(tmp_path).frame_end = 3
    bpy.ops.render.render(animation=True)
    assert_picture(tmp_path / "frame0002.png", shapely.Polygon([(0, 1), (0, -1), (-1, 0)]))
    assert_picture(tmp_path / "frame0003.png", shapely.Polygon([(0, 0.5), (0.9, 0), (0, -0.5), (-0.5, 0)]))


def test_a_rebuild_in_a_render_keeps_the_objects_own_animation(tmp_path):
    chart = api.radar_chart([1, 1, 1, 1])
    chart.vertex_groups.new(name="Pinned")
    key(chart.earclip, "maximum", {1: 1, 2: 2})
    key(chart, "location", {1: (0, 0, 0), 2: (1, 0, 0)})
    scene = set_up_render(tmp_path)
    scene.frame_end = 2
    scene.frame_set(1)
    bpy.ops.render.render(animation=True)
    assert_picture(tmp_path / "frame0002.png", shapely.Polygon([(1, 0.5), (1.5, 0), (1, -0.5), (0.5, 0)]))


def test_a_shape_key_and_its_weights_reach_every_frame_of_a_render(tmp_path):
    polygon = animated_polygon(max_edge=1.5)
    polygon.vertex_groups.new(name="Half").add(range(len(polygon.data.vertices)), 0.5, "REPLACE")
    polygon.shape_key_add()
    slide = polygon.shape_key_add()
    for point in slide.data:
        point.co.y -= 1
    slide.value, slide.vertex_group = 1, "Half"
    set_up_render(tmp_path)
    bpy.ops.render.render(animation=True)
    for frame in CORNER_AT:
        expected = shapely.transform(shape_at(frame), lambda xy: np.add(xy, (0, -0.5)))
        assert_picture(tmp_path / f"frame{frame:04}.png", expected)


def test_a_moving_source_renders_in_place(tmp_path):
    source = animated_fill().earclip.source.object
    key(source, "location", {1: (0, 0, 0), 3: (0.5, -0.5, 0)})
    set_up_render(tmp_path).frame_set(1)
    bpy.ops.render.render(animation=True)
    assert_picture(
        tmp_path / "frame0003.png", shapely.transform(shape_at(3), lambda xy: np.add(xy, (0.5, -0.5)))
    )


def test_a_curves_render_only_modifier_reaches_the_render(tmp_path):
    source = animated_fill().earclip.source.object
    array = source.modifiers.new("Array", "ARRAY")
    array.use_relative_offset, array.use_constant_offset = False, True
    array.constant_offset_displace, array.show_viewport = (-2.5, 0, 0), False
    set_up_render(tmp_path).frame_set(1)
    bpy.ops.render.render(write_still=True)
    copy = shapely.transform(shape_at(1), lambda xy: np.add(xy, (-2.5, 0)))
    assert_picture(tmp_path / "frame.png", shape_at(1).union(copy))


def add_letter():
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "o"


@pytest.mark.parametrize("modifier", [None, "SIMPLE_DEFORM"])
@pytest.mark.parametrize(
    "add", [bpy.ops.curve.primitive_bezier_circle_add, bpy.ops.curve.primitive_nurbs_circle_add, add_letter]
)
def test_a_render_uses_the_curves_render_resolution(add, modifier, tmp_path):
    add()
    source = bpy.context.object
    if modifier:
        source.modifiers.new("Deform", modifier).angle = 0
    source.data.resolution_u = 8
    (fine,) = api.fill([source])
    source.data.resolution_u, source.data.render_resolution_u = 1, 8
    (result,) = api.fill([source], live=True)
    hide(source, fine)
    coarse = area(result)
    assert coarse != pytest.approx(area_of_mesh(fine), rel=0.02)

    set_up_render(tmp_path)
    rendered = []
    bpy.app.handlers.render_post.append(lambda *_: rendered.append(area_of_mesh(result)))
    bpy.ops.render.render()
    assert rendered == pytest.approx([area_of_mesh(fine)], rel=0.005)
    assert area(result) == coarse


def test_vertices_keep_their_order_from_frame_to_frame():
    chart = api.radar_chart([1, 2, 1, 2, 1, 2, 1])
    before = np.array([vertex.co.normalized() for vertex in chart.data.vertices])
    for axis in chart.earclip.axes:
        axis.value = 3.1 - axis.value
    bpy.context.view_layer.update()
    assert np.array([vertex.co.normalized() for vertex in chart.data.vertices]) == pytest.approx(
        before, abs=1e-6
    )


def through_alembic(path):
    bpy.ops.wm.alembic_export(filepath=f"{path}.abc", start=0, end=4)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.alembic_import(filepath=f"{path}.abc")


def through_usd(path):
    bpy.context.scene.frame_start = 0
    bpy.ops.wm.usd_export(filepath=f"{path}.usdc", export_animation=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.usd_import(filepath=f"{path}.usdc")


@pytest.mark.parametrize("round_trip", [through_alembic, through_usd])
@pytest.mark.parametrize("make", [animated_polygon, animated_fill])
def test_exports_carry_the_animation(round_trip, make, tmp_path):
    make().modifiers.new("Smooth", "SUBSURF").show_render = False  # the one modifier that exporters ignore
    round_trip(tmp_path / "out")
    (imported,) = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    for frame in CORNER_AT:
        assert_covers(imported, shape_at(frame), frame)


@pytest.mark.parametrize("round_trip", [through_alembic, through_usd])
def test_exports_may_start_from_nothing(round_trip, tmp_path):
    chart = api.radar_chart([0, 0, 0, 0])
    for axis in chart.earclip.axes:
        key(axis, "value", {0: 0, 1: 1, 4: 2})
    bpy.context.scene.frame_end = 4
    round_trip(tmp_path / "out")
    (imported,) = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    assert [area(imported, frame) for frame in (1, 4)] == pytest.approx([2, 8])


def test_the_example_renders_an_animated_chart(tmp_path, run_script):
    run_script(ROOT / "examples/radar_chart.py", "--output", tmp_path, "--frames", 3, "--size", 64)
    pictures = [np.asarray(Image.open(path), int) for path in sorted(tmp_path.glob("*.png"))]
    orange = [np.count_nonzero(picture[:, :, 0] - picture[:, :, 2] > 100) for picture in pictures]
    assert orange[0] == 0 < orange[1] != orange[2] > 0
    assert (tmp_path / "radar_chart.blend").exists()


def test_a_fill_follows_the_source_that_it_hid(tmp_path):
    source = curve()
    key(source.data.splines[0].points[2], "co", {frame: (*point, 0, 1) for frame, point in CORNER_AT.items()})
    (result,) = api.fill([source], live=True, hide_source=True)
    assert_covers(result, shape_at(3), 3)
    set_up_render(tmp_path).frame_end = 2
    bpy.ops.render.render(animation=True)
    assert_picture(tmp_path / "frame0002.png", shape_at(2))
