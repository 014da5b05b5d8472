"""Roofs lie at their pitch, and neither unseen detail nor a junction marks a bevel or a roof."""

import numpy as np
import pytest
import shapely

from tests.core.meshes import box, circle, fill, triangle_areas, volume
from tests.core.slopes import check_heights, check_normals, check_unfolded, roof_profile

HOUSE = [(0, 0), (6.5, 0), (6.5, -1), (10, -1), (10, -0.5), (13.5, -0.5), (13.5, 5), (16.5, 5), (16.5, 12)]
HOUSE = np.array([*HOUSE, (12, 12), (12, 7.5), (0, 7.5)])
ELL = np.array([(0, 0), (20, 0), (20, 10), (10, 10), (10, 20), (0, 20)], float)
SLOPES = [{"roof_pitch": 45}, {"bevel": 1}, {"bevel": 0.25, "bevel_segments": 8}]


def turned(points, angle):
    return points @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def rings_of(region):
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(region))]


def share_off_pitch(mesh, pitch, degrees):
    x, y, z = triangle_areas(mesh).T
    is_off = np.abs(np.degrees(np.arctan2(np.hypot(x, y), z)) - pitch) > degrees
    return z[is_off & (z > 0)].sum() / z[z > 0].sum()


def seen_from_above(mesh, points):
    """The height and the shading normal of the front over each point."""
    is_front = triangle_areas(mesh)[:, 2] > 0
    corners = mesh.vertices[mesh.triangles[is_front]].astype(float)
    point, face = shapely.STRtree(shapely.polygons(corners[..., :2])).query(
        shapely.points(points), "intersects"
    )
    face = face[np.unique(point, return_index=True)[1]]
    plans = np.dstack([corners[face, :, :2], np.ones((len(face), 3))]).transpose(0, 2, 1)
    weights = np.linalg.solve(plans, np.column_stack([points, np.ones(len(points))])[..., None])
    normals = (weights * mesh.normals.reshape(-1, 3, 3)[is_front][face]).sum(axis=1)
    return (weights[..., 0] * corners[face, :, 2]).sum(axis=1), normals / np.linalg.norm(normals, axis=1)[
        :, None
    ]


def degrees_between(normals, others):
    return np.degrees(np.arccos((normals * others).sum(axis=-1).clip(-1, 1)))


def points_in(region, count=1500):
    points = np.random.default_rng(0).uniform(region.bounds[:2], region.bounds[2:], (count, 2))
    return points[shapely.contains_xy(region, *points.T)]


@pytest.mark.parametrize(("pitch", "angle", "scale"), [(45, 0, 1), (20, 0.7, 0.01), (65, 2.1, 300)])
def test_a_house_has_a_plane_for_each_wall(pitch, angle, scale):
    mesh = fill([turned(HOUSE, angle) * scale], roof_pitch=pitch)
    assert share_off_pitch(mesh, pitch, 0.01) == 0
    assert (mesh.vertices[:, 2] > 0).sum() <= len(HOUSE) - 2


def test_a_chamfer_on_a_house_is_flat_too():
    mesh = fill([HOUSE], thickness=5, bevel=5, bevel_segments=1)
    assert share_off_pitch(mesh, 45, 0.01) == 0


@pytest.mark.parametrize("towers", [0, 2])
def test_buildings_with_wings_and_towers_lie_at_their_pitch(towers):
    random = np.random.default_rng(towers)
    for _ in range(40):
        plan = shapely.box(0, 0, 14, 9)
        for corner, sides in zip(random.uniform(-2, 9, (5, 2)), random.uniform(1, 8, (5, 2)), strict=True):
            plan |= shapely.Polygon(turned(box(0, 0, *sides), random.choice([0, 0, 0.02, 0.8])) + corner)
        for _ in range(towers):
            centre = plan.boundary.interpolate(random.uniform(), normalized=True)
            plan |= centre.buffer(random.uniform(1, 5), quad_segs=8)
        assert share_off_pitch(fill(rings_of(plan), roof_pitch=45), 45, 1) < 3e-4


@pytest.mark.parametrize("slopes", [{"roof_pitch": 45}, {"bevel": 1.5}], ids=str)
def test_a_curved_stem_has_no_ledge_where_a_thin_stroke_joins_it(slopes):
    angles = np.linspace(-0.2, 0.2, 41)
    arc = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    inner = arc * np.where(angles > 0, 19.98, 20)[:, None]
    ring = np.vstack([inner[:20], [(24, inner[19, 1]), (24, inner[21, 1])], inner[21:], arc[::-1] * 17])
    points = points_in(shapely.box(18.7, -1.5, 19.6, 1.5), 3000)
    _, normals = seen_from_above(fill([ring], thickness=2, **slopes), points)
    assert np.abs(normals[:, 1]).max() < 0.1


# Each takes the place of one point, and is given along and across the edge that arrives there.
DETAILS = {
    "step in": [0, 1j],
    "step out": [0, -1j],
    "near duplicate": [0, 0.7 + 0.4j],
    "back-track": [0, -1 + 0.2j],
    "overshoot": [1 - 0.3j, 0],
    "spike": [-0.2, -1j, 0.2],
    "notch": [-0.2, 1j, 0.2],
    "curl": [1, 0.5 + 0.7j, 0.4 - 0.5j],
}
PLACES = {
    "curve": (circle(10, 64), 5),
    "fine curve": (circle(12, 400) * [1, 0.6], 90),
    "edge": (np.insert(ELL, 1, (7, 0), axis=0), 1),
    "convex": (ELL, 2),
    "reflex": (ELL, 3),
}


