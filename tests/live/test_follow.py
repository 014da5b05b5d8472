import math

import bpy
import bmesh
import numpy as np
import pytest
import shapely

from addon import api
from tests.live.scenes import (
    SQUARE,
    animated_fill,
    area,
    area_vectors,
    assert_covers,
    curve,
    empties,
    hide,
    key,
    shape_at,
    triangles,
)
from tests.scenes import add_spline, link, select, text_object


def live_fill(source, **options):
    (result,) = api.fill([source], live=True, **options)
    return result


def test_follows_a_hidden_keyframed_curve():
    result = animated_fill()
    for frame in (3, 1, 4, 2):
        assert_covers(result, shape_at(frame), frame)


def test_follows_the_modifiers_of_a_hidden_source():
    source = curve()
    result = live_fill(source)
    array = source.modifiers.new("Array", "ARRAY")
    array.relative_offset_displace[0] = 2
    key(array, "count", {1: 1, 3: 3})
    hide(source)
    assert [area(result, frame) for frame in (3, 1, 2)] == pytest.approx([12, 4, 8])


def test_follows_text_from_and_to_nothing():
    source = text_object("")
    result = live_fill(source)
    source.data.body = "l"
    one = area(result)
    source.data.body = "l l"
    assert area(result) == pytest.approx(2 * one) != 0
    source.data.body = ""
    assert (area(result), result.earclip.problem) == (0, "")


def test_follows_a_curve_in_edit_mode():
    source = curve()
    result = live_fill(source)
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 1, 1))
    assert area(result) == pytest.approx(8)
    assert source.mode == "EDIT"


def test_follows_text_in_edit_mode():
    source = text_object("l")
    result = live_fill(source)
    one = area(result)
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.font.text_insert(text=" l")
    assert area(result) == pytest.approx(2 * one)


def test_follows_a_mesh_in_edit_mode_whatever_is_selected():
    bpy.ops.mesh.primitive_circle_add(vertices=4)
    source = bpy.context.object
    result = live_fill(source)
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    edited = bmesh.from_edit_mesh(source.data)
    next(iter(edited.verts)).co *= 3
    bmesh.update_edit_mesh(source.data)
    assert area(result) == pytest.approx(4)


@pytest.mark.parametrize("as_faces", [True, False])
def test_follows_the_loop_that_was_selected(as_faces):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=5, y_subdivisions=5, size=5, enter_editmode=True)
    source = bpy.context.object
    bpy.ops.mesh.select_mode(type="FACE")
    bpy.ops.mesh.select_all(action="DESELECT")
    for face in bmesh.from_edit_mesh(source.data).faces:
        if round(max(map(abs, face.calc_center_median()))) == 1:
            face.select_set(True)
    if not as_faces:
        bpy.ops.mesh.region_to_loop()
    bpy.ops.mesh.earclip_fill(live=True)
    (result,) = set(bpy.data.objects) - {source}
    assert area(result) == pytest.approx(8)

    if source.mode != "EDIT":
        select(source)
        bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(source.data)
    bmesh.ops.delete(edited, geom=edited.verts[:1])  # which renumbers everything
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.transform.resize(value=(2, 1, 1))
    assert area(result) == pytest.approx(16)

    bpy.ops.object.mode_set(mode="OBJECT")
    assert area(result) == pytest.approx(16)
    mark = f"{result.earclip.selection}_faces"
    assert mark in source.data.attributes
    select(result)
    bpy.ops.object.earclip_bake()
    assert mark not in source.data.attributes


def test_follows_the_transform_and_a_new_parent_with_shear(batches):
    source = curve()
    result = live_fill(source)
    area(result)
    batches.clear()
    source.parent = link("Parent")
    source.parent.scale = (3, 1, 1)
    key(source, "rotation_euler", {1: (0, 0, 0), 2: (0, 0, 0.7)})
    bpy.context.scene.frame_set(2)
    assert result.parent == source.parent
    assert np.array(result.matrix_world) == pytest.approx(np.array(source.matrix_world), abs=1e-6)
    assert batches == []


