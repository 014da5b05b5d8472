"""Bevels and roofs: their shape, their faces, their normals and their refusals."""

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate, triangulate_many
from tests import judge
from tests.core.meshes import (
    SQUARE,
    box,
    check_solid,
    circle,
    edge_lengths,
    face_areas,
    face_sizes,
    fill,
    outline,
    volume,
)
from tests.core.regions import covered_by_fill, filled, grid_boxes, grid_rings, placed, rules, turns
from tests.core.slopes import check_heights, check_normals, check_unfolded, roof_profile, round_profile

ELL = np.array([(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)], float)
COURTYARD = [box(0, 0, 6, 6), box(2, 2, 4, 4)]
REACH = {"MITER": 2.0, "ROUND": 1.02}
joins = st.sampled_from(list(REACH))
CASES = [shape for shape in judge.load("cases") if shape.region.area and shape.fill_rule == "NONZERO"]


@settings(max_examples=120)
@given(grid_rings | grid_boxes, rules, turns, joins, st.sampled_from([0.05, 0.5, 1, 3]))
def test_a_bevel_of_any_width_follows_its_profile(rings, rule, turn, join, width):
    assume((region := filled(rings, rule)).area)
    mesh = fill(placed(rings, turn), fill_rule=rule, thickness=3, bevel=width, join=join)
    check_normals(mesh)
    check_heights(check_unfolded(*upright(mesh, region, turn)), region, round_profile(3, width), REACH[join])


@settings(max_examples=120)
@given(grid_rings | grid_boxes, rules, turns, joins, st.sampled_from([0, 1]), st.sampled_from([15, 45, 70]))
def test_a_roof_rises_at_its_pitch(rings, rule, turn, join, thickness, pitch):
    assume((region := filled(rings, rule)).area)
    mesh = fill(placed(rings, turn), fill_rule=rule, thickness=thickness, roof_pitch=pitch, join=join)
    front = check_unfolded(*upright(mesh, region, turn))
    check_heights(front, region, roof_profile(thickness, pitch), REACH[join])


def upright(mesh, region, turn):
    """A solid on a tilted plane may stand on either side of it. This one is mirrored to stand above."""
    (foot, top) = placed([[(0, 0)]], turn)[0][0], placed([[(0, 0)]], turn, 1)[0][0]
    if mesh.normal @ (top - foot) < 0:
        mesh.vertices = mesh.vertices - 2 * np.outer((mesh.vertices - foot) @ mesh.normal, mesh.normal)
        mesh.triangles = mesh.triangles[:, ::-1]
        mesh.corners = mesh.triangles.ravel()
    return mesh, region, turn


@pytest.mark.parametrize("shape", CASES, ids=lambda shape: shape.name)
def test_every_case_takes_a_wide_bevel_and_a_roof(shape):
    points = np.vstack(shape.rings)
    size, ulp = np.ptp(points, axis=0).max(), 2**-23 * np.abs(points).max()
    noise = 1e-5 * size + 4 * ulp
    for options in ({"bevel": max(size / 25, 64 * ulp)}, {"roof_pitch": 45}):
        check_unfolded(fill(shape.rings, fill_rule="NONZERO", **options), shape.region, noise=noise)


def frustums(side, insets, heights):
    """The volume of a square solid that is set in by these amounts at these heights."""
    sides = side - 2 * np.array(insets)
    return (np.diff(heights) * (sides[:-1] ** 2 + sides[:-1] * sides[1:] + sides[1:] ** 2) / 3).sum()


HALF = 0.5**0.5


@pytest.mark.parametrize(
    ("options", "insets", "heights"),
    [
        ({"bevel": 1, "bevel_segments": 1}, [0, 0, 1], [0, 2, 3]),
        ({"bevel": 1, "bevel_segments": 2}, [0, 0, 1 - HALF, 1], [0, 2, 2 + HALF, 3]),
        ({"bevel": 1, "bevel_segments": 2, "bevel_profile": "COVE"}, [0, 0, HALF, 1], [0, 2, 3 - HALF, 3]),
        ({"bevel": 1, "bevel_segments": 1, "bevel_profile": "STEP"}, [0, 0, 1, 1], [0, 2, 2, 3]),
        ({"bevel": 1, "bevel_segments": 1, "bevel_height": 0.5}, [0, 0, 1], [0, 2.5, 3]),
        ({"bevel": 1, "bevel_segments": 1, "bevel_height": 5}, [0, 1], [0, 5]),
        ({"bevel": 1, "bevel_segments": 1, "both_sides": True}, [1, 0, 0, 1], [0, 1, 2, 3]),
        ({"bevel": 1, "bevel_segments": 1, "thickness": 0}, [0, 1], [0, 1]),
        ({"bevel": 1, "bevel_segments": 1, "thickness": 0, "both_sides": True}, [1, 0, 1], [0, 1, 2]),
        ({"bevel": 3, "bevel_segments": 1}, [0, 2], [0, 2]),
        ({"roof_pitch": 45}, [0, 0, 2], [0, 3, 5]),
        ({"roof_pitch": 45, "thickness": 0}, [0, 2], [0, 2]),
        ({"roof_pitch": 45, "both_sides": True}, [2, 0, 0, 2], [-2, 0, 3, 5]),
        ({"roof_pitch": 45, "bevel": 1, "bevel_segments": 1, "bevel_height": 2}, [0, 0, 1, 2], [0, 1, 3, 4]),
    ],
    ids=str,
)
@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
def test_a_square_has_the_volume_of_its_profile(options, insets, heights, faces):
    mesh = fill([SQUARE * 4], faces=faces, **{"thickness": 3} | options)
    check_solid(mesh, frustums(4, insets, heights))
    assert (mesh.vertices[:, 2].min(), mesh.vertices[:, 2].max()) == pytest.approx((heights[0], heights[-1]))
    check_normals(mesh)


