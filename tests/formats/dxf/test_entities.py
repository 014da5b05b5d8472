"""Each kind of entity, and blocks, against GEOS and against ezdxf's own flattening."""

import math

import ezdxf.path
import numpy as np
import pytest
import shapely
from ezdxf.disassemble import recursive_decompose
from ezdxf.math import OCS, BSpline, Matrix44, closed_uniform_bspline, rational_bspline_from_arc
from shapely import affinity, box

from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from tests.formats.dxf.plans import (
    add_box,
    add_lines,
    assert_same,
    corners,
    disc,
    model_of,
    new,
    region_of,
    saved,
)

BLOB = [(0, 0), (4, -1), (7, 2), (5, 6), (1, 5), (-2, 3)]
BULGED = [(0, 0, 0.3), (6, 0, 1.7), (6, 4, -0.4), (0, 4, 0)]


@pytest.fixture
def filled(tmp_path):
    def fill(document, **how):
        model = model_of(saved(document, tmp_path), **how)
        assert model.warnings == []
        return region_of(model)

    return fill


def by_ezdxf(entity):
    return shapely.Polygon([point.vec2 for point in ezdxf.path.make_path(entity).flattening(1e-4)])


RINGS = {
    "circle": lambda space: space.add_circle((3, 1), 2),
    "whole arc": lambda space: space.add_arc((3, 1), 2, 0, 360),
    "ellipse": lambda space: space.add_ellipse((3, 1), (2, 1), 0.4),
    "bulges": lambda space: space.add_lwpolyline(BULGED, "xyb", close=True),
    "old polyline": lambda space: space.add_polyline2d(BULGED, "xyb", close=True),
    "two half circles": lambda space: space.add_lwpolyline([(1, 0, -1), (3, 0, -1)], "xyb", close=True),
    "3D polyline": lambda space: space.add_polyline3d(BLOB, close=True),
    "fit points": lambda space: space.add_spline([*BLOB, BLOB[0]]),
    "Béziers": lambda space: space.add_open_spline([*BLOB, BLOB[0]], knots=[0] * 4 + [1] * 3 + [2] * 4),
    "solid": lambda space: space.add_solid([(0, 0), (3, 0), (1, 2), (4, 3)]),
    "trace of three corners": lambda space: space.add_trace([(0, 0), (3, 0), (1, 2)]),
}


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("kind", RINGS)
def test_a_closed_entity_is_filled_in_its_place(filled, kind, mirrored):
    document, space = new()
    entity = RINGS[kind](space)
    if mirrored and kind != "3D polyline":
        entity.dxf.extrusion = (0, 0, -1)
    assert_same(filled(document), by_ezdxf(entity))


@pytest.mark.parametrize(
    "spline",
    [
        *(BSpline([*BLOB, BLOB[0]], order) for order in (2, 3, 4, 6)),
        BSpline([*BLOB, BLOB[0]], 4, [2, 2, 2, 2, 2.1, 3, 7, 9, 9, 9, 9], [1, 3, 0.5, 1, 2, 1, 1]),
        closed_uniform_bspline(BLOB),
        rational_bspline_from_arc((1, 2), 3, 0, 360),
    ],
)
def test_splines_of_any_degree_weights_and_knots(filled, spline):
    document, space = new()
    space.add_spline().apply_construction_tool(spline)
    knots = spline.knots()
    points = spline.points(np.linspace(knots[spline.degree], knots[spline.count], 1000))
    assert_same(filled(document), shapely.Polygon([point.vec2 for point in points]))


def test_a_closed_spline_through_fit_points_is_smooth_all_round(filled):
    document, space = new()
    turns = np.radians([0, 30, 70, 110, 140, 180, 220, 250, 290, 325])
    space.add_spline(np.column_stack([np.cos(turns), np.sin(turns)])).closed = True
    assert_same(filled(document), disc(0, 0, 1), 0.005)


@pytest.mark.parametrize("degree", [2, 3])
def test_a_closed_spline_of_older_librecad_is_periodic(filled, degree):
    document, space = new()
    space.add_open_spline(corners(0, 0, 6), degree).dxf.flags = 11
    # The areas within uniform B-splines round a square.
    assert filled(document).area == pytest.approx({2: 30, 3: 24.4}[degree], rel=0.002)


def test_a_periodic_spline_that_is_clamped_to_one_point_keeps_its_curve(filled):
    document, space = new()
    spline = space.add_open_spline([*BLOB, BLOB[0]])
    expected = by_ezdxf(spline)
    spline.dxf.flags = 11
    assert_same(filled(document), expected)


