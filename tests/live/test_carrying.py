"""Live fills from the menu, which move by themselves and carry their sources."""

import bpy
import numpy as np
import pytest
import shapely
from pytest import approx
from shapely import affinity

from addon.live import handlers
from addon.live.settings import is_live
from addon.ui.fill import set_menu_defaults
from tests.live.scenes import (
    SQUARE,
    area,
    assert_covers,
    assert_picture,
    curve,
    key,
    reopen,
    set_up_render,
    shape_at,
    triangles,
)
from tests.scenes import link, select
from tests.targets import patch, tube, world_volume
from tests.ui.owners import settings_of

BOX = shapely.Polygon(SQUARE)


def from_menu(*sources, operator="earclip_fill", **options):
    """Returns the result of the menu's entry, which Blender does not invoke without a window."""
    set_menu_defaults(settings := settings_of(f"object.{operator}"))
    chosen = {name: getattr(settings, name) for name in ("skip_errors", "live", "movable", "hide_source")}
    select(*sources, active=0)
    getattr(bpy.ops.object, operator)(**chosen | options)
    bpy.context.view_layer.update()
    return bpy.context.object


def place(obj):
    return np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)


def widen(source):
    """Makes a square outline reach from -1 to 3 in X."""
    for point in source.data.splines[0].points[1:3]:
        point.co.x = 3


def delete(obj):
    select(obj)
    bpy.ops.object.delete()
    bpy.context.view_layer.update()


def test_a_script_keeps_its_defaults():
    select(source := curve())
    bpy.ops.object.earclip_fill()
    assert not is_live(bpy.context.object) and source.visible_get()
    select(source)
    bpy.ops.object.earclip_fill(live=True)
    source.location.x = 5
    assert source.parent is None
    assert_covers(bpy.context.object, affinity.translate(BOX, 5))


@pytest.mark.parametrize(("given", "carries"), [({}, True), ({"movable": False}, False)])
def test_a_script_that_hides_the_source_can_move_the_result_and_the_source(given, carries):
    select(source := curve())
    source.location.x = 1
    bpy.ops.object.earclip_fill(live=True, hide_source=True, **given)
    result = bpy.context.object
    source.location.x = 5
    assert_covers(result, affinity.translate(BOX, 5))
    bpy.ops.transform.translate(value=(0, 3, 0))
    assert_covers(result, affinity.translate(BOX, 5, 3 * carries))


def test_a_visible_mesh_is_not_carried_by_the_fill_of_its_opening():
    set_menu_defaults(settings := settings_of("mesh.earclip_fill", hide_source=False))
    assert settings.live and not settings.is_property_set("movable")


def test_moving_turning_and_scaling_take_the_hidden_source_along(rebuilds):
    source = curve()
    source.location.x = 1
    result = from_menu(source)
    rebuilds.clear()
    bpy.ops.transform.translate(value=(2, 1, 0))
    bpy.ops.transform.resize(value=(2, 1, 1))
    result.rotation_euler.z = np.pi / 2
    assert_covers(result, shapely.box(2, -1, 4, 3))
    assert place(source) == approx(place(result))
    assert not source.visible_get() and not rebuilds
    widen(source)
    assert_covers(result, shapely.box(2, -1, 4, 7))


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("reload", [False, True])
def test_a_duplicate_is_independent(linked, reload, tmp_path):
    from_menu(curve())
    if reload:
        reopen(tmp_path)
    first = bpy.context.object
    bpy.ops.object.duplicate(linked=linked)
    second = bpy.context.object
    second.location.y = 5
    bpy.context.view_layer.update()
    widen(second.earclip.source.object)
    assert_covers(first, BOX)
    assert_covers(second, shapely.box(-1, 4, 3, 6))
    assert set(bpy.context.visible_objects) == {first, second}
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert sorted(bpy.data.objects.keys()) == ["Outline", "Outline_fill"]


def test_a_duplicate_of_result_and_source_together_gets_no_third_source():
    first = from_menu(source := curve(), hide_source=False)
    select(source, first)
    bpy.ops.object.duplicate()
    bpy.context.view_layer.update()
    widen(source)
    assert (len(bpy.data.objects), area(first), area(bpy.context.object)) == (4, approx(8), approx(4))


