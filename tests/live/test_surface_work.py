"""On a target: what a merged live fill takes from it, and where the user's work goes."""

import bpy
import numpy as np
import pytest
import shapely

from addon import api
from addon.live.layers import corner_normals
from addon.scene.attributes import column
from tests.live.scenes import assert_picture, curve, hide, key, reopen, set_up_render
from tests.live.targets import PATCH, assert_as_still, in_front, labelled, mug, points, update
from tests.live.test_work import weights
from tests.scenes import add_materials, area_by_material, link, select, solid_volume, text_object


def shown(result):
    """The names of the materials that faces have."""
    update(result)
    return set(area_by_material(result))


def materials_at(result, is_chosen):
    update(result)
    faces = [face for face in result.data.polygons if is_chosen(result.matrix_world @ face.center)]
    return {result.material_slots[face.material_index].name for face in faces}


def is_raised(place):
    return place.xy.length > 2.02


def is_behind(place):
    return place.y > 0.5


def paint(obj, name, values):
    group = obj.vertex_groups.new(name=name)
    for index, value in enumerate(values):
        group.add([index], float(value), "REPLACE")


@pytest.mark.parametrize("starts_merged", [False, True])
def test_the_materials_of_both_are_followed(starts_merged):
    source, target = in_front(curve(PATCH)), mug()
    add_materials(source, "Gold")
    add_materials(target, "Clay")
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, merge=starts_merged)
    result.earclip.merge = True
    assert shown(result) == {"Clay", "Gold"} and len(result.material_slots) == 2
    add_materials(target, "Glaze")
    for face in target.data.polygons:
        face.material_index = is_behind(face.center)
    assert materials_at(result, is_behind) == {"Glaze"}
    target.data.materials[0], source.data.materials[0] = (
        bpy.data.materials["Gold"],
        bpy.data.materials["Clay"],
    )
    assert materials_at(result, is_raised) == {"Clay"}
    assert materials_at(result, lambda place: abs(place.z) > 1.4) == {"Gold"}
    result.earclip.merge = False
    assert shown(result) == {"Clay"}


def test_letters_without_a_material_take_the_targets_until_they_are_given_one():
    _, target, result = labelled()
    add_materials(target, "Clay")
    result.earclip.merge = True
    assert shown(result) == {"Clay"}
    result.earclip.relief = "INLAY"
    assert shown(result) == {"Clay", "Inlay"}
    result.earclip.relief, result.data.materials[0] = "EMBOSS", bpy.data.materials.new("Gold")
    assert materials_at(result, is_raised) == {"Gold"} and materials_at(result, is_behind) == {"Clay"}


@pytest.mark.parametrize("more", [{}, {"part_materials": True}, {"base": 0.05, "base_margin": 0.1}], ids=str)
def test_the_slots_of_a_new_merged_fill_stay_as_they_are(more):
    source, target = in_front(curve(PATCH)), mug()
    add_materials(source, "Gold")
    add_materials(target, "Clay", "Unused")
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, merge=True, **more)
    for index in range(len(result.material_slots)):
        result.data.materials[index] = bpy.data.materials.new(f"Own {index}")
    before = area_by_material(result), result.material_slots.keys()
    source.location.z = 0.2
    update(result)
    assert (area_by_material(result), result.material_slots.keys()) == (
        pytest.approx(before[0], rel=1e-3),
        before[1],
    )


def test_a_picture_stays_on_a_merged_cut_out():
    source, target = in_front(link("Picture")), mug()
    source.empty_display_type, source.data = "IMAGE", bpy.data.images.new("Logo", 8, 8, alpha=True)
    source.data.pixels = np.pad(np.ones((4, 4, 4)), ((2, 2), (2, 2), (0, 0))).ravel()
    add_materials(target, "Clay")
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, merge=True)
    picture = result.material_slots[1].name
    source.location.z = 0.2
    assert materials_at(result, is_raised) == {picture}


@pytest.mark.parametrize("has_shape_key", [False, True])
def test_the_uvs_weights_and_shading_of_the_target_are_followed(has_shape_key):
    _, target, result = labelled(relief="ENGRAVE")
    if has_shape_key:
        result.shape_key_add()
    target.data.uv_layers[0].name = "First"
    second = target.data.uv_layers.new(name="Second")
    second.active_render = True
    second.uv.foreach_set("vector", np.full(2 * len(target.data.loops), 0.25, np.float32))
    paint(target, "Top", points(target)[:, 2] > 0)
    target.data.shade_smooth()
    update(result)
    mesh = result.data
    assert [(each.name, each.active_render) for each in mesh.uv_layers] == [
        ("First", False),
        ("Second", True),
    ]
    assert column(mesh.uv_layers[1].uv, "vector", np.float32, 2) == pytest.approx(0.25)
    assert weights(result, "Top") == pytest.approx(points(result)[:, 2] / 3 + 0.5, abs=1e-3)
    assert corner_normals(mesh)[0] == pytest.approx(corner_normals(target.data)[0], abs=1e-3)
    target.data.uv_layers.remove(target.data.uv_layers["First"])
    target.data.update()
    update(result)
    assert mesh.uv_layers.keys() == ["Second"] and mesh.texspace_size == target.data.texspace_size
    result.earclip.relief = "EMBOSS"
    update(result)
    assert mesh.uv_layers.keys() == ["UVMap"] and mesh.use_auto_texspace


