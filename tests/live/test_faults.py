import math

import bpy
import pytest

from addon import api
from addon.core import pipeline
from tests.live.scenes import SQUARE, area, curve, empties, key, reopen
from tests.scenes import add_spline, link, select


def log_lines(capfd):
    return [line for line in capfd.readouterr().err.splitlines() if line.startswith("Earclip")]


def delete_in_viewport(obj):
    select(obj)
    bpy.ops.object.delete()


@pytest.mark.parametrize("delete", [delete_in_viewport, lambda obj: bpy.data.objects.remove(obj)])
def test_a_deleted_control_keeps_the_mesh_and_is_logged_once(delete, capfd, tmp_path):
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    key(controls[0], "location", {1: (-1, -1, 0), 5: (-5, -5, 0)})
    bpy.context.scene.frame_set(1)
    delete(controls[2])
    assert [area(polygon, frame) for frame in range(1, 6)] == pytest.approx([4] * 5)
    assert log_lines(capfd) == ['Earclip: "Polygon" keeps its last mesh: control 3, "Control 2", was deleted']

    reopen(tmp_path)
    polygon = bpy.data.objects["Polygon"]
    assert area(polygon) == pytest.approx(4)
    assert "Control 2" in polygon.earclip.problem
    select(polygon)
    polygon.earclip.active_control = 2
    bpy.ops.object.earclip_control_remove()
    assert area(polygon) == pytest.approx(10)
    assert not polygon.earclip.problem


def test_a_deleted_control_can_be_replaced():
    controls = empties([*SQUARE, (3, 3)])
    polygon = api.polygon(controls[:4])
    controls[2].name = "Corner"
    bpy.context.view_layer.update()
    delete_in_viewport(controls[2])
    assert "Corner" in polygon.earclip.problem
    polygon.earclip.controls[2].object = controls[4]
    assert (area(polygon), polygon.earclip.problem) == (pytest.approx(8), "")


def test_a_broken_outline_that_moves_is_logged_once_and_recovers(capfd):
    source = curve()
    (result,) = api.fill([source], live=True)
    spline = source.data.splines[0]
    key(spline.points[0], "co", {1: (-1, -1, 0, 1), 5: (-3, -3, 0, 1)})
    bpy.context.scene.frame_set(1)
    spline.use_cyclic_u = False
    assert [area(result, frame) for frame in range(1, 6)] == pytest.approx([4] * 5)
    (line,) = log_lines(capfd)
    assert result.name in line
    assert "gap" in result.earclip.problem
    spline.use_cyclic_u = True
    assert (area(result), result.earclip.problem) == (pytest.approx(8), "")


def test_a_piece_left_unfilled_is_named(capfd):
    source = curve()
    (result,) = api.fill([source], live=True)
    add_spline(source.data, [(5, 0), (6, 0), (6, 1)], closed=False)
    assert area(result) == pytest.approx(4)
    assert "(5, 0, 0)" in result.data.earclip.warning
    assert len(log_lines(capfd)) == 1


def test_one_broken_mesh_does_not_stop_the_others():
    broken, sound = empties(SQUARE), empties(SQUARE)
    polygons = [api.polygon(broken), api.polygon(sound)]
    broken[1].location.x, sound[2].location = math.nan, (3, 3, 0)
    assert [area(polygon) for polygon in polygons] == pytest.approx([4, 8])
    assert '"Control 1" is NaN' in polygons[0].earclip.problem


@pytest.mark.parametrize(("name", "value"), [("thickness", -1), ("max_edge", 1e-7)])
def test_a_bad_option_is_named(name, value):
    polygon = api.polygon(empties(SQUARE))
    setattr(polygon.earclip, name, value)
    assert area(polygon) == pytest.approx(4)
    assert name in polygon.earclip.problem


def test_an_unforeseen_error_is_reported_not_raised(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    chart = api.radar_chart([1, 1, 1, 1])
    monkeypatch.setattr(pipeline, "fill_outlines", exhausted)
    chart.earclip.axes[0].value = 2
    assert (area(chart), chart.earclip.problem) == (pytest.approx(2), "MemoryError")


def test_waits_while_it_is_in_edit_mode():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    select(polygon)
    bpy.ops.object.mode_set(mode="EDIT")
    controls[2].location = (3, 3, 0)
    bpy.context.view_layer.update()
    assert "Object Mode" in polygon.earclip.problem
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (area(polygon), polygon.earclip.problem) == (pytest.approx(8), "")


def vertex_parent(control, polygon):
    control.parent, control.parent_type = polygon, "VERTEX"


def shrinkwrap(control, polygon):
    control.constraints.new("SHRINKWRAP").target = polygon


def through_a_parent(control, polygon):
    control.parent = link("Between")
    vertex_parent(control.parent, polygon)


def driven_by_size(control, polygon):
    target = control.driver_add("location", 0).driver.variables.new().targets[0]
    target.id, target.data_path = polygon, "dimensions[0]"


def own_control(_control, polygon):
    polygon.earclip.controls[2].object = polygon


@pytest.mark.parametrize("tie", [vertex_parent, shrinkwrap, through_a_parent, driven_by_size, own_control])
def test_a_cycle_through_a_control_is_refused(tie, batches):
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    area(polygon, 2)
    batches.clear()
    tie(controls[2], polygon)
    assert [area(polygon, frame) for frame in (1, 2, 3)] == pytest.approx([4] * 3)
    assert "dependency cycle" in polygon.earclip.problem
    assert batches == []


def test_a_fill_resumes_when_its_cycle_is_undone():
    source = curve()
    (result,) = api.fill([source], live=True)
    source.parent = result
    source.data.splines[0].points[2].co = (3, 3, 0, 1)
    assert area(result) == pytest.approx(4)
    assert '"Outline" depends on the live mesh' in result.earclip.problem
    source.parent = None
    assert (area(result), result.earclip.problem) == (pytest.approx(8), "")


def by_modifier(source, result):
    source.modifiers.new("Wrap", "SHRINKWRAP").target = result


def by_nodes(source, result):
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    tree.nodes.new("GeometryNodeObjectInfo").inputs["Object"].default_value = result
    source.modifiers.new("Nodes", "NODES").node_group = tree


def by_node_input(source, result):
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    socket = tree.interface.new_socket("Object", socket_type="NodeSocketObject").identifier
    modifier = source.modifiers.new("Nodes", "NODES")
    modifier.node_group = tree
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, socket).value = result
    else:
        modifier[socket] = result


def by_another_fill(source, result):
    result.earclip.source.object = api.fill([result], live=True)[0]


@pytest.mark.parametrize("tie", [by_modifier, by_nodes, by_node_input, by_another_fill])
def test_a_cycle_through_a_source_is_refused(tie):
    bpy.ops.mesh.primitive_circle_add(vertices=4)
    source = bpy.context.object
    (result,) = api.fill([source], live=True)
    area(result, 2)
    tie(source, result)
    assert area(result) == pytest.approx(2)
    assert "dependency cycle" in result.earclip.problem
