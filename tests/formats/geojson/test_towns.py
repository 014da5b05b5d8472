"""Raw exports: choosing features, heights from several properties, and OpenStreetMap's conventions."""

import numpy as np
import pytest
import shapely

from addon.core.model.errors import OutlineError
from addon.formats.drawing import Shape
from addon.formats.geojson.heights import height_of
from addon.formats.geojson.nesting import nested
from addon.formats.geojson.syntax import parse_height_sources
from addon.formats.settings import ImportSettings
from tests.formats.geojson.maps import (
    collection,
    covered,
    extent,
    feature,
    geometry,
    plot,
    polygon,
    read,
    road,
    volume,
)

LEVELS = {"height_from": "height,levels*3", "base_from": "min_height,min_level*3"}


def house(east=0, side=10, north=0, **properties):
    return feature(polygon(plot(east, north, side)), **properties)


MIXED = collection(
    house(0, name="Hall", building="yes", levels=3, listed=True),
    house(20, name="Yard", building="no", levels=0),
    house(40, name="Shop", building="retail;office", levels="3", listed=False),
    house(60, tags={"name": "Barn", "building": "barn"}, building=None),
    house(80, tags='{"name": "Shed", "building": "shed"}'),
    house(100, name="Mill", other_tags='"building"=>"mill","note"=>"a \\"b\\""'),
    house(120, name="Wood", landuse="forest", building=""),
)


@pytest.mark.parametrize(
    ("where", "names"),
    [
        (["building"], "Hall Shop Barn Shed Mill"),
        (["building=*"], "Hall Shop Barn Shed Mill"),
        (["building=no"], "Yard"),
        (["building=office", "landuse"], "Shop Wood"),
        ("building=barn, building = mill", "Barn Mill"),
        (["levels=3"], "Hall Shop"),
        (["levels"], "Hall Yard Shop"),
        (["listed"], "Hall"),
        (["listed=false"], "Shop"),
        (["landuse?", "highway?"], "Wood"),
        (["highway?"], "Hall Yard Shop Barn Shed Mill Wood"),
    ],
)
def test_where_chooses_features(tmp_path, where, names):
    model = read(tmp_path, MIXED, where=where, parts="SHAPE")
    assert ([obj.name for obj in model.objects], model.warnings, model.notes) == (names.split(), [], [])


@pytest.mark.parametrize(
    ("where", "hint"),
    [("bilding", "properties are building, landuse"), ("landuse=wood", "of landuse are forest")],
)
def test_a_choice_of_nothing_says_what_there_is(tmp_path, where, hint):
    with pytest.raises(OutlineError, match=f"no feature has {where}, .*{hint}"):
        read(tmp_path, MIXED, where=[where])
    assert where in read(tmp_path, MIXED, where=[where, "building"]).notes[0]


def test_what_is_not_chosen_neither_moves_the_map_nor_warns(tmp_path):
    others = road((0, 0), (9000, 0)), feature(polygon([None]))
    model = read(tmp_path, collection(house(building="yes"), *others), where=["building"])
    assert (extent(model)[1], model.warnings) == (pytest.approx([5, 5, 0], abs=0.01), [])


@pytest.mark.parametrize(
    ("setting", "text"),
    [("where", "=yes"), ("where", "building="), ("height_from", "a,,b"), ("base_from", "a*0")]
    + [("height_from", f"a{bad}") for bad in ("*", "*x", "*-3", "*inf", "*2*3", "=yes")]
    + [("map_origin", bad) for bad in ("10", "10,60,0", "10,nan", "here,there")],
)
def test_a_bad_setting_is_refused_by_name(setting, text):
    with pytest.raises(ValueError, match=f"{setting} must be"):
        ImportSettings(**{setting: text})


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"height": "12 m", "levels": 9}, 12),
        ({"height": "40 ft"}, 12.192),
        ({"height": "tall", "levels": "2.5"}, 7.5),
        ({"height": 0, "levels": "3;4"}, 12),
        ({"height": None, "building": "yes"}, 9),
        ({"height": -3, "levels": 2}, 6),
        ({"building": "no"}, None),
    ],
)
def test_the_first_usable_height_counts(tags, expected):
    sources = parse_height_sources("height, levels * 3, building=9", "height_from")
    assert height_of(tags, sources) == pytest.approx(expected)


@pytest.mark.parametrize("parts", ["ONE", "SHAPE"])
@pytest.mark.parametrize(
    ("tags", "bottom", "top", "warning"),
    [
        ({"height": 20, "min_height": "15 m"}, 15, 20, ""),
        ({"levels": 5, "min_level": 2}, 6, 15, ""),
        ({"levels": 5, "min_height": "0", "min_level": 2}, 0, 15, ""),
        ({"levels": 5, "min_level": "-2"}, -6, 15, ""),
        ({"levels": 1, "min_level": 2}, 6, 9, "counts from there"),
        ({"min_height": 10}, 10, 14, "counts from there"),
        ({"min_height": 1}, 1, 4, "no height"),
    ],
)
def test_a_feature_starts_at_its_floor(tmp_path, tags, bottom, top, warning, parts):
    model = read(tmp_path, house(**tags), thickness=4, parts=parts, **LEVELS)
    assert extent(model)[:, 2] == pytest.approx([bottom, top])
    assert warning in model.warnings[-1] if warning else not model.warnings


