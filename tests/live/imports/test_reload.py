"""Reload, and what the user's scene keeps through it."""

import sys

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.live.settings import is_live
from tests.live.imports.files import (
    BLUE,
    FADE,
    GREEN,
    RED,
    assert_same,
    imported,
    logo,
    paint,
    parts,
    photo,
    plan,
    reload,
    shader,
    sprite,
    svg,
    town,
)
from tests.live.scenes import key
from tests.live.test_work import change, materials, update
from tests.scenes import area_by_material, datablocks, link, select
from tests.targets import in_world

AT_TRUE_SIZE = {"keep_size": True, "input_unit": "M", "origin": "KEEP"}


def names():
    return sorted(obj.name for obj in parts())


def test_it_takes_the_new_state_and_keeps_materials_modifiers_and_animation(tmp_path):
    (obj,) = imported(svg(tmp_path, RED, BLUE), thickness=0.1)
    obj.material_slots["SVG 0000FF"].material = gold = bpy.data.materials.new("Gold")
    obj.modifiers.new("Weld", "WELD").show_viewport = False
    key(obj, "location", {1: (0, 0, 0), 2: (0, 0, 3)})
    path = svg(tmp_path, GREEN, RED, BLUE)
    change(obj, thickness=0.2)
    assert len(area_by_material(obj)) == 2
    reload(obj)
    (fresh,) = imported(path, live=False, thickness=0.2)
    wanted = area_by_material(fresh)
    wanted[gold.name] = wanted.pop("SVG 0000FF")
    assert area_by_material(obj) == approx(wanted)
    bpy.context.scene.frame_set(2)
    assert "Weld" in obj.modifiers and in_world(obj)[:, 2].min() == 3
    assert len(bpy.data.texts) == 2  # the drawing and the list of parts, and not those from before


@pytest.mark.parametrize("parting", ["ONE", "COLOR", "SHAPE"])
def test_a_new_colour_shows_in_a_material_that_keeps_the_users_changes(parting, tmp_path):
    def shown():
        return {slot.material for obj in objects for slot in obj.material_slots}

    objects = imported(svg(tmp_path, RED, BLUE, GREEN), parts=parting)
    other = imported(tmp_path / "logo.svg", live=False)[0].material_slots["SVG FF0000"].material
    shader(other).inputs["Metallic"].default_value = 1
    shader(bpy.data.materials["SVG 0000FF"]).inputs["Base Color"].default_value = own = (0.5, 0.5, 0.5, 1)
    svg(
        tmp_path,
        RED.replace("ff0000", "ff00ff"),
        BLUE.replace("0000ff", "000000"),
        GREEN.replace("00ff00", "0ff"),
    )
    reload(objects[0])
    assert set(parts()) == set(objects)
    found = {
        tuple(round(v, 3) for v in paint(each)): shader(each).inputs["Metallic"].default_value
        for each in shown()
    }
    assert found == {(1, 0, 1, 1): 1, own: 0, (0, 1, 1, 1): 0}
    assert paint(other) == approx((1, 0, 0, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (lambda material: material, "use_backface_culling", True),
        (lambda material: material, "pass_index", 3),
        (lambda material: material, "name", "SVG of mine"),
        (lambda material: material, "diffuse_color", (0, 1, 1, 1)),
        (shader, "distribution", "GGX"),
        (lambda material: shader(material).inputs["Alpha"], "default_value", 0.5),
    ],
)
@pytest.mark.parametrize("is_earlier", [False, True])
def test_any_setting_of_a_material_stays_through_new_colours(owner, name, value, is_earlier, tmp_path):
    (obj,) = imported(path := svg(tmp_path, RED))
    setattr(owner(obj.active_material), name, value)
    if is_earlier and name != "name":  # the next import shares the material as it now is
        (obj,) = imported(path)
    for color, linear in (("00ff00", (0, 1, 0, 1)), ("0000ff", (0, 0, 1, 1))):
        svg(tmp_path, RED.replace("ff0000", color))
        reload(obj)
        assert paint(obj.active_material) == approx(linear, abs=1e-4)
        assert np.array_equal(getattr(owner(obj.active_material), name), value)


