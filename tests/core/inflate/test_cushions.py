"""Cushions are closed, never pinched, and of one topology, with whatever else the options ask."""

from functools import reduce

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core.api import triangulate_many
from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.core.pipeline import fill_combined
from tests.core.meshes import (
    SQUARE,
    TILT,
    box,
    check_faces,
    circle,
    edge_lengths,
    face_areas,
    fill,
    outline,
    terraced,
    tilted,
    volume,
)
from tests.core.slopes import check_normals, shadows
from tests.core.topology import verify_as_stl

STAR = circle(1, 10) * np.tile([1, 0.3], 5)[:, None]
FRAME = [box(0, 0, 2, 1), circle(0.3, 24, (0.5, 0.5))]
SHAPES = {
    "star": [STAR],
    "frame": FRAME,
    "hairline": [box(0, 0, 1, 0.001)],
    "needle": [np.array([(0, 0), (1, 0), (1, 0.004)])],
    "touching": [SQUARE, box(1, 1, 2, 2), np.array([(0, 0), (0.6, 0.3), (0.3, 0.6)])],
    "speck": [box(-1e6, -1e6, 1e6, 1e6), STAR * 1e-3],
    "neck": [np.array([(0, 0), (1, 0.49), (2, 0), (2, 1), (1, 0.5), (0, 1)])],
}


def check_closed(mesh):
    check_faces(mesh, closed=True)
    verify_as_stl(mesh.vertices, mesh.triangles)
    check_normals(mesh)


def check_balloon(mesh, rings):
    """It covers its region once from each side, and is as high as the half sphere on any disc in that."""
    check_closed(mesh)
    region = reduce(
        shapely.symmetric_difference, [shapely.Polygon(ring.astype(np.float32)) for ring in rings]
    )
    corners, size = mesh.vertices[mesh.triangles].astype(float), np.ptp(np.vstack(rings), axis=0).max()
    assert np.abs(shadows(corners)).sum() / 2 == pytest.approx(region.area, abs=1e-6 * size * region.length)
    middles = corners.mean(axis=1)
    depths = shapely.distance(shapely.points(middles[:, :2]), region.boundary)
    assert (np.abs(middles[:, 2]) >= 0.9 * depths - 1e-4 * size).all()


def top(mesh, place, within=0.1):
    return mesh.vertices[np.linalg.norm(mesh.vertices[:, :2] - place, axis=1) < within, 2].max()


@pytest.mark.parametrize("name", SHAPES)
def test_a_balloon_is_closed_and_never_pinched(name):
    check_balloon(fill(SHAPES[name], inflate=1, both_sides=True), SHAPES[name])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.floats(0.05, 1), min_size=3, max_size=30))
def test_any_star_shaped_outline_makes_a_balloon(radii):
    rings = [circle(1, len(radii)) * np.array(radii)[:, None]]
    check_balloon(fill(rings, inflate=1, both_sides=True), rings)


def test_a_long_strip_has_the_section_of_an_ellipse():
    x, y, z = fill([box(-20, -1, 20, 1)], inflate=0.5).vertices.T
    middle = (np.abs(x) < 12) & (z > 0)
    np.testing.assert_allclose(z[middle], 0.5 * np.sqrt(2 * (1 - y[middle] ** 2)), atol=0.01)


@pytest.mark.parametrize("faces", ["TRIANGLES", "ALL_QUADS"])
@pytest.mark.parametrize("width", [0.02, 0.005, 0.001])
def test_a_long_thin_stroke_is_no_higher_than_it_is_wide(width, faces):
    mesh = fill([SQUARE], stroke=width, inflate=1, faces=faces)
    assert 0.7 < mesh.vertices[:, 2].max() / width < 0.85  # the root of a half, and more at the corners


