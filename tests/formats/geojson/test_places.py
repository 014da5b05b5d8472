"""True metres, and maps that line up."""

import bpy
import numpy as np
import pytest

from addon.core.model.errors import OutlineError
from addon.formats.geojson.projection import EQUATOR_RADIUS, azimuthal_equidistant
from addon.formats.placement import Placement
from tests.formats.geojson.maps import (
    BERLIN,
    DEGREE,
    box,
    collection,
    covered,
    crs,
    extent,
    feature,
    geometry,
    imported,
    plot,
    polygon,
    read,
    write_map,
)
from tests.formats.svg.drawings import filled
from tests.scenes import area, positions

EQUATOR_DEGREE = 111_319.49
UTM = crs("urn:ogc:def:crs:EPSG::25833")


def corners(obj):
    points = positions(obj.data)[:, :2] + obj.location[:2]
    return np.array([points.min(axis=0), points.max(axis=0)])


def test_a_map_is_in_true_metres_about_its_centre(tmp_path):
    (obj,) = imported(tmp_path, collection(feature(polygon(plot())), feature(polygon(plot(180, 80)))))
    assert corners(obj) == pytest.approx(np.array([(-100, -50), (100, 50)]), abs=0.005)
    origin = obj["earclip_origin"]
    assert (origin["longitude"], origin["latitude"]) == pytest.approx(
        np.divide((100, 50), DEGREE) + BERLIN, abs=1e-9
    )


@pytest.mark.parametrize(
    ("origin", "place", "distance"),
    [
        ((0, 0), (30, 0), 30 * EQUATOR_DEGREE),
        ((7, 0), (7, 45), 4_984_944.4),
        ((0, 90), (123, 80), 1_116_825.9),
    ],
)
def test_long_distances_are_those_on_the_ellipsoid(origin, place, distance):
    (point,) = azimuthal_equidistant(np.array([place], float), np.array(origin, float))
    assert np.hypot(*point) == pytest.approx(distance, rel=5e-4)


@pytest.mark.parametrize(
    "shape",
    [
        polygon(box(179.99, 0, -179.99, 0.01)),
        polygon(box(179.99, 0, 180.01, 0.01)),
        geometry("MultiPolygon", [[box(179.99, 0, 180, 0.01)], [box(-180, 0, -179.99, 0.01)]]),
    ],
)
def test_a_map_across_the_180th_meridian_is_one_piece(tmp_path, shape):
    (obj,) = imported(tmp_path, shape)
    assert corners(obj) == pytest.approx(np.array([(-1113.19, -552.87), (1113.19, 552.87)]), abs=0.01)
    assert len(obj.data.vertices) - len(obj.data.edges) + len(obj.data.polygons) == 1


def test_a_long_edge_follows_its_parallel(tmp_path):
    (obj,) = imported(tmp_path, polygon(box(-109, 37, -102, 41)))
    assert len(obj.data.vertices) == 22
    assert area(obj) == pytest.approx(269_200e6, rel=2e-3)


@pytest.mark.parametrize(
    ("rings", "square_degrees"),
    [
        ([box(-180, -90, 180, 90)], 360 * 180),
        ([box(-170, 0, -10, 60), box(170, 0, -175, 10), box(10, -60, 160, 0)], 9600 + 150 + 9000),
        ([[[-180, -80], [-60, -80], [60, -80]], box(0, 70, 100, 80)], 3600 + 1000),
        (
            [[[-180, -80], [-60, -80], [60, -80], [180, -80], [180, -90], [-180, -90]], box(0, 70, 100, 80)],
            4600,
        ),
    ],
)
def test_the_whole_world_is_laid_out_flat(tmp_path, rings, square_degrees):
    (obj,) = imported(tmp_path, geometry("MultiPolygon", [[ring] for ring in rings]))
    assert area(obj) == pytest.approx(square_degrees * EQUATOR_DEGREE**2, rel=1e-5)


@pytest.mark.parametrize(
    "members", [{}, {"crs": UTM}, {"crs": {"type": "EPSG", "properties": {"code": 25833}}}]
)
def test_projected_data_keeps_its_millimetres(tmp_path, members):
    ring = box(391_000.001, 5_820_000.001, 391_000.013, 5_820_000.007)
    (obj,) = imported(tmp_path, collection(feature(polygon(ring)), **members))
    assert corners(obj) == pytest.approx(np.array([(-0.006, -0.003), (0.006, 0.003)]), abs=1e-8)
    assert obj["earclip_origin"]["y"] == pytest.approx(5_820_000.004, abs=1e-8)