def test_a_material_with_the_defaults_of_blender_4_is_not_taken_for_changed(tmp_path):
    (obj,) = imported(svg(tmp_path, RED))
    shader(obj.active_material).inputs["Subsurface Scale"].default_value = 0.05
    obj.active_material.use_backface_culling_lightprobe_volume = False
    svg(tmp_path, BLUE)
    reload(obj)
    assert obj.material_slots.keys() == ["SVG 0000FF"]


def test_a_material_for_a_drawing_without_colours_goes_to_all_its_parts(tmp_path):
    (obj,) = imported(plan(tmp_path))
    obj.data.materials.append(bpy.data.materials.new("Oak"))
    for parting, count in (("LAYER", 2), ("ONE", 1)):
        change(parts()[0], parts=parting)
        assert [each.material_slots.keys() for each in parts()] == [["Oak"]] * count


def moved(transform, *shapes):
    return f'<g transform="{transform}">{"".join(shapes)}</g>'.replace(" id=", " class=")


@pytest.mark.parametrize("mirror", [False, True])
def test_parts_are_found_in_a_file_that_is_saved_at_another_scale(mirror, tmp_path):
    objects = imported(svg(tmp_path, moved("scale(1)", RED, BLUE)), parts="SHAPE")
    change(objects[0], mirror=mirror)
    for transform, shapes in (
        ("translate(100 50) scale(10)", (GREEN, RED, BLUE)),
        ("translate(-3)", (BLUE, RED)),
    ):
        svg(tmp_path, moved(transform, *shapes))
        reload(objects[0])
        assert [obj.active_material.name for obj in objects] == ["SVG FF0000", "SVG 0000FF"]
        assert len(parts()) == len(shapes)


@pytest.mark.parametrize("other", [BLUE, RED.replace("ff0000", "0000ff").replace("width", 'x="3" width')])
def test_weights_stay_on_their_shape_through_a_mirror_and_another_scale(other, tmp_path):
    def of_red_front():
        red = obj.material_slots.find("SVG FF0000")
        found = {at for face in obj.data.polygons if face.material_index == red for at in face.vertices}
        return {at for at in found if obj.data.vertices[at].co.z > 0.05}

    def weighted():
        group = obj.vertex_groups["Flag"].index
        vertices = obj.data.vertices
        return {each.index for each in vertices for at in each.groups if at.group == group and at.weight}

    (obj,) = imported(svg(tmp_path, RED, other), thickness=0.1)
    obj.vertex_groups.new(name="Flag").add(list(of_red_front()), 1, "REPLACE")
    change(obj, mirror=True)
    assert weighted() == of_red_front()
    svg(tmp_path, moved("translate(100 50) scale(10)", GREEN, RED, other))
    reload(obj)
    assert weighted() == of_red_front()


def test_a_changed_shape_without_a_name_waits_for_its_own_return(tmp_path):
    def shown_after(*shapes):
        svg(tmp_path, moved("scale(1)", *shapes))
        reload(objects[-1])
        return [bool(obj.data.polygons) for obj in objects]

    objects = imported(svg(tmp_path, moved("scale(1)", RED, BLUE, GREEN)), parts="SHAPE")
    for obj in objects[:2]:
        obj.active_material = bpy.data.materials.new("Gold")
    assert shown_after(BLUE, GREEN) == [False, True, True]
    assert shown_after(GREEN) == [False, False, True]
    assert shown_after(FADE, GREEN) == [False, False, True]
    assert shown_after(GREEN, BLUE, RED) == [True] * 3
    assert sorted(parts(objects[0]), key=lambda obj: in_world(obj)[:, 0].mean()) == objects
    assert [obj.active_material.name for obj in objects] == ["Gold", "Gold.001", "SVG 00FF00"]


def test_a_part_with_the_users_material_stays_when_another_takes_its_colour(tmp_path):
    blue, red = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    red.active_material = bpy.data.materials.new("Gold")
    svg(tmp_path, BLUE.replace("0000ff", "ff0000"))
    reload(blue)
    assert [obj.active_material.name for obj in (blue, red)] == ["SVG FF0000", "Gold"]


def test_a_shape_that_has_a_new_name_renames_its_object(tmp_path):
    blue, red = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    svg(tmp_path, RED.replace('"red"', '"flag"'), BLUE)
    reload(blue)
    assert red.name == "flag"


