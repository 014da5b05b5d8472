"""What is read from a GeoJSON file, as people save them, and what is refused."""

import json

import numpy as np
import pytest

from addon.core.model.errors import OutlineError
from addon.formats.geojson import document as loading
from addon.formats.geojson import features
from addon.formats.geojson.heights import metres
from tests.formats.geojson.maps import (
    TRUE_SIZE,
    box,
    collection,
    covered,
    feature,
    geometry,
    imported,
    plot,
    polygon,
    read,
    write_map,
)
from tests.formats.svg.drawings import filled
from tests.scenes import area, normals, positions

COURTYARD = polygon(plot(), plot(5, 5, 10))
LINE = json.dumps(feature(COURTYARD))


@pytest.mark.parametrize("outer", [False, True])
@pytest.mark.parametrize("inner", [False, True])
def test_rings_may_run_either_way(tmp_path, outer, inner):
    (obj,) = imported(tmp_path, polygon(plot(clockwise=outer), plot(5, 5, 10, inner)))
    assert area(obj) == pytest.approx(300, rel=1e-4)
    assert normals(obj) == {(0, 0, 1)}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (feature(COURTYARD), 300),
        ([feature(COURTYARD), polygon(plot(30))], 700),
        (geometry("MultiPolygon", [[plot()], [plot(10, clockwise=True)]]), 600),
        (geometry("MultiPolygon", [COURTYARD["coordinates"], [plot(7, 7, 2)], []]), 304),
        (
            {
                "type": "GeometryCollection",
                "geometries": [{"type": "GeometryCollection", "geometries": [COURTYARD]}],
            },
            300,
        ),
        (collection(feature(None), feature(polygon()), feature(COURTYARD), {"type": "Feature"}, None), 300),
        (collection(feature(COURTYARD), feature(polygon(plot(5, 5, 10)))), 400),
        (collection(feature(COURTYARD), feature(polygon(plot(9)[:2])), feature(polygon(plot(9)[:1]))), 300),
        (polygon(plot()[:-1]), 400),
        (polygon([[*position, 35.0][: 2 + at % 2] for at, position in enumerate(plot())]), 400),
    ],
)
def test_every_form_of_polygon_is_filled(tmp_path, document, expected):
    (obj,) = imported(tmp_path, document)
    assert area(obj) == pytest.approx(expected, rel=1e-4)


def test_points_and_lines_without_a_stroke_are_counted(tmp_path):
    others = (
        geometry("Point", plot()[0]),
        geometry("LineString", plot(50)),
        geometry("MultiLineString", [plot(90)]),
    )
    model = filled(write_map(tmp_path / "a.geojson", collection(*map(feature, (COURTYARD, *others)))))
    assert model.warnings == [
        "the points of 1 feature are left out",
        "the lines of 2 features are left out; give a line_width or a stroke width to draw them",
    ]
    assert len(model.objects[0].fill.vertices) == 8


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [("A.GEOJSON", "utf-8", "\r\n"), ("a.json", "utf-8-sig", "\n"), ("a.Json", "utf-16", "\r\n")],
)
def test_files_as_people_save_them_give_the_same_mesh(tmp_path, name, encoding, newline):
    clean = write_map(tmp_path / "clean.geojson", feature(COURTYARD, name="Straße"))
    (tmp_path / name).write_text(clean.read_text("utf-8"), encoding, newline=newline)
    assert np.array_equal(*(filled(path).objects[0].fill.vertices for path in (clean, tmp_path / name)))