@pytest.mark.parametrize("body", ["", "Hi"])
def test_an_empty_text_leaves_the_target_whole(body):
    source, target = in_front(text_object(body)), mug()
    add_materials(target, "Clay")
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, relief="ENGRAVE")
    source.data.body = ""
    assert shown(result) == {"Clay"} and points(result) == pytest.approx(points(target))
    source.data.body = "Ho"
    assert_as_still(result)
    assert shown(result) == {"Clay"} and solid_volume(result) < solid_volume(target) - 0.01


def test_sources_that_are_not_combined_are_merged_in_turn():
    sources, target = [in_front(curve(PATCH), angle) for angle in (0, np.pi)], mug()
    for obj, name in zip([*sources, target], ("Red", "Green", "Clay"), strict=True):
        add_materials(obj, name)
    (result,) = api.fill(sources, onto=target, live=True, thickness=0.1, merge=True)
    in_front(sources[1], 2.5)
    assert_as_still(result)
    assert result.material_slots.keys() == ["Clay", "Red", "Green"]
    assert materials_at(result, lambda place: is_raised(place) and is_behind(place)) == {"Green"}


def test_merging_can_be_keyframed():
    _, _, result = labelled()
    key(result.earclip, "merge", {1: False, 2: True})
    for frame, back in ((2, 2), (1, -1.94), (2, 2)):
        bpy.context.scene.frame_set(frame)
        assert np.sort(points(result)[:, 1])[[0, -1]] == pytest.approx([-2.1, back], abs=0.02)


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("is_new", [False, True])
def test_paint_slides_with_its_letters(merge, is_new, tmp_path):
    def along(angle):
        """How far round the mug each raised vertex is from this angle, and which these are."""
        x, y, _ = points(result).T
        return np.arctan2(x, -y) - angle, np.hypot(x, y) > 2.05

    source, target = in_front(curve(PATCH)), mug()
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, merge=merge)
    if not is_new:
        update(result)
    x, y, _ = np.array([result.matrix_world @ vertex.co for vertex in result.data.vertices]).T
    paint(result, "Ramp", (0.5 + np.arctan2(x, -y)).clip(0, 1))
    reopen(tmp_path)
    result = bpy.data.objects["Outline_fill"]
    bpy.data.objects["Outline"].location = 2.4, -2.1, 0.3  # it has not turned, so the result has within it
    turned, is_own = along(0)
    turned -= (turned[is_own].min() + turned[is_own].max()) / 2
    assert weights(result, "Ramp")[is_own] == pytest.approx(0.5 + turned[is_own], abs=0.02)


def test_paint_and_shape_keys_go_from_a_flat_fill_onto_the_target():
    source = in_front(curve(PATCH))
    (result,) = api.fill([source], live=True, thickness=0.1)
    paint(result, "Top", points(result)[:, 2] > 0)
    result.shape_key_add()
    lift = result.shape_key_add(name="Lift")
    for point in lift.data:
        point.co.z += 0.5
    lift.value, result.earclip.onto, source.location.x = 1, mug(), 2
    update(result)
    assert weights(result, "Top") == pytest.approx(0.5 + 2 * points(result)[:, 2], abs=0.02)
    assert np.hypot(*points(result)[:, :2].T).min() == pytest.approx(2.5, abs=0.03)


def test_paint_stays_on_a_merged_target_as_that_deforms():
    source, target, result = labelled(merge=True)
    paint(result, "Left", points(result)[:, 0] < -1)
    for vertex in target.data.vertices:
        vertex.co.x += 0.8
    source.location.z = 0.2
    update(result)
    is_rim = np.abs(points(result)[:, 2]) > 1.4
    assert weights(result, "Left")[is_rim].tolist() == (points(result)[is_rim, 0] < -0.2 - 1e-4).tolist()


def test_an_engraving_can_be_scaled_up_from_nothing():
    source, target, result = labelled(relief="ENGRAVE")
    key(source, "scale", {1: (0, 0, 0), 3: (1, 1, 1)})
    for frame, cut in ((3, 0.05), (1, 0), (2, 0.05 / 8)):
        bpy.context.scene.frame_set(frame)
        update(result)
        assert solid_volume(target) - solid_volume(result) == pytest.approx(cut, rel=0.05, abs=1e-6)


@pytest.mark.parametrize("is_smooth", [False, True])
def test_a_look_in_edit_mode_is_no_work_that_would_hide_the_targets_changes(is_smooth, tmp_path):
    _, target, result = labelled(merge=True, bevel=0.02)
    if is_smooth:
        target.data.shade_smooth()
    select(result)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.object.mode_set(mode="OBJECT")
    reopen(tmp_path)
    source, result = bpy.data.objects["Outline"], bpy.data.objects["Outline_fill"]
    source.location.z = 0.2
    update(result)
    assert not result.data.earclip.work


def test_merging_can_be_keyframed_in_a_render(tmp_path):
    source = in_front(curve(PATCH))
    bpy.ops.mesh.primitive_cube_add(location=(0.5, 0, 0), size=2.5)
    (result,) = api.fill([source], onto=(box := bpy.context.object), live=True, thickness=0.5)
    key(result.earclip, "merge", {1: False, 2: True, 3: False})
    hide(source, box)
    set_up_render(tmp_path).frame_end = 3
    bpy.ops.render.render(animation=True)
    label = shapely.box(-0.5, -1.75, 0.5, -1.25)
    for frame, shape in enumerate([label, label | shapely.box(-0.75, -1.25, 1.75, 1.25), label], start=1):
        assert_picture(tmp_path / f"frame{frame:04}.png", shape)
