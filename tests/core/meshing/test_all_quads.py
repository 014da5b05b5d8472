"""Convex quads alone, with a loop along each rim and few poles."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate, triangulate_many
from addon.core.meshing.all_quads import dividing, size_limit
from addon.core.model.options import Options
from addon.core.pipeline import fill_combined
from tests.core.meshes import (
    SQUARE,
    area,
    box,
    check_faces,
    check_sheet,
    check_solid,
    check_uvs,
    circle,
    edge_lengths,
    face_areas,
    face_sizes,
    fill,
    in_space,
    outline,
    region,
    terraced,
    tilted,
    volume,
)
from tests.core.refined import corner_angles, drawing, face_edges, length_along

LETTER_T = np.array([(2, 0), (3, 0), (3, 5), (5, 5), (5, 6), (0, 6), (0, 5), (2, 5)], float)
LETTER_O = [circle(3, 240) * (0.8, 1), circle(2.2, 200) * (0.7, 1)]
LETTER_D = [
    np.vstack([circle(3, 120)[90:], circle(3, 120)[:31], [(-2, 3), (-2, -3)]]),
    np.vstack([circle(2, 120)[90:], circle(2, 120)[:31], [(-1, 2), (-1, -2)]]),
]
STAR = circle(3, 10) * np.tile([1, 0.45], 5)[:, None]
COAST = circle(3, 90) * np.random.default_rng(3).uniform(0.93, 1, (90, 1))
SHAPES = {
    "T": [LETTER_T],
    "O": LETTER_O,
    "D": LETTER_D,
    "star": [STAR],
    "coast": [COAST],
    "disc": [circle(3, 256)],
}


def quads(shape, **options):
    mesh = fill(shape, faces="ALL_QUADS", **options)
    check_convex(mesh)
    return mesh


def check_convex(mesh):
    assert set(face_sizes(mesh)) == {4}
    corners = in_space(mesh.vertices)[mesh.corners].reshape(-1, 4, 3)
    sides = np.roll(corners, -1, axis=1) - corners
    normals = face_areas(mesh, mesh.vertices[mesh.corners])
    assert (np.einsum("qkc,qc->qk", np.cross(np.roll(sides, 1, axis=1), sides), normals) > 0).all()


def valences(mesh):
    """The faces at each vertex of a sheet: on its rims, and inside."""
    edges, counts = face_edges(mesh)
    on_rim = np.isin(np.arange(len(mesh.vertices)), edges[counts == 1])
    faces = np.bincount(mesh.corners)
    return faces[on_rim], faces[~on_rim]


def polygon(rings):
    return shapely.Polygon(rings[0], rings[1:])


@pytest.mark.parametrize("name", SHAPES)
def test_a_sheet_is_well_shaped_within_max_edge_and_has_no_more_quads_than_it_needs(name):
    shape, longest = polygon(SHAPES[name]), 0.24
    mesh = quads(SHAPES[name], max_edge=longest)
    check_sheet(mesh)
    assert edge_lengths(mesh).max() <= longest
    assert region(mesh).symmetric_difference(shape).area < 0.05 * longest * shape.length
    assert (np.abs(corner_angles(mesh) - 90) > 50).reshape(-1, 4).any(axis=1).mean() < 0.06
    assert (valences(mesh)[1] != 4).sum() < (0.12 if name == "coast" else 0.03) * len(mesh.vertices)
    assert len(mesh.materials) < 4 * (shape.area / longest**2 + shape.length / longest)


@pytest.mark.parametrize("name", SHAPES)
def test_a_loop_runs_all_along_each_rim_whose_points_lie_on_the_outline(name):
    mesh = quads(SHAPES[name])
    edges, counts = face_edges(mesh)
    assert (valences(mesh)[0] == 2).all()
    on_rim = shapely.points(mesh.vertices[edges[counts == 1].ravel(), :2].astype(float))
    assert shapely.distance(polygon(SHAPES[name]).boundary, on_rim).max() < 1e-5


@pytest.mark.parametrize(("name", "poles"), [("O", 0), ("T", 8), ("disc", 4)])
def test_strokes_are_ladders_with_poles_only_at_corners(name, poles):
    assert (valences(quads(SHAPES[name]))[1] != 4).sum() == poles


@pytest.mark.parametrize("max_edge", [0, 0.3, 100])
def test_corners_stay_however_shallow(max_edge):
    ring = np.array([(0, 0), (3, -0.4), (6, 0), (6, 2), (0, 2)])
    mesh = quads([ring], max_edge=max_edge)
    assert sorted(mesh.source[mesh.source >= 0]) == [0, 1, 2, 3, 4]
    assert area(mesh) == pytest.approx(13.2)


def test_without_max_edge_the_size_follows_the_strokes():
    thin, thick = (edge_lengths(quads([box(0, 0, 10, width)])).max() for width in (0.25, 1))
    assert 3 < thick / thin < 5


def test_a_fine_rim_follows_its_curve():
    mesh = quads([circle(1, 2000)], max_edge=0.03)
    assert area(mesh) == pytest.approx(np.pi, rel=2e-4)


SOLIDS = [
    {},
    {"bevel": 0.15},
    {"bevel": 0.7, "both_sides": True},
    {"bevel": 0.2, "bevel_profile": "STEP", "bevel_segments": 2},
    {"bevel": 0.3, "bevel_points": "0,1 0.5,1 1,0", "draft": 8},
    {"roof_pitch": 40},
    {"offset": 0.2, "join": "ROUND"},
    {"stroke": 0.3},
    {"base": 2, "base_margin": 0.5, "bevel": 0.1},
    {"base": 2, "base_margin": 0.5, "relief": "ENGRAVE"},
]


@pytest.mark.parametrize("options", SOLIDS, ids=lambda options: "-".join(options))
@pytest.mark.parametrize("max_edge", [0, 0.5])
def test_a_solid_is_closed_and_has_the_volume_that_triangles_give(options, max_edge):
    rings = [tilted(ring) for ring in LETTER_D] if max_edge else LETTER_D
    mesh = quads(rings, thickness=1.5, max_edge=max_edge, **options)
    check_solid(mesh, volume(fill(rings, thickness=1.5, **options)), rel=0.01)
    assert edge_lengths(mesh).max() <= (max_edge or np.inf)
    assert mesh.smooth.all()


def test_a_bevel_on_slanted_straight_edges_has_one_row_for_each_segment():
    turned = LETTER_T @ np.array([(0.8, 0.6), (-0.6, 0.8)])
    mesh = quads([turned], thickness=1, bevel=0.2, bevel_segments=3)
    heights = np.unique(mesh.vertices[:, 2].round(4))
    assert heights[heights > 0.79] == pytest.approx(0.8 + 0.2 * np.sin(np.radians([0, 30, 60, 90])), abs=1e-4)


def test_the_ridge_of_a_curved_stroke_has_no_poles():
    mesh = quads(LETTER_O, thickness=1, roof_pitch=45)
    assert (np.bincount(mesh.corners) == 4).all()


def test_a_disc_inflates_to_a_sphere_whose_faces_do_not_depend_on_the_value():
    low, ball = (
        fill([circle(1, 256)], faces="ALL_QUADS", inflate=value, both_sides=True, max_edge=0.2)
        for value in (0.1, 1)
    )
    check_convex(ball)
    check_solid(ball, 4 / 3 * np.pi, rel=0.015)
    np.testing.assert_allclose(np.linalg.norm(ball.vertices, axis=1), 1, atol=0.01)
    np.testing.assert_array_equal(low.corners, ball.corners)
    assert edge_lengths(ball).max() <= 0.2


def test_a_draft_without_a_wall_changes_nothing():
    plain, drafted = (fill([STAR], faces="ALL_QUADS", inflate=0.3, draft=draft) for draft in (0, 10))
    np.testing.assert_array_equal(plain.vertices, drafted.vertices)


@pytest.mark.parametrize("bevel", [0, 0.05])
def test_walls_between_terraces_are_quads_too(bevel):
    shape = outline([box(0, 0, 2, 2), box(2, 0, 4, 1), box(2, 1, 4, 2)], materials=[0, 1, 2])
    mesh = terraced(shape, [1.0, 0.4, 0.7], faces="ALL_QUADS", bevel=bevel, crease=True)
    check_convex(mesh)
    check_solid(mesh, volume(terraced(shape, [1.0, 0.4, 0.7], bevel=bevel)), rel=1e-3)
    assert set(mesh.materials) == {0, 1, 2}
    if not bevel:
        check_uvs(mesh, rel=1e-4)


def test_a_sliver_where_a_border_runs_up_a_draft_does_not_swell():
    star = circle(0.5, 10) * np.tile([1, 0.4], 5)[:, None] + (0.3, 0)
    layers = [in_space(circle(0.6, 48)), in_space(star) + np.array([0, 0, 0.05])]
    options = Options(faces="ALL_QUADS", thickness=0.1, draft=20, inflate=1)
    mesh = fill_combined([outline([ring]) for ring in layers], "ab", "STACK", options)
    assert face_areas(mesh, mesh.vertices[mesh.corners])[:, 2].all()  # every wall leans


def test_rows_do_not_crowd_in_a_neck_that_has_no_room_for_them():
    mesh = fill([box(0, 0, 1, 1), circle(0.1, 4) + np.array([0.1004, 0.5])], faces="ALL_QUADS", inflate=1)
    corners = mesh.vertices[mesh.corners, :2].reshape(-1, 4, 2)
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).min() > 4e-6


def test_colours_keep_their_areas_and_share_their_border():
    mesh = quads(outline([box(-2, -2, 2, 2), circle(1, 200), circle(1, 200)], materials=[0, 0, 1]))
    check_sheet(mesh)
    areas = np.bincount(mesh.materials, face_areas(mesh, mesh.vertices[mesh.corners])[:, 2])
    assert areas == pytest.approx([16 - np.pi, np.pi], rel=0.01)
    assert length_along(mesh, shapely.box(-2, -2, 2, 2).boundary) == pytest.approx(16)
    assert (face_edges(mesh)[1] == 1).sum() == len(valences(mesh)[0])


def test_kept_lines_and_points_hold():
    lines = [[(1, 1), (3, 2)], [(0, 3), (2, 3)], [(3.2, 3.3)]]
    mesh = quads(drawing([box(0, 0, 4, 4)], lines), keep_lines=True, max_edge=0.5)
    check_sheet(mesh)
    for line in map(shapely.LineString, lines[:2]):
        assert length_along(mesh, line) == pytest.approx(line.length)
    assert (mesh.vertices[mesh.on_line, :2] == np.float32([3.2, 3.3])).all(axis=1).any()


def test_a_rim_that_is_not_flat_keeps_its_heights():
    ring = in_space(circle(1, 400))
    ring[:, 2] = 0.05 * (ring[:, 0] ** 2 - ring[:, 1] ** 2)
    x, y, z = quads([ring], max_edge=0.2).vertices.T
    error = np.abs(z - 0.05 * (x**2 - y**2))  # from the smoothest sheet on that rim
    assert error[np.hypot(x, y) > 0.999].max() < 1e-4 and error.max() < 0.005


def test_a_sliver_of_a_few_rounding_steps_is_closed():
    spike = np.array([(0, 0), (1, 0), (1, 0.5), (2, 0.5000003), (1, 0.5000006), (1, 1), (0, 1)])
    assert area(quads([spike], max_edge=0.3, crease=True)) == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize("options", [{"max_edge": 0.3}, {"thickness": 1, "bevel": 0.2}])
def test_a_shape_does_not_depend_on_its_batch(options):
    shapes = [[ring.astype(np.float32) for ring in rings] for rings in SHAPES.values()]
    for rings, result in zip(shapes, triangulate_many(shapes, faces="ALL_QUADS", **options), strict=True):
        alone = triangulate(rings, faces="ALL_QUADS", **options)
        np.testing.assert_array_equal(alone.vertices, result.vertices)
        np.testing.assert_array_equal(alone.corners, result.corners)


def test_too_many_quads_are_refused(monkeypatch):
    with pytest.raises(OutlineError, match=r"max_edge of 0\.0001 would make about"):
        fill([SQUARE], faces="ALL_QUADS", max_edge=1e-4)
    monkeypatch.setattr(size_limit, "MAX_QUADS", 100)
    with pytest.raises(OutlineError, match="quads, and the limit is 100; raise simplify"):
        fill([COAST], faces="ALL_QUADS")


def test_a_bevel_of_too_many_quads_is_refused_before_its_skeleton_is_made(monkeypatch):
    made = len(fill([COAST], faces="ALL_QUADS", thickness=1, bevel=0.05).materials)
    monkeypatch.setattr(size_limit, "MAX_QUADS", made // 2)
    monkeypatch.delattr("addon.core.heights.Bevel")
    with pytest.raises(OutlineError, match="quads, and the limit is"):
        fill([COAST], faces="ALL_QUADS", thickness=1, bevel=0.05)


def test_a_very_large_cushion_gets_fewer_rows(monkeypatch):
    full = fill(LETTER_D, faces="ALL_QUADS", inflate=1)
    monkeypatch.setattr(dividing, "_MOST_DOUBLED", 10)
    spare = fill(LETTER_D, faces="ALL_QUADS", inflate=1)
    check_solid(spare, volume(full), rel=0.05)
    assert len(spare.materials) < 0.6 * len(full.materials)


def test_a_hairline_between_two_colours_gets_no_rows_of_a_cushion():
    shape = outline([box(0, 0, 1, 2), box(1, 0, 1.0002, 2), box(1.0002, 0, 2, 2)], materials=[0, 1, 2])
    mesh = quads(shape, inflate=1)
    check_solid(mesh, volume(fill([box(0, 0, 2, 2)], inflate=1)), rel=0.02)
    assert edge_lengths(mesh).min() > 1e-4


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.3]), st.sampled_from([1e-12, 1, 1e12]))
def test_any_rings_give_a_closed_solid_of_convex_quads(seed, max_edge, scale):
    random = np.random.default_rng(seed)
    rings = [random.random((random.integers(3, 8), 2)) * scale for _ in range(2)]
    mesh = quads(rings, thickness=0.2 * scale, max_edge=max_edge * scale)
    check_faces(mesh, closed=True)
    assert volume(mesh) == pytest.approx(volume(fill(rings, thickness=0.2 * scale)), rel=0.02, abs=0)