def test_an_mpolygon_lies_at_its_offset(filled):
    document, space = new()
    polygon = space.add_mpolygon(dxfattribs={"offset_vector": (10, 20), "extrusion": (0, 0, -1)})
    polygon.paths.add_polyline_path([(-1, 0, 1), (1, 0, 1)])
    assert_same(filled(document), disc(-10, 20, 1))


def test_a_smoothed_polyline_leaves_out_its_frame(filled):
    document, space = new()
    polyline = space.add_polyline2d(corners(0, 0, 2), close=True)
    polyline.append_vertices(corners(-5, -5, 20), {"flags": 16})
    assert_same(filled(document), box(0, 0, 2, 2))


def test_untidy_lines_and_arcs_join_round_their_holes(filled):
    document, space = new()
    space.add_line((0, 0), (6, 0))
    space.add_line((10, 0), (4, 0))
    for _ in range(2):
        space.add_line((0.003, 4), (10, 4))
        space.add_circle((10, 2), 1, {"layer": "holes"})
    space.add_arc((10, 2), 2, 270, 47)
    space.add_arc((10, 2), 2, 13, 90)
    space.add_arc((0, 2), 2, 270, 90, dxfattribs={"extrusion": (0, 0, -1)})
    space.add_arc((0, 2), 1, 10, 200)
    space.add_arc((0, 2), 1, 190, 20)
    plate = shapely.LineString([(0, 2), (10, 2)]).buffer(2, 64)
    assert_same(filled(document), plate - disc(0, 2, 1) - disc(10, 2, 1))


def test_a_hatch_meets_the_lines_round_it_without_slivers(filled):
    document, space = new()
    add_box(space, 0, 0, 10)
    space.add_circle((5, 5), 3)
    edges = space.add_hatch().paths.add_edge_path()
    edges.add_arc((5, 5), 3, 0, 360, ccw=False)
    assert_same(filled(document), box(0, 0, 10, 10), 1e-9)


def test_hatch_edges_in_any_order_and_direction(filled):
    document, space = new()
    hatch = space.add_hatch()
    edges = hatch.paths.add_edge_path()
    edges.add_line((0, 0), (10, 0))
    edges.add_line((0, 4), (10, 4))
    edges.add_ellipse((0, 2), (0, 2), 0.5, 0, 180, ccw=False)
    edges.add_arc((10, 2), 2, -90, 90)
    edges.add_arc((8, 2), 1, 0, 360)
    hatch.paths.add_edge_path().add_spline(control_points=[*corners(1, 1, 2), (1, 1)], degree=1)
    expected = box(0, 0, 10, 4) | disc(10, 2, 2) | affinity.scale(disc(0, 2, 2), 0.5, 1)
    assert_same(filled(document), expected - disc(8, 2, 1) - box(1, 1, 3, 3))


@pytest.mark.parametrize(("style", "area"), [(0, 36 - 16 + 4), (1, 36 - 16), (2, 36)])
def test_a_hatch_follows_its_island_style(filled, style, area):
    document, space = new()
    hatch = space.add_hatch()
    hatch.dxf.hatch_style = style
    for inset, flags in enumerate([1, 16, 0]):
        hatch.paths.add_polyline_path(corners(inset, inset, 6 - 2 * inset), flags=flags)
    assert filled(document).area == pytest.approx(area)


def test_solids_that_overlap_are_united(filled):
    document, space = new()
    space.add_solid([(0, 0), (2, 0), (0, 2), (2, 2)])
    space.add_solid([(1, 1), (1, 3), (3, 1), (3, 3)])
    assert_same(filled(document), box(0, 0, 2, 2) | box(1, 1, 3, 3))


def test_a_multiline_gives_its_lines(filled):
    document, space = new()
    space.add_mline(corners(0, 0, 10), close=True, dxfattribs={"justification": 1})
    assert filled(document).area == pytest.approx(11**2 - 9**2)


@pytest.mark.parametrize("extrusion", [(0, 0, 1), (0, 0, -1)])
def test_nested_scaled_mirrored_and_arrayed_blocks(filled, extrusion):
    document, space = new()
    tooth, pair = document.blocks.new("tooth", (1, 2)), document.blocks.new("pair", (-3, 1))
    tooth.add_lwpolyline(BULGED, "xyb", close=True, dxfattribs={"extrusion": (0, 0, -1)})
    pair.add_blockref("tooth", (0, 0), {"rotation": 30})
    pair.add_blockref("TOOTH", (20, 0), {"xscale": -1, "yscale": 0.5, "extrusion": extrusion})
    outer = space.add_blockref("pair", (5, 7), {"rotation": 75, "xscale": 2, "extrusion": extrusion})
    outer.grid((2, 3), (30, 100))
    ring = ezdxf.path.make_path(tooth[0])
    expected = [
        shapely.Polygon([p.vec2 for p in ring.transform(inner.matrix44() @ each.matrix44()).flattening(1e-3)])
        for each in outer.multi_insert()
        for inner in pair
    ]
    assert_same(filled(document), shapely.union_all(expected), 0.005)