def test_a_small_island_beside_a_large_one_is_as_round():
    mesh = fill([circle(100), circle(0.1, 48, (101, 0))], inflate=1, both_sides=True)
    radii = np.linalg.norm(mesh.vertices[mesh.vertices[:, 0] > 100.5] - (101, 0, 0), axis=1)
    np.testing.assert_allclose(radii, 0.1, rtol=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"both_sides": True, "faces": "QUADS"},
        {"thickness": 0.2, "faces": "NGONS"},
        {"thickness": 0.2, "bevel": 0.05, "both_sides": True},
        {"thickness": 0.2, "draft": 20, "bevel": 0.05, "bevel_points": [(0, 1), (1, 1), (1, 0)]},
        {"max_edge": 0.15, "min_angle": 20},
        {"stroke": 0.2, "offset": 0.05},
        {"base": 0.1, "base_margin": 0.1},
        {"base": 1.5, "base_margin": 0.1, "relief": "ENGRAVE"},
        {"base": 1.5, "relief": "INLAY", "thickness": 0.1},
        {"faces": "ALL_QUADS", "both_sides": True},
    ],
    ids=str,
)
def test_the_topology_is_the_same_from_next_to_nothing_up(options):
    low, high = (fill([tilted(ring) for ring in FRAME], inflate=each, **options) for each in (1e-6, 1.5))
    np.testing.assert_array_equal(low.corners, high.corners)
    check_closed(high)
    verify_as_stl(low.vertices, low.triangles)
    gain = volume(high) - volume(low)
    assert {"ENGRAVE": gain < -0.1, "INLAY": abs(gain) < 1e-3}.get(options.get("relief"), gain > 0.05)


def test_it_stands_above_the_thickness_and_inside_the_bevel():
    mesh = fill([circle(1, 96)], thickness=0.3, bevel=0.2, inflate=1)
    assert mesh.vertices[:, 2].min() == 0
    above = mesh.vertices[mesh.vertices[:, 2] > 0.301]
    np.testing.assert_allclose(np.linalg.norm(above - (0, 0, 0.3), axis=1), 0.8, rtol=0.01)


def test_it_runs_smoothly_into_its_wall_and_is_shaded_flat_when_it_is_low():
    capsule = fill([circle()], thickness=0.5, inflate=1, both_sides=True)
    points = capsule.vertices[capsule.corners]
    outward = points - np.clip(points, 0, 0.5) * (0, 0, 1)
    outward /= np.linalg.norm(outward, axis=1)[:, None]
    assert (outward * capsule.normals).sum(axis=1).min() > np.cos(np.radians(1))
    assert np.abs(fill([circle()], inflate=0.001).normals[:, 2]).min() > 0.999


def test_a_tilted_plane_has_the_same_volume():
    turned = fill([tilted(STAR)], inflate=1)
    assert volume(turned) == pytest.approx(volume(fill([STAR], inflate=1)), rel=0.01)
    assert np.abs(((turned.vertices - (3, -2, 1)) @ TILT.T)[:, 2]).max() > 0.3


def test_max_edge_makes_it_finer_and_holds_in_space():
    coarse, fine = (fill(FRAME, inflate=1, both_sides=True, max_edge=each) for each in (0, 0.08))
    assert edge_lengths(fine).max() <= 0.08 < edge_lengths(coarse).max()
    assert volume(fine) == pytest.approx(volume(coarse), rel=0.03)


def test_colours_stay_in_place_and_change_neither_shape_nor_shading():
    halves = outline([circle(1, 64)[:33], circle(1, 64)[[*range(32, 64), 0]]], materials=[0, 1])
    ball = fill(halves, inflate=1, both_sides=True)
    check_closed(ball)
    assert volume(ball) == pytest.approx(4 / 3 * np.pi, rel=0.015)
    middles = ball.vertices[ball.triangles].mean(axis=1)
    assert middles[ball.materials == 0, 1].min() >= 0 >= middles[ball.materials == 1, 1].max()
    outward = ball.vertices[ball.corners] / np.linalg.norm(ball.vertices[ball.corners], axis=1)[:, None]
    assert (outward * ball.normals).sum(axis=1).min() > np.cos(np.radians(1.5))


def test_a_picture_stays_where_it_lay():
    mesh = fill(outline([STAR], uvs=STAR * 0.5 + 0.5), inflate=1, both_sides=True)
    np.testing.assert_allclose(mesh.uvs, mesh.vertices[mesh.corners, :2] * 0.5 + 0.5, atol=1e-6)


