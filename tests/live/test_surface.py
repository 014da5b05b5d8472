"""A live fill on a target: what it follows, what that costs, and what may go wrong."""

import bpy
import numpy as np
import pytest
import shapely

from addon import api
from addon.live import targets
from tests.live.scenes import assert_covers, assert_picture, curve, hide, key, reopen, set_up_render
from tests.live.targets import (
    PATCH,
    assert_as_still,
    distance,
    in_front,
    labelled,
    mug,
    points,
    reach,
    update,
)
from tests.live.test_files import by_operator
from tests.live.test_interface import drawn
from tests.live.test_output import through_alembic, through_usd
from tests.live.test_overrides import member, overrides
from tests.scenes import link, select, text_object

merged_or_not = pytest.mark.parametrize("merge", [False, True])
CLOSE = 0.01  # the mug's facets lie up to 0.004 inside its radius


@pytest.fixture(autouse=True)
def blender_finds_no_cycle(capfd):
    yield
    output = capfd.readouterr()
    assert "cycle detected" not in output.out + output.err and "Traceback" not in output.err


@pytest.fixture
def reads(monkeypatch):
    """The name of each target that live meshes read."""
    names, read_target = [], targets.read_target

    def noting(obj, *arguments):
        names.append(obj.name)
        return read_target(obj, *arguments)

    monkeypatch.setattr(targets, "read_target", noting)
    return names


@pytest.mark.parametrize(
    "options", [{}, {"wrap": "AROUND", "bevel": 0.02}, {"wrap": "PROJECT"}, {"relief": "ENGRAVE"}], ids=str
)
def test_it_follows_the_outline_and_the_target(options):
    source, target = in_front(text_object("Hi")), mug()
    (result,) = api.fill([source], onto=target, live=True, thickness=0.1, **options)
    for owner, name, value in [
        (source, "location", (-0.4, -3, 0.2)),
        (source, "rotation_euler", (np.pi / 2, 0.3, 0.1)),
        (source.data, "body", "Ho"),
        (source, "scale", (0.8, 0.8, 0.8)),
        (target, "location", (0.2, 0.1, 0)),
        (target, "scale", (1.1, 0.9, 1)),
        (result.earclip, "onto", mug(1.5, "Cup")),
    ]:
        before = points(result)
        setattr(owner, name, value)
        assert_as_still(result)
        stays_level = name == "rotation_euler" and options.get("wrap") == "AROUND"
        assert distance(before, points(result)) > 0.02 or stays_level


def by_modifier(target):
    modifier = target.modifiers.new("Swell", "DISPLACE")
    modifier.direction, modifier.mid_level = "Y", 0
    key(modifier, "strength", {1: 0, 3: -0.5})


def by_shape_key(target):
    target.shape_key_add()
    block = target.shape_key_add()
    for point in block.data:
        point.co.y -= 0.5
    key(block, "value", {1: 0, 3: 1})


def by_armature(target):
    select(rig := link("Rig", bpy.data.armatures.new("Rig")))
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    key(rig.pose.bones[0], "location", {1: (0, 0, 0), 3: (0, -0.5, 0)})
    target.vertex_groups.new(name="Bone").add(range(len(target.data.vertices)), 1, "REPLACE")
    target.modifiers.new("Rig", "ARMATURE").object = rig
    hide(rig)


def by_moving(target):
    key(target, "location", {1: (0, 0, 0), 3: (0, -0.5, 0)})


@merged_or_not
@pytest.mark.parametrize("animate", [by_modifier, by_shape_key, by_armature, by_moving])
def test_it_follows_a_hidden_target_from_frame_to_frame(animate, merge, tmp_path):
    source, target, result = labelled(merge=merge)
    animate(target)
    hide(source, target)
    reopen(tmp_path)
    result = bpy.data.objects["Outline_fill"]
    for frame, front in ((3, -2.6), (1, -2.1), (2, -2.35)):
        bpy.context.scene.frame_set(frame)
        assert points(result)[:, 1].min() == pytest.approx(front, abs=CLOSE)


@merged_or_not
def test_it_follows_a_hidden_target_in_edit_mode(merge):
    _, target, result = labelled(merge=merge)
    hide(target)
    assert "onto" in drawn(result).properties
    bpy.ops.object.earclip_edit_source(index=1)
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(1.2, 1.2, 1))
    assert reach(result) == pytest.approx(2.5, abs=CLOSE)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert reach(result) == pytest.approx(2.5, abs=CLOSE) and not target.visible_get()


def test_a_target_that_changed_while_nothing_showed_it_is_read_again():
    source, target, result = labelled()
    hide(source, target, result)
    bpy.context.view_layer.update()
    target.modifiers.new("Swell", "DISPLACE").direction = "Y"
    bpy.context.view_layer.update()
    result.hide_viewport = False
    assert points(result)[:, 1].min() == pytest.approx(-1.6, abs=CLOSE)


