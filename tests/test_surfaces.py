"""`fill` onto a target: which targets it takes, where the result lies, and what it refuses."""

import bpy
import numpy as np
import pytest
from pytest import approx

from addon.api import OutlineError, fill
from tests.scenes import (
    add_materials,
    curve_object,
    datablocks,
    link,
    mesh_object,
    positions,
    select,
    square,
    text_object,
)
from tests.targets import (
    added,
    ball,
    corner_normals,
    corner_points,
    facing,
    in_world,
    patch,
    triangulate,
    tube,
    verify_stl,
    world_volume,
)


def radii(obj):
    return np.hypot(*in_world(obj)[:, :2].T)


@pytest.mark.parametrize(("relief", "change"), [("EMBOSS", 2.31), ("ENGRAVE", -2.09)])
def test_a_band_round_a_cylinder_has_its_exact_volume(relief, change):
    target, band = (
        added("cylinder", vertices=256, radius=2, depth=4),
        facing(curve_object(square(1) * (11, 1, 1))),
    )
    (result,) = fill([band], onto=target, thickness=0.2, relief=relief, merge=True)
    assert world_volume(result) - world_volume(target) == approx(change, rel=2e-3)


def with_modifiers():
    obj = added("cube", size=4.5)
    obj.modifiers.new("Round", "SUBSURF").levels = 3
    return obj


def uneven_and_mirrored():
    obj = ball(rotation=(0.2, 0.3, 0.4))
    obj.scale = (-1.3, 1, 0.8)
    return obj


def coarse_stl():
    return triangulate(added("cylinder", vertices=12, radius=2, depth=40))


def hollow():
    obj = tube()
    obj.modifiers.new("Wall", "SOLIDIFY").thickness = 0.3
    return obj


@pytest.mark.parametrize("make", [with_modifiers, uneven_and_mirrored, coarse_stl, tube, hollow])
@pytest.mark.parametrize(("relief", "sign"), [("EMBOSS", 1), ("ENGRAVE", -1), ("INLAY", 0)])
def test_a_real_target_gives_a_solid_in_the_sources_lengths_and_is_not_changed(make, relief, sign, tmp_path):
    target, text = make(), facing(text_object("Be"), turn=20)
    text.data.align_x, text.data.resolution_u = "CENTER", 3
    before, flat = in_world(target), world_volume(*fill([text], thickness=0.05))
    (result,) = fill([text], onto=target, thickness=0.05, relief=relief, merge=True)
    assert world_volume(result) - world_volume(target) == approx(sign * flat, abs=0.08 * flat)
    assert not result.data.validate()
    verify_stl(result, tmp_path / "a.stl")
    assert np.array_equal(in_world(target), before) and target.visible_get()
    assert np.allclose(result.matrix_world, target.matrix_world, atol=1e-6)


@pytest.mark.parametrize("hide", ["hide_set", "hide_viewport"])
def test_hidden_objects_are_read_where_they_now_are(hide):
    target, source = tube(), patch()
    target.modifiers.new("Swell", "DISPLACE").direction = "Z"
    for obj in (target, source):
        obj.hide_set(True) if hide == "hide_set" else setattr(obj, hide, True)
    target.scale, source.location.z = (0.5, 0.5, 1), 1.9  # it would hang over the edge without the modifier
    before = datablocks()["objects"]
    (result,) = fill([source], onto=target)
    assert radii(result) == approx(1, abs=0.01)
    assert in_world(result)[:, 2].max() == approx(2.4, abs=1e-3)
    assert datablocks()["objects"] == sorted([*before, result.name])


def test_a_target_in_edit_mode_is_read_as_edited():
    source, target = patch(), tube()
    select(target)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(0.5, 0.5, 1))
    (result,) = fill([source], onto=target, thickness=0.1, merge=True)
    assert radii(result).max() == approx(1.1, abs=0.01)
    assert result.data.uv_layers.keys() == ["UVMap"]


def test_a_curve_with_a_bevel_is_a_target():
    pipe = curve_object([(0, 0, -2), (0, 0, 2)], name="Pipe", closed=False)
    pipe.data.bevel_depth, pipe.data.bevel_resolution = 2, 15
    pipe.hide_viewport = True
    assert radii(*fill([patch()], onto=pipe)) == approx(2, abs=0.02)


def test_a_single_instance_is_a_target():
    group, target = bpy.data.collections.new("Group"), tube()
    group.objects.link(target)
    instance = link("Instance")
    instance.instance_type, instance.instance_collection, instance.scale = "COLLECTION", group, (0.5, 0.5, 1)
    target.location.z, target.scale.x = 0.5, -1
    (result,) = fill([patch()], onto=instance, thickness=0.1, relief="ENGRAVE")
    assert [radii(result).min(), radii(result).max()] == approx([0.9, 1], abs=0.01)
    assert in_world(result)[:, 2].max() == approx(2.5) and world_volume(result) > 0
    assert positions(target.data)[:, 2].max() == 2


