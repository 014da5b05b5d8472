"""Polylines with widths."""

import math

import numpy as np
import pytest
import shapely
from ezdxf.path import make_path
from shapely import LinearRing, LineString, Polygon, affinity, box

from addon.core.model.options import Options
from tests.formats.dxf.plans import add_box, assert_same, corners, disc, model_of, new, region_of, saved


@pytest.fixture
def band(tmp_path):
    """The region of (x, y, start width, end width, bulge) vertices, the same as either kind of polyline."""

    def region(vertices, closed=False):
        regions = []
        for add in "add_lwpolyline", "add_polyline2d":
            document, space = new()
            getattr(space, add)(vertices, "xyseb", close=closed)
            regions.append(region_of(model_of(saved(document, tmp_path))))
        assert regions[0].equals(regions[1])
        return regions[0]

    return region


def stroked(line, width):
    return line.buffer(width / 2, cap_style="flat", join_style="mitre", mitre_limit=4)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_corners_are_mitred(band, seed, closed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, math.tau, 7)[:-1] * (-1) ** seed
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * random.uniform(6, 12, (6, 1))
    region = band([(x, y, 1, 1, 0) for x, y in points], closed)
    assert_same(region, stroked((LinearRing if closed else LineString)(points), 1), 1e-4)


def test_a_sharp_corner_is_bevelled_and_a_crossing_is_filled(band):
    assert band([(0, 0, 2, 2, 0), (10, 0, 2, 2, 0), (0, 1, 2, 2, 0)]).bounds[2] < 10.2
    assert_same(band([(0, 0, 2, 2, 0), (10, 0, 2, 2, 0), (5, 0, 2, 2, 0)]), box(0, -1, 10, 1))
    points = [(0, 0), (10, 0), (10, 5), (5, 5), (5, -5)]
    assert_same(band([(*point, 1, 1, 0) for point in points]), stroked(LineString(points), 1))


@pytest.mark.parametrize("bulge", [1, -1])
@pytest.mark.parametrize(("width", "hole"), [(1, 1.5), (4, 0), (5, 0)])
def test_a_donut(band, bulge, width, hole):
    region = band([(-2, 0, width, width, bulge), (2, 0, width, width, bulge)], closed=True)
    assert_same(region, disc(0, 0, 2 + width / 2) - disc(0, 0, hole))


@pytest.mark.parametrize("bulges", [(0, 1, 0, 1), (0.3, -0.2, 0, 0.5)])
def test_arcs_among_straight_segments(band, bulges):
    vertices = [(x, y, 1, 1, bulge) for (x, y), bulge in zip(corners(0, 0, 10), bulges, strict=True)]
    path = make_path(new()[1].add_lwpolyline(vertices, close=True))
    assert_same(band(vertices, True), stroked(LinearRing([p.vec2 for p in path.flattening(1e-4)]), 1), 0.01)


def test_an_arrow_steps_and_tapers(band):
    region = band([(0, 0, 1, 1, 0), (5, 0, 4, 0, 0), (8, 0, 0, 0, 0)])
    assert_same(region, box(0, -0.5, 5, 0.5) | Polygon([(5, -2), (8, 0), (5, 2)]), 1e-5)


def test_a_tapered_arc_lies_between_two_spirals(band):
    share = np.linspace(0, 1, 200)
    outer, inner = ((5 + side * share) * np.exp(1j * math.pi * share) for side in (1, -1))
    expected = Polygon([(point.real, point.imag) for point in (*outer, *inner[:0:-1])])
    assert_same(band([(5, 0, 0, 2, 1), (-5, 0, 0, 0, 0)]), expected, 0.005)


def test_an_outline_with_some_wide_sides_is_filled_with_them(band):
    vertices = [
        (x, y, width, width, 0) for (x, y), width in zip(corners(0, 0, 10), (2, 0, 0, 2), strict=True)
    ]
    assert_same(band(vertices, closed=True), box(-1, -1, 10, 10), 1e-5)


def test_a_hairline_is_an_outline(band):
    assert band([(x, y, 0.001, 0.001, 0) for x, y in corners(0, 0, 100)], closed=True).area == 10_000


def test_an_old_polyline_has_its_default_widths(tmp_path):
    document, space = new("R12")
    space.add_polyline2d([(0, 0), (10, 0)], dxfattribs={"default_start_width": 2, "default_end_width": 4})
    assert region_of(model_of(saved(document, tmp_path), input_unit="M")).area == 30


@pytest.mark.parametrize("rule", ["AUTO", "EVEN_ODD"])
def test_a_band_is_scaled_with_its_block_and_unites_with_the_rest(tmp_path, rule):
    document, space = new()
    add_box(document.blocks.new("room"), 0, 0, 10, const_width=2)
    space.add_blockref("room", (0, 0), {"xscale": -3, "yscale": 0.5})
    add_box(space, -5, 2, 10, 1)
    model = model_of(saved(document, tmp_path), Options(fill_rule=rule))
    walls = affinity.scale(box(-1, -1, 11, 11) - box(1, 1, 9, 9), -3, 0.5, origin=(0, 0))
    assert_same(region_of(model), shapely.union(walls, box(-5, 2, 5, 3)), 1e-5)
    assert model.notes == ["only the width of 1 closed polyline is filled; fill_holes fills the inside too"]


def test_a_stroke_replaces_the_width(tmp_path):
    document, space = new()
    space.add_lwpolyline([(0, 0), (10, 0)], dxfattribs={"const_width": 2})
    space.add_line((10, 0), (20, 0))
    model = model_of(saved(document, tmp_path), Options(stroke=0.5))
    assert_same(region_of(model), box(0, -0.25, 20, 0.25))
    assert model.notes == ["stroke replaces the width of 1 polyline"]
