"""A map's lines as bands beside its polygons."""

from itertools import pairwise

import numpy as np
import pytest
import shapely

from addon.core.model.errors import OutlineError
from addon.formats.placement import Placement
from tests.formats.geojson.maps import collection, covered, extent, feature, plot, polygon, read, road, volume

HOUSE = feature(polygon(plot(0, 20)), height=10)
STREET = collection(HOUSE, road((0, 0), (100, 0)))
BLOCK = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]


def network(seed):
    """Straight roads between a few places, so that several meet at each."""
    random = np.random.default_rng(seed)
    places = random.uniform(0, 100, (7, 2))
    return [places[list(pair)] for pair in {frozenset(random.choice(7, 2, replace=False)) for _ in range(9)}]


@pytest.mark.parametrize("options", [{}, {"parts": "SHAPE"}, {"fill_rule": "EVEN_ODD"}, {"keep_lines": True}])
def test_lines_become_bands_and_polygons_stay_filled(tmp_path, options):
    model = read(tmp_path, STREET, line_width=4, thickness=0.5, height_from="height", **options)
    assert (volume(model), model.warnings) == (pytest.approx(4000 + 200, rel=1e-3), [])


def test_the_width_is_in_the_units_of_the_output(tmp_path):
    model = read(tmp_path, STREET, Placement(10, "KEEP"), keep_size=False, line_width=1)
    assert covered(model) == pytest.approx(4 + 10, rel=1e-3)


@pytest.mark.parametrize(("join", "corners"), [("MITER", 100), ("ROUND", 25 * np.pi)])
@pytest.mark.parametrize("lines", [[BLOCK], list(pairwise(BLOCK)), [BLOCK[:3], BLOCK[:1:-1]]])
def test_a_road_of_several_features_turns_its_corners(tmp_path, lines, join, corners):
    model = read(tmp_path, collection(*(road(*line) for line in lines)), line_width=10, join=join)
    assert covered(model) == pytest.approx(3900 + corners, rel=2e-4)


@pytest.mark.parametrize("seed", range(6))
def test_junctions_are_as_a_stroke_and_geos_have_them(tmp_path, seed):
    roads = collection(*(road(*line) for line in network(seed)))
    stroked = covered(read(tmp_path, roads, stroke=4))
    assert covered(read(tmp_path, roads, line_width=4)) == pytest.approx(stroked, rel=1e-4)
    expected = shapely.MultiLineString(network(seed)).buffer(2).area
    assert covered(read(tmp_path, roads, line_width=4, join="ROUND")) == pytest.approx(expected, rel=4e-3)


def test_a_round_end_does_not_poke_through_the_road_that_it_meets(tmp_path):
    roads = collection(road((0, 0), (100, 0)), road((50, 0), (50, 40)))
    (fill,) = read(tmp_path, roads, line_width=10, join="ROUND").fills
    assert fill.vertices[abs(fill.vertices[:, 0]) < 20, 1].min() == pytest.approx(-15, abs=0.01)


def test_a_bridge_passes_over_a_road(tmp_path):
    roads = collection(road((0, 0), (100, 0)), road((50, -50), (50, 50), top=6, floor=5))
    model = read(tmp_path, roads, line_width=4, thickness=0.5, height_from="top", base_from="floor")
    assert (volume(model), extent(model)[1, 2]) == pytest.approx((200 + 400, 6), rel=1e-3)


@pytest.mark.parametrize("parts", ["ONE", "SHAPE"])
@pytest.mark.parametrize("join", ["MITER", "ROUND"])
def test_a_line_without_a_length_is_only_its_round_ends(tmp_path, parts, join):
    dots = collection(HOUSE, road((0, 0), (0, 0)), road((5, 0), (5, 0)))
    model = read(tmp_path, dots, line_width=4, parts=parts, join=join)
    assert covered(model) == pytest.approx(400 + (join == "ROUND") * 8 * np.pi, rel=1e-3)


def test_a_band_that_rounding_would_lose_is_refused(tmp_path):
    with pytest.raises(OutlineError, match="of 1e-05 is too thin"):
        read(tmp_path, STREET, line_width=1e-5)
