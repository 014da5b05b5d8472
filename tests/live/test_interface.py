"""The operators and the panel."""

import random
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from addon import api
from addon.core.model.option_specs import Group, Job
from addon.core.model.options import OPTION_SPECS
from addon.live.controls import loop_order
from addon.scene.objects import hide_objects
from tests.live.scenes import (
    SQUARE,
    animated_fill,
    animated_polygon,
    area,
    assert_covers,
    curve,
    empties,
    hide,
    key,
    reopen,
    shape_at,
)
from tests.scenes import link, select
from tests.ui.layouts import Recorder

ELL = [(0, 0), (2, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4), (0, 2)]
GROUPS = ["Solid", "Outline", "Base", "Mesh", "UVs and Materials"]


def control_names(polygon):
    return [link.object.name for link in polygon.earclip.controls]


@pytest.mark.parametrize("seed", range(3))
def test_a_selection_is_put_in_a_sensible_order(seed):
    select(*empties(random.Random(seed).sample(ELL, len(ELL))))
    assert bpy.ops.object.earclip_polygon() == {"FINISHED"}
    assert_covers(bpy.context.object, shapely.Polygon(ELL))
    assert bpy.context.selected_objects == [bpy.context.object]


@given(st.integers(0, 10_000), st.sampled_from([4, 5, 9, 40]))
def test_the_chosen_loop_never_crosses_itself(seed, count):
    points = np.random.default_rng(seed).random((count, 3)) * (3, 0, 1)
    order = loop_order(points)
    assert sorted(order) == list(range(count))
    assert shapely.LinearRing(points[order][:, ::2]).is_simple


def test_the_order_can_be_by_name():
    controls = empties([(number, number % 2) for number in range(12)])
    select(*controls)
    bpy.ops.object.earclip_polygon(order="NAME", thickness=0.5, smooth=3)
    assert control_names(bpy.context.object) == [control.name for control in controls]
    assert (bpy.context.object.earclip.thickness, bpy.context.object.earclip.smooth) == (0.5, 3)


def test_too_small_a_selection_is_refused():
    select(*empties(SQUARE[:2]))
    with pytest.raises(RuntimeError, match="3 or more objects"):
        bpy.ops.object.earclip_polygon()
    assert not bpy.data.meshes


def test_controls_are_added_moved_and_removed():
    polygon = api.polygon(empties(SQUARE))
    extra = link("Extra")
    extra.location = (2, 0, 0)
    select(polygon, extra, active=0)
    bpy.ops.object.earclip_control_add()
    assert (control_names(polygon).index("Extra"), area(polygon)) == (2, pytest.approx(5))
    bpy.ops.object.earclip_control_move(direction="UP")
    assert_covers(polygon, shapely.make_valid(shapely.Polygon([SQUARE[0], (2, 0), *SQUARE[1:]])))
    bpy.ops.object.earclip_control_remove()
    assert ("Extra" in control_names(polygon), area(polygon)) == (False, pytest.approx(4))

    select(polygon)
    bpy.ops.object.earclip_control_add()
    assert polygon.earclip.controls[2].object.location[:] == (1, 0, 0)


def test_a_control_that_would_make_a_cycle_is_not_added():
    polygon = api.polygon(empties(SQUARE))
    rider = link("Rider")
    rider.parent, rider.parent_type = polygon, "VERTEX"
    select(polygon, rider, active=0)
    with pytest.raises(RuntimeError, match=r"Rider.*dependency cycle"):
        bpy.ops.object.earclip_control_add()
    assert len(polygon.earclip.controls) == 4


def test_a_radar_chart_is_added_at_the_cursor():
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.object.earclip_radar_add(axes=4, radius=2)
    chart = bpy.context.object
    assert (chart.location[:], len(chart.children), area(chart)) == ((1, 2, 3), 5, pytest.approx(4.5))
    bpy.ops.object.earclip_axis_remove()
    with pytest.raises(RuntimeError, match="3 or more axes"):
        bpy.ops.object.earclip_axis_remove()


@pytest.mark.parametrize("make", [animated_polygon, animated_fill])
def test_baking_leaves_an_ordinary_mesh_of_this_frame(make):
    result = make()
    result.modifiers.new("Mine", "TRIANGULATE")
    key(result.earclip, "gap", {1: 0})
    key(result, "pass_index", {1: 1})
    select(result)
    bpy.context.scene.frame_current = 3
    bpy.ops.object.earclip_bake()
    assert_covers(result, shape_at(3), 1)
    assert (result.modifiers.keys(), result.constraints.keys(), list(result.keys())) == (["Mine"], [], [])
    assert not result.animation_data.drivers
    assert not result.is_property_set("earclip")
    assert not result.data.is_property_set("earclip")
    assert result.keyframe_delete("pass_index", frame=1)


def test_a_baked_fill_stays_where_a_constraint_put_its_source():
    source = curve()
    (result,) = api.fill([source], live=True)
    source.constraints.new("COPY_LOCATION").target = empties([(5, 0)])[0]
    select(result)
    bpy.ops.object.earclip_bake()
    assert_covers(result, shapely.box(4, -1, 6, 1))
    assert result.animation_data is None


def drawn(obj):
    select(obj)
    panel = SimpleNamespace(layout=Recorder())
    assert bpy.types.OBJECT_PT_earclip_live.poll(bpy.context)
    bpy.types.OBJECT_PT_earclip_live.draw(panel, bpy.context)
    return panel.layout


