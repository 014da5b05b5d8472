"""Cushions, drafts, drawn profiles and all quads in live meshes."""

import bpy
import numpy as np
import pytest

from tests.live.scenes import key, reopen
from tests.live.targets import labelled, points
from tests.live.test_interface import drawn
from tests.live.test_output import through_alembic
from tests.live.test_work import a_fill, change, each_kind, weights
from tests.scenes import positions, solid_volume


def topology(obj):
    return [
        face.vertices[:] for face in obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons
    ]


def by_keys(obj):
    key(obj.earclip, "inflate", {1: 0, 3: 1})


def by_overshooting_keys(obj):
    key(obj.earclip, "inflate", {0: 0, 6: 1})
    layers = getattr(obj.animation_data.action, "layers", None)
    holder = layers[0].strips[0].channelbags[0] if layers else obj.animation_data.action
    first = holder.fcurves[0].keyframe_points[0]
    first.interpolation, first.easing, first.back = "BACK", "EASE_IN", 0.5


def by_driver(obj):
    obj.driver_add("earclip.inflate").driver.expression = "(frame - 1) / 2"


def by_strip(obj):
    by_keys(obj)
    animation = obj.animation_data
    animation.nla_tracks.new().strips.new("Swell", 1, animation.action)
    animation.action = None


def assert_swells(obj):
    bpy.context.scene.frame_set(1)
    faces, low = topology(obj), points(obj)
    bpy.context.scene.frame_set(3)
    assert topology(obj) == faces and np.abs(points(obj) - low).max() > 0.01


@each_kind
@pytest.mark.parametrize("more", [{}, {"thickness": 0.2, "bevel": 0.05}], ids=str)
def test_inflate_goes_up_from_zero_with_the_same_faces(make, more):
    obj = make(**more)
    by_keys(obj)
    assert_swells(obj)
    bpy.context.scene.frame_set(1)
    assert np.ptp(points(obj)[:, 2]) == pytest.approx(more.get("thickness", 0), abs=1e-3)
    assert obj.earclip.inflate == 0 and not obj.earclip.problem


@pytest.mark.parametrize("animate", [by_overshooting_keys, by_driver, by_strip])
def test_it_does_so_however_it_is_animated(animate):
    animate(obj := a_fill(both_sides=True))
    assert_swells(obj)


@pytest.mark.parametrize("more", [{"faces": "ALL_QUADS"}, {"base": 0.1, "base_margin": 0.2}], ids=str)
def test_it_does_so_with_other_options(more):
    by_keys(obj := a_fill(**more))
    assert_swells(obj)


@pytest.mark.parametrize("merge", [False, True])
def test_it_does_so_on_a_target(merge):
    by_keys(obj := labelled(merge=merge)[2])
    assert_swells(obj)


def test_an_inflate_that_stays_at_zero_leaves_a_sheet_and_allows_a_roof():
    obj = a_fill()
    key(obj.earclip, "inflate", {1: 0, 3: 0})
    assert len(topology(obj)) == 2
    key(obj.earclip, "inflate", {3: 1})
    bpy.context.scene.frame_set(1)
    change(obj, roof_pitch=45)
    assert solid_volume(obj) == pytest.approx(4 / 3)


def test_weights_and_shape_keys_from_the_flat_frame_hold_exactly():
    by_keys(obj := a_fill())
    bpy.context.scene.frame_set(1)
    values = np.random.default_rng(0).random(len(obj.data.vertices))
    group = obj.vertex_groups.new(name="Pin")
    obj.shape_key_add()
    block = obj.shape_key_add()
    for index, value in enumerate(values):
        group.add([index], value, "REPLACE")
        block.data[index].co.x += value
    bpy.context.scene.frame_set(3)
    assert weights(obj, "Pin") == pytest.approx(values, abs=1e-6)
    moved = np.array([point.co.x for point in obj.data.shape_keys.key_blocks[1].data])
    assert moved - positions(obj.data)[:, 0] == pytest.approx(values, abs=1e-5)


def test_alembic_has_one_topology_for_it(tmp_path):
    by_keys(a_fill())
    bpy.context.scene.frame_end = 4
    through_alembic(tmp_path / "out")
    (imported,) = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    assert_swells(imported)


@each_kind
def test_draft_quads_and_a_drawn_profile_follow_their_settings(make, tmp_path):
    obj = make(thickness=0.2)
    prism = solid_volume(obj)
    change(obj, draft=30)
    assert 0.6 * prism < solid_volume(obj) < 0.99 * prism
    change(obj, draft=0, faces="ALL_QUADS")
    assert {len(face) for face in topology(obj)} == {4} and solid_volume(obj) == pytest.approx(
        prism, rel=1e-3
    )
    change(obj, faces="TRIANGLES", bevel=0.1, bevel_segments=1)
    chamfered, name = solid_volume(obj), obj.name
    change(obj, bevel_points="0,0 0.5,1 1,1")
    drawn_volume = solid_volume(obj)
    assert chamfered < drawn_volume < prism
    assert {"inflate", "draft", "faces", "bevel_points"} <= set(drawn(obj).properties)
    change(obj, bevel_profile="ROUND")
    assert solid_volume(obj) == pytest.approx(chamfered)
    reopen(tmp_path)
    change(obj := bpy.data.objects[name], bevel_profile="CUSTOM")
    assert solid_volume(obj) == pytest.approx(drawn_volume)


@pytest.mark.parametrize(
    "bad", [{"draft": 61}, {"bevel_points": "1,0 0,1"}, {"inflate": 1, "roof_pitch": 30}], ids=str
)
def test_a_bad_value_is_a_problem_that_leaves_the_mesh(bad):
    obj = a_fill(thickness=0.2, bevel=0.05)
    before = topology(obj)
    for name, value in bad.items():
        setattr(obj.earclip, name, value)
    assert topology(obj) == before and next(iter(bad)) in obj.earclip.problem
    assert obj.earclip.problem[:20] in " ".join(drawn(obj).words)
