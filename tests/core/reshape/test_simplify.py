"""`simplify` moves the outline by less than asked, and keeps what touches together."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tests.core.meshes import area, box, check_sheet, circle, fill, in_space, outline, region, tilted


def rough(radius, count, noise, seed=0):
    return circle(radius, count) * (1 + np.random.default_rng(seed).uniform(-noise, noise, (count, 1)))


def dense(ring, step):
    return shapely.get_coordinates(shapely.segmentize(shapely.LinearRing(ring), step))[:-1]


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize("start", [0, 7, 33])
def test_only_the_corners_of_straight_runs_stay(place, start):
    ring = np.roll(dense(box(0, 0, 2, 1), 0.05), start, axis=0).repeat(2, axis=0)
    mesh = fill([place(ring)], simplify=1e-3)
    assert len(mesh.vertices) == 4
    assert area(mesh) == pytest.approx(2)


@pytest.mark.parametrize("tolerance", [0.001, 0.02, 0.3])
@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_no_point_ends_up_farther_than_the_tolerance(tolerance, scale):
    shape = outline([rough(1, 3000, 0.002) * scale])
    mesh = fill(shape, simplify=tolerance * scale)
    check_sheet(mesh)
    assert len(mesh.vertices) < 2 / tolerance
    assert np.array_equal(mesh.vertices, shape.points[mesh.source])
    assert shapely.distance(region(mesh).boundary, shapely.points(shape.points)).max() < tolerance * scale


def test_a_spike_along_the_shortcut_stays():
    mesh = fill([[(0, 0), (3, 0.001), (1, 0.002), (1, 1), (0, 1)]], simplify=0.01)
    assert mesh.vertices[:, 0].max() == 3


def test_no_ring_vanishes():
    filled = region(fill([circle(1, 100), circle(0.01, 30), circle(0.01, 30, (5, 5))], simplify=100))
    assert sorted(len(part.interiors) for part in filled.geoms) == [0, 1]


def test_a_wall_thinner_than_the_tolerance_is_not_breached():
    mesh = fill([circle(1, 500), circle(0.99, 377)], simplify=0.2)
    assert len(region(mesh).interiors) == 1
    assert len(mesh.vertices) < 150


@pytest.mark.parametrize("place", [np.asarray, tilted])
@pytest.mark.parametrize(
    "holes",
    [
        [[(0, 0), (8, 7.8), (7.8, 8)]],
        [[(5, 0), (5.1, 8), (4.9, 8)]],
        [[(5, 0), (5.1, 5), (5, 10), (4.9, 5)]],
        [[(0, 0), (5, 4.8), (5, 5)], [(5, 5), (8, 7.8), (7.8, 8)]],
    ],
    ids=["at a corner", "on a side", "on two sides", "in a chain"],
)
def test_a_narrow_hole_that_touches_the_rim_stays(holes, place):
    mesh = fill([place(ring) for ring in (box(0, 0, 10, 10), *holes)], simplify=0.5)
    check_sheet(mesh)
    lost = sum(shapely.Polygon(hole).area for hole in holes)
    assert lost / 2 - 1e-3 <= 100 - area(mesh) <= lost + 1e-3


def test_a_hole_in_a_bulge_stays_inside():
    filled = region(fill([circle(1, 200), circle(0.01, 8, (0.9, 0.37))], simplify=0.4))
    assert len(filled.interiors) == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_shared_border_stays_shared(seed):
    border = np.stack([np.random.default_rng(seed).normal(0, 0.01, 200).cumsum(), np.linspace(0, 1, 200)], 1)
    left, right = [(-2, 1), (-2, 0), *border], [(2, 0), (2, 1), *border[::-1]]
    mesh = fill(outline([np.roll(left, 50, axis=0), right], materials=[0, 1]), simplify=0.03)
    assert area(mesh) == pytest.approx(4)
    assert len(mesh.vertices) < 40
    assert region(mesh).equals(shapely.box(-2, 0, 2, 1))


def test_a_bump_out_of_the_plane_counts():
    ring = in_space(dense(box(0, 0, 1, 1), 0.1))
    ring[5, 2] = 0.03
    assert fill([ring], simplify=0.01).vertices[:, 2].max() == np.float32(0.03)
    assert len(fill([ring], simplify=0.05).vertices) == 4


def test_a_comb_keeps_its_teeth_and_loses_the_points_along_them():
    teeth = np.stack([np.arange(4001), np.arange(4001) % 2 * 10], axis=1)
    ring = np.concatenate([teeth, [(4000, -1), (0, -1)]])
    mesh = fill([dense(ring, 6)], simplify=0.01)
    assert area(mesh) == pytest.approx(shapely.Polygon(ring).area)
    assert len(mesh.vertices) < 1.02 * len(ring)


points = st.tuples(st.integers(0, 8), st.integers(0, 8))


@given(st.lists(st.lists(points, min_size=3, max_size=12), max_size=3), st.sampled_from([0.1, 1.1, 5]))
def test_any_rings_stay_clean(rings, tolerance):
    check_sheet(fill([box(20, 20, 30, 30), *rings], simplify=tolerance))


def test_the_notch_where_two_rings_cross_at_a_shallow_angle_stays():
    rings = [circle(1, 200), circle(1, 200, (0.3, 0.5)) * (1, 0.3) + (1.2, 0)]
    before, after = (fill(rings, fill_rule="NONZERO", simplify=tolerance) for tolerance in (0, 0.05))
    assert shapely.hausdorff_distance(region(before).boundary, region(after).boundary) < 0.05
    assert len(after.vertices) < 25


def test_points_where_abutting_rings_met_go_too():
    assert len(fill([box(0, 0, 1, 1), box(1, 0, 2, 1)], simplify=0.01).vertices) == 4