@pytest.mark.parametrize(
    ("make", "field", "job"),
    [
        (animated_polygon, "object", Job.POLYGON),
        (animated_fill, "enabled", Job.OBJECT),
        (lambda: api.radar_chart([1, 1, 1]), "value", Job.RADAR),
    ],
)
def test_the_panel_shows_the_inputs_the_options_that_apply_and_the_problem(make, field, job):
    obj = make()
    obj.earclip.bevel = 0.01
    layout = drawn(obj)
    assert field in layout.properties
    for spec in OPTION_SPECS:
        applies = job not in spec.not_for and spec.group is not Group.TARGET
        assert (spec.name in layout.properties) == applies or spec.name == "bevel_points"
    assert ("onto" in layout.properties) == (job is Job.OBJECT)
    assert ("gap" in layout.properties) == (job is Job.OBJECT)
    assert layout.operators[-1] == "Earclip Bake Live Mesh"
    numbers = ["1", "2", "3"] if job is Job.RADAR else []
    sources = ["Sources and Target"] if job is Job.OBJECT else []
    assert [word for word in layout.words if "scaled" not in word] == [*numbers, *GROUPS, *sources]
    obj.earclip.thickness = -1
    assert "thickness must be a finite length" in " ".join(drawn(obj).words)


def test_an_ordinary_mesh_has_no_panel_and_gains_no_settings():
    plain = link("Plain", bpy.data.meshes.new("Plain"))
    select(plain)
    assert not bpy.types.OBJECT_PT_earclip_live.poll(bpy.context)
    assert not plain.is_property_set("earclip")


def test_baking_an_ordinary_object_is_refused():
    select(curve())
    with pytest.raises(RuntimeError, match='"Outline" is not'):
        bpy.ops.object.earclip_bake()


def test_a_source_a_control_and_a_label_lead_to_the_settings():
    polygon, (fill,) = api.polygon(empties(SQUARE)), api.fill([curve()], live=True)
    chart = api.radar_chart({"A": 1, "B": 1, "C": 1})
    for live, other in [
        (polygon, polygon.earclip.controls[1].object),
        (fill, fill.earclip.source.object),
        (chart, chart.children[0]),
    ]:
        layout = drawn(other)
        assert (layout.operators[0], layout.properties) == ("Select Live Mesh", drawn(live).properties)
        select(other)
        bpy.ops.object.earclip_select_live(session_uid=live.session_uid)
        assert bpy.context.selected_objects == [bpy.context.object] == [live]


def test_a_shared_control_leads_to_each_of_its_polygons():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    api.polygon(controls[1:])
    assert drawn(controls[1]).operators == ["Select Live Mesh"] * 2
    select(controls[0])
    bpy.ops.object.earclip_control_add()
    assert len(polygon.earclip.controls) == 5


def test_the_panel_says_that_an_edit_has_baked_the_mesh():
    polygon = api.polygon(empties(SQUARE))
    polygon.data.flip_normals()
    assert "now an ordinary mesh" in " ".join(drawn(polygon).words)


def exclude(obj):
    shelf = bpy.data.collections.new("Shelf")
    bpy.context.scene.collection.children.link(shelf)
    shelf.objects.link(obj)
    bpy.context.scene.collection.objects.unlink(obj)
    bpy.context.view_layer.layer_collection.children["Shelf"].exclude = True


def visibility(obj):
    bpy.context.view_layer.update()
    return obj.visible_get(), obj.hide_viewport, obj.hide_render, [each.name for each in obj.users_collection]


each_way_to_hide = pytest.mark.parametrize(
    "conceal",
    [lambda obj: None, lambda obj: hide_objects([obj]), hide, exclude],
    ids=["shown", "eye", "disabled", "excluded"],
)


@each_way_to_hide
@pytest.mark.parametrize("reload", [False, True])
def test_edit_source_shows_the_source_while_it_is_edited(conceal, reload, tmp_path):
    source = curve()
    select(*api.fill([source], live=True))
    conceal(source)
    before = visibility(source)
    bpy.ops.object.earclip_edit_source()
    assert (bpy.context.edit_object, source.visible_get()) == (source, True)
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 1, 1))
    assert area(bpy.data.objects["Outline_fill"]) == pytest.approx(8)
    if reload:
        reopen(tmp_path)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert visibility(bpy.data.objects["Outline"]) == before
    assert bpy.context.object.name == ("Outline" if before[0] else "Outline_fill")
    assert area(bpy.data.objects["Outline_fill"]) == pytest.approx(8)


@each_way_to_hide
def test_a_hidden_control_is_shown_while_it_is_selected(conceal):
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    select(polygon)
    conceal(controls[0])
    before = visibility(controls[0])
    bpy.ops.object.earclip_control_select()
    assert bpy.context.selected_objects == [controls[0]]
    select(polygon)
    assert visibility(controls[0]) == before


def test_edit_source_names_a_deleted_source():
    source = curve()
    select(*api.fill([source], live=True))
    bpy.data.objects.remove(source)
    with pytest.raises(RuntimeError, match='"Outline" was deleted'):
        bpy.ops.object.earclip_edit_source()


def test_a_source_that_is_hidden_in_edit_mode_is_shown_until_it_leaves():
    """As after an undo into Edit Mode."""
    source = curve()
    api.fill([source], live=True)
    select(source)
    bpy.ops.object.mode_set(mode="EDIT")
    source.hide_set(True)
    assert visibility(source)[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not visibility(source)[0]
