"""A change to a live mesh is kept: the object is baked, or the change outlives each rebuild."""

import bpy
import bmesh
import numpy as np
import pytest
import shapely

from addon import api
from addon.live.settings import is_live
from tests.live.scenes import SQUARE, area, assert_covers, curve, empties, key, reopen
from tests.scenes import grid, positions, select


def solid_polygon():
    return api.polygon(empties(SQUARE), thickness=1)


def solid_fill():
    return api.fill([curve()], live=True, thickness=1)[0]


def solid_chart():
    return api.radar_chart([1, 1, 1, 1], thickness=1)


each_kind = pytest.mark.parametrize("make", [solid_polygon, solid_fill, solid_chart])


def contents(obj):
    return positions(obj.data).tolist(), [face.vertices[:] for face in obj.data.polygons]


def join(obj):
    select(grid(), obj)
    bpy.ops.object.join()


def convert(obj):
    obj.modifiers.new("Mine", "SUBSURF")
    bpy.ops.object.convert(target="MESH")


def apply(kind):
    def edit(obj):
        obj.modifiers.new("Mine", kind)
        bpy.ops.object.modifier_apply(modifier="Mine")

    return edit


def in_edit_mode(operator, **arguments):
    def edit(obj):
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_mode(type="FACE")
        bpy.ops.mesh.select_all(action="DESELECT")
        next(iter(bmesh.from_edit_mesh(obj.data).faces)).select_set(True)
        operator(**arguments)
        bpy.ops.object.mode_set(mode="OBJECT")

    return edit


def remesh_in_sculpt_mode(obj):
    obj.data.remesh_voxel_size = 0.4
    bpy.ops.ed.undo_push()  # Sculpt Mode needs an undo stack
    bpy.ops.object.mode_set(mode="SCULPT")
    bpy.ops.object.voxel_remesh()
    bpy.ops.object.mode_set(mode="OBJECT")


def give_another_mesh(obj):
    obj.data = grid().data


def move_a_vertex_and_the_object(obj):
    obj.data.vertices[0].co.z += 1
    obj.location.x += 1


EDITS = {
    "join": join,
    "convert": convert,
    "apply subdivision": apply("SUBSURF"),
    "apply a deformer": apply("SIMPLE_DEFORM"),
    "extrude": in_edit_mode(bpy.ops.mesh.extrude_region),
    "delete a face": in_edit_mode(bpy.ops.mesh.delete, type="ONLY_FACE"),
    "flip a face": in_edit_mode(bpy.ops.mesh.flip_normals),
    "move a face": in_edit_mode(bpy.ops.transform.translate, value=(0, 0, 0.5)),
    "separate": in_edit_mode(bpy.ops.mesh.separate),
    "remesh": remesh_in_sculpt_mode,
    "another mesh": give_another_mesh,
    "script": move_a_vertex_and_the_object,
}


@each_kind
@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_kept_and_bakes_the_object(make, edit, capfd):
    obj = make()
    key(obj.earclip, "thickness", {1: 1, 2: 2})
    bpy.context.scene.frame_set(1)
    select(obj)
    built = contents(obj)
    edit(obj)
    edited = contents(obj)
    bpy.context.scene.frame_set(2)
    assert contents(obj) == edited != built
    assert not any(map(is_live, bpy.data.objects))
    assert (obj.modifiers[:], obj.constraints[:], list(obj.keys())) == ([], [], [])
    assert f'"{obj.name}" is now an ordinary mesh' in capfd.readouterr().err


@each_kind
@pytest.mark.parametrize("target", ["MESH", "CURVE"])
def test_convert_bakes_even_if_it_changes_no_face(make, target):
    obj = make()
    obj.earclip.thickness = 0
    select(obj)
    bpy.ops.object.convert(target=target)
    bpy.context.view_layer.update()
    assert (obj.type, obj.is_property_set("earclip"), obj.animation_data) == (target, False, None)


def test_convert_with_keep_original_bakes_only_the_copy():
    obj = solid_polygon()
    select(obj)
    bpy.ops.object.convert(target="MESH", keep_original=True)
    bpy.context.view_layer.update()
    assert (is_live(obj), is_live(bpy.context.object)) == (True, False)


def visit(mode):
    def act():
        bpy.ops.ed.undo_push()
        bpy.ops.object.mode_set(mode=mode)
        bpy.ops.object.mode_set(mode="OBJECT")

    return act


HARMLESS = {
    **{mode: visit(mode) for mode in ("EDIT", "SCULPT", "WEIGHT_PAINT", "VERTEX_PAINT")},
    "apply transform": bpy.ops.object.transform_apply,
    "set origin": lambda: bpy.ops.object.origin_set(type="ORIGIN_CURSOR"),
    "shade smooth": bpy.ops.object.shade_smooth_by_angle,
    "remove the placeholder": lambda: bpy.ops.object.modifier_remove(modifier="Earclip Live"),
    "duplicate": bpy.ops.object.duplicate,
}


