"""Lines and loose points inside a region become edges and vertices."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate
from addon.core.model.options import Options
from addon.core.pipeline import fill_combined, fill_outlines
from tests.core.meshes import (
    SQUARE,
    TILT,
    area,
    box,
    check_sheet,
    check_solid,
    edge_lengths,
    fill,
    in_space,
    outline,
    tilted,
)
from tests.core.refined import drawing, face_edges, least_angles, length_along

HOLE = box(0.7, 0.7, 0.9, 0.9)
PANEL = shapely.Polygon(SQUARE, [HOLE])
LINES = [
    [(0.1, 0.2), (0.5, 0.3), (0.9, 0.2)],
    [(0.3, 0.0), (0.4, 0.6)],  # from the rim, across the first
    [(0.5, 0.8), (1.2, 0.8)],  # through the hole and out
]
POINTS = [[(0.15, 0.8)], [(0.7, 0.25)], [(0.0, 0.5)]]  # free, on a line, on the rim
MESHES = [
    {},
    {"quality": "FAST"},
    {"min_angle": 28},
    {"max_edge": 0.11},
    {"max_edge": 0.11, "min_angle": 25},
    {"faces": "QUADS"},
    {"faces": "QUADS", "max_edge": 0.11},
    {"faces": "NGONS"},
    {"faces": "NGONS", "max_edge": 0.11},
]


def check_kept(mesh, region, lines, points=(), xy=None):
    """The lines are edges as far as they are inside, the points are vertices, and the groups mark them."""
    xy = np.asarray(mesh.vertices if xy is None else xy, float)[:, :2]
    inside = shapely.union_all([shapely.LineString(line) for line in lines]).intersection(region)
    assert length_along(mesh, inside, xy) == pytest.approx(inside.length, abs=1e-4)
    dots = shapely.MultiPoint([point for (point,) in points])
    assert all(np.abs(xy - point).max(axis=1).min() < 1e-5 for point in points)
    on_rim = shapely.dwithin(region.boundary, shapely.points(xy), 1e-5)
    assert np.array_equal(mesh.on_rim, on_rim)
    on_line = shapely.dwithin(inside.union(dots), shapely.points(xy), 1e-5)
    assert np.array_equal(mesh.on_line[~on_rim], on_line[~on_rim])


@pytest.mark.parametrize("options", MESHES, ids=str)
def test_lines_and_points_hold_in_every_kind_of_mesh(options):
    mesh = fill(drawing([SQUARE, HOLE], LINES + POINTS), keep_lines=True, **options)
    check_sheet(mesh)
    check_kept(mesh, PANEL, LINES, POINTS)
    assert area(mesh) == pytest.approx(PANEL.area)
    assert mesh.warnings == ()
    assert edge_lengths(mesh).max() <= options.get("max_edge", 2)
    assert least_angles(mesh).min() >= options.get("min_angle", 0)


@pytest.mark.parametrize("options", MESHES[2:], ids=str)
def test_they_hold_on_a_tilted_plane(options):
    shape = drawing([tilted(SQUARE), tilted(HOLE)], [tilted(line) for line in LINES + POINTS])
    mesh = fill(shape, keep_lines=True, **options)
    check_sheet(mesh)
    check_kept(mesh, PANEL, LINES, POINTS, (mesh.vertices - np.array((3, -2, 1))) @ TILT.T)


def test_a_solid_has_them_on_both_caps_and_its_walls_are_rim():
    mesh = fill(drawing([SQUARE, HOLE], LINES + POINTS), keep_lines=True, thickness=0.3, max_edge=0.2)
    check_solid(mesh, 0.3 * PANEL.area)
    line = shapely.LineString(LINES[0])
    assert length_along(mesh, line) == pytest.approx(2 * line.length)
    assert mesh.on_rim[(mesh.vertices[:, 2] > 0) & (mesh.vertices[:, 2] < 0.29)].all()


def test_given_points_keep_their_source():
    shape = drawing([SQUARE], LINES[:1] + POINTS[:1])
    mesh = fill(shape, keep_lines=True)
    assert sorted(mesh.source) == list(range(8))
    assert np.array_equal(mesh.vertices, shape.points[mesh.source])


def test_the_core_takes_rings_of_one_and_two_points():
    rings = [SQUARE, LINES[1], POINTS[0]]
    mesh = fill(outline(rings, float), keep_lines=True)
    assert np.array_equal(triangulate(rings, keep_lines=True).vertices, mesh.vertices)
    check_kept(mesh, shapely.Polygon(SQUARE), LINES[1:2], POINTS[:1])


def test_without_the_option_nothing_is_kept_or_marked():
    mesh = fill(drawing([SQUARE], LINES[:1] + POINTS[:1]))
    assert len(mesh.vertices) == 4
    assert mesh.on_rim is None


CROSSING = [[(0.1, at), (0.9, at)] for at in (0.3, 0.6)] + [[(at, 0.1), (at, 0.9)] for at in (0.3, 0.6)]


def test_lines_that_cross_round_a_cell_cut_no_hole():
    mesh = fill(drawing([SQUARE], CROSSING), keep_lines=True)
    assert area(mesh) == pytest.approx(1)
    check_kept(mesh, shapely.Polygon(SQUARE), CROSSING)


def test_an_outline_in_pieces_keeps_its_hole_and_its_lines():
    pieces = [ring[[k - 1, k]] for ring in (SQUARE, HOLE) for k in range(4)]
    mesh = fill(drawing([], pieces + LINES[:2]), keep_lines=True)
    assert area(mesh) == pytest.approx(PANEL.area)
    check_kept(mesh, PANEL, LINES[:2])


def test_what_lies_outside_is_left_out_with_a_warning():
    mesh = fill(drawing([SQUARE, HOLE], [[(2, 0), (3, 1)], [(0.8, 0.8)]]), keep_lines=True)
    assert len(mesh.vertices) == 8
    assert mesh.warnings == (
        "the line at (2, 0, 0) and 1 more lie outside the filled area, and are left out",
    )


def test_lines_alone_are_still_an_open_outline():
    with pytest.raises(OutlineError, match="open"):
        fill(drawing([], LINES[:1]), keep_lines=True)


@pytest.mark.parametrize("distance", [0.04, -0.04])
def test_an_offset_moves_the_rim_and_not_the_lines(distance):
    mesh = fill(drawing([SQUARE, HOLE], LINES + POINTS[:2]), keep_lines=True, offset=distance, min_angle=20)
    check_kept(mesh, PANEL.buffer(distance, join_style="mitre"), LINES, POINTS[:2])


def test_a_stroke_keeps_its_centre_line():
    mesh = fill(drawing([], [LINES[0], [(0.5, 0.28)]]), keep_lines=True, stroke=0.1, min_angle=25)
    band = shapely.LineString(LINES[0]).buffer(0.05, cap_style="flat", join_style="mitre")
    check_kept(mesh, band, LINES[:1], [[(0.5, 0.28)]])
    assert least_angles(mesh).min() >= 25


@pytest.mark.parametrize(
    ("combine", "operation"),
    [("UNION", shapely.union), ("DIFFERENCE", shapely.difference), ("INTERSECT", shapely.intersection)],
)
def test_lines_may_be_an_operand_of_their_own(combine, operation):
    other = box(0.5, -0.5, 1.5, 0.8)
    shapes = [
        drawing([in_space(SQUARE)]),
        drawing([], [*map(in_space, CROSSING)]),
        drawing([in_space(other)]),
    ]
    mesh = fill_combined(shapes, "abc", combine, Options(keep_lines=True))
    region = operation(shapely.Polygon(SQUARE), shapely.Polygon(other))
    assert area(mesh) == pytest.approx(region.area)
    check_kept(mesh, region, CROSSING)


def test_each_plane_of_a_shape_gets_its_own_lines():
    upright = [(0, 2, 0), (1, 2, 0), (1, 2, 1), (0, 2, 1)]
    lines = [[(0.2, 2, 0.5), (0.8, 2, 0.5)], [(0.5, 0.5, 0)]]
    mesh = fill(drawing([in_space(SQUARE), upright], lines), keep_lines=True)
    assert sorted(mesh.source[mesh.on_line]) == [8, 9, 10]


@pytest.mark.parametrize("options", [MESHES[4], MESHES[6], {"thickness": 0.1, "crease": True}], ids=str)
def test_a_batch_gives_each_shape_what_it_gets_alone(options):
    shapes = [drawing([SQUARE, HOLE], LINES + POINTS), drawing([2 * SQUARE]), drawing([SQUARE], POINTS)]
    for shape, mesh in zip(shapes, fill_outlines(shapes, Options(keep_lines=True, **options)), strict=True):
        alone = fill(shape, keep_lines=True, **options)
        assert np.array_equal(mesh.vertices, alone.vertices)
        assert np.array_equal(face_edges(mesh)[0], face_edges(alone)[0])
        assert np.array_equal(mesh.on_line, alone.on_line)


_PLACE = st.tuples(*[st.integers(1, 19).map(lambda step: step / 20)] * 2)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(_PLACE, min_size=2, max_size=2, unique=True), min_size=1, max_size=2),
    st.lists(_PLACE, max_size=5),
    st.sampled_from(MESHES),
)
def test_any_lines_and_points_hold(lines, places, options):
    points = [[place] for place in places]
    mesh = fill(drawing([SQUARE], lines + points), keep_lines=True, **options)
    check_sheet(mesh)
    check_kept(mesh, shapely.Polygon(SQUARE), lines, points)
    assert area(mesh) == pytest.approx(1)