@pytest.mark.parametrize("persistent_data", [False, True])
def test_a_render_has_its_own_target_and_the_viewport_gets_its_own_back(persistent_data, tmp_path):
    source, target, result = labelled(wrap="PROJECT", thickness=0.5)
    bpy.ops.mesh.primitive_cube_add(location=(0, 1, 0))
    result.earclip.onto = box = bpy.context.object
    by_modifier(box)
    box.modifiers[0].show_viewport = False
    hide(source, target, box)
    update(result)
    scene = set_up_render(tmp_path)
    scene.frame_end, scene.render.use_persistent_data = 3, persistent_data
    for back in (0, 1):
        box.data.transform(np.eye(4) + np.outer((0, back, 0, 0), (0, 0, 0, 1)).T)
        box.data.update()
        bpy.ops.render.render(animation=True)
        for frame, front in ((1, back), (2, back - 0.25), (3, back - 0.5)):
            assert_picture(tmp_path / f"frame{frame:04}.png", shapely.box(-0.5, front - 0.5, 0.5, front))
        scene.frame_set(3)
        assert points(result)[:, 1].max() == pytest.approx(back, abs=CLOSE)


@merged_or_not
@pytest.mark.parametrize("round_trip", [through_alembic, through_usd])
def test_exports_carry_the_deformation(round_trip, merge, tmp_path):
    source, target, _ = labelled(merge=merge)
    by_shape_key(target)
    hide(source, target)
    bpy.context.scene.frame_end = 4
    round_trip(tmp_path / "out")
    (imported,) = [obj for obj in bpy.data.objects if obj.type == "MESH" and "fill" in obj.name]
    for frame, front in ((1, -2.1), (3, -2.6)):
        bpy.context.scene.frame_set(frame)
        assert points(imported)[:, 1].min() == pytest.approx(front, abs=CLOSE)


@merged_or_not
def test_a_source_that_rides_on_its_target_is_not_rebuilt(merge, rebuilds):
    source, target, result = labelled(merge=merge)
    source.parent, before = target, points(result)
    key(target, "location", {1: (0, 0, 0), 9: (30, 7, 1)})
    key(target, "rotation_euler", {1: (0, 0, 0), 9: (1, 2, 3)})
    rebuilds.clear()
    for frame in range(1, 10):
        bpy.context.scene.frame_set(frame)
        matrix = np.array(target.matrix_world)
        assert points(result) == pytest.approx(before @ matrix[:3, :3].T + matrix[:3, 3], abs=1e-4)
    assert rebuilds == []
    source.location.x += 1e-3
    update(result)
    assert rebuilds == [result.name]


@merged_or_not
def test_a_target_is_read_only_when_it_changes_and_kept_only_while_it_is_used(merge, reads):
    source, target, result = labelled(merge=merge)
    (reading,) = targets._readings.values()
    reads.clear()
    for owner, name, value in [
        (source.location, "z", 0.2),
        (target.location, "x", 0.1),
        (result.earclip, "bevel", 0.01),
    ]:
        setattr(owner, name, value)
        update(result)
    select(source)
    bpy.context.scene.frame_set(2)
    assert reads == []
    target.data.shade_smooth()
    update(result)
    assert reads == ["Mug"] and targets._readings[target.session_uid].target.mesh is reading.target.mesh
    result.earclip.onto = None
    update(result)
    assert not targets._readings


def test_a_combination_lies_on_the_target():
    frame, hole, target = in_front(curve(PATCH)), in_front(curve(PATCH)), mug()
    hole.scale = 0.3, 0.3, 1
    (result,) = api.fill([frame, hole], combine="DIFFERENCE", onto=target, live=True, thickness=0.1)
    for merge in (False, True):
        hole.location.x += 0.1
        result.earclip.merge = merge
        assert_as_still(result)


def test_a_live_mesh_may_be_the_target():
    _, target, first = labelled(merge=True)
    (second,) = api.fill([in_front(curve(PATCH), 2)], onto=first, live=True, thickness=0.2, merge=True)
    hide(target, first)
    by_shape_key(target)
    bpy.context.scene.frame_set(3)
    assert points(second)[:, 1].min() == pytest.approx(-2.6, abs=CLOSE)
    assert_as_still(second)


def test_a_fill_that_moves_by_itself_stays_on_the_target():
    _, _, result = labelled()
    result.constraints[0].enabled = False
    in_front(result, np.pi / 2)
    assert points(result)[:, 0].max() == pytest.approx(2.1, abs=CLOSE)


def test_a_flat_fill_takes_a_target_and_leaves_it():
    source = curve(PATCH)
    (result,) = api.fill([source], live=True)
    assert "wrap" not in drawn(result).properties
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, -1))
    result.earclip.onto = bpy.context.object
    assert points(result)[:, 2] == pytest.approx(-1, abs=CLOSE)
    assert {"onto", "wrap", "merge", "relief"} <= set(drawn(result).properties)
    result.earclip.onto = None
    assert not points(result)[:, 2].any()
    assert_covers(result, shapely.Polygon(PATCH))


def itself(result, _):
    return result


def a_child(result, cup):
    cup.parent = result
    return cup


def cut_by_it(result, cup):
    cup.modifiers.new("Cut", "BOOLEAN").object = result
    return cup