@pytest.mark.parametrize("faces", ["TRIANGLES", "NGONS", "ALL_QUADS"])
def test_kept_lines_are_seams_and_loose_points_stay(faces):
    lines = [box(0, 0, 2, 1), np.array([(1, 0), (1, 1)]), np.array([(0.5, 0.5)])]
    shape = outline(lines, closed=[True, False, False])
    quilt = fill(shape, inflate=1, both_sides=True, keep_lines=True, faces=faces)
    check_closed(quilt)
    assert np.abs(quilt.vertices[quilt.vertices[:, 0] == 1, 2]).max() < 1e-4
    assert top(quilt, (0.5, 0.5), 1e-6) == pytest.approx(0.5428, rel=0.03)  # the root of 4 * 0.07367
    assert volume(quilt) == pytest.approx(2 * volume(fill([SQUARE], inflate=1, both_sides=True)), rel=0.05)


def test_a_line_that_ends_inside_is_a_seam_too():
    shape = outline([box(0, 0, 2, 1), np.array([(0.7, 0.5), (1.3, 0.5)])], closed=[True, False])
    quilt = fill(shape, inflate=1, keep_lines=True)
    check_closed(quilt)
    assert quilt.vertices[quilt.on_line, 2].max() < 1e-4 < 0.3 < top(quilt, (0.3, 0.5))


def test_each_terrace_swells_by_itself():
    mesh = terraced(outline([SQUARE, box(1, 0, 2, 1)], materials=[0, 1]), [0.1, 0.4], inflate=1)
    check_closed(mesh)
    assert [top(mesh, (x, 0.5)) for x in (0.5, 1.5)] == pytest.approx([0.6428, 0.9428], rel=0.02)


def test_a_drafted_stack_may_leave_a_terrace_as_thin_as_rounding():
    star = circle(0.5, 10) * np.tile([1, 0.4], 5)[:, None]
    rings = [(circle(0.6, 48), 0, 0), (star, 0.3, 0.05), (box(-0.4, -0.1, 0, 0.1), 0, 0.1)]
    levels = [
        outline([np.pad(ring.astype(np.float32), [(0, 0), (0, 1)]) + np.float32([x, 0, z])])
        for ring, x, z in rings
    ]
    check_closed(fill_combined(levels, "abc", "STACK", Options(thickness=0.1, draft=20, inflate=1)))


def test_n_gons_stay_on_what_is_flat():
    mesh = fill([circle()], inflate=1, faces="NGONS")
    is_large = np.diff(mesh.face_starts) > 4
    assert is_large.sum() == 1
    assert face_areas(mesh, mesh.vertices[mesh.corners])[is_large, 2] == pytest.approx(-np.pi, rel=0.01)


def test_a_batch_changes_no_shape():
    shapes = [[STAR], FRAME, [circle(1e-3)]]
    for together, shape in zip(triangulate_many(shapes, inflate=1), shapes, strict=True):
        (alone,) = triangulate_many([shape], inflate=1)
        np.testing.assert_array_equal(together.triangles, alone.triangles)
        np.testing.assert_allclose(together.vertices, alone.vertices, atol=1e-9)


@pytest.mark.parametrize("base", [0.5, 1.213, 1.218])
def test_an_engraving_that_would_break_through_is_refused_with_a_value_that_fits(base):
    hollow = {"base": base, "base_margin": 0.2, "relief": "ENGRAVE"}
    with pytest.raises(OutlineError, match=rf"through its base of {base}.*lower inflate to") as refusal:
        fill([circle()], inflate=2, **hollow)
    advised = float(refusal.value.cause.split()[-1])
    assert advised == pytest.approx(base, rel=0.015)
    check_closed(fill([circle()], inflate=advised, **hollow))


def test_too_fine_a_mesh_is_refused_before_it_is_made():
    with pytest.raises(OutlineError, match=r"max_edge of 0\.002 would make about"):
        fill([circle()], inflate=1, max_edge=0.002)
