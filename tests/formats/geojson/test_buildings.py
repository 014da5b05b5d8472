"""Heights, objects per feature, roofs, and lines with a stroke."""

import bpy
import numpy as np
import pytest

from addon.drawings import fill
from tests.formats.geojson.maps import collection, feature, geometry, imported, plot, polygon
from tests.scenes import area, solid_volume

STREET = collection(
    feature(polygon(plot()), name="Hall", height=10, listed=True, owner=None),
    feature(polygon(plot(20)), name="Bäckerei", height="12.5 m", tags={"shop": "bakery"}),  # wall to wall
    feature(polygon(plot(60), plot(65, 5, 10)), height="tall"),
    feature(None),
)


def test_each_feature_has_its_own_height_or_the_thickness(tmp_path):
    (obj,) = imported(tmp_path, STREET, height_from="height", thickness=3)
    assert solid_volume(obj) == pytest.approx(400 * 10 + 400 * 12.5 + 300 * 3, rel=1e-4)


def test_each_feature_is_a_closed_object_with_its_name_and_properties(tmp_path):
    objects = imported(tmp_path, STREET, height_from="height", thickness=3, parts="SHAPE")
    volumes = {obj.name: solid_volume(obj) for obj in objects}
    assert volumes == pytest.approx({"Hall": 4000, "Bäckerei": 5000, "Feature 3": 900}, rel=1e-4)
    hall, bakery = bpy.data.objects["Hall"], bpy.data.objects["Bäckerei"]
    assert (hall["height"], hall["listed"], bakery["height"]) == (10, True, "12.5 m")
    assert all("earclip_origin" in obj for obj in objects)


@pytest.mark.parametrize(("unit_scale", "settings", "scale"), [(0.01, {}, 100), (1, {"size": 8}, 0.1)])
def test_heights_are_scaled_with_the_map(tmp_path, unit_scale, settings, scale):
    bpy.context.scene.unit_settings.scale_length = unit_scale
    (obj,) = imported(tmp_path, STREET, height_from="height", thickness=scale, **settings)
    assert tuple(obj.dimensions) == pytest.approx((80 * scale, 20 * scale, 12.5 * scale), rel=1e-4)


def test_where_footprints_overlap_the_higher_one_stands(tmp_path):
    tower, podium = feature(polygon(plot(5, 5, 10)), height=30), feature(polygon(plot()), height=5)
    (obj,) = imported(tmp_path, collection(tower, podium), height_from="height")
    assert solid_volume(obj) == pytest.approx(100 * 30 + 300 * 5, rel=1e-4)


def test_a_stroke_draws_lines_and_the_rims_of_polygons(tmp_path):
    road = feature(geometry("LineString", plot(side=100)[:3]), name="Road")
    paths = feature(geometry("MultiLineString", [plot(0, 200)[:2], plot(0, 300)[:2]]), name="Paths")
    yard = feature(polygon(plot(200)), name="Yard")
    objects = imported(tmp_path, collection(road, paths, yard), stroke=2, parts="SHAPE")
    areas = {obj.name: area(obj) for obj in objects}
    assert areas == pytest.approx({"Road": 400, "Paths": 80, "Yard": 160}, rel=1e-3)


def test_lines_take_their_height_too(tmp_path):
    wall = feature(geometry("LineString", plot(side=100)[:2]), height="250 cm")
    (obj,) = imported(tmp_path, wall, stroke=0.5, height_from="height")
    assert solid_volume(obj) == pytest.approx(100 * 0.5 * 2.5, rel=1e-3)


@pytest.mark.parametrize("settings", [{}, {"height_from": "height"}])
def test_a_feature_that_another_covers_is_still_a_whole_object(tmp_path, settings):
    inner = feature(polygon(plot(5, 5, 10)), name="Kiosk", height=1)
    speck = feature(polygon(plot(side=0)), name="Speck")
    outer = feature(polygon(plot()), name="Square", height=2)
    objects = imported(tmp_path, collection(inner, speck, outer), parts="SHAPE", **settings)
    sizes = {obj.name: solid_volume(obj) if settings else area(obj) for obj in objects}
    assert sizes == pytest.approx({"Kiosk": 100, "Square": 800 if settings else 400}, rel=1e-4)


def test_a_road_of_several_features_turns_its_corner(tmp_path):
    corner = plot(side=100)
    pieces = [feature(geometry("LineString", line)) for line in (corner[:2], corner[1:3])]
    assert area(*imported(tmp_path, collection(*pieces), stroke=10)) == pytest.approx(2000, rel=1e-4)


def test_a_stroke_draws_the_border_between_two_polygons(tmp_path):
    (obj,) = imported(tmp_path, collection(*STREET["features"][:2]), stroke=2)
    assert area(obj) == pytest.approx(42 * 22 - 2 * 18 * 18, rel=1e-3)


@pytest.mark.parametrize("parts", ["ONE", "SHAPE"])
def test_each_house_has_a_roof_on_its_own_height(tmp_path, parts):
    objects = imported(
        tmp_path, collection(*STREET["features"][:2]), height_from="height", roof_pitch=45, parts=parts
    )
    pyramid = 400 * 10 / 3
    assert sum(map(solid_volume, objects)) == pytest.approx(400 * (10 + 12.5) + 2 * pyramid, rel=1e-3)


@pytest.mark.parametrize("parts", ["ONE", "SHAPE"])
def test_keep_lines_lays_lines_and_points_into_the_polygons(tmp_path, parts):
    fields = feature(polygon(plot()), name="West"), feature(polygon(plot(20)), name="East")
    contour = feature(geometry("LineString", plot(15, 5, 10)))
    wells = feature(geometry("MultiPoint", [plot(5, 10)[0], plot(32, 10)[0]]))
    objects = imported(tmp_path, collection(*fields, contour, wells), keep_lines=True, parts=parts)
    assert len(objects) == (1 if parts == "ONE" else 2)
    assert sum(map(area, objects)) == pytest.approx(800, rel=1e-3)
    kept = {
        tuple(np.round(vertex.co.xy, 1) + np.array([20, 10]))
        for obj in objects
        for vertex in obj.data.vertices
        if obj.vertex_groups["Lines"].index in [each.group for each in vertex.groups]
    }
    assert kept - {(20, 5), (20, 15)} == {(15, 5), (25, 5), (25, 15), (15, 15), (5, 10), (32, 10)}


def test_too_many_objects_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(fill, "MAX_WHOLE_SHAPES", 2)
    with pytest.raises(RuntimeError, match="it would be 3 objects, and the limit is 2"):
        imported(tmp_path, STREET, parts="SHAPE")


def test_running_out_of_memory_is_an_error_of_that_file(tmp_path, monkeypatch):
    monkeypatch.setattr(fill, "meshes_of", lambda *_: np.empty(2**60, np.uint8))
    with pytest.raises(RuntimeError, match=r'"map\.geojson": there is not enough memory'):
        imported(tmp_path, STREET)