@each_kind
@pytest.mark.parametrize("act", HARMLESS.values(), ids=HARMLESS)
def test_what_leaves_the_shape_alone_leaves_it_live(make, act):
    obj = make()
    moved = obj.earclip.source.object or obj
    moved.location, moved.rotation_euler, moved.scale = (300, 2, 1), (1, 2, 3), (2, -1, 3)
    select(obj)
    act()
    obj.earclip.thickness = 0
    bpy.context.view_layer.update()
    assert (len(obj.data.polygons), obj.earclip.problem) == (2, "")
    assert is_live(bpy.context.object)


def test_undo_of_an_edit_makes_it_live_and_redo_keeps_the_edit():
    select(solid_polygon())
    bpy.ops.ed.undo_push()
    bpy.context.object.data.vertices[0].co.z = 5
    bpy.ops.ed.undo_push()
    for step, live in ((bpy.ops.ed.undo, True), (bpy.ops.ed.redo, False)):
        step()
        bpy.context.view_layer.update()
        obj = bpy.data.objects["Polygon"]
        assert (is_live(obj), obj.data.vertices[0].co.z == 5) == (live, not live)


def test_an_edit_made_without_the_add_on_is_kept(tmp_path, run_script):
    solid_polygon()
    path = reopen(tmp_path)
    script = """
import bpy, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
bpy.data.objects["Control 2"].location = (3, 3, 0)
bpy.data.objects["Polygon"].data.flip_normals()
bpy.ops.wm.save_mainfile()
"""
    run_script("-c", script, path)
    bpy.ops.wm.open_mainfile(filepath=path)
    assert area(bpy.data.objects["Polygon"]) == pytest.approx(16)
    assert not is_live(bpy.data.objects["Polygon"])


def test_a_baked_fill_stays_on_its_source_and_its_follower_goes_on():
    first = api.fill([curve()], live=True)[0]
    second = api.fill([first], live=True)[0]
    first.earclip.source.object.location.x = 5
    select(first)
    first.data.vertices[0].co *= 3
    first.data.update()
    assert area(first) == area(second) == pytest.approx(8)
    assert (first.location.x, is_live(first), is_live(second)) == (5, False, True)


def test_multires_levels_are_not_lost():
    obj = solid_polygon()
    select(obj)
    obj.modifiers.new("Detail", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Detail")
    built = contents(obj)
    obj.earclip.thickness = 2
    bpy.context.view_layer.update()
    assert contents(obj) == built
    assert "Multires" in obj.earclip.problem


def smooth_faces(obj):
    bpy.context.view_layer.update()
    return {face.use_smooth for face in obj.data.polygons}


def pass_through_nothing(chart):
    for value in (0, 2):
        for axis in chart.earclip.axes:
            axis.value = value
        assert (area(chart) > 0) == (value > 0)


@pytest.mark.parametrize(("shade", "smooth"), [("shade_smooth", True), ("shade_flat", False)])
def test_shading_outlives_a_rebuild(shade, smooth, tmp_path):
    chart = solid_chart()
    select(chart)
    assert smooth_faces(chart) == {True, False}
    getattr(bpy.ops.object, shade)()
    pass_through_nothing(chart)
    assert smooth_faces(chart) == {smooth}
    reopen(tmp_path)
    chart = bpy.data.objects["Radar Chart"]
    for thickness in (0, 1):
        chart.earclip.thickness = thickness
        assert smooth_faces(chart) == {smooth}


def test_a_flat_mesh_that_was_never_shaded_gets_smooth_walls():
    chart = api.radar_chart([1, 1, 1, 1])
    pass_through_nothing(chart)
    chart.earclip.thickness = 1
    assert smooth_faces(chart) == {True, False}


def test_uv_maps_keep_their_names_and_roles():
    chart = solid_chart()
    layers = chart.data.uv_layers
    layers[0].name = "Print"
    layers.new(name="UVMap").active_render = True
    layers.new(name="Light").active = True
    pass_through_nothing(chart)
    layers = chart.data.uv_layers
    roles = [(layer.name, layer.active, layer.active_render) for layer in layers]
    assert roles == [("Print", False, False), ("UVMap", False, True), ("Light", True, False)]
    first, *others = (np.array([corner.uv for corner in layer.data]) for layer in layers)
    assert np.ptp(first) > 0
    assert all(np.array_equal(first, other) for other in others)

    for uv, names in (("NONE", ["UVMap", "Light"]), ("FIT", ["Print", "UVMap", "Light"])):
        chart.earclip.uv = uv
        pass_through_nothing(chart)
        assert chart.data.uv_layers.keys() == names


def test_the_users_modifier_is_first_and_applies_without_a_warning(capfd):
    obj = api.polygon(empties(SQUARE))
    select(obj)
    bpy.ops.object.modifier_add(type="ARRAY")
    assert obj.modifiers.keys() == ["Array", "Earclip Live"]
    bpy.ops.object.modifier_apply(modifier="Array")
    assert_covers(obj, shapely.box(-1, -1, 3, 1))
    assert "not first" not in capfd.readouterr().out
