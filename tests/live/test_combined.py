"""Live fills of several sources, and offsets that are animated."""

import bpy
import pytest
import shapely

from addon import api
from tests.live.scenes import (
    area,
    assert_covers,
    assert_picture,
    curve,
    hide,
    key,
    reopen,
    set_up_render,
)
from tests.live.test_interface import drawn
from tests.scenes import add_materials, area_by_material, select, solid_volume, text_object

PLATE = shapely.box(-1, -1, 1, 1)


def plate_and_cutter(combine="DIFFERENCE", **options):
    plate, cutter = curve(name="Plate"), curve(name="Cutter")
    cutter.location.x = 1
    (result,) = api.fill([plate, cutter], combine=combine, live=True, **options)
    return result, plate, cutter


@pytest.mark.parametrize("hidden", [False, True])
def test_it_follows_the_place_and_the_shape_of_every_source(hidden):
    result, plate, cutter = plate_and_cutter()
    if hidden:
        hide(plate, cutter)
    assert area(result) == 2
    cutter.location.y = 1
    assert area(result) == 3
    plate.location.x = 1
    assert_covers(result, shapely.box(0, -1, 2, 0))
    cutter.data.splines[0].points[0].co.y = -2
    assert area(result) == 1
    result.earclip.combine = "INTERSECT"
    assert area(result) == 3
    result.earclip.combine = "NONE"
    assert area(result) == 4


def test_an_animated_cutter_is_followed_after_a_reload_and_in_a_render(tmp_path):
    result, plate, cutter = plate_and_cutter()
    key(cutter, "location", {1: (1, 0, 0), 2: (0, 0, 0), 3: (0, 1, 0)})
    hide(plate, cutter)
    reopen(tmp_path)
    result = bpy.data.objects["Plate_fill"]
    assert [area(result, frame) for frame in (2, 3, 1)] == [0, 2, 2]
    assert not result.earclip.problem
    scene = set_up_render(tmp_path)
    scene.frame_start = scene.frame_end = 3
    bpy.ops.render.render(animation=True)
    assert_picture(tmp_path / "frame0003.png", shapely.box(-1, -1, 1, 0))


@pytest.mark.parametrize("join", ["MITER", "ROUND"])
def test_an_offset_is_animated_through_merging_and_vanishing(join):
    result, _, other = plate_and_cutter("UNION", join=join)
    other.location.x, other.scale = 2.5, (0.5, 0.5, 1)
    offsets = dict(enumerate([-1.25, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75], 1))
    key(result.earclip, "offset", offsets)
    both = PLATE | shapely.box(2, -0.5, 3, 0.5)
    for frame in (*offsets, 1, 9, 2):
        expected = both.buffer(offsets[frame], join_style="round" if join == "ROUND" else "mitre")
        assert area(result, frame) == pytest.approx(expected.area, rel=1e-2 if join == "ROUND" else 1e-5)
        assert not result.earclip.problem


def test_raised_text_on_a_plate_may_start_empty():
    plate, text = curve([(-1, -1), (3, -1), (3, 1), (-1, 1)]), text_object("")
    add_materials(plate, "Wood")
    add_materials(text, "Gold")
    text.location.z = 0.1
    (sign,) = api.fill([plate, text], combine="STACK", thickness=0.1, live=True)
    assert solid_volume(sign) == pytest.approx(0.8)
    text.data.body = "Ada"
    letters = area(api.fill(text)[0])
    assert solid_volume(sign) == pytest.approx(0.8 + 0.1 * letters)
    assert set(area_by_material(sign)) == {"Wood", "Gold"}


def test_it_may_grow_from_a_scale_of_zero():
    plate, cutter = curve(), curve()
    cutter.location.x = 1
    key(plate, "scale", {2: (1, 1, 1), 1: (0, 0, 0)})
    (result,) = api.fill([plate, cutter], combine="DIFFERENCE", live=True)
    assert [area(result, frame) for frame in (1, 2, 1)] == [0, 2, 0]
    assert not result.earclip.problem


def test_the_last_good_mesh_stays_while_a_source_is_tipped_or_gone():
    result, _, cutter = plate_and_cutter()
    cutter.rotation_euler.x = 1
    assert area(result) == 2
    assert all(word in result.earclip.problem for word in ("Cutter", "Plate", "parallel"))
    cutter.rotation_euler.x = 0
    assert (area(result), result.earclip.problem) == (2, "")
    select(cutter)
    bpy.ops.object.delete()
    assert (area(result), result.earclip.problem) == (2, 'source 2, "Cutter", was deleted')
    select(result)
    bpy.ops.object.earclip_source_remove()
    assert (area(result), result.earclip.problem) == (4, "")


def test_the_panel_lists_adds_and_edits_sources():
    (result,) = api.fill([curve()], live=True)
    assert area(result) == 4
    assert "combine" not in drawn(result).properties
    with pytest.raises(RuntimeError, match="Select the outlines"):
        bpy.ops.object.earclip_source_add()
    other = curve(name="Other")
    other.location.x = 1
    select(other, result)
    bpy.ops.object.earclip_source_add()
    assert area(result) == 6
    assert "combine" in drawn(result).properties
    assert {"Select Live Mesh", "Add Source", "Remove Source"} <= set(drawn(other).operators)
    select(result)
    hide(other)
    bpy.ops.object.earclip_edit_source(index=1)
    assert bpy.context.edit_object == other
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(1, 0, 0))
    assert area(result) == 8
    bpy.ops.object.mode_set(mode="OBJECT")
    assert area(result) == 8
    assert other.hide_viewport


def test_a_source_that_hangs_on_the_result_is_a_cycle():
    result, _, cutter = plate_and_cutter()
    cutter.parent = result
    assert area(result) == 2
    assert "cycle" in result.earclip.problem
