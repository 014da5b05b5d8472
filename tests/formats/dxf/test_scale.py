"""The true size of a DXF file, and the automatic gap that depends on it."""

import pytest
from ezdxf.addons import r12writer

from addon.core.model.options import Options
from addon.formats.settings import Host
from tests.formats.dxf.plans import add_box, area_of, corners, model_of, new, region_of, saved


def side_in_mm(path, **settings):
    model = model_of(path, host=Host(0.001), **settings)
    return pytest.approx(region_of(model).bounds[2]), model.notes


def taken_to_be(length):
    return [f"it states no units, so each is taken to be {length}; if that is wrong, set input_unit"]


@pytest.mark.parametrize(("units", "mm"), [(1, 25.4), (2, 304.8), (4, 1), (5, 10), (7, 1e6)])
def test_true_size_comes_from_the_units(tmp_path, units, mm):
    document, space = new(units=units)
    add_box(space, 0, 0, 40)
    assert side_in_mm(saved(document, tmp_path)) == (40 * mm, [])


@pytest.mark.parametrize(("measurement", "mm", "length"), [(0, 25.4, "1 in"), (1, 1, "1 mm")])
def test_a_file_without_units_follows_its_measurement(tmp_path, measurement, mm, length):
    document, space = new(units=0)
    document.header["$MEASUREMENT"] = measurement
    add_box(space, 0, 0, 40)
    assert side_in_mm(saved(document, tmp_path)) == (40 * mm, taken_to_be(length))
    assert area_of(saved(document, tmp_path)) == pytest.approx((0.04 * mm) ** 2)


def test_a_file_without_a_header_is_in_the_unit_of_the_output(tmp_path):
    with r12writer(tmp_path / "bare.dxf") as bare:
        bare.add_polyline_2d(corners(0, 0, 40), closed=True)
    assert side_in_mm(tmp_path / "bare.dxf") == (40, taken_to_be("1 mm"))
    assert area_of(tmp_path / "bare.dxf") == 1600


@pytest.mark.parametrize("units", [0, 6])
def test_the_input_unit_overrules_the_file(tmp_path, units):
    document, space = new(units=units)
    add_box(space, 0, 0, 40)
    assert side_in_mm(saved(document, tmp_path), input_unit="IN") == (1016, [])


def site(folder, units, per_metre):
    """A hall with a door of 0.7 m and a corner that misses by 3 cm, and a shed 5 km away."""
    document, space = new(units=units)
    hall = [(0.7, 0), (200, 0), (200, 100)], [(200, 100.03), (0, 100), (0, 0)]
    for points in *hall, [(5000, 0), (5000, 10)]:
        space.add_lwpolyline([(x * per_metre, y * per_metre) for x, y in points])
    return saved(document, folder)


@pytest.mark.parametrize(
    ("units", "per_metre", "settings"),
    [
        (6, 1, {}),
        (4, 1000, {}),
        (1, 1 / 0.0254, {}),
        (0, 1000, {}),
        (4, 1, {"input_unit": "M"}),
        (4, 1000, {"keep_size": False, "size": 5000}),
        (0, 1, {"keep_size": False, "size": 5000}),
    ],
)
def test_the_automatic_gap_closes_a_corner_but_no_door(tmp_path, units, per_metre, settings):
    model = model_of(site(tmp_path, units, per_metre), Options(stroke=0.2), **settings)
    walls = region_of(model)
    assert model.gaps_closed == 1
    assert not any(part.interiors for part in walls.geoms)


def test_a_gap_that_is_given_closes_doors(tmp_path):
    assert area_of(site(tmp_path, 6, 1), Options(gap=1)) == pytest.approx(20_000, rel=1e-3)
