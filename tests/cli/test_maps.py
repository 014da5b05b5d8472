"""GeoJSON files through the command."""

import json
from pathlib import Path

import bpy
import pytest

from tests.cli.scenes import load
from tests.formats.geojson.maps import collection, feature, imported, plot, polygon, road, write_map
from tests.scenes import positions, solid_volume


def test_a_warning_counts_the_features_without_a_height(earclip):
    houses = [
        feature(polygon(plot(30 * at)), height=height) for at, height in enumerate([9, None, "?", "7 m"])
    ]
    source = write_map(Path("town.JSON"), collection(*houses))
    arguments = "--height-from", "height", "--thickness", 3, "--parts", "shape"
    code, (report,), _ = earclip(source, "-o", "town.blend", *arguments)
    assert (code, report["objects"]) == (0, 4)
    (warning,) = report["warnings"]
    assert warning.startswith('2 of 4 features have no height in "height"')
    assert [obj.dimensions.z for obj in load("town.blend").values()] == pytest.approx([9, 3, 3, 7])


def test_maps_in_one_output_line_up_and_a_bad_one_stops_no_other(earclip):
    Path("in").mkdir()
    write_map(Path("in/a.geojson"), polygon(plot()))
    Path("in/b.geojson").write_text('{"type": "Polygon", "coordinates": [[')
    write_map(Path("in/c.geojson"), polygon(plot(100, 50)))
    code, reports, _ = earclip("in", "--input-format", "geojson", "-o", "both.blend")
    assert (code, [report["ok"] for report in reports]) == (1, [True, False, True])
    first, second = (positions(obj.data).mean(axis=0) + obj.location for obj in load("both.blend").values())
    assert second - first == pytest.approx([100, 50, 0], abs=0.01)


@pytest.mark.parametrize(("unit", "scale"), [("m", 1), ("cm", 100)])
def test_a_raw_export_becomes_a_town_in_one_run(earclip, unit, scale):
    town = collection(
        feature(polygon(plot(-50, -50, 200)), landuse="forest"),
        feature(polygon(plot(0, 20, 10)), building="yes", height="12"),
        feature(polygon(plot(20, 20, 10)), building="yes", **{"building:levels": "5"}),
        feature(polygon(plot(40, 20, 10)), building="yes"),
        feature(polygon(plot(60, -5, 10)), building="bridge", height=20, min_height=15),
        road((0, 0), (100, 0), highway="service"),
    )
    flags = ["--where", "building", "--where", "highway", "--line-width", 4 * scale, "--thickness", scale / 2]
    flags += ["--height-from", "height,building:levels*3,building=9", "--base-from", "min_height"]
    code, (report,), _ = earclip(write_map(Path("a.geojson"), town), "-o", "a.blend", "--unit", unit, *flags)
    assert (code, report["warnings"]) == (0, [])
    volume = sum(map(solid_volume, load("a.blend").values())) / scale**3
    assert volume == pytest.approx(1200 + 1500 + 900 + 500 + 200, rel=1e-3)


@pytest.mark.parametrize(("format", "importer"), [("glb", "gltf"), ("fbx", "fbx")])
def test_properties_and_the_origin_come_back_from_an_export(earclip, format, importer):
    properties = {
        "amenity": "Bäckerei",
        "levels": 3,
        "share": 0.5,
        "uses": ["a"],
        "gone": float("nan"),
        "far": 77.0,
    }
    source = Path("a.geojson")
    source.write_text(json.dumps(feature(polygon(plot()), **properties)).replace("77.0", "1e999"))
    assert earclip(source, "-o", f"a.{format}", "--parts", "shape", "--map-origin", "13.4,52.5")[0] == 0
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    getattr(bpy.ops.import_scene, importer)(filepath=f"a.{format}")
    (obj,) = bpy.context.scene.objects
    assert [obj.get(key) for key in properties][:5] == ["Bäckerei", 3, 0.5, '["a"]', None]
    (second,) = imported(Path().absolute(), polygon(plot(100, 50)))
    assert positions(second.data).min(axis=0) == pytest.approx([100, 50, 0], abs=0.01)
