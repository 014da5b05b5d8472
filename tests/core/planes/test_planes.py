import numpy as np
import pytest

from addon.core import OutlineError, triangulate
from tests.core.checks import rim_length, rotation
from tests.core.meshes import SQUARE, area, circle, tilted, triangle_areas

WASHER = [SQUARE * 4 - 2, SQUARE * 2 - 1]


def lifted(ring, height=0.0):
    return np.column_stack([ring, np.zeros(len(ring)) + height])


def normals(result):
    vectors = triangle_areas(result)
    return np.unique((vectors / np.linalg.norm(vectors, axis=1)[:, None]).round(3) + 0, axis=0).tolist()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("offset", "dtype"), [(0, np.float32), (1e4, np.float32), (1e7, np.float64)])
def test_any_tilt_and_offset_gives_the_points_back(seed, offset, dtype):
    rings = [tilted(ring, seed, offset).astype(dtype) for ring in WASHER]
    result = triangulate(rings)
    assert result.vertices.tobytes() == np.concatenate(rings).tobytes()
    assert area(result) == pytest.approx(12, rel=1e-3)
    normal = triangle_areas(result).sum(axis=0)
    assert max(normal * (1, -1, 1), key=abs) > 0


@pytest.mark.parametrize(
    ("axes", "front"), [((0, 1, 2), [0, 0, 1]), ((0, 2, 1), [0, -1, 0]), ((2, 0, 1), [1, 0, 0])]
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_side_does_not_depend_on_direction(axes, front, step):
    assert normals(triangulate([lifted(SQUARE, 3)[::step, axes]])) == [front]


@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_abutting_rectangles_hold_together_at_any_tilt(quality):
    for seed in range(60):
        result = triangulate(
            np.float32([tilted(ring, seed, 5) for ring in [SQUARE * (1, 3), SQUARE + 1]]), quality=quality
        )
        assert rim_length(result) == pytest.approx(10, abs=1e-4)
        assert np.linalg.norm(triangle_areas(result), axis=1).min() > 0.01


def test_corners_a_step_apart_on_a_tilted_plane_are_one():
    for seed in range(20):
        left, right = np.float32([tilted(ring, seed, 5) for ring in [SQUARE, SQUARE + np.array([1, 0])]])
        assert rim_length(triangulate([left, np.nextafter(right, np.float32(9))])) == pytest.approx(
            6, abs=1e-4
        )


def test_each_side_of_a_box_is_filled_on_its_own_plane():
    sides = [
        np.roll(lifted(ring, height), k, axis=1) for k in range(3) for height in (-2, 2) for ring in WASHER
    ]
    assert area(triangulate(sides)) == 72
    assert area(triangulate([(ring @ rotation(3)).astype(np.float32) for ring in sides])) == pytest.approx(72)


@pytest.mark.parametrize("turn", [np.eye(3), rotation(2)])
def test_flat_rings_on_close_parallel_planes_stay_separate(turn):
    assert area(triangulate([lifted(WASHER[0]) @ turn, lifted(WASHER[1], 0.01) @ turn])) == pytest.approx(20)


def test_a_shallow_fold_is_kept():
    result = triangulate([[(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(1, 0, 0), (1, 1, 0.1), (0, 1, 0)]])
    assert len(result.vertices) == 6
    assert [0, 0, 1] in normals(result)


@pytest.mark.parametrize("turn", [np.eye(3), rotation(4)])
def test_a_wavy_washer_keeps_its_hole_and_its_points(turn):
    rings = [lifted(ring, 0.05 * np.sin(5 * ring[:, 0])) @ turn for ring in (circle(1, 40), circle(0.5, 30))]
    result = triangulate(rings)
    assert np.array_equal(result.vertices, np.concatenate(rings))
    assert abs(triangle_areas(result).sum(axis=0) @ turn[2]) == pytest.approx(0.75 * np.pi, rel=0.01)


def test_a_slightly_tipped_hole_is_still_a_hole():
    assert area(triangulate([lifted(WASHER[0]), lifted(WASHER[1], 0.02 * WASHER[1][:, 0])])) == pytest.approx(
        12, 0.01
    )


def test_a_narrow_strip_that_sags_is_not_seen_from_the_side():
    x = np.linspace(-5, 5, 21)
    strip = np.vstack([np.column_stack([x, 0 * x]), np.column_stack([-x, 0 * x + 0.1])])
    assert triangle_areas(triangulate([lifted(strip, 0.02 * strip[:, 0] ** 2)]))[:, 2].sum() == pytest.approx(
        1
    )


def test_rings_on_one_plane_share_a_uv_square_beside_another_plane():
    wall = lifted(SQUARE, 9)[:, ::-1]
    result = triangulate([ring @ rotation(5) for ring in (lifted(SQUARE), wall, lifted(SQUARE + 3))])
    first = result.uvs[result.source[result.corners] < 4]
    assert np.ptp(first, axis=0).max() < 0.5


def test_far_from_flat_is_refused_with_the_place():
    saddle = lifted(SQUARE, np.array([0, 1, 0, 1]) * 0.8)
    with pytest.raises(OutlineError, match=r"far from flat: the point at \(.*limit is 10%") as caught:
        triangulate([saddle])
    assert len(caught.value.points) == 4


@pytest.mark.parametrize("seed", range(10))
def test_points_in_line_at_a_tilt_have_no_area(seed):
    with pytest.raises(OutlineError, match="no area"):
        triangulate(
            np.float32([tilted(ring, seed, 3) for ring in [[(0, 0), (0.3, 0), (1, 0), (2.1, 0), (1.7, 0)]]])
        )


def test_flat_rings_that_lean_on_each_other_in_a_chain_keep_their_own_planes():
    turns = [(np.cos(angle), np.sin(angle)) for angle in np.arange(5) * 0.5]
    rings = [
        lifted(circle(1 - 0.01 * k, 8)) @ [(1, 0, 0), (0, c, s), (0, 0, 0)] for k, (c, s) in enumerate(turns)
    ]
    assert len(triangulate(rings).triangles) == 5 * 6


def test_a_hole_in_the_top_of_a_low_dome_is_a_hole():
    rings = [
        lifted(ring, -0.1 * (ring**2).sum(axis=1)) for ring in (circle(1, 40) * (1, 0.9), circle(0.2, 12))
    ]
    assert len(triangulate(rings).triangles) == 52


def test_the_uneven_ends_of_a_short_tube_stay_separate():
    ring = circle(1, 40)
    assert (
        len(triangulate([lifted(ring, z + 0.01 * np.sin(7 * ring[:, 0])) for z in (0, 0.15)]).triangles) == 76
    )


@pytest.mark.parametrize("turn", [np.eye(3), rotation(6)])
@pytest.mark.parametrize("unevenness", [0, 0.001])
@pytest.mark.parametrize(("height", "slant"), [(0.05, 0.02), (0.15, 0.1), (0.3, 0.2), (0.3, 0.02)])
@pytest.mark.parametrize("radii", [(1,), (1, 0.6)])
def test_the_square_and_slanted_ends_of_a_short_tube_stay_separate(radii, height, slant, unevenness, turn):
    rims = [circle(radius, 40) for radius in radii]
    rings = [
        lifted(rim, top * (height + slant * rim[:, 0]) + unevenness * np.sin(7 * rim[:, 1])) @ turn
        for rim in rims
        for top in (0, 1)
    ]
    end = 20 * np.sin(np.pi / 20) * (1 - sum(radius**2 for radius in radii[1:]))
    assert np.abs(triangle_areas(triangulate(rings)) @ turn[2]).sum() == pytest.approx(2 * end, rel=1e-3)


@pytest.mark.parametrize("angle", [0.05, 0.2, 0.5])
def test_flat_washers_that_cut_through_each_other_keep_their_own_planes(angle):
    tip = [(np.cos(angle), 0, np.sin(angle)), (0, 1, 0)]
    rings = [*map(lifted, WASHER), *((0.9 * ring + (0, 0.8)) @ tip for ring in WASHER)]
    assert area(triangulate(rings)) == pytest.approx(12 * (1 + 0.9**2))


def test_a_tipped_hole_may_touch_the_ring_around_it_and_hold_an_island():
    hole = np.array([(-2, -2), (1, 0), (0, 1)])
    tipped = [lifted(ring, 0.01 * (ring[:, 0] + 2)) for ring in (hole, SQUARE * 0.25)]
    result = triangulate([lifted(WASHER[0]), *tipped])
    assert triangle_areas(result)[:, 2].sum() == pytest.approx(16 - 2.5 + 0.25**2)


@pytest.mark.parametrize("angle", np.arange(8) / 10)
def test_square_rims_make_a_frame_only_if_one_lies_within_the_other(angle):
    rim = (SQUARE - 0.5) @ [(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))]
    for scale, height, expected in ((0.9, 0, 1 - 0.9**2), (1, 0.02, 2)):
        result = triangulate([lifted(rim, 0.01 * rim[:, 1]), lifted(scale * rim, height + 0.03 * rim[:, 0])])
        assert triangle_areas(result)[:, 2].sum() == pytest.approx(expected)