def test_a_cellar_is_one_solid_with_its_neighbour_and_ends_at_a_plate(tmp_path):
    street = collection(house(0, 10, height=5, min_height=-2), house(5, 10, height=3))
    assert volume(read(tmp_path, street, **LEVELS)) == pytest.approx(700 + 150, rel=1e-3)
    on_plate = read(tmp_path, street, base=1, **LEVELS)
    assert (volume(on_plate), extent(on_plate)[0, 2]) == (pytest.approx(500 + 150 + 150, rel=1e-3), 0)


def test_a_start_that_no_feature_has_is_pointed_out(tmp_path):
    model = read(tmp_path, house(min_height=3), thickness=4, base_from="minheight")
    assert model.notes == ["no feature has minheight, which base_from asks for"]


def test_a_flat_feature_stays_on_the_ground_with_a_warning(tmp_path):
    model = read(tmp_path, house(min_height=3), base_from="min_height")
    assert not extent(model)[:, 2].any() and "base_from is ignored" in model.warnings[0]


def test_closed_ways_are_areas_or_lines_by_their_tags_and_count_once(tmp_path):
    def way(east, **tags):
        return feature(geometry("LineString", plot(east)), **tags)

    twice = [way(30, building="yes", name="Hall"), house(30, 20, building="yes", name="Hall")]
    twice += [way(60, highway="primary", name="Ring"), house(60, 20, highway="primary", name="Ring")]
    others = way(0, building="yes", name="Barn"), way(90, highway="pedestrian", area="yes", name="Square")
    cut = road((0, 50), (9, 50), (9, 59), building="yes")
    model = read(tmp_path, collection(*twice, *others, cut), line_width=2, parts="SHAPE")
    assert [obj.name for obj in model.objects] == ["Hall", "Ring", "Barn", "Square"]
    assert covered(model) == pytest.approx(3 * 400 + 160, rel=1e-3)
    assert model.warnings == ["feature 7: it is a building whose outline does not close; it is left out"]


@pytest.mark.parametrize(("heights", "expected"), [([30, 10, 10, None], 8000), ([40], 13_000)])
def test_parts_stand_in_for_a_building_that_they_cover(tmp_path, heights, expected):
    parts = [
        house(at % 2 * 10, north=at // 2 * 10, height=height, **{"building:part": "yes"})
        for at, height in enumerate(heights)
    ]
    model = read(tmp_path, collection(house(0, 20, building="yes", height=30), *parts), **LEVELS)
    assert (volume(model), model.warnings) == (pytest.approx(expected, rel=1e-3), [])


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({}, "2 features"),
        ({"line_width": 2}, "3 features"),
        ({"height_from": "height", "thickness": 6}, "1 feature"),
        ({"parts": "SHAPE"}, None),
        ({"stroke": 1}, None),
        ({"where": ["building"]}, None),
    ],
)
def test_a_warning_counts_what_large_areas_swallow(tmp_path, settings, count):
    district = feature(polygon(plot(-50, -50, 200), plot(55, -5, 20)), name="Centre")
    houses = house(0, building="yes", height=12), house(20, building="yes"), house(60, building="yes")
    model = read(tmp_path, collection(district, *houses, road((0, 30), (99, 30))), **settings)
    warnings = [each for each in model.warnings if "swallow" in each]
    expected = (
        f'larger areas, such as "Centre", swallow {count}; to choose what is read, use --where building'
    )
    assert warnings == ([f"{expected} or another property"] if count else [])


def test_nested_shapes_are_those_that_geos_finds():
    random = np.random.default_rng(0)
    ring = np.exp(2j * np.pi * np.arange(9) / 9)

    def stars(count, size):
        xy = ring * random.uniform(0.3, 1, (count, 9)) * size + random.uniform(0, 100, (count, 2)) @ [
            [1],
            [1j],
        ]
        return [Shape(np.c_[each.real, each.imag], np.array([0, 9])) for each in xy]

    inner, outer = stars(700, 1e-4), stars(30, 25)
    found = {
        (outer.index(shape), each) for shape, members in nested(inner, outer) for each in members.tolist()
    }
    small, large = (np.array([shapely.Polygon(each.points) for each in shapes]) for shapes in (inner, outer))
    assert found == set(map(tuple, np.argwhere(shapely.contains(large[:, None], small)).tolist()))