@pytest.mark.parametrize("reload", [False, True])
def test_deleting_the_result_gives_the_source_back_where_it_was_carried(reload, tmp_path):
    source = curve()
    source.parent = link("Parent")
    source.parent.location.z = 2
    from_menu(source).location.x = 3
    bpy.context.view_layer.update()
    if reload:
        reopen(tmp_path)
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    source = bpy.data.objects["Outline"]
    assert (source.parent.name, source.visible_get(), source.hide_render) == ("Parent", True, False)
    assert place(source)[:3, 3] == approx([3, 0, 2])


def test_a_source_comes_back_with_the_numbers_that_it_had():
    source = curve()
    source.location, source.rotation_euler, source.scale = (9000, -7000, 3), (0.25, 0.5, 7), (-2, 30, 1)
    result = from_menu(source)
    assert {vertex.co.z for vertex in result.data.vertices} == {0}
    delete(result)
    numbers = (*source.location, *source.rotation_euler, *source.scale)
    assert numbers == (9000, -7000, 3, 0.25, 0.5, 7, -2, 30, 1)


def test_a_source_does_not_come_back_as_small_as_an_animation_left_it():
    result = from_menu(source := curve())
    key(result, "scale", {1: (0.01, 0.01, 0.01), 2: (1, 1, 1)})
    bpy.context.scene.frame_set(1)
    delete(result)
    assert place(source) == approx(np.eye(4))


def test_a_source_comes_back_to_a_parent_that_was_renamed():
    source = curve()
    source.parent = parent = link("Parent")
    result = from_menu(source)
    select(parent)
    parent.name = "Renamed"
    delete(result)
    assert source.parent == parent


def test_a_source_on_a_path_keeps_its_place():
    bpy.ops.curve.primitive_bezier_circle_add()
    source = curve()
    source.parent = bpy.data.objects["BézierCircle"]
    before = place(source)
    delete(from_menu(source))
    assert place(source) == approx(before)


@pytest.mark.parametrize("way", ["enabled late", "appended"])
def test_the_users_source_outlives_its_fill_however_the_file_is_read(way, tmp_path):
    from_menu(curve())
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "a.blend")))
    if way == "enabled late":
        handlers.unregister()
        bpy.ops.wm.open_mainfile(filepath=path)
        handlers.register()
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(path) as (_, loaded):
            loaded.objects = ["Outline_fill"]
        link("Other")
        bpy.context.view_layer.update()
        bpy.context.collection.objects.link(*loaded.objects)
    source, result = bpy.data.objects["Outline"], bpy.data.objects["Outline_fill"]
    result.location.x = 3
    assert_covers(result, affinity.translate(BOX, 3))
    assert source.hide_render and not source.visible_get()
    delete(result)
    assert source.visible_get() and place(source)[0, 3] == approx(3)


def test_a_duplicate_has_its_own_keys_and_keeps_its_source_when_baked():
    key(source := curve(), "location", {1: (0, 0, 0)})
    from_menu(source)
    bpy.ops.object.duplicate()
    copy = bpy.context.object.earclip.source.object
    assert copy.animation_data.action not in (None, source.animation_data.action)
    bpy.ops.object.earclip_bake()
    assert not copy.visible_get()
    copy.hide_set(False)
    assert copy.visible_get()


def test_a_duplicate_of_a_fill_of_a_fill_is_independent():
    first = from_menu(from_menu(curve()))
    bpy.ops.object.duplicate()
    second = bpy.context.object
    widen(second.earclip.source.object.earclip.source.object)
    assert (area(first), area(second)) == approx((4, 8))


def test_an_ordinary_fill_of_a_carried_source_stays_where_it_is():
    first = from_menu(source := curve(), hide_source=False)
    second = from_menu(source, live=False)
    first.location.y = 5
    assert_covers(second, BOX)


def test_baking_keeps_the_place_and_the_users_source():
    result = from_menu(source := curve())
    result.location.x = 3
    bpy.ops.object.earclip_bake()
    assert_covers(result, affinity.translate(BOX, 3))
    assert place(source)[:3, 3] == approx([3, 0, 0]) and not source.visible_get()


def test_undo_takes_back_a_duplicate_and_a_deletion():
    from_menu(curve())
    bpy.ops.ed.undo_push()
    for step in (bpy.ops.object.duplicate, bpy.ops.object.delete):
        step()
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
        bpy.context.view_layer.update()
        assert sorted(bpy.data.objects.keys()) == ["Outline", "Outline_fill"]
        source, result = bpy.data.objects
        assert source.parent == result and not source.visible_get()