@pytest.mark.parametrize(
    ("value", "expected"),
    [(12, 12), (12.5, 12.5), ("12.5 m", 12.5), (" 12,5M ", 12.5), ("7", 7), ("1e2", 100), ("10 ft", 3.048)]
    + [("10'6\"", 3.2004), ("250 cm", 2.5), ("3 Meters", 3), (0, 0), ("-3 m", -3)]
    + [
        (bad, None)
        for bad in (None, True, "", "tall", "1,200", "3;4", "3 floors", [3], float("nan"), 10**400)
    ],
)
def test_a_height_is_a_number_or_a_text(value, expected):
    assert metres(value) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (json.dumps(COURTYARD)[:-9].encode(), "not valid JSON.*line 1"),
        (f'{{"type": "FeatureCollection", "features": [\n{LINE},\n{LINE},\n'.encode(), "not valid JSON"),
        (f"[\n{LINE},\n{LINE}".encode(), "not valid JSON"),
        ('{"name": "Straße"}'.encode("cp1252"), "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b"1" * 5000, "thousands of digits"),
        ({"version": 1}, "JSON but not GeoJSON"),
        ({"type": "Topology"}, "TopoJSON"),
        ({"type": "FeatureCollection"}, '"features" must be an array, not null'),
        (collection(7), "expected a feature, not 7"),
        (collection(), "nothing to fill"),
        (collection(feature(None)), "1 element is without geometry"),
        (geometry("LineString", plot()), "nothing to fill.*stroke"),
        (feature("POLYGON ((0 0))"), "feature 1: expected a geometry"),
        (geometry("Circle", [0, 0]), "'Circle' is not a type"),
        (geometry("Polygon", plot()), "expected a position .* not 13.4"),
        (geometry("MultiPolygon", plot()), "a ring must be an array"),
        (
            collection(feature(None), feature(polygon([[0, 0], [1], [1, 1]]), name="Mill")),
            r'2, "Mill".*\[1\]',
        ),
        *[
            (polygon([[0, 0], [1, bad], [1, 1]]), "expected a position")
            for bad in (None, "x", [1], 1e999, 10**400)
        ],
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_file_names_its_cause(tmp_path, content, cause):
    path = tmp_path / "bad.geojson"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(OutlineError, match=f'"bad.geojson": .*{cause}'):
        filled(path)


def test_files_past_a_limit_are_refused(tmp_path):
    path = tmp_path / "large.geojson"
    with path.open("wb") as file:
        file.truncate(loading.MAX_MEGABYTES * 1_000_000 + 1)
    with pytest.raises(OutlineError, match="limit of 200 MB"):
        filled(path)
    for item, count in (
        (b"[],", loading.MAX_CONTAINERS),
        (b"0,", loading.MAX_VALUES),
        (b'{"type":"Feature"},', features.MAX_FEATURES),
    ):
        path.write_bytes(b"[" + item * (count + 1) + b'{"type":"Feature"}]')
        with pytest.raises(OutlineError, match=f"the limit is {count:,}"):
            filled(path)


@pytest.mark.parametrize("options", [{}, {"keep_lines": True}])
def test_a_point_far_outside_does_not_move_or_resize_the_map(tmp_path, options):
    far = geometry("Point", plot(900, 900)[0])
    (alone,), (dotted,) = (
        [positions(obj.data) for obj in imported(tmp_path, collection(*members), **options)]
        for members in ([feature(COURTYARD)], [feature(COURTYARD), feature(far)])
    )
    np.testing.assert_allclose(alone, dotted, atol=1e-3)  # a wider drawing is rounded to a coarser grid


@pytest.mark.parametrize("options", [{}, {"keep_lines": True}])
@pytest.mark.parametrize(
    "broken",
    [
        feature(geometry("Point", [None, None])),
        feature(geometry("MultiPolygon", [[plot(50)], [[None]]])),
        feature(polygon([*plot(50)[:2], [float("nan"), 52.5]])),
        feature(polygon([*plot(50)[:2], [13.4, 525]])),
        feature(polygon(box(391_000, 5_820_000, 391_010, 5_820_010))),
        feature(polygon(plot(50)[:2])),
        feature(polygon([*plot(50)[:2], plot(50)[0]])),
        feature(geometry("LineString", plot(50)[:1])),
        feature(geometry("Circle", [0, 0])),
        "Mill",
    ],
)
def test_a_broken_feature_gets_a_warning_and_the_rest_are_filled(tmp_path, broken, options):
    model = read(tmp_path, collection(feature(COURTYARD), broken), **options)
    assert covered(model) == pytest.approx(300, rel=1e-3)
    (warning,) = model.warnings
    assert warning.startswith("feature 2: ") and warning.endswith("it is left out")


def test_many_broken_features_are_counted(tmp_path):
    model = read(tmp_path, collection(feature(COURTYARD), *[feature(polygon([None]))] * 50))
    assert model.warnings[3:] == ["50 broken features are left out in all"]


@pytest.mark.parametrize(
    ("start", "end", "indent"),
    [("", "\n", None), ("\x1e", "\n", None), ("", "\r\n\r\n", None), ("", "\n", 2)],
)
@pytest.mark.parametrize("count", [1, 3])
def test_a_file_may_have_a_feature_a_line(tmp_path, start, end, indent, count):
    records = [json.dumps(feature(polygon(plot(30 * at))), indent=indent) for at in range(count)]
    path = tmp_path / "a.geojsonl"
    path.write_text("".join(start + record + end for record in records), "utf-8-sig", newline="")
    model = filled(path, TRUE_SIZE)
    assert (covered(model), model.warnings) == (pytest.approx(400 * count, rel=1e-3), [])


@pytest.mark.parametrize("place", [0, 1])
def test_a_line_that_is_cut_short_stops_no_other(tmp_path, place):
    (tmp_path / "a.ndjson").write_text("\n".join([LINE[:-20], LINE][:: -1 if place else 1]))
    model = filled(tmp_path / "a.ndjson", TRUE_SIZE)
    assert covered(model) == pytest.approx(300, rel=1e-3)
    assert model.warnings[0].startswith(f"feature {place + 1}: it is not valid JSON")