def test_a_hipped_roof_has_a_ridge_and_goes_round_a_courtyard():
    mesh = fill([box(0, 0, 6, 2)], thickness=1, roof_pitch=45)
    assert sorted(mesh.vertices[mesh.vertices[:, 2] > 1].tolist()) == [[1, 1, 2], [5, 1, 2]]
    check_solid(fill(COURTYARD, thickness=1, roof_pitch=45), 32 + 16)


@pytest.mark.parametrize("rings", [[ELL], [circle(2), circle(1)], COURTYARD], ids=["ell", "ring", "court"])
def test_without_collisions_there_is_a_quad_per_edge_and_segment(rings):
    count = sum(map(len, rings))
    mesh = fill(rings, thickness=1, bevel=0.2, bevel_segments=3, faces="QUADS", part_materials=True)
    assert len(mesh.vertices) == 5 * count
    assert np.diff(mesh.face_starts)[mesh.parts == 1].tolist() == [4] * (3 * count)
    assert np.diff(mesh.face_starts)[mesh.parts == 2].tolist() == [4] * count


def test_the_parts_are_front_bevel_wall_and_back():
    mesh = fill([SQUARE * 4], thickness=3, bevel=1, bevel_segments=1, faces="NGONS", part_materials=True)
    areas = np.linalg.norm(face_areas(mesh, mesh.vertices[mesh.corners]), axis=1)
    assert np.bincount(mesh.parts, areas) == pytest.approx([4, 12 * 2**0.5, 32, 16])
    assert face_sizes(mesh) == {4: 10}


def test_a_round_bevel_on_a_disc_has_the_normals_of_a_torus():
    mesh = fill([circle(2, 96)], thickness=1, bevel=0.5, part_materials=True)
    part, points = mesh.parts.repeat(3), mesh.vertices[mesh.corners].astype(float)
    outward = points * [1, 1, 0] / np.linalg.norm(points[:, :2], axis=1, keepdims=True)
    assert np.abs(mesh.normals - (points - 1.5 * outward - [0, 0, 0.5]) / 0.5)[part == 1].max() < 2e-3
    assert np.abs(mesh.normals - outward)[part == 2].max() < 1e-4
    assert (mesh.normals[part == 0] == [0, 0, 1]).all()
    assert (mesh.normals[part == 3] == [0, 0, -1]).all()


@pytest.mark.parametrize("options", [{"roof_pitch": 30}, {"bevel": 0.4, "bevel_segments": 1}], ids=str)
def test_corners_and_ridges_are_sharp(options):
    mesh = fill([ELL], thickness=1, **options)
    areas = face_areas(mesh, mesh.vertices[mesh.corners])
    flat = (areas / np.linalg.norm(areas, axis=1, keepdims=True)).repeat(3, axis=0)
    assert np.abs(mesh.normals - flat).max() < 1e-5


@pytest.mark.parametrize(
    "options",
    [
        {"bevel": 0.3},
        {"bevel": 2, "both_sides": True},
        {"bevel": 0.3, "bevel_profile": "STEP"},
        {"bevel": 0.3, "bevel_profile": "COVE", "join": "ROUND"},
        {"roof_pitch": 60},
    ],
    ids=str,
)
def test_uvs_have_area_on_every_face_at_the_scale_of_the_caps(options):
    mesh = fill([ELL, circle(0.5, 24, (1, 1))], thickness=1, uv="WORLD", **options)
    areas = np.linalg.norm(face_areas(mesh, mesh.vertices[mesh.corners]), axis=1)
    stretch = face_areas(mesh, mesh.uvs)[:, 2] / areas
    assert stretch.min() > 0.7
    assert stretch.max() < 1.4


def test_the_shape_does_not_jump_as_the_width_grows_past_the_ridge():
    widths = np.linspace(0, 1.6, 81)
    volumes = [volume(fill([ELL, circle(0.4, 12, (1, 1))], thickness=2, bevel=width)) for width in widths]
    assert (np.diff(volumes) < 0).all()
    assert np.abs(np.diff(volumes, 2)).max() < 0.01