def test_another_file_goes_to_the_active_import_alone(tmp_path):
    (first,), (second,) = imported(svg(tmp_path, RED)), imported(svg(tmp_path, GREEN))
    select(first, second, active=0)
    bpy.ops.object.earclip_reload(filepath=str(svg(tmp_path, BLUE, name="other.svg")))
    assert [obj.active_material.name for obj in (first, second)] == ["SVG 0000FF", "SVG 00FF00"]
    first.earclip.filepath = ""
    with pytest.raises(RuntimeError, match="its File is empty"):
        reload(first)


def test_a_colour_that_becomes_a_gradient_stays_metal(tmp_path):
    (obj,) = imported(svg(tmp_path, FADE.replace("url(#g)", "red")))
    shader(obj.active_material).inputs["Metallic"].default_value = 1
    for shape in (FADE, FADE.replace("#ff0", "#00f"), FADE.replace("url(#g)", "blue")):
        path = svg(tmp_path, shape)
        reload(obj)
        assert_same([obj], imported(path, live=False))
        assert [shader(slot.material).inputs["Metallic"].default_value for slot in obj.material_slots] == [1]


def test_a_pictures_material_keeps_the_users_changes_and_sliders_leave_no_images(tmp_path):
    (obj,) = imported(sprite(tmp_path), thickness=0.1)
    shader(obj.active_material).inputs["Roughness"].default_value = 0.125
    for offset in (0.01, 0.02, 0.03):
        change(obj, offset=offset)
    reload(obj, filepath=str(photo(tmp_path)))
    assert (len(bpy.data.images), len(bpy.data.materials)) == (1, 1)
    assert shader(obj.active_material).inputs["Roughness"].default_value == 0.125
    assert_same([obj], imported(photo(tmp_path), live=False, thickness=0.1, offset=0.03))