def a_fill_on_it(result, _):
    return api.fill([in_front(curve(np.array(PATCH) / 2))], onto=result, live=True, thickness=0.1)[0]


@merged_or_not
@pytest.mark.parametrize("depending", [itself, a_child, cut_by_it, a_fill_on_it])
def test_a_target_that_depends_on_the_result_is_refused(depending, merge):
    _, target, result = labelled(merge=merge)
    target.location.z = 0.1
    other, before = depending(result, mug(1, "Cup")), points(result)
    result.earclip.onto = other
    assert points(result) == pytest.approx(before, abs=1e-6)
    assert f'"{other.name}" depends on the live mesh "{result.name}"' in result.earclip.problem
    result.earclip.onto = target
    target.location.z = 0.2
    assert_as_still(result)


def deleted(_, target, result):
    select(target)
    bpy.ops.object.delete()


def removed(_, target, result):
    bpy.data.objects.remove(target)


def emptied(_, target, result):
    target.data.clear_geometry()


def missed(_, target, result):
    result.earclip.onto = far = mug(1, "Far")
    far.location.x = 9


def flattened(_, target, result):
    result.earclip.onto = thin = mug(1, "Thin")
    thin.scale.y = 0


@merged_or_not
@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (deleted, 'the target, "Mug", was deleted'),
        (removed, 'the target, "Mug", was deleted'),
        (emptied, '"Mug" has no faces'),
        (missed, '"Outline": it misses "Far"'),
        (flattened, '"Thin" is scaled to zero'),
    ],
)
def test_a_fault_of_the_target_leaves_the_mesh_in_its_place(spoil, problem, merge, tmp_path):
    source, target, result = labelled(merge=merge, wrap="PROJECT")
    target.location.z = 0.3
    before = points(result)
    result.vertex_groups.new(name="Pin").add(range(len(before)), 1, "REPLACE")
    spoil(source, target, result)
    for _ in range(2):
        result = bpy.data.objects["Outline_fill"]
        assert points(result) == pytest.approx(before, abs=1e-6)
        assert problem in result.earclip.problem
        reopen(tmp_path)
    result = bpy.data.objects["Outline_fill"]
    result.earclip.onto = mug(1.5, "Cup")
    assert_as_still(result)
    assert all(vertex.groups[0].weight == 1 for vertex in result.data.vertices)


def test_a_removed_target_can_be_cleared_in_the_panel():
    _, target, result = labelled(relief="ENGRAVE")
    bpy.data.objects.remove(target)
    assert "Clear Target" in drawn(result).operators
    bpy.ops.object.earclip_target_clear()
    assert "nothing to engrave" in " ".join(drawn(result).words)
    result.earclip.relief = "EMBOSS"
    assert_as_still(result)


@merged_or_not
def test_opening_a_file_rebuilds_nothing(merge, tmp_path, rebuilds):
    labelled(merge=merge)
    rebuilds.clear()
    reopen(tmp_path)
    update(bpy.data.objects["Outline_fill"])
    assert rebuilds == []


@merged_or_not
def test_undo_brings_back_the_target_as_it_was(merge):
    _, target, result = labelled(merge=merge)
    bpy.ops.ed.undo_push()
    target.data.transform(np.diag([1.2, 1.2, 1, 1]))
    target.data.update()
    update(result)
    bpy.ops.ed.undo_push()
    for step, expected in [(bpy.ops.ed.undo, 2.1), (bpy.ops.ed.redo, 2.5), (bpy.ops.ed.undo, 2.1)]:
        step()
        assert reach(bpy.data.objects["Outline_fill"]) == pytest.approx(expected, abs=CLOSE)
    bpy.data.objects["Outline"].location.z = 0.3
    assert_as_still(bpy.data.objects["Outline_fill"])


@merged_or_not
@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_follows_its_own_target(linked, merge):
    source, target, result = labelled(merge=merge)
    select(source, target, result)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    copy.earclip.onto.scale = 1.2, 1.2, 1
    assert [reach(result), reach(copy)] == pytest.approx([2.1, 2.5], abs=CLOSE)


@merged_or_not
def test_an_override_follows_its_own_target(merge, tmp_path):
    labelled(merge=merge)
    (rig,) = overrides(tmp_path)
    reopen(tmp_path)
    member(rig, "Mug").scale = 1.2, 1.2, 1
    assert reach(member(rig, "Outline_fill")) == pytest.approx(2.5, abs=CLOSE)


@pytest.mark.parametrize("linked", [False, True])
def test_it_brings_its_target_from_a_library(linked, tmp_path):
    by_shape_key(labelled(merge=True)[1])
    path = reopen(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    by_operator(path, "Outline_fill", linked)
    bpy.context.scene.frame_set(3)
    assert reach(bpy.data.objects["Outline_fill"]) == pytest.approx(2.6, abs=CLOSE)


@merged_or_not
def test_baking_leaves_it_in_place(merge):
    _, target, result = labelled(merge=merge)
    target.location.x = 0.3
    before = points(result)
    select(result)
    bpy.ops.object.earclip_bake()
    target.location.x = 1
    assert points(result) == pytest.approx(before, abs=1e-6)
