"""Bevels whose profile is drawn, and may rise and fall."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate
from addon.core.model.options import Options
from tests.core.heights.test_bevel import frustums, joins, upright
from tests.core.meshes import SQUARE, check_solid, check_uvs, circle, edge_lengths, face_areas, fill, volume
from tests.core.regions import filled, grid_boxes, grid_rings, placed, rules, turns
from tests.core.slopes import check_normals, check_unfolded

RIM, RIDGE = [(0, 1), (1, 1), (1, 0)], [(0.5, 1), (1, 0)]
shares = st.sampled_from([0, 0.25, 0.5, 1]) | st.floats(0, 1)
profiles = st.lists(st.tuples(shares, shares), min_size=1, max_size=6).map(
    lambda points: sorted(points, key=lambda point: point[0])
)


def arc(start, end, count):
    angles = np.linspace(start, end, count + 1)
    return np.stack([1 - np.cos(angles), np.sin(angles)], axis=1).round(12)


@settings(max_examples=80)
@given(
    grid_rings | grid_boxes,
    rules,
    turns,
    joins,
    profiles,
    st.sampled_from([0.5, 1, 3]),
    st.sampled_from([0, 4]),
)
def test_no_profile_folds_or_pinches_at_any_width(rings, rule, turn, join, points, width, thickness):
    assume((region := filled(rings, rule)).area)
    options = {"fill_rule": rule, "join": join, "thickness": thickness, "bevel": width}
    try:
        mesh = fill(placed(rings, turn), bevel_points=points, **options)
    except OutlineError as error:
        assume("bevel_points further apart" not in str(error))
        raise
    check_normals(mesh)
    check_unfolded(*upright(mesh, region, turn))


@pytest.mark.parametrize(
    ("points", "options", "expected"),
    [
        (RIM, {}, 400 - 36 * 2),
        (RIM, {"bevel": 6}, 400),
        (RIM, {"both_sides": True, "thickness": 5}, 500 - 2 * 36 * 2),
        (RIM, {"roof_pitch": 45}, 400 - 36 * 2 + 36),
        (RIM, {"base": 1}, 500 - 36 * 2),
        (RIM, {"base": 5, "base_margin": 1, "relief": "ENGRAVE"}, 720 - 400 + 36 * 2),
        (RIDGE, {}, 200 + frustums(10, [0, 1], [0, 2]) - frustums(10, [2, 1], [0, 2])),
        ([(0.5, 0), (0.5, 1), (0.75, 1), (0.75, 0.5)], {}, 200 + 64 * 2 - 49),
        ([(0.5, 0.5)], {}, 200 + frustums(10, [0, 1], [0, 1])),
        ([(0, 0.5)], {}, 300),
        ([(0.5, 0), (0.5, 1), (0.5, 0)], {}, 200),
        ([(0.5, 0), (0.5 + 1e-9, 1)], {}, 200 + 64 * 2),
    ],
    ids=str,
)
@pytest.mark.parametrize("meshing", [{}, {"faces": "NGONS"}, {"faces": "QUADS", "max_edge": 1.5}], ids=str)
def test_a_square_has_the_volume_of_its_section(points, options, expected, meshing):
    mesh = fill(
        [SQUARE * 10],
        bevel_points=points,
        **{"thickness": 4, "bevel": 2, "bevel_height": 2} | options | meshing,
    )
    check_solid(mesh, expected)
    assert edge_lengths(mesh).max() <= meshing.get("max_edge", np.inf)


def test_an_engraving_cuts_through_only_where_the_profile_is_deep_enough():
    options = {"bevel": 2, "thickness": 3, "base": 2, "base_margin": 1, "relief": "ENGRAVE"}
    cut = 100 + frustums(10, [0, 0.5], [0, 1]) - frustums(10, [2, 1.5], [0, 1])
    check_solid(fill([SQUARE * 10], bevel_points=RIDGE, **options), 144 * 2 - cut)


@pytest.mark.parametrize("sides", [1, 2])
def test_a_front_that_would_fall_to_the_back_keeps_a_floor(sides):
    mesh = fill([SQUARE * 10], bevel=2, bevel_points=RIM, both_sides=sides == 2)
    check_solid(mesh, sides * (64 * 2 + 36 * 0.1))


def test_a_drawn_quarter_circle_is_the_round_bevel():
    options = {"thickness": 3, "bevel": 1, "bevel_height": 2}
    drawn = fill([circle(5)], bevel_points=arc(0, math.pi / 2, 6), **options)
    named = fill([circle(5)], bevel_segments=6, **options)
    for name in ("vertices", "normals", "uvs"):
        assert getattr(drawn, name) == pytest.approx(getattr(named, name), abs=1e-5)


def test_a_bead_is_shaded_as_the_torus_that_it_is():
    mesh = fill(
        [circle(5, 96)], thickness=3, bevel=2, bevel_height=1, bevel_points=arc(0, math.pi, 12) * (0.5, 1)
    )
    points = mesh.vertices[mesh.corners]
    on_bead = (points[:, 2] > 2.01).nonzero()[0]
    outward = points[on_bead] * (1, 1, 0)
    centres = 4 * outward / np.linalg.norm(outward, axis=1, keepdims=True) + (0, 0, 2)
    assert mesh.normals[on_bead] == pytest.approx(points[on_bead] - centres, abs=math.radians(1.5))


@pytest.mark.parametrize("points", [RIM, RIDGE, [(1, 0.05)], [(0.4, 0.5), (1, 0.9)]], ids=str)
def test_straight_runs_are_flat_with_sharp_corners_and_even_uvs(points):
    mesh = fill([SQUARE * 10], thickness=4, bevel=2, bevel_points=points)
    areas = face_areas(mesh, mesh.vertices[mesh.corners])
    own = areas / np.linalg.norm(areas, axis=1, keepdims=True)
    assert mesh.normals == pytest.approx(own.repeat(3, axis=0), abs=1e-5)
    check_uvs(mesh)


def test_the_inner_side_of_a_round_rim_is_smooth():
    mesh = fill([circle(5)], thickness=3, bevel=1, bevel_points=RIM)
    points = mesh.vertices[mesh.corners]
    inner = (np.hypot(*points.T[:2]) < 4.5) & (mesh.normals[:, 2] == 0)
    assert inner.sum() == 48 * 6
    assert mesh.normals[inner, :2] == pytest.approx(-points[inner, :2] / 4, abs=2e-3)


@pytest.mark.parametrize(
    "points", [RIM, np.array(RIM, np.float32), "0,1 1,1 1,0", " 0, 1\n1.0 ,1  1,0"], ids=repr
)
def test_points_in_any_form_choose_the_drawn_profile(points):
    assert Options(bevel_points=points) == Options(bevel_profile="CUSTOM", bevel_points="0,1 1,1 1,0")
    assert volume(triangulate([SQUARE * 10], thickness=4, bevel=2, bevel_points=points)) == pytest.approx(328)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bevel_points": [(0, 0), (1, 1.5)]}, r"from 0 to 1, but point 2, \(1, 1.5\), is out"),
        ({"bevel_points": [(-0.1, 0)]}, "from 0 to 1"),
        ({"bevel_points": [(0, math.nan)]}, "from 0 to 1"),
        ({"bevel_points": [(0.6, 0), (0.5, 1)]}, r"in order.*point 2, \(0.5, 1\), goes back from 0.6"),
        ({"bevel_points": [0, 1]}, "pairs of numbers.*point 1 is 0"),
        ({"bevel_points": "0,1 1;1"}, "point 2 is '1;1'"),
        ({"bevel_points": [(0, 1, 2)]}, "pairs of numbers"),
        ({"bevel_points": 3}, "pairs of numbers"),
        ({"bevel_points": np.zeros((10**6, 2))}, "1,000,000 points, and the limit is 1,000"),
        ({"bevel_profile": "CUSTOM"}, "needs bevel_points"),
        ({"bevel_profile": "STEP", "bevel_points": RIM}, "cannot be STEP"),
        ({"inflate": 1, "roof_pitch": 30}, "inflate and roof_pitch both"),
    ],
)
def test_bad_values_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        triangulate([SQUARE], bevel=0.1, **options)


def test_a_profile_that_would_pass_the_limit_is_refused():
    with pytest.raises(OutlineError, match="the limit is"):
        triangulate([circle(1, 50_000)], bevel=0.1, bevel_points=arc(0, math.pi / 2, 900))