@pytest.mark.parametrize("make", [logo, plan, town, sprite, photo])
@pytest.mark.parametrize("fault", ["missing", "empty", "cut"])
def test_a_bad_file_is_an_error_that_loses_nothing(make, fault, tmp_path):
    (obj,) = imported(path := make(tmp_path))
    before, data = (datablocks(), bpy.data.texts.keys(), in_world(obj).tolist()), path.read_bytes()
    path.unlink()
    if fault != "missing":
        path.write_bytes(data[: len(data) // 2 * (fault == "cut")])
    with pytest.raises(RuntimeError, match=f'"{obj.name}".*{path.name}": .+'):
        reload(obj)
    assert (datablocks(), bpy.data.texts.keys(), in_world(obj).tolist()) == before
    change(obj, thickness=0.5)
    assert obj.dimensions.z == 0.5


def test_anything_else_is_refused():
    select(link("Empty"))
    with pytest.raises(RuntimeError, match='"Empty" is not a live import'):
        bpy.ops.object.earclip_reload()


def test_parts_come_and_go_with_the_whole_moved(tmp_path):
    blue, red = imported(svg(tmp_path, RED, BLUE), parts="SHAPE", **AT_TRUE_SIZE)
    bpy.ops.transform.translate(value=(0, 0, 2))
    path = svg(tmp_path, GREEN, RED)
    reload(blue)
    assert names() == ["green", "red"] and bpy.data.objects["red"] == red
    fresh = imported(path, live=False, parts="SHAPE", **AT_TRUE_SIZE)
    bpy.ops.transform.translate(value=(0, 0, 2))
    assert_same(parts(), fresh)


@pytest.mark.parametrize("how", ["modifier", "keys", "material", "child", "moved", "painted"])
def test_a_part_that_was_changed_waits_for_its_shape_to_come_back(how, tmp_path):
    blue, red = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    {
        "modifier": lambda: blue.modifiers.new("Weld", "WELD"),
        "keys": lambda: blue.keyframe_insert("location"),
        "material": lambda: setattr(blue, "active_material", bpy.data.materials.new("Gold")),
        "child": lambda: setattr(link("Child"), "parent", blue),
        "moved": lambda: setattr(blue, "location", (0, 0, 1)),
        "painted": lambda: blue.data.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT"),
    }[how]()
    before = materials(blue)
    svg(tmp_path, RED)
    reload(red)
    assert not blue.data.polygons and "no such part" in blue.data.earclip.warning
    svg(tmp_path, RED, BLUE)
    reload(red)
    assert (names(), materials(blue), blue.data.earclip.warning) == (["blue", "red"], before, "")


def test_a_part_that_was_deleted_or_baked_stays_so(tmp_path):
    blue, green, red = imported(svg(tmp_path, RED, BLUE, GREEN), parts="SHAPE")
    bpy.data.objects.remove(blue)
    select(green)
    bpy.ops.object.earclip_bake()
    svg(tmp_path, RED, BLUE, GREEN, FADE)
    reload(red)
    assert names() == ["fade", "red"] and not is_live(green)


def test_shapes_without_names_are_known_by_their_place(tmp_path):
    red, blue, green = (shape.replace("id=", "class=") for shape in (RED, BLUE, GREEN))
    objects = imported(svg(tmp_path, red, blue), parts="SHAPE")
    svg(tmp_path, green, red, blue)
    reload(objects[0])
    assert [obj.active_material.name for obj in objects] == ["SVG FF0000", "SVG 0000FF"] and len(parts()) == 3


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_is_independent(linked, tmp_path):
    first = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    bpy.ops.object.duplicate(linked=linked)
    second = bpy.context.selected_objects
    change(second[0], thickness=0.5)
    assert [obj.dimensions.z for obj in first + second] == [0, 0, 0.5, 0.5]
    svg(tmp_path, RED, BLUE, GREEN)
    reload(first[0])
    assert [len(parts(first[0])), len(parts(second[0]))] == [3, 2]
    change(second[1], thickness=0.25)
    assert [obj.dimensions.z for obj in first + second] == [0, 0, 0.25, 0.25]


def test_undo_and_redo(tmp_path):
    def state():
        update()
        return {obj.name: round(obj.dimensions.z, 3) for obj in parts()}

    bpy.ops.ed.undo_push()
    _, red = imported(svg(tmp_path, RED, BLUE), parts="SHAPE")
    bpy.ops.ed.undo_push()
    red.earclip.thickness = 0.5  # the step is stored before the rebuild, as a slider's is
    bpy.ops.ed.undo_push()
    path = svg(tmp_path, RED, GREEN)
    reload(red)
    bpy.ops.ed.undo_push()
    path.unlink()
    states = [{}, {"blue": 0, "red": 0}, {"blue": 0.5, "red": 0.5}, {"green": 0.5, "red": 0.5}]
    for step, at in [
        ("undo", 2),
        ("undo", 1),
        ("undo", 0),
        ("redo", 1),
        ("redo", 2),
        ("redo", 3),
        ("undo", 2),
    ]:
        getattr(bpy.ops.ed, step)()
        assert state() == states[at]
    change(bpy.data.objects["blue"], thickness=1)
    assert state() == {"blue": 1, "red": 1}


def test_other_parts_keep_the_users_materials_and_modifiers_and_leave_no_empty_object(tmp_path):
    (obj,) = imported(svg(tmp_path, RED, BLUE))
    obj.modifiers.new("Weld", "WELD")
    obj.location.x = 3
    change(obj, parts="COLOR")
    assert [("Weld" in each.modifiers, each.location.x) for each in parts()] == [(True, 3)] * 2
    bpy.data.objects["logo 0000FF"].active_material = bpy.data.materials.new("Gold")
    change(obj, parts="ONE")
    assert parts() == [obj] and set(materials(obj)) == {"Gold", "SVG FF0000"}
    change(obj, parts="SHAPE")
    assert {each.name: set(materials(each)) for each in parts()} == {"blue": {"Gold"}, "red": {"SVG FF0000"}}
    bpy.data.objects["blue"].modifiers["Weld"].merge_threshold = 0.01
    change(obj, parts="ONE")
    assert names() == ["blue", "logo"]


def test_the_part_in_hand_stays_when_its_own_setting_ends_it(tmp_path):
    *_, base = imported(path := svg(tmp_path, RED, BLUE), parts="COLOR", base=0.1)
    assert base.name == "logo base"
    change(base, base=0)
    assert names() == ["logo 0000FF", "logo FF0000"]
    assert_same(parts(), imported(path, live=False, parts="COLOR"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_path_need_not_be_utf_8(tmp_path):
    (obj,) = imported(svg(tmp_path, RED, name="caf\udce9.svg"))
    svg(tmp_path, RED, BLUE, name="caf\udce9.svg")
    reload(obj)
    assert len(obj.material_slots) == 2