def test_lines_join_across_blocks_and_hatches_are_copied(filled):
    document, space = new()
    side = document.blocks.new("side")
    side.add_line((-5, -5), (5, -5))
    side.add_hatch().paths.add_polyline_path(corners(-4, -7, 8, 3))
    for turn in range(4):
        space.add_blockref("side", (0, 0), {"rotation": 90 * turn})
    hatches = [each for each in recursive_decompose(space) if each.dxftype() == "HATCH"]
    assert_same(filled(document), shapely.union_all([box(-5, -5, 5, 5), *map(by_ezdxf, hatches)]))


@pytest.mark.parametrize("normal", [(0, -1, 0), (1, 0, 0), (1, 2, 3)])
def test_a_drawing_on_another_plane_is_laid_flat_in_true_shape(tmp_path, normal):
    document, space = new()
    add_lines(space, corners(0, 0, 10, 6))
    space.add_circle((3, 2), 1)
    system = OCS(normal)
    for entity in space:
        entity.transform(Matrix44.ucs(system.ux, system.uy, system.uz, system.uz * 4))
    model = model_of(saved(document, tmp_path))
    assert_same(region_of(model), box(0, 0, 10, 6) - disc(3, 2, 1))
    assert "is laid flat" in model.notes[0]


def test_a_drawing_in_space_is_seen_from_above_and_says_so(tmp_path):
    document, space = new()
    add_box(space, -5, -5, 10)
    add_box(space, 2, 2, 1, elevation=3)
    model = model_of(saved(document, tmp_path))
    assert (region_of(model).area, model.warnings) == (99, [])
    assert model.notes == ["it lies at several heights, and is seen from above"]
    space.add_circle((0, 0), 1, {"extrusion": (0, math.sqrt(3), 1)})
    model = model_of(saved(document, tmp_path))
    assert region_of(model).area == pytest.approx(99 - math.pi / 2, abs=0.01)
    assert "shortens 1 sloping outline" in model.warnings[0]


def test_a_part_at_survey_coordinates_keeps_its_detail(filled):
    document, space = new()
    x, y = 4.5e6, 5.8e6
    add_lines(space, corners(x, y, 0.1))
    space.add_lwpolyline([(x + 0.04, y + 0.05, 1), (x + 0.06, y + 0.05, 1)], "xyb", close=True)
    assert_same(filled(document, origin="BOTTOM_LEFT"), box(0, 0, 0.1, 0.1) - disc(0.05, 0.05, 0.01), 1e-4)


def test_a_stroke_turns_centre_lines_into_walls(filled):
    document, space = new(units=4)
    add_lines(space, corners(0, 0, 8000, 5000))
    space.add_line((3000, 0), (3000, 4000))
    walls = box(-0.1, -0.1, 8.1, 5.1) - box(0.1, 0.1, 7.9, 4.9) | box(2.9, 0, 3.1, 4)
    assert_same(filled(document, options=Options(stroke=0.2)), walls, 1e-4)


@pytest.mark.parametrize("as_hatch", [False, True])
def test_keep_lines_lays_lines_and_points_into_the_mesh(tmp_path, as_hatch):
    document, space = new()
    if as_hatch:
        space.add_hatch().paths.add_polyline_path(corners(0, 0, 10))
    else:
        add_lines(space, corners(0, 0, 10))
    space.add_line((2, 3), (7, 4))
    space.add_point((5, 8))
    space.add_point((15, 8))
    model = model_of(saved(document, tmp_path), Options(keep_lines=True))
    fill = model.objects[0].fill
    assert region_of(model).area == pytest.approx(100)
    assert sorted(fill.vertices[fill.on_line].tolist()) == [[2, 3], [5, 8], [7, 4]]
    assert model.warnings == ["the point at (15, 8, 0) lies outside the filled area, and is left out"]


def test_a_line_of_no_length_does_not_hide_the_gap(tmp_path):
    document, space = new()
    space.add_lwpolyline(corners(0, 0, 10))
    space.add_line((0, 0), (0, 0))
    with pytest.raises(OutlineError, match=r"a gap 10 wide.*give a stroke width"):
        model_of(saved(document, tmp_path))
