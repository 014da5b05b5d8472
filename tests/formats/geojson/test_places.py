"""True metres, and maps that line up."""

import bpy
import numpy as np
import pytest

from addon.formats.geojson.projection import azimuthal_equidistant
from tests.formats.geojson.maps import (
    BERLIN,
    DEGREE,
    box,
    collection,
    crs,
    feature,
    geometry,
    imported,
    plot,
    polygon,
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
        ("EPSG:3857", 0.001),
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
