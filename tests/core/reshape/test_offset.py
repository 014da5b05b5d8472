"""`offset` and `fill_holes`, against GEOS."""

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core import OutlineError, triangulate, triangulate_many
from addon.core.model.errors import NoAreaError
from addon.core.reshape import cascade, offset
from tests.core.meshes import SQUARE, area, box, check_solid, circle, fill, outline
from tests.core.regions import (
    check_between,
    check_same,
    covered,
    covered_by_fill,
    filled,
    grid_boxes,
    grid_rings,
    grown,
    holes_in,
    placed,
    rules,
    turns,
)

distances = st.sampled_from([0.1, 0.5, 1, 3, 40, -0.1, -0.5, -1])
quick = settings(max_examples=settings().max_examples // 3)


@quick
@given(grid_rings, rules, distances, turns)
def test_a_round_offset_is_the_buffer(rings, rule, distance, turn):
    region = filled(rings, rule)
    assume(region.area > 0.01)
    found = covered_by_fill(placed(rings, turn), turn, fill_rule=rule, offset=distance, join="ROUND")
    least, most = (grown(region, distance + side * 0.005 * abs(distance)) for side in (-1, 1))
    check_between(least, found, most)


@quick
@given(grid_rings, rules, distances, turns)
def test_a_mitre_reaches_at_most_twice_as_far(rings, rule, distance, turn):
    region = filled(rings, rule)
    assume(region.area > 0.01)
    found = covered_by_fill(placed(rings, turn), turn, fill_rule=rule, offset=distance)
    least, most = sorted([0.999 * distance, 2.01 * distance])
    check_between(grown(region, least), found, grown(region, most))


@quick
@given(grid_boxes, st.sampled_from([0.25, 0.5, 1]), turns)
def test_boxes_grow_into_boxes_and_merge_without_a_crack(boxes, distance, turn):
    expected = filled([box(*each[0] - distance, *each[2] + distance) for each in boxes], "NONZERO")
    found = covered_by_fill(placed(boxes, turn), turn, fill_rule="NONZERO", offset=distance)
    check_same(found, expected)
    assert found.length == pytest.approx(expected.length, abs=1e-2)


def test_a_sharp_corner_is_squared_off():
    mesh = fill([np.array([(0, -0.1), (10, 0), (0, 0.1)])], offset=1)
    tip = mesh.vertices[mesh.vertices[:, 0] > 10]
    assert np.linalg.norm(tip - (10, 0), axis=1) == pytest.approx([2, 2], rel=1e-3)


@pytest.mark.parametrize("turn", [None, 1, 2])
@pytest.mark.parametrize("distance", [-0.5, -0.6, -1e30])
def test_shrinking_to_nothing_is_an_outline_without_area(distance, turn):
    with pytest.raises(NoAreaError, match=r"an offset of -.* leaves no area"):
        fill(placed([box(0, 0, 5, 1)], turn), offset=distance)


def test_parts_split_and_vanish():
    dumbbell = [box(0, 0, 3, 3), box(2, 1, 6, 2), box(5, 0.5, 7, 2.5)]
    parts = [
        shapely.get_num_geometries(covered_by_fill(dumbbell, fill_rule="NONZERO", offset=-distance))
        for distance in (0.4, 0.5, 0.9, 1, 1.4)
    ]
    assert parts == [1, 2, 2, 1, 1]


def _islands():
    return [circle(0.3, 5, centre) for centre in np.random.default_rng(1).uniform(0, 12, (150, 2))]


def _coast(count=1500):
    return circle(1, count) * np.random.default_rng(2).uniform(9, 10, (count, 1))


@pytest.mark.parametrize("distance", [2.0, -2.0])
def test_a_distance_far_larger_than_the_edges(distance):
    region = filled([_coast()])
    found = covered_by_fill([_coast()], offset=distance, join="ROUND")
    check_between(grown(region, distance - 0.02), found, grown(region, distance + 0.02))


@pytest.mark.parametrize("materials", [1, 3])
@pytest.mark.parametrize("distance", [4.0, -4.0])
def test_many_islands_or_holes_within_one_distance(distance, materials, monkeypatch):
    calls = []
    monkeypatch.setattr(
        offset, "united_strips", lambda *given: calls.append(1) or cascade.united_strips(*given)
    )
    monkeypatch.setattr(cascade, "_FREE_PAIRS", 0)
    rings = _islands() if distance > 0 else [*(ring[::-1] for ring in _islands()), box(-12, -12, 24, 24)]
    shape = outline(rings, materials=np.arange(len(rings)) % materials, fill_rule="NONZERO")
    region, found = filled(rings, "NONZERO"), covered_by_fill(shape, offset=distance, join="ROUND")
    check_between(grown(region, distance - 0.04), found, grown(region, distance + 0.04))
    assert calls
    assert holes_in(found) == (distance < 0)


def test_materials_follow_their_outlines():
    shape = outline([box(0, 0, 2, 2), box(2, 0, 4, 2), box(9, 0, 11, 2)], materials=[0, 1, 2])
    for distance in (0.5, -0.5):
        mesh, low, high = fill(shape, offset=distance), -distance, 2 + distance
        check_same(covered(mesh, material=0), shapely.box(low, low, 2, high))
        check_same(covered(mesh, material=1), shapely.box(2, low, 2 + high, high))
        check_same(covered(mesh, material=2), shapely.box(9 + low, low, 9 + high, high))


@quick
@given(grid_rings, distances, turns)
def test_materials_change_no_shape_and_keep_their_places(rings, distance, turn):
    assume(filled(rings).area > 0.01)
    lines, options = placed(rings, turn), {"offset": distance, "join": "ROUND"}
    shape, plain = outline(lines, materials=np.arange(len(rings))), covered_by_fill(lines, turn, **options)
    check_same(covered_by_fill(shape, turn, **options), plain, noise=0.005 * abs(distance) * plain.length)
    if plain.area > 0.01:
        before, after = fill(shape), fill(shape, **options)
        for material in range(len(rings)):
            kept = covered(before, turn, material).intersection(plain)
            assert kept.difference(covered(after, turn, material)).area < 1e-3


@quick
@given(grid_rings, rules, turns, st.booleans())
def test_fill_holes_leaves_the_silhouette(rings, rule, turn, has_materials):
    region = filled(rings, rule)
    assume(region.area > 0.01)
    shape = outline(placed(rings, turn), materials=np.arange(len(rings)) * has_materials)
    cells = shapely.polygonize([shapely.union_all(region.boundary)])
    check_same(covered_by_fill(shape, turn, fill_rule=rule, fill_holes=True), shapely.union_all(cells.geoms))


def test_a_hole_takes_the_material_round_it():
    rings = [box(-size, -size, size, size) for size in (4, 3, 2, 1)]
    mesh = fill(outline(rings, materials=[1, 1, 0, 0]), fill_holes=True)
    assert [covered(mesh, material=material).area for material in (0, 1)] == [16, 48]


def test_holes_are_filled_after_the_offset_has_closed_them():
    hook = [box(0, 0, 5, 1), box(0, 0, 1, 5), box(0, 4, 5, 5), box(4, 1.5, 5, 5)]
    assert area(fill(hook, fill_rule="NONZERO", offset=0.5, fill_holes=True)) == 36


@pytest.mark.parametrize(
    "options",
    [{"faces": "QUADS"}, {"faces": "NGONS"}, {"max_edge": 0.4}, {"simplify": 0.01}, {"flip_normals": True}],
)
def test_the_other_options_apply(options):
    rings = placed([box(0, 0, 4, 4), box(1, 1, 3, 3)], 5)
    check_solid(fill(rings, offset=0.5, thickness=2, **options), 2 * 24, rel=1e-4)


def test_a_shape_gives_the_same_in_a_batch():
    shapes = [[SQUARE], placed([box(0, 0, 4, 4), box(1, 1, 2, 3)], 3), [circle(5)], _islands()]
    for options in ({"offset": 0.7}, {"offset": -0.1, "fill_holes": True}, {"stroke": 0.3}):
        for shape, result in zip(shapes, triangulate_many(shapes, **options), strict=True):
            assert np.array_equal(result.vertices, triangulate(shape, **options).vertices)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_any_scale(scale):
    assert area(fill([SQUARE * scale], offset=scale)) == pytest.approx(9 * scale**2, rel=1e-6, abs=0)


@pytest.mark.parametrize(("distance", "side"), [(1e-30, 1), (-1e-30, 1), (1e20, 2e20)])
def test_any_distance(distance, side):
    assert area(fill([SQUARE + 1], offset=distance)) == pytest.approx(side**2)


def test_an_offset_past_the_largest_coordinate_is_refused():
    with pytest.raises(OutlineError, match=r"an offset of 3e\+38 takes it past the largest coordinate"):
        fill([SQUARE], offset=3e38)


@pytest.mark.parametrize(
    "options", [{"offset": np.nan}, {"offset": -np.inf}, {"stroke": -1}, {"fill_holes": 2}]
)
def test_bad_values_are_refused(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        triangulate([SQUARE], **options)