def test_a_decal_shades_as_the_surface_does():
    (decal,) = fill([patch(2)], onto=ball())
    world = np.array(decal.matrix_world)
    outward = corner_points(decal.data) @ world[:3, :3].T + world[:3, 3]
    assert corner_normals(decal.data) @ world[:3, :3].T == approx(outward / 2, abs=0.03)


def test_each_of_a_batch_lands_on_its_own_side():
    front, back = fill([patch(), patch(turn=180)], onto=tube(), thickness=0.1)
    assert in_world(front)[:, 1].max() < -1.9 and in_world(back)[:, 1].min() > 1.9


@pytest.mark.parametrize("places", [[{}, {"turn": 180}], [{"z": 0.55}, {"z": -0.55}, {"turn": 32}]])
@pytest.mark.parametrize(("relief", "each"), [("EMBOSS", 0.1025), ("ENGRAVE", -0.0975), ("INLAY", 0)])
def test_several_sources_merge_into_one_object(places, relief, each):
    target, sources = tube(), [patch(**place) for place in places]
    for number, source in enumerate(sources):
        add_materials(source, f"Paint {number}")
    (result,) = fill(sources, onto=target, thickness=0.1, relief=relief, merge=True, hide_source=True)
    assert world_volume(result) - world_volume(target) == approx(each * len(sources), abs=2e-3)
    assert result.data.materials[:] == [None, *(source.data.materials[0] for source in sources)]
    assert {face.material_index for face in result.data.polygons} == set(range(len(sources) + 1))
    assert target.visible_get() and not any(source.visible_get() for source in sources)


@pytest.mark.parametrize("relief", ["EMBOSS", "ENGRAVE"])
def test_two_close_lines_lie_as_each_would_alone(relief):
    target, lines = tube(), [facing(text_object("go"), z=0.3), facing(text_object("look"), z=-0.66)]
    options = {"onto": target, "thickness": 0.1, "relief": relief, "merge": True}
    alone = [world_volume(*fill([line], **options)) - world_volume(target) for line in lines]
    together = world_volume(*fill(lines, **options)) - world_volume(target)
    assert together == approx(sum(alone), rel=4e-3)  # the share of the thickness by which a face may stray


def test_merged_sources_that_overlap_are_refused():
    with pytest.raises(OutlineError, match=r'"Second": .*overlaps.*"Target"'):
        fill([patch(), patch(name="Second", z=0.7)], onto=tube(), thickness=0.1, merge=True)


def test_combined_sources_lie_on_the_target():
    target = tube()
    (result,) = fill([patch(2), patch(1)], onto=target, combine="DIFFERENCE", thickness=0.1, relief="ENGRAVE")
    assert world_volume(result) - world_volume(target) == approx(-3 * 0.0975, rel=5e-3)


@pytest.mark.parametrize(("merge", "made"), [(False, [False, True]), (True, [True])])
def test_a_source_that_misses_is_skipped(merge, made):
    sources = [patch(name="Astray", z=9), patch()]
    with pytest.warns(UserWarning, match=r'"Astray": skipped: .*"Target"'):
        results = fill(sources, onto=tube(), wrap="PROJECT", thickness=0.1, merge=merge, skip_errors=True)
    assert [each is not None for each in results] == made


def test_a_part_that_hangs_over_is_cut_with_a_warning():
    with pytest.warns(UserWarning, match=r'"Patch": .*"Target"'):
        (decal,) = fill(
            [curve_object(square(2, x=1, z=1), name="Patch")], onto=added("plane"), wrap="PROJECT"
        )
    assert positions(decal.data)[:, 0].max() == approx(1, abs=1e-3)


def flattened():
    obj = tube()
    obj.scale.y = 0
    return obj


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (lambda: link("Target"), {}, "no faces"),
        (lambda: mesh_object(square(), [(0, 1)], name="Target"), {}, "no faces"),
        (lambda: curve_object(square(), name="Target"), {}, "no faces"),
        (lambda: "Target", {}, "not a Blender object"),
        (flattened, {}, "scaled to zero"),
        (lambda: added("cube", location=(9, 0, 0)), {"wrap": "PROJECT"}, "miss"),
        (hollow, {"relief": "ENGRAVE", "thickness": 0.4}, "cuts through"),
    ],
)
def test_a_refusal_names_both_objects_and_changes_nothing(make, options, cause):
    source, target = patch(), make()
    before = datablocks()
    with pytest.raises(OutlineError, match=cause) as caught:
        fill([source], onto=target, hide_source=True, **options)
    assert '"Patch"' in str(caught.value) and "Target" in str(caught.value)
    assert datablocks() == before and source.visible_get()


def test_a_source_cannot_lie_on_itself():
    plane = added("plane")
    with pytest.raises(OutlineError, match=r'"Target".* itself'):
        fill([patch(), plane], onto=plane)
