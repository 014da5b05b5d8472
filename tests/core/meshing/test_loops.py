"""Refining a bevel or a roof divides its bands along their length only, and refines what is flat."""

import numpy as np
import pytest
import shapely

from tests.core.meshes import (
    SQUARE,
    box,
    check_faces,
    check_solid,
    circle,
    edge_lengths,
    face_areas,
    fill,
    in_space,
    outline,
    tilted,
    volume,
)
from tests.core.slopes import check_heights, check_unfolded, round_profile

FRONT, BEVEL, WALL, BACK = range(4)
ELL = np.array([(0, 0), (2, 0), (2, 0.5), (0.5, 0.5), (0.5, 2), (0, 2)])
SHAPES = {
    "square": [SQUARE],
    "bar": [box(0, 0, 3, 0.4)],
    "ell": [ELL],
    "washer": [circle(1, 9), circle(0.4, 40)],
    "triangle": [circle(1, 3)],
}
REFINED = [{"max_edge": 0.1}, {"min_angle": 25}, {"max_edge": 0.3, "min_angle": 28}]


def least_angles(mesh, part):
    xy = mesh.vertices[mesh.corners.reshape(-1, 3)[mesh.parts == part], :2] @ [1, 1j]
    sides = np.roll(xy, -1, axis=1) - xy
    return np.degrees(np.abs(np.angle(-sides / np.roll(sides, 1, axis=1)))).min(axis=1)


@pytest.mark.parametrize("place", [in_space, tilted])
@pytest.mark.parametrize("refined", REFINED, ids=str)
@pytest.mark.parametrize("bevel", [0.03, 0.12])
@pytest.mark.parametrize("rings", SHAPES.values(), ids=SHAPES)
def test_the_bands_stay_quads_and_the_solid_keeps_its_shape(rings, bevel, refined, place):
    rings, options = [place(ring) for ring in rings], {"thickness": 0.2, "bevel": bevel}
    mesh = fill(rings, faces="QUADS", part_materials=True, **options, **refined)
    assert set(np.diff(mesh.face_starts)[np.isin(mesh.parts, [BEVEL, WALL])]) == {4}
    assert edge_lengths(mesh).max() <= refined.get("max_edge", np.inf)
    check_solid(mesh, volume(fill(rings, **options)), rel=1e-4)


def test_a_square_needs_few_vertices():
    assert len(fill([SQUARE], thickness=0.2, bevel=0.03, max_edge=0.1, faces="QUADS").vertices) < 1300
    assert len(fill([SQUARE], thickness=0.1, bevel=0.01, bevel_segments=12, min_angle=25).vertices) == 56
    assert len(fill([box(0, 0, 3, 1)], roof_pitch=45, min_angle=25).vertices) < 16


@pytest.mark.parametrize("rings", SHAPES.values(), ids=SHAPES)
def test_min_angle_holds_on_the_flat_top_and_the_back(rings):
    mesh = fill(rings, thickness=0.2, bevel=0.05, min_angle=25, part_materials=True)
    assert min(least_angles(mesh, FRONT).min(), least_angles(mesh, BACK).min()) > 24.99


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize(
    "options",
    [
        {"roof_pitch": 5},
        {"roof_pitch": 70, "both_sides": True},
        {"bevel": 0.4, "bevel_height": 0.02},
        {"bevel": 0.2, "bevel_profile": "STEP", "bevel_segments": 1},
    ],
    ids=str,
)
def test_no_edge_is_longer_on_any_slope(options, faces):
    rings = [ELL, [(3, 0), (5, 0.2), (3, 0.4)]]
    mesh = fill(rings, thickness=0.3, max_edge=0.1, faces=faces, **options)
    assert edge_lengths(mesh).max() <= 0.1
    check_solid(mesh, volume(fill(rings, thickness=0.3, **options)), rel=1e-4)


@pytest.mark.parametrize("faces", ["TRIANGLES", "QUADS", "NGONS"])
@pytest.mark.parametrize("refined", [{}, *REFINED], ids=str)
def test_kept_lines_and_points_show_on_both_caps(refined, faces):
    shape = outline([SQUARE, [(0.01, 0.3), (0.7, 0.3)], [(0.5, 0.7)]], closed=[True, False, False])
    mesh = fill(shape, thickness=0.2, bevel=0.05, keep_lines=True, faces=faces, **refined)
    check_faces(mesh, closed=True)
    for x, y in [(0.7, 0.3), (0.5, 0.7)]:
        for z in (0, 0.2):
            assert np.abs(mesh.vertices - (x, y, z)).max(axis=1).min() < 1e-6


@pytest.mark.parametrize("refined", REFINED, ids=str)
def test_a_border_crosses_the_bands(refined):
    shape = outline([box(0, 0, 1, 1), [(1, 0), (2, 0), (2, 1), (1, 1)]], materials=[0, 1])
    mesh = fill(shape, thickness=0.2, bevel=0.1, fill_rule="NONZERO", **refined)
    region = shapely.box(0, 0, 2, 1)
    check_heights(check_unfolded(mesh, region), region, round_profile(0.2, 0.1), 1)
    assert (mesh.materials == (mesh.vertices[mesh.triangles, 0].mean(axis=1) > 1)).all()


@pytest.mark.parametrize("place", [in_space, tilted])
@pytest.mark.parametrize("options", [{"roof_pitch": 45}, {"bevel": 0.1, "bevel_height": 2}], ids=str)
def test_no_normal_points_into_the_solid(options, place):
    steps = np.repeat(np.arange(13), 2) / 12
    staircase = np.vstack([np.column_stack([steps[1:], 1 - steps[:-1]])[::-1], [(0, 0)]])
    mesh = fill([place(staircase), place(circle(0.3, 50, (2, 0)))], max_edge=0.04, **options)
    areas = face_areas(mesh, mesh.vertices[mesh.corners]).repeat(3, axis=0)
    assert ((areas * mesh.normals).sum(axis=1) > 0.25 * np.linalg.norm(areas, axis=1)).all()


def test_a_bevel_of_the_wrong_width_fails_the_check_of_heights():
    region = shapely.Polygon(ELL)
    front = check_unfolded(fill([ELL], thickness=1, bevel=0.2, bevel_height=0.1), region)
    with pytest.raises(AssertionError, match="too low"):
        check_heights(front, region, round_profile(1, 0.1), 2)
