import math

import bpy
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon import api
from addon.core.model.errors import OutlineError
from addon.live.wiring import keyed_curves
from tests.live.scenes import area, area_vectors, assert_covers, key
from tests.scenes import link, select


def chart_area(values):
    return math.sin(math.tau / len(values)) / 2 * np.dot(values, np.roll(values, 1))


def labels_of(chart):
    bpy.context.view_layer.update()
    return sorted(child.data.body for child in chart.children if child.type == "FONT")


def test_the_first_axis_points_up_and_the_rest_go_clockwise():
    assert_covers(api.radar_chart([1, 2, 3, 4]), shapely.Polygon([(0, 1), (2, 0), (0, -3), (-4, 0)]))
    assert len(bpy.data.objects) == 1


def test_the_maximum_reaches_the_radius():
    assert area(api.radar_chart(np.array([50, 100, 25]), maximum=100, radius=2)) == pytest.approx(
        chart_area([1, 2, 0.5])
    )


@settings(max_examples=60)
@given(st.lists(st.sampled_from([0, 0, 0.25, 1, 3]), min_size=3, max_size=12))
def test_axes_at_zero_fill_correctly(values):
    chart = api.radar_chart(values)
    assert area(chart) == pytest.approx(chart_area(values), abs=1e-5)
    assert (area_vectors(chart)[:, 2] > 0).all()
    assert not chart.data.validate()


def test_values_can_be_keyframed_and_driven():
    chart, dial = api.radar_chart([1, 1, 1, 1]), link("Dial")
    key(chart.earclip.axes[0], "value", {1: 0, 2: 2})
    key(dial, "location", {1: (3, 0, 0), 2: (0.5, 0, 0)})
    driver = chart.earclip.axes[1].driver_add("value").driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = dial, "location.x"
    assert area(chart, 2) == pytest.approx(chart_area([2, 0.5, 1, 1]))
    assert area(chart, 1) == pytest.approx(chart_area([0, 3, 1, 1]))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"values": {"A": 1, "Speed": -2, "C": 1}}, OutlineError, r'axis 1, "Speed", is negative \(-2\)'),
        ({"values": [1, 1, math.nan]}, OutlineError, "axis 2 is NaN"),
        ({"values": [math.inf, 1, 1]}, OutlineError, "axis 0 is too large"),
        ({"values": [1, "2", 3]}, OutlineError, "axis 1 is '2', not a number"),
        ({"values": [1, 2]}, OutlineError, "3 or more axes, not 2"),
        ({"values": 5}, OutlineError, "list of numbers"),
        ({"labels": ["A", "B"]}, ValueError, "one name per value"),
        ({"labels": "ABC"}, ValueError, "list of names"),
        ({"grid": -1}, ValueError, "grid"),
        ({"radius": 0}, ValueError, "radius"),
        ({"maximum": math.nan}, ValueError, "maximum"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, error, message):
    with pytest.raises(error, match=message):
        api.radar_chart(**{"values": [1, 1, 1], **arguments})
    assert not bpy.data.objects
    assert not bpy.data.meshes


def test_a_value_that_turns_bad_is_named_from_one_and_the_mesh_stays():
    chart = api.radar_chart({"A": 1, "Speed": 1, "C": 1, "D": 1})
    chart.earclip.axes["Speed"].value = math.nan
    assert area(chart) == pytest.approx(2)
    assert chart.earclip.problem == 'axis 2, "Speed", is NaN'


def test_what_an_easing_curve_takes_below_zero_counts_as_zero():
    chart = api.radar_chart([1, 1, 1, 1])
    key(chart.earclip.axes[0], "value", {1: 1, 11: 0})
    key(chart.earclip, "thickness", {1: 1, 11: 0})
    for curve in keyed_curves(chart):
        curve.keyframe_points[0].interpolation = "BACK"
    assert (area(chart, 7), chart.earclip.problem) == (pytest.approx(1), "")
    assert max(chart.earclip.axes[0].value, chart.earclip.thickness) < 0

    key(chart.earclip, "thickness", {7: -1})
    bpy.context.scene.frame_set(7)
    assert "thickness must be" in chart.earclip.problem


def test_labels_and_grid_follow_the_settings():
    chart = api.radar_chart([1, 1, 1], labels=["Größe", 'a "b"', "c"], grid=True, radius=2)
    settings = chart.earclip
    assert labels_of(chart) == ["Größe", 'a "b"', "c"]
    assert len(settings.grid_object.data.splines) == 4 + 3
    assert settings.grid_object.data.splines[3].points[0].co[:2] == (0, 2)

    select(chart)
    bpy.ops.object.earclip_axis_add()
    settings.axes[0].name, settings.grid = "Size", 2
    assert labels_of(chart) == ["Axis 4", "Size", 'a "b"', "c"]
    assert len(settings.grid_object.data.splines) == 2 + 4
    assert len(chart.data.vertices) == 4

    settings.show_labels, settings.grid = False, 0
    assert labels_of(chart) == []
    assert (len(bpy.data.objects), len(bpy.data.curves)) == (1, 0)


def test_deleted_guides_come_back_with_the_next_layout():
    chart = api.radar_chart({"A": 1, "B": 1, "C": 1}, grid=2)
    select(*chart.children)
    bpy.ops.object.delete()
    chart.earclip.axes[0].value = 0.5
    bpy.context.view_layer.update()
    assert bpy.context.scene.objects[:] == [chart]

    chart.earclip.grid = 3
    bpy.context.view_layer.update()
    assert sorted(obj.type for obj in bpy.context.scene.objects) == ["CURVE", "FONT", "FONT", "FONT", "MESH"]
    assert len(bpy.data.objects) == 5


def test_a_moved_label_stays_while_values_change():
    chart = api.radar_chart({"A": 1, "B": 1, "C": 1})
    label = chart.children[0]
    label.location.z = 3
    chart.earclip.axes[0].value = 0.5
    assert area(chart) == pytest.approx(chart_area([0.5, 1, 1]))
    assert label.location.z == 3


@pytest.mark.parametrize("with_guides", [True, False])
@pytest.mark.parametrize("linked", [True, False])
def test_a_duplicate_has_values_and_labels_of_its_own(with_guides, linked):
    chart = api.radar_chart({"A": 1, "B": 1, "C": 1}, grid=2)
    select(chart, *(chart.children if with_guides else ()), active=0)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    copy.earclip.axes[0].name, copy.earclip.axes[0].value = "Z", 2
    assert (labels_of(chart), labels_of(copy)) == (["A", "B", "C"], ["B", "C", "Z"])
    assert [area(chart), area(copy)] == pytest.approx([chart_area([1, 1, 1]), chart_area([2, 1, 1])])
    assert len(bpy.data.objects) == 10