@pytest.mark.parametrize(
    "change",
    [lambda: bpy.ops.object.transform_apply(), lambda: bpy.ops.object.origin_set(type="ORIGIN_CURSOR")],
)
@pytest.mark.parametrize("scale", [2, -2])
def test_it_stays_live_and_in_place_when_its_transform_is_applied(change, scale):
    result = from_menu(source := curve())
    result.location.y, result.scale.x = 5, scale
    bpy.context.view_layer.update()
    change()
    bpy.context.view_layer.update()
    widen(source)
    assert_covers(result, shapely.box(-scale, 4, 3 * scale, 6))


def test_an_animated_source_still_moves_its_fill():
    key(source := curve(), "location", {1: (0, 0, 0), 2: (3, 0, 0)})
    bpy.context.scene.frame_set(1)
    result = from_menu(source)
    for frame, x in ((2, 3), (1, 0)):
        assert_covers(result, affinity.translate(BOX, x), frame)


def test_the_parent_of_a_source_still_moves_its_fill():
    source = curve()
    source.parent = link("Parent")
    key(source.parent, "location", {1: (0, 0, 0), 2: (3, 0, 0)})
    from_menu(source).location.y = 5
    assert_covers(bpy.context.object, affinity.translate(BOX, 3, 5), 2)


def test_a_rigged_source_keeps_placing_its_fill():
    source, leader = curve(), link("Leader")
    source.constraints.new("COPY_LOCATION").target = leader
    result = from_menu(source)
    leader.location.x = 3
    assert_covers(result, affinity.translate(BOX, 3))


def test_combined_sources_all_go_along():
    first, second = curve(), curve(name="Second")
    second.location.x = 1
    result = from_menu(first, second, combine="UNION")
    result.location.y = 5
    widen(second)
    assert_covers(result, shapely.box(-1, 4, 4, 6))


def test_two_fills_of_one_source_move_apart_and_both_follow_its_shape():
    first = from_menu(source := curve(), hide_source=False)
    second = from_menu(source, hide_source=False)
    first.location.y = 5
    widen(source)
    assert_covers(first, shapely.box(-1, 4, 3, 6))
    assert_covers(second, shapely.box(-1, -1, 3, 1))


def test_a_second_fill_repeats_neither_the_offset_nor_the_name():
    select(curve())
    bpy.ops.object.earclip_fill("EXEC_DEFAULT", True, offset=1, faces="NGONS")  # as from a menu, it remembers
    bpy.ops.object.earclip_fill("EXEC_DEFAULT", True)
    again = bpy.context.object
    assert (again.name, area(again), len(again.data.polygons)) == ("Outline_fill.001", approx(16), 1)
    settings_of("object.earclip_fill")


def test_moving_a_label_slides_it_over_its_target():
    target = tube()
    result = from_menu(patch(), target, operator="earclip_wrap", thickness=0.1)
    before = triangles(result)
    result.location.z += 0.25
    assert triangles(result).mean(axis=(0, 1)) == approx(
        before.mean(axis=(0, 1)) + np.array([0, 0, 0.25]), abs=0.02
    )
    assert np.hypot(*triangles(result)[..., :2].T).min() == approx(2, abs=0.02)


def test_a_merged_result_carries_its_target_too():
    source, target = patch(), tube()
    result = from_menu(source, target, operator="earclip_wrap", thickness=0.1, relief="ENGRAVE")
    volume, before = world_volume(result), triangles(result)
    result.location.x += 10
    assert triangles(result) == approx(before + np.array([10, 0, 0]), abs=1e-4)
    result.earclip.thickness = 0.2
    bpy.context.view_layer.update()
    assert world_volume(result) < volume and place(target)[0, 3] == approx(10)
    bpy.ops.object.earclip_source_select()
    assert bpy.context.selected_objects == [source]
    select(result)
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert set(bpy.context.visible_objects) == {source, target}


def test_a_render_follows_the_keys_of_the_result_and_of_its_hidden_source(tmp_path):
    result = from_menu(source := curve())
    key(result, "location", {1: (0, 0, 0), 2: (0.5, 0, 0)})
    key(source.data.splines[0].points[2], "co", {1: (1, 1, 0, 1), 2: (-0.5, -0.5, 0, 1)})
    scene = set_up_render(tmp_path)
    scene.frame_end = 2
    bpy.ops.render.render(animation=True)
    assert_picture(tmp_path / "frame0001.png", BOX)
    assert_picture(tmp_path / "frame0002.png", affinity.translate(shape_at(3), 0.5))