@pytest.mark.parametrize(
    ("name", "side"),
    [
        ("EPSG:25833", 0.001),
        ("EPSG:4647", 0.001),
        ("site grid", 0.001),
        ("urn:ogc:def:crs:EPSG::2263", 0.0003048),
        ("urn:ogc:def:crs:EPSG::6697", 111.319),
        ("urn:ogc:def:crs,crs:EPSG::4326,crs:EPSG::5773", 111.319),
        ("http://www.opengis.net/def/crs/EPSG/0/9057", 111.319),
        ("EPSG:4258+5783", 111.319),
        ("ESRI:104145", 111.319),
        ("+proj=longlat +datum=WGS84", 111.319),
        ("urn:ogc:def:crs:OGC:1.3:CRS84", 111.319),
        ("urn:ogc:def:crs:EPSG:6.6:4326", 111.319),
    ],
)
def test_a_named_system_decides_whether_small_numbers_are_degrees(tmp_path, name, side):
    (obj,) = imported(tmp_path, collection(feature(polygon(box(0, 0, 0.001, 0.001))), crs=crs(name)))
    assert np.ptp(corners(obj)[:, 0]) == pytest.approx(side, rel=1e-4)


def test_latitude_first_gets_a_warning(tmp_path):
    (warning,) = filled(
        write_map(tmp_path / "tokyo.geojson", polygon(box(35.6, 139.7, 35.7, 139.8)))
    ).warnings
    assert "longitude first" in warning


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (polygon(plot()), polygon(plot(100, 40))),
        (polygon(box(4e5, 6e6, 400_020, 6_000_020)), polygon(box(400_100, 6_000_040, 400_120, 6_000_060))),
    ],
)
def test_a_second_map_lines_up_with_the_first(tmp_path, first, second):
    imported(tmp_path, polygon(box(139.7, 35.6, 139.71, 35.61)))  # too far away to count
    imported(tmp_path, first)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "town.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "town.blend"))
    (obj,) = imported(tmp_path, second)
    assert corners(obj) == pytest.approx(np.array([(90, 30), (110, 50)]), abs=0.005)


def in_web_mercator(degrees):
    longitude, latitude = np.radians(degrees).T
    return (EQUATOR_RADIUS * np.c_[longitude, np.arcsinh(np.tan(latitude))]).tolist()


@pytest.mark.parametrize("name", ["urn:ogc:def:crs:EPSG::3857", "EPSG:900913", "ESRI:102100"])
@pytest.mark.parametrize("place", [BERLIN, *in_web_mercator([BERLIN])])
def test_web_mercator_has_its_true_size_and_place(tmp_path, name, place):
    document = collection(feature(polygon(in_web_mercator(plot(100)))), crs=crs(name))
    model = read(tmp_path, document, map_origin="{},{}".format(*place))
    assert extent(model)[:, :2] == pytest.approx(np.array([(100, 0), (120, 20)]), abs=0.01)


def test_world_mercator_lies_on_the_ellipsoid(tmp_path):
    ring = box(-10, 8_362_688.55, 10, 8_362_708.55)  # about 60 N
    origin = read(tmp_path, collection(feature(polygon(ring)), crs=crs("EPSG:3395"))).map_origin
    assert origin["latitude"] == pytest.approx(60, abs=1e-6)


@pytest.mark.parametrize(
    ("members", "corner", "unit", "metres"),
    [
        ({}, 990_000, "FT", 0.3048),
        ({"crs": crs("EPSG:2263")}, 990_000, "M", 1),
        ({"crs": crs("EPSG:3857")}, 8e6, "M", 1),
        ({}, 0, "CM", 0.01),
    ],
)
def test_the_input_unit_overrules_the_file_but_not_its_heights(tmp_path, members, corner, unit, metres):
    lot = feature(polygon(box(corner + 10, corner, corner + 50, corner + 20)), height=7)
    settings = {"input_unit": unit, "height_from": "height", "map_origin": f"{corner},{corner}"}
    expected = np.array([(10 * metres, 0, 0), (50 * metres, 20 * metres, 7)])
    assert extent(read(tmp_path, collection(lot, **members), **settings)) == pytest.approx(expected, abs=1e-4)


def test_a_town_in_degrees_takes_no_input_unit(tmp_path):
    model = read(tmp_path, polygon(plot()), input_unit="FT")
    assert covered(model) == pytest.approx(400, rel=1e-3) and "input_unit does not apply" in model.warnings[0]


def test_a_small_drawing_at_zero_takes_its_input_unit(tmp_path):
    assert covered(read(tmp_path, polygon(box(0, 0, 0.5, 0.4)), input_unit="M")) == pytest.approx(0.2)


@pytest.mark.parametrize("name", ["IGNF:RGF93G", "EPSG:25833", "EPSG:3857"])
def test_a_town_in_degrees_is_read_so_under_an_unknown_or_a_wrong_name(tmp_path, name):
    model = read(tmp_path, collection(feature(polygon(plot())), crs=crs(name)))
    assert covered(model) == pytest.approx(400, rel=1e-3) and name in model.warnings[0]