def test_stays_in_place_when_the_source_is_removed():
    source = curve()
    result = live_fill(source)
    source.location.x = 5
    area(result)
    bpy.data.objects.remove(source)
    assert_covers(result, shapely.box(4, -1, 6, 1))
    assert result.earclip.problem == 'the source, "Outline", was deleted'
    result.earclip.source.object = curve([(0, 0), (1, 0), (0, 1)])
    assert_covers(result, shapely.Polygon([(0, 0), (1, 0), (0, 1)]))
    assert not result.earclip.problem


def test_can_be_told_not_to_follow_the_transform():
    result = live_fill(curve())
    result.constraints[0].enabled = False
    result.location.x = 5
    assert_covers(result, shapely.box(4, -1, 6, 1))


def test_keeps_its_side_as_its_points_turn():
    source = curve()
    source.data.dimensions = "3D"
    result = live_fill(source)
    for angle in np.radians(np.arange(0, 361, 30)):
        for point, (x, y) in zip(source.data.splines[0].points, SQUARE, strict=True):
            point.co = (x, y * math.cos(angle), y * math.sin(angle), 1)
        assert area_vectors(result).sum(axis=0) / 4 == pytest.approx(
            (0, -np.sin(angle), np.cos(angle)), abs=1e-5
        )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("fill_rule", "NONZERO"),
        ("quality", "FAST"),
        ("gap", 0.5),
        ("simplify", 0.25),
        ("max_edge", 1.0),
        ("faces", "NGONS"),
        ("thickness", 0.5),
        ("uv", "WORLD"),
        ("flip_normals", True),
    ],
)
def test_every_option_can_be_edited_and_keyframed(name, value):
    def contents(obj):
        bpy.context.view_layer.update()
        faces = [[obj.data.vertices[v].co[:] for v in face.vertices] for face in obj.data.polygons]
        return faces, [corner.uv[:] for corner in obj.data.uv_layers[0].data]

    angles = np.linspace(0, math.tau, 40, endpoint=False)
    source = curve(
        np.column_stack([5 * np.cos(angles), 2 * np.sin(angles)]) * (1 + 0.05 * np.sin(angles * 7))[:, None]
    )
    add_spline(source.data, SQUARE)
    add_spline(source.data, [(6, 0), (8, 0), (8, 2), (6, 2), (6, 0.25)], closed=False)
    with pytest.warns(UserWarning):
        result = live_fill(source)
        (still,) = api.fill([source], **{name: value})
    default, before = getattr(result.earclip, name), contents(result)
    setattr(result.earclip, name, value)
    assert contents(result) == contents(still) != before
    key(result.earclip, name, {1: default, 2: value})
    for frame, expected in ((1, before), (2, contents(still))):
        bpy.context.scene.frame_set(frame)
        assert contents(result) == expected


def test_follows_another_live_mesh_without_lag():
    controls = empties(SQUARE)
    key(controls[2], "location", {1: (1, 1, 0), 2: (3, 3, 0)})
    last = live_fill(live_fill(api.polygon(controls)), thickness=1)
    for frame, reach in ((1, 1), (2, 3), (1, 1)):
        assert triangles(last, frame)[:, :, 0].max() == reach


def test_a_new_spline_brings_its_material_and_the_users_stay():
    red, green, blue = (bpy.data.materials.new(name) for name in ("Red", "Green", "Blue"))
    source = curve()
    source.data.materials.append(red)
    result = live_fill(source)
    result.data.materials[0] = blue
    source.data.materials.append(green)
    add_spline(source.data, [(3, 0), (4, 0), (3, 1)]).material_index = 1
    assert area(result) == pytest.approx(4.5)
    assert sorted(result.data.materials[face.material_index].name for face in result.data.polygons) == [
        "Blue",
        "Blue",
        "Green",
    ]


def test_a_hidden_source_has_its_shape_keys_when_the_first_update_is_a_change_of_frame():
    bpy.ops.mesh.primitive_plane_add()
    source = bpy.context.object
    (result,) = api.fill([source], live=True)
    source.shape_key_add()
    wide = source.shape_key_add()
    for point in wide.data:
        point.co.x *= 2
    key(wide, "value", {1: 0, 3: 1})
    hide(source)
    assert area(result, 3) == pytest.approx(8)
