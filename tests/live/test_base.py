"""A base in Blender: its material slot, in a plain fill and as a live one changes."""

import bpy
import pytest

from addon import api
from tests.live.scenes import curve, key, reopen
from tests.scenes import add_materials, area_by_material, curve_object, solid_volume, square

PLATE = {"thickness": 1, "base": 1, "base_margin": 1}  # 4 by 4, round a square of 2 by 2


def slots(obj):
    bpy.context.view_layer.update()
    return [material and material.name for material in obj.data.materials]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("more", "areas"),
    [
        ({}, {"Ink": 12, "Base": 44}),
        ({"relief": "ENGRAVE", "thickness": 0.5}, {"Ink": 4, "Base": 48}),
        ({"relief": "INLAY", "thickness": 0.5}, {"Ink": 12, "Base": 52}),
        ({"part_materials": True}, {"Ink": 12, "Base": 44}),
    ],
)
def test_the_base_has_a_material_of_its_own(live, more, areas):
    source = curve()
    add_materials(source, "Ink")
    (result,) = api.fill([source], live=live, **PLATE | more)
    assert slots(result)[:2] == ["Ink", "Base"]
    assert area_by_material(result) == pytest.approx(areas)
    assert not result.data.validate()


@pytest.mark.parametrize("live", [False, True])
def test_a_source_without_materials_keeps_the_first_slot(live):
    (result,) = api.fill([curve()], live=live, **PLATE)
    assert slots(result) == [None, "Base"]
    assert sum(face.area for face in result.data.polygons if face.material_index) == pytest.approx(44)


def test_a_combination_has_one_plate():
    sources = [curve_object(square(2)), curve_object(square(2, x=3))]
    add_materials(sources[0], "Red")
    add_materials(sources[1], "Green")
    (result,) = api.fill(sources, combine="UNION", **PLATE)
    assert solid_volume(result) == pytest.approx(7 * 4 + 8)
    assert slots(result) == ["Red", "Green", "Base"]


def test_a_base_that_is_switched_on_later_gets_its_slot_and_the_users_material_stays(tmp_path):
    source = curve()
    add_materials(source, "Ink")
    (result,) = api.fill([source], live=True, thickness=1, part_materials=True)
    result.earclip.base = result.earclip.base_margin = 1
    assert slots(result) == ["Ink"] * 4 + ["Base"]
    result.data.materials[4], name = bpy.data.materials.new("Wood"), result.name
    result.earclip.base = 0
    assert slots(result)[4] == "Wood" and solid_volume(result) == pytest.approx(4)
    reopen(tmp_path)

    result = bpy.data.objects[name]
    result.earclip.base, result.earclip.relief = 2, "ENGRAVE"
    assert slots(result) == ["Ink"] * 4 + ["Wood"]
    assert area_by_material(result) == pytest.approx({"Ink": 4, "Wood": 28 + 32 + 8})


def test_an_engraving_can_be_keyframed_from_nothing_to_right_through():
    (result,) = api.fill([curve()], live=True, relief="ENGRAVE", **PLATE)
    key(result.earclip, "thickness", {1: 0, 6: 1.5})
    for frame in range(1, 7):
        bpy.context.scene.frame_set(frame)
        assert solid_volume(result) == pytest.approx(16 - 4 * min(result.earclip.thickness, 1))


def test_a_relief_without_a_base_is_a_problem_that_leaves_the_mesh():
    (result,) = api.fill([curve()], live=True, **PLATE)
    bpy.context.view_layer.update()
    result.earclip.base, result.earclip.relief = 0, "ENGRAVE"
    bpy.context.view_layer.update()
    assert "nothing to engrave" in result.earclip.problem
    assert solid_volume(result) == pytest.approx(20)


def test_a_chart_takes_a_base():
    chart = api.radar_chart([1, 1, 1, 1], thickness=1, base=1, base_shape="RECTANGLE")
    assert solid_volume(chart) == pytest.approx(4 + 2) and slots(chart)[-1] == "Base"
