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
from addon.core.options import OPTION_SPECS
from addon.live.ordering import loop_order
from tests.live.scenes import (
    SQUARE,
    animated_fill,
    animated_polygon,
    area,
    assert_covers,
    curve,
    empties,
    key,
    link,
    select,
    shape_at,
)

ELL = [(0, 0), (2, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4), (0, 2)]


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
    bpy.ops.object.earclip_polygon(order="NAME", thickness=0.5)
    assert control_names(bpy.context.object) == [control.name for control in controls]
    assert bpy.context.object.earclip.thickness == 0.5


def test_too_small_a_selection_is_refused():
    select(*empties(SQUARE[:2]))
    with pytest.raises(RuntimeError, match="3 or more objects"):
        bpy.ops.object.earclip_polygon()
    assert not bpy.data.meshes


def test_controls_are_added_moved_and_removed():
    polygon = api.polygon(empties(SQUARE))
    extra = link("Extra")
    extra.location = (2, 0, 0)
    select(polygon, extra)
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
    select(polygon, rider)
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


class Recorder:
    """Stands for a layout, which only a window can make, and checks what is drawn in it."""

    def __init__(self):
        self.properties, self.operators, self.words = [], [], []

    def __getattr__(self, _name):
        return lambda *_, **__: self

    def prop(self, owner, name, **_):
        self.properties.append(owner.bl_rna.properties[name].identifier)

    def operator(self, name, **_):
        self.operators.append(getattr(bpy.ops.object, name.partition(".")[2]).get_rna_type().name)
        return SimpleNamespace()

    def label(self, text, **_):
        self.words.append(text)


def drawn(obj):
    select(obj)
    panel = SimpleNamespace(layout=Recorder())
    assert bpy.types.OBJECT_PT_earclip_live.poll(bpy.context)
    bpy.types.OBJECT_PT_earclip_live.draw(panel, bpy.context)
    return panel.layout


@pytest.mark.parametrize(
    ("make", "field"),
    [(animated_polygon, "object"), (animated_fill, "enabled"), (lambda: api.radar_chart([1, 1, 1]), "value")],
)
def test_the_panel_shows_the_inputs_every_option_and_the_problem(make, field):
    obj = make()
    layout = drawn(obj)
    assert {field, *(spec.name for spec in OPTION_SPECS)} <= set(layout.properties)
    assert (layout.operators[-1], layout.words) == ("Earclip Bake Live Mesh", [])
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