def test_a_thin_stroke_leaves_no_ledge_on_the_stem_that_it_joins():
    stem = [(0, 0), (2, 0), (2, 4), (5, 4), (5, 4.2), (1.999, 4.2), (1.999, 8), (0, 8)]
    mesh = fill([np.array(stem)], thickness=1, roof_pitch=45)
    corners = mesh.vertices[mesh.triangles]
    on_stem = (corners[..., 0].max(axis=1) < 2.01) & (corners[..., 2].max(axis=1) > 1.2)
    on_stem &= np.abs(corners[..., 1].mean(axis=1) - 4) < 2
    assert on_stem.any()
    assert np.abs(mesh.normals[on_stem.repeat(3), 1]).max() < 0.2


@pytest.mark.parametrize("slopes", [{"bevel": 0.25}, {"roof_pitch": 45}], ids=str)
@pytest.mark.parametrize(
    "options",
    [
        {"offset": 0.3},
        {"offset": -0.2, "join": "ROUND"},
        {"stroke": 0.4},
        {"fill_holes": True, "simplify": 0.05},
        {"max_edge": 0.4},
        {"max_edge": 0.4, "faces": "QUADS"},
        {"min_angle": 25},
        {"faces": "NGONS", "crease": True},
        {"keep_lines": True, "quality": "FAST"},
    ],
    ids=str,
)
def test_slopes_work_with_the_other_options(slopes, options):
    rings = [ELL, circle(0.4, 16, (1, 1))]
    region = covered_by_fill(rings, **options | {"faces": "TRIANGLES"})
    mesh = fill(rings, thickness=1, **slopes, **options)
    profile = round_profile(1, 0.25) if "bevel" in slopes else roof_profile(1, 45)
    check_heights(check_unfolded(mesh, region), region, profile, 2**0.5 + 0.01)
    assert edge_lengths(mesh).max() <= options.get("max_edge", np.inf) * (1 + 1e-6)


def test_a_border_between_materials_gets_no_bevel():
    shape = outline([box(0, 0, 2, 2), box(2, 0, 4, 2)], materials=[0, 1])
    mesh = fill(shape, thickness=1, bevel=0.3, fill_rule="NONZERO")
    check_solid(mesh, volume(fill([box(0, 0, 4, 2)], thickness=1, bevel=0.3)))
    middles = mesh.vertices[mesh.triangles, 0].mean(axis=1)
    assert (mesh.materials == (middles > 2)).all()


def test_flipped_normals_move_the_bevel_to_the_other_side():
    front, back = (fill([ELL], thickness=1, bevel=0.3, flip_normals=flip) for flip in (False, True))
    check_solid(back, volume(front))
    assert shapely.multipoints(back.vertices[back.vertices[:, 2] == -1, :2]).bounds == pytest.approx(
        (0.3, 0.3, 3.7, 3.7)
    )


@pytest.mark.parametrize("options", [{"bevel": 0.6}, {"roof_pitch": 30}], ids=str)
def test_a_batch_gives_what_each_shape_gives_alone(options):
    shapes = [[ELL], COURTYARD, [circle(100, 40, (500, 0))], [circle(0.1, 9)]]
    for together, rings in zip(triangulate_many(shapes, **options), shapes, strict=True):
        alone = triangulate(rings, **options)
        assert np.array_equal(together.vertices[together.triangles], alone.vertices[alone.triangles])
        assert np.abs(together.normals - alone.normals).max() < 1e-6


@pytest.mark.parametrize(
    "options",
    [
        {"bevel": -1},
        {"bevel": np.nan},
        {"bevel_height": np.inf},
        {"bevel_segments": 0},
        {"bevel_segments": 2.5},
        {"bevel_segments": 10**9},
        {"bevel_profile": "OGEE"},
        {"roof_pitch": 90},
        {"roof_pitch": -5},
    ],
    ids=str,
)
def test_a_bad_value_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        triangulate([SQUARE], **options)


def test_a_bevel_finer_than_the_coordinates_is_refused():
    with pytest.raises(OutlineError, match=r"a bevel of 0\.001 is finer than its coordinates") as refusal:
        triangulate_many([[SQUARE], [np.float32(SQUARE + 10_000)]], thickness=1, bevel=0.001)
    assert refusal.value.index == 1


def test_a_bevel_past_the_point_limit_is_refused():
    with pytest.raises(OutlineError, match=r"bevel or roof would make about 10,200,000 points"):
        triangulate([circle(1, 100_000)], bevel=0.1, bevel_segments=100)
    with pytest.raises(OutlineError, match=r"a max_edge of 0\.001 would make about"):
        triangulate([box(0, 0, 40, 0.03)], bevel=0.01, bevel_segments=100, max_edge=0.001)


def test_a_roof_whose_edges_all_close_in_on_one_point():
    gear = circle(1, 1600) * np.where(np.arange(1600) // 2 % 2, 1, 0.98)[:, None]
    region = filled([np.float32(gear)])
    front = check_unfolded(fill([gear], roof_pitch=45), region, noise=1e-6)
    check_heights(front, region, roof_profile(0, 45), 2**0.5 + 0.01)