def with_detail(ring, at, detail, size):
    """The ring, which then begins in the middle of the detail."""
    xy = np.roll(ring @ [1, 1j], -at)
    heading = (xy[0] - xy[-1]) / abs(xy[0] - xy[-1])
    xy = np.roll(np.append(xy[0] + np.array(detail) * heading * size, xy[1:]), -1)
    return np.stack([xy.real, xy.imag], axis=1)


@pytest.mark.parametrize("slopes", SLOPES, ids=str)
@pytest.mark.parametrize("place", PLACES)
def test_detail_too_small_to_see_changes_neither_shape_nor_shading(place, slopes):
    ring, at = PLACES[place]
    near = shapely.Polygon(ring).buffer(-0.01) & shapely.Point(ring[at]).buffer(3 * slopes.get("bevel", 2))
    points = points_in(near)
    heights, normals = seen_from_above(fill([ring], thickness=2, **slopes), points)
    for name, detail in DETAILS.items():
        mesh = fill([with_detail(ring, at, detail, 0.001)], thickness=2, **slopes)
        found_heights, found_normals = seen_from_above(mesh, points)
        assert np.abs(found_heights - heights).max() < 0.005, name
        # A point right on a ridge may fall on its other side.
        assert (degrees_between(found_normals, normals) > 2).mean() < 0.005, name


@pytest.mark.parametrize("detail", DETAILS)
def test_a_speck_that_must_be_kept_leaves_no_shard(detail):
    ring = circle(10, 64)
    mesh = fill([with_detail(ring, 5, DETAILS[detail], 0.008)], roof_pitch=45)
    assert volume(mesh) == pytest.approx(volume(fill([ring], roof_pitch=45)), rel=2e-3)


@pytest.mark.parametrize("edge", [0.0001, 0.001, 0.005])
@pytest.mark.parametrize("turns", [(45, 45), (21, 61), (93, 35), (59, 74), (99, 4)], ids=str)
def test_a_reflex_corner_that_a_speck_splits_is_mitred_no_further_than_its_sharper_half(turns, edge):
    first, second = np.exp(-1j * np.radians(np.cumsum(turns)))
    notch = np.array([-6, 0, edge * first, 6 * second])
    ring = np.append(notch, [6 * second - 12j, 20 - 20j, 20 + 20j, -6 + 20j])
    region = shapely.Polygon(np.stack([ring.real, ring.imag], axis=1))
    mesh = fill(rings_of(region), thickness=1, roof_pitch=45)
    check_normals(mesh)
    round_the_corner = 2 * np.exp(1j * np.radians(np.linspace(90, 90 - sum(turns), 200)))
    heights, _ = seen_from_above(mesh, np.stack([round_the_corner.real, round_the_corner.imag], axis=1))
    assert heights.min() == pytest.approx(1 + 2 * np.cos(np.radians(max(turns)) / 2), abs=0.02)
    assert heights.max() == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize("angle", [0.3, 0.31, 0.33, 2])
def test_a_hole_that_all_but_touches_a_fine_curve_raises_no_spike(angle):
    hole = turned(np.array([(9.9999, 0), (9.9, 0.05), (9.9, -0.05)]), angle)
    mesh = fill([circle(10, 4000), hole, circle(12, 64), circle(15, 64)], roof_pitch=45)
    assert mesh.vertices[:, 2].max() == pytest.approx(9.95, abs=0.002)


@pytest.mark.parametrize("steps", [10_000, 10_500])
def test_a_staircase_about_as_fine_as_the_thinning_keeps_one_ridge_to_a_step(steps):
    stairs = np.arange(2 * steps + 1)
    ring = np.vstack([np.stack([(stairs + 1) // 2, stairs // 2], axis=1), [(0, steps)]])
    assert len(fill([ring], roof_pitch=45).vertices) <= 2 * len(ring)


def branch(degrees, length):
    """A stem 4 wide with its right side at x = 0, and a thin stroke that leaves it upward at this angle."""
    heading = np.array([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    stroke = shapely.LineString([-heading, length * heading]).buffer(0.2, cap_style="flat")
    return shapely.box(-4, -20, 0, 20) | stroke


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("degrees", [12, 25, 45])
@pytest.mark.parametrize("length", [5, 60])
def test_a_stroke_that_joins_at_a_sharp_angle_leaves_the_stem_flat(degrees, length, mirror):
    region = shapely.transform(branch(degrees, length), lambda xy: xy * [1, mirror])
    mesh = fill(rings_of(region), thickness=1, roof_pitch=45)
    check_heights(check_unfolded(mesh, region), region, roof_profile(1, 45), 2)
    check_normals(mesh)
    points = points_in(shapely.box(-1.9, -5, -1.1, 5))
    heights, normals = seen_from_above(mesh, points)
    assert heights == pytest.approx(1 - points[:, 0], abs=1e-4)
    assert degrees_between(normals, np.array([1, 0, 1]) / 2**0.5).max() < 0.1


@pytest.mark.parametrize("slopes", [{"roof_pitch": 45}, {"bevel": 2}], ids=str)
@pytest.mark.parametrize("gap", [0.3, 1.5, 3])
def test_a_sharp_fork_has_one_valley_and_no_other_crease(gap, slopes):
    fork = np.array([(-9, -9), (9, -9), (9, 8), (gap, 8), (0, 0), (-gap, 8), (-9, 8)])
    round_the_tip = turned(circle(1, 720), np.radians(90.25))[60:-60]
    _, normals = seen_from_above(fill([fork], thickness=2, **slopes), round_the_tip)
    (crease,) = np.flatnonzero(degrees_between(normals[1:], normals[:-1]) > 3)
    assert round_the_tip[crease] == pytest.approx([0, -1], abs=0.01)
