import bpy
import pytest
import shapely

import addon
from addon import api
from addon.live import handlers, registry
from tests.live.scenes import SQUARE, animated_fill, area, assert_covers, curve, empties, key
from tests.scenes import link, select


def own_handlers():
    lists = [value for value in bpy.app.handlers if isinstance(value, list)]
    return [handler for found in lists for handler in found if handler.__module__.startswith("addon")]


def test_only_what_changed_is_rebuilt_in_one_batch(batches):
    rings = [empties(SQUARE) for _ in range(4)]
    polygons = [api.polygon(controls) for controls in rings]
    chart, fill = api.radar_chart([1, 1, 1]), animated_fill()
    for controls in rings[:2]:
        key(controls[2], "location", {1: (1, 1, 0), 2: (3, 3, 0)})
    key(chart.earclip.axes[0], "value", {1: 1, 2: 2})
    bpy.context.scene.frame_set(1)
    batches.clear()
    assert [area(polygon, 2) for polygon in polygons] == pytest.approx([8, 8, 4, 4])
    assert batches == [4]

    link("Bystander").location.x = 1
    rings[3][0].rotation_euler.z = 1
    fill.color = (1, 0, 0, 1)
    bpy.context.view_layer.update()
    assert batches == [4]


def test_a_rebuild_keeps_materials_modifiers_and_the_datablock():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    mesh, material = polygon.data, bpy.data.materials.new("Paint")
    mesh.materials.append(material)
    polygon.modifiers.new("Twice", "ARRAY")
    polygon.vertex_groups.new(name="Pinned")
    modifiers = polygon.modifiers.keys()
    for scale, expected in ((0, 0), (2, 32)):
        for control, (x, y) in zip(controls, SQUARE, strict=True):
            control.location = (x * scale, y * scale, 0)
        assert area(polygon) == pytest.approx(expected)
    assert (polygon.data, mesh.materials[:], polygon.modifiers.keys()) == (mesh, [material], modifiers)
    assert polygon.vertex_groups.keys() == ["Pinned"]
    assert mesh.uv_layers.active
    assert len(bpy.data.meshes) == 1


@pytest.mark.parametrize(
    "move_vertices",
    [lambda: bpy.ops.object.transform_apply(), lambda: bpy.ops.object.origin_set(type="ORIGIN_CURSOR")],
    ids=["apply", "origin"],
)
def test_vertices_that_were_moved_go_back_to_the_outline(move_vertices, batches):
    source = curve()
    source.location.x, source.scale = 3, (2, 2, 2)
    (result,) = api.fill([source], live=True)
    select(result)
    batches.clear()
    move_vertices()
    assert_covers(result, shapely.box(1, -2, 5, 2))
    assert batches == [1]


def test_what_is_cleared_away_is_wired_again():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    polygon.animation_data_clear()
    polygon.modifiers.clear()
    bpy.context.view_layer.update()
    controls[2].location = (3, 3, 0)
    assert (area(polygon), len(polygon.modifiers)) == (pytest.approx(8), 1)


def test_the_interface_stays_locked_for_renders():
    api.radar_chart([1, 1, 1])
    bpy.context.view_layer.update()
    bpy.context.scene.render.use_lock_interface = False
    bpy.context.view_layer.update()
    assert bpy.context.scene.render.use_lock_interface


def test_without_live_objects_nothing_is_searched_or_touched(monkeypatch):
    bystander = link("Bystander", bpy.data.meshes.new("Bystander"))
    bpy.context.view_layer.update()
    calls = []
    monkeypatch.setattr(registry, "_scan", lambda: calls.append("scan"))
    monkeypatch.setattr(handlers, "refresh", lambda *_: calls.append("refresh"))
    bystander.location.x = 1
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(2)
    assert calls == []
    assert not bystander.is_property_set("earclip")
    assert not bpy.context.scene.render.use_lock_interface


def test_deleting_the_live_object_is_quiet(capfd):
    controls = empties(SQUARE)
    bpy.data.objects.remove(api.polygon(controls))
    controls[0].location.x = 5
    bpy.context.scene.frame_set(2)
    assert not registry.watches()
    assert not capfd.readouterr().err


def test_disabling_removes_every_handler_and_enabling_resumes():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    count = len(own_handlers())
    addon.unregister()
    try:
        assert own_handlers() == []
        controls[2].location = (3, 3, 0)
        assert area(polygon) == pytest.approx(4)
    finally:
        addon.register()
    assert len(own_handlers()) == count > 0
    assert area(polygon, 2) == pytest.approx(8)


def test_a_script_need_not_enable_the_add_on(run_script):
    script = """
import bpy
from earclip.api import radar_chart
chart = radar_chart([1, 1, 1, 1])
chart.earclip.axes[0].value = 3
bpy.context.view_layer.update()
print("area", round(sum(face.area for face in chart.data.polygons), 4))
"""
    assert "area 4.0" in run_script("-c", script)