@pytest.mark.parametrize("name", ["EPSG:3857", "WGS 84 / Pseudo-Mercator", "OSGEO:41001"])
def test_a_geometry_may_name_its_system(tmp_path, name):
    east, north = np.radians(plot()).T
    ring = EQUATOR_RADIUS * np.column_stack([east, np.arcsinh(np.tan(north))])
    lot = feature(polygon(ring.tolist()) | {"crs": crs(name)})
    assert covered(read(tmp_path, collection(feature(None), lot))) == pytest.approx(400, rel=1e-3)


def test_a_given_origin_overrules_an_earlier_map_and_serves_the_next(tmp_path):
    imported(tmp_path, polygon(plot(500)))
    (obj,) = imported(tmp_path, polygon(plot(100)), map_origin="13.4, 52.5")
    assert corners(obj) == pytest.approx(np.array([(100, 0), (120, 20)]), abs=0.01)
    (half,) = imported(tmp_path, polygon(plot(200, side=40)), map_origin="13.4,52.5", size=10)
    assert corners(half) == pytest.approx(np.array([(100, 0), (120, 20)]), abs=0.01)


def test_another_origin_that_undoes_the_maps_is_pointed_out(tmp_path):
    model = read(tmp_path, polygon(plot()), Placement(None, "CENTER"), map_origin="13.4,52.5")
    assert "moved away from its map_origin" in model.warnings[0]


def test_an_unlikely_origin_is_pointed_out(tmp_path):
    assert "km from map_origin" in read(tmp_path, polygon(plot()), map_origin="52.5,13.4").warnings[0]
    with pytest.raises(OutlineError, match="must be a longitude and then a latitude"):
        read(tmp_path, polygon(plot()), map_origin="391000,5820000")


CORNERS_OF_THE_WORLD = [[box(0, 88, 1, 89)], [box(0, -59, 1, -58)], [box(0, -89, 1, -88)]]


@pytest.mark.parametrize(
    ("rings", "square_degrees"),
    [
        ([box(-170, -55, 170, 80)], 340 * 135),
        ([box(-170, -55, 170, 80)[::-1]], 340 * 135),
        ([box(-170, -20, 170, 20)], 340 * 40),
        ([box(-100, 0, 100, 10)[::-1]], 2000),
        ([box(-180, 10, 180, 12)], 720),
        ([[[-170, 0], [170, 0], [0, 60]]], 340 * 30),
        ([[[-170, 0], [170, 0], *([x, 20] for x in range(170, -171, -5))]], 340 * 20),
        ([[[-180, -85], [180, -85], *([x, -70] for x in range(180, -181, -5))]], 360 * 15),
        ([box(177, -19, -178, -16)[::-1]], 15),
        ([box(150, -30, -150, 30)], 3600),
        ([box(150, -30, -170, 30), box(-176, 0, -172, 5)], 2400 - 20),
    ],
)
def test_edges_run_straight_unless_the_ring_crosses_the_180th_meridian(tmp_path, rings, square_degrees):
    model = read(tmp_path, geometry("MultiPolygon", [rings, *CORNERS_OF_THE_WORLD]))
    assert covered(model) == pytest.approx((square_degrees + 3) * EQUATOR_DEGREE**2, rel=1e-4)


def test_a_box_round_most_of_the_globe_is_not_turned_inside_out(tmp_path):
    model = read(tmp_path, polygon(box(-170, -80, 170, 80)), map_origin="10,20")
    assert extent(model)[:, :2] / EQUATOR_DEGREE == pytest.approx(np.array([(-180, -100), (160, 60)]))


@pytest.mark.parametrize(
    ("line", "degrees"),
    [([[-170, 0], [170, 0]], 340), ([[-180, 0], [180, 0]], 360), ([[179, 0], [-179, 0]], 2)],
)
def test_a_line_runs_straight_unless_it_only_steps_across(tmp_path, line, degrees):
    model = read(tmp_path, geometry("LineString", line), line_width=1000)
    assert np.ptp(extent(model)[:, 0]) == pytest.approx(degrees * EQUATOR_DEGREE, rel=1e-4)


@pytest.mark.parametrize("first", [0, 7, 18, 30])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("offset", [0, 5])
def test_a_ring_round_the_pole_stays_on_the_map_wherever_it_begins(tmp_path, first, way, offset):
    coast = np.roll([(x + offset, -70 - x % 20) for x in range(-180, 180, 10)], first, axis=0)[::way].tolist()
    model = read(tmp_path, geometry("MultiPolygon", [[coast], [box(0, 70, 100, 80)]]))
    assert extent(model)[:, :2] / EQUATOR_DEGREE == pytest.approx(np.array([(-180, -90), (180, 80)]))
    assert covered(model) == pytest.approx((360 * 15 + 1000) * EQUATOR_DEGREE**2, rel=1e-5)


@pytest.mark.parametrize("others", [[], [geometry("Point", [0, 0])], [polygon(box(-20, 0, -10, 10))]])
def test_a_plan_in_metres_that_begins_at_zero_is_not_taken_for_broken_degrees(tmp_path, others):
    model = read(tmp_path, [polygon(box(0, 0, 100, 5000)), *others])
    assert extent(model)[1, 1] == 2500
