"""Walls that lean inward from the back."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core import triangulate, triangulate_many
from addon.core.model.caps import SolidPart
from tests.core.heights.test_bevel import REACH, frustums, joins, upright
from tests.core.meshes import (
    SQUARE,
    box,
    check_solid,
    check_uvs,
    circle,
    edge_lengths,
    face_areas,
    fill,
    outline,
    terraced,
    volume,
)
from tests.core.regions import filled, grid_boxes, grid_rings, placed, rules, turns
from tests.core.slopes import check_heights, check_normals, check_unfolded

HALF = math.degrees(math.atan(0.5))  # leans by half of the height
CHAMFER = {"bevel": 1, "bevel_segments": 1}


@settings(max_examples=60)
@given(grid_rings | grid_boxes, rules, turns, joins, st.sampled_from([1, 20, 60]))
def test_the_walls_of_any_outline_lean_at_the_angle(rings, rule, turn, join, angle):
    assume((region := filled(rings, rule)).area)
    mesh = fill(placed(rings, turn), fill_rule=rule, thickness=2, draft=angle, join=join)
    check_normals(mesh)
    front = check_unfolded(*upright(mesh, region, turn))
    slope = 1 / math.tan(math.radians(angle))
    check_heights(front, region, lambda distance: np.minimum(distance * slope, 2), REACH[join])


@pytest.mark.parametrize(
    ("options", "insets", "heights"),
    [
        ({}, [0, 2], [0, 4]),
        ({"thickness": 20}, [0, 5], [0, 10]),
        (CHAMFER, [0, 1.5, 2.5], [0, 3, 4]),
        (CHAMFER | {"thickness": 1}, [0, 1], [0, 1]),
        ({"both_sides": True}, [1, 0, 1], [0, 2, 4]),
        (CHAMFER | {"both_sides": True}, [1.5, 0.5, 0, 0.5, 1.5], [0, 1, 2, 3, 4]),
        ({"roof_pitch": 45}, [0, 2, 5], [0, 4, 7]),
        ({"bevel": 1, "bevel_points": "0,1"}, [0, 1.5, 1.5], [0, 3, 4]),
        ({"offset": -1}, [1, 3], [0, 4]),
        ({"base": 1}, [0, 0, 2], [0, 1, 5]),
        ({"base": 1, "base_margin": 1}, [-1, -1, 0, 2], [0, 1, 1, 5]),
    ],
    ids=str,
)
@pytest.mark.parametrize("meshing", [{}, {"faces": "NGONS"}, {"faces": "QUADS", "max_edge": 1.5}], ids=str)
def test_a_square_has_the_volume_of_its_frustums(options, insets, heights, meshing):
    mesh = fill([SQUARE * 10], **{"thickness": 4, "draft": HALF} | options | meshing)
    check_solid(mesh, frustums(10, insets, heights))
    assert edge_lengths(mesh).max() <= meshing.get("max_edge", np.inf)


@pytest.mark.parametrize(
    ("base", "cut"), [(5, frustums(10, [0, 2], [0, 4])), (2, frustums(10, [0, 1], [0, 2]))]
)
def test_an_engraving_narrows_toward_its_floor_or_where_it_cuts_through(base, cut):
    mesh = fill([SQUARE * 10], thickness=4, draft=HALF, base=base, base_margin=1, relief="ENGRAVE")
    check_solid(mesh, 144 * base - cut)


def test_a_terrace_leans_from_the_one_that_it_stands_on():
    shape = outline([box(0, 0, 10, 10), box(3, 3, 7, 7)], materials=np.arange(2), fill_rule="NONZERO")
    mesh = terraced(shape, [0.7, 2.9], draft=HALF)
    check_solid(mesh, frustums(10, [0, 0.35], [0, 0.7]) + frustums(4, [0, 1.1], [0, 2.2]))
    assert len(mesh.vertices) == 5 * 4  # no sliver of a wall between them


def test_terraces_side_by_side_lean_as_one_solid():
    shape = outline([box(0, 0, 10, 10), box(10, 0, 20, 10)], materials=np.arange(2), fill_rule="NONZERO")
    mesh = terraced(shape, [2.0, 4.0], draft=HALF)
    lower = frustums(10, [0, 1], [0, 2]) + 10 * 2 * 9
    check_solid(mesh, lower + frustums(10, [1, 2], [2, 4]))
    check_normals(mesh)


def test_buildings_of_many_heights_each_lean_by_their_own():
    heights = np.linspace(1, 6, 7)
    shape = outline([box(11 * k, 0, 11 * k + 10, 10) for k in range(7)], materials=np.arange(7))
    mesh = terraced(shape, heights, draft=HALF)
    check_solid(mesh, sum(frustums(10, [0, height / 2], [0, height]) for height in heights))
    assert len(mesh.vertices) == 7 * 8


def test_leaning_faces_are_walls_with_their_own_normals_and_even_uvs():
    mesh = fill([SQUARE * 10], thickness=4, draft=HALF, faces="QUADS", part_materials=True, **CHAMFER)
    assert np.bincount(mesh.parts).tolist() == [1, 4, 4, 1]
    areas = face_areas(mesh, mesh.vertices[mesh.corners])
    own = areas / np.linalg.norm(areas, axis=1, keepdims=True)
    assert own[mesh.parts == SolidPart.WALL, 2] == pytest.approx(0.2**0.5)
    assert mesh.normals == pytest.approx(own.repeat(4, axis=0), abs=1e-6)
    check_uvs(mesh)


def test_a_round_bevel_runs_smoothly_out_of_a_slight_draft():
    mesh = fill([circle(5)], thickness=4, draft=5, bevel=1)
    is_above_back = mesh.vertices[mesh.corners, 2] > 0
    at_vertex = np.zeros((len(mesh.vertices), 3))
    at_vertex[mesh.corners] = mesh.normals
    assert np.abs(at_vertex[mesh.corners] - mesh.normals)[is_above_back].max() < 1e-4


@pytest.mark.parametrize("angle", [1e-300, 1e-7, 1e-3])
def test_the_slightest_draft_is_no_error(angle):
    check_solid(fill([SQUARE + 100], thickness=1, draft=angle), 1, rel=1e-3)


def test_without_thickness_it_stays_a_sheet():
    assert triangulate([SQUARE], draft=10).vertices.shape == (4, 2)


def test_a_batch_gives_what_each_shape_does_alone():
    shapes, options = [[circle(3)], [SQUARE * 40], [box(0, 0, 9, 0.3)]], {"thickness": 2, "draft": 12}
    for rings, result in zip(shapes, triangulate_many(shapes, **options), strict=True):
        assert volume(result) == pytest.approx(volume(triangulate(rings, **options)), rel=1e-12)


@pytest.mark.parametrize("angle", [-1, 60.1, math.nan])
def test_an_angle_out_of_range_is_refused(angle):
    with pytest.raises(ValueError, match="draft must be an angle from 0 to 60 degrees"):
        triangulate([SQUARE], thickness=1, draft=angle)


def test_a_terrace_that_only_swells_has_no_wall_to_lean():
    shape = outline([box(0, 0, 1, 1), box(1, 0, 2, 1)], materials=[0, 1])
    leaning, upright_walls = (
        terraced(shape, [0, 0.1], inflate=1, both_sides=True, draft=each) for each in (10, 0)
    )
    check_solid(leaning, volume(upright_walls), rel=0.12)
    assert volume(leaning) < volume(upright_walls)
