"""GeoJSON files through the command."""

from pathlib import Path

import pytest

from tests.cli.scenes import load
from tests.formats.geojson.maps import collection, feature, plot, polygon, write_map
from tests.scenes import positions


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
