"""Live meshes in a collection that a shot links from a library and overrides."""

import bpy
import pytest
import shapely

from addon import api
from tests.live.scenes import SQUARE, area, assert_covers, curve, empties, key, reopen
from tests.scenes import datablocks, select


def overrides(folder, count=1):
    """Move the scene to a library and override it. Gives the name of each overriding collection."""
    rig, root = bpy.data.collections.new("Rig"), bpy.context.scene.collection
    root.children.link(rig)
    for obj in root.objects[:]:
        rig.objects.link(obj)
        root.objects.unlink(obj)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True) as (_, wanted):
        wanted.collections = ["Rig"]
    scene, view_layer = bpy.context.scene, bpy.context.view_layer
    (rig,), names = wanted.collections, []
    for _ in range(count):
        scene.collection.children.link(rig)
        view_layer.update()
        names.append(rig.override_hierarchy_create(scene, view_layer, do_fully_editable=True).name)
        if rig in scene.collection.children.values():
            scene.collection.children.unlink(rig)
    return names


def member(rig, name):
    (found,) = (
        o for o in bpy.data.collections[rig, None].objects if o.override_library.reference.name == name
    )
    return found


def test_each_override_follows_its_own_controls_and_settings(tmp_path):
    api.polygon(empties(SQUARE))
    first, second = overrides(tmp_path, 2)
    member(first, "Control 2").location = (3, 3, 0)
    member(second, "Polygon").earclip.thickness = 1
    for _ in range(2):
        reopen(tmp_path)
        assert [area(member(rig, "Polygon")) for rig in (first, second)] == pytest.approx([8, 16])
    member(first, "Control 2").location = (2, 2, 0)
    assert [area(member(rig, "Polygon")) for rig in (first, second)] == pytest.approx([6, 16])
    assert len(bpy.data.meshes) == 3


def test_an_override_and_an_instance_of_its_library_differ(tmp_path):
    api.polygon(empties(SQUARE))
    (rig,) = overrides(tmp_path)
    linked = member(rig, "Polygon").override_library.reference
    bpy.context.scene.collection.children.link(bpy.data.collections[rig, None].override_library.reference)
    member(rig, "Control 2").location = (3, 3, 0)
    assert [area(member(rig, "Polygon")), area(linked)] == pytest.approx([8, 4])


def test_an_overridden_fill_follows_its_own_source(tmp_path):
    source = curve()
    source.modifiers.new("Array", "ARRAY").count = 1
    api.fill([source], live=True)
    (rig,) = overrides(tmp_path)
    reopen(tmp_path)
    source = member(rig, "Outline")
    source.location.y, source.modifiers[0].count = 1, 2
    assert_covers(member(rig, "Outline_fill"), shapely.box(-1, 0, 3, 2))


def test_an_overridden_chart_keeps_its_values_and_leaks_no_guides(tmp_path):
    chart = api.radar_chart({"A": 1, "B": 1, "C": 1, "D": 1}, grid=2)
    key(chart.earclip.axes[0], "value", {1: 1, 2: 3})
    (rig,) = overrides(tmp_path)
    settings = member(rig, "Radar Chart").earclip
    settings.axes[1].name, settings.axes[1].value, settings.radius = "Z", 3, 2
    reopen(tmp_path)
    before = datablocks()
    for _ in range(2):
        chart = member(rig, "Radar Chart")
        assert [area(chart, frame) for frame in (1, 2)] == pytest.approx([16, 32])
        labels = [child for child in chart.children if child.type == "FONT"]
        assert sorted(label.data.body for label in labels) == ["A", "C", "D", "Z"]
        assert all(label.location.length > 2 for label in labels)
        assert (datablocks(), chart.earclip.problem) == (before, "")
        reopen(tmp_path)


def test_an_override_outlives_a_reload_of_its_library(tmp_path):
    api.polygon(empties(SQUARE))
    (rig,) = overrides(tmp_path)
    reopen(tmp_path)
    bpy.data.libraries[0].reload()
    member(rig, "Control 2").location = (3, 3, 0)
    assert area(member(rig, "Polygon")) == pytest.approx(8)


def test_an_overrides_list_is_not_edited(tmp_path):
    api.polygon(empties(SQUARE))
    (rig,) = overrides(tmp_path)
    select(member(rig, "Polygon"))
    with pytest.raises(RuntimeError, match="comes from a library"):
        bpy.ops.object.earclip_control_add()
