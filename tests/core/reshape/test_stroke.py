"""`stroke`, on open and closed lines, against GEOS."""

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from addon.core import OutlineError
from tests.core.meshes import SQUARE, area, box, check_solid, circle, fill, outline
from tests.core.regions import (
    check_between,
    check_same,
    covered,
    covered_by_fill,
    filled,
    grid_rings,
    grown,
    holes_in,
    placed,
    point,
    turns,
    unplaced,
)
from tools.workloads import workload

grid_lines = st.lists(st.lists(point, min_size=2, max_size=5, unique=True), min_size=1, max_size=4)
widths = st.sampled_from([0.1, 1, 2, 30])
quick = settings(max_examples=settings().max_examples // 3)

PLAN = [box(0, 0, 6, 4), [(3, 0), (3, 4)], [(3, 2), (6, 2)], [(0, 1), (2, 1)]]
PLAN_AREA = 6.2 * 4.2 - 2.8 * 3.8 - 2 * 2.8 * 1.8 + 1.9 * 0.2


def lines(polylines, closed=False, turn=None, **fields):
    return outline(placed(polylines, turn), closed=np.broadcast_to(closed, len(polylines)).copy(), **fields)


def check_round(found, centre, width):
    check_between(grown(centre, 0.497 * width), found, grown(centre, 0.503 * width))


@quick
@given(grid_lines, widths, turns, st.booleans())
def test_a_round_stroke_is_the_buffer_of_the_lines(polylines, width, turn, has_materials):
    centre = shapely.MultiLineString(polylines)
    assume(turn is None or centre.convex_hull.area)
    shape = lines(polylines, turn=turn, materials=np.arange(len(polylines)) * has_materials)
    check_round(covered_by_fill(shape, turn, stroke=width, join="ROUND"), centre, width)


@quick
@given(grid_lines, widths, turns)
def test_a_mitred_stroke_covers_each_edge_and_stays_within_the_limit(polylines, width, turn):
    centre = shapely.MultiLineString(polylines)
    assume(turn is None or centre.convex_hull.area)
    edges = shapely.linestrings([line[k : k + 2] for line in polylines for k in range(len(line) - 1)])
    least = shapely.union_all(shapely.buffer(edges, width / 2, cap_style="flat"))
    found = covered_by_fill(lines(polylines, turn=turn), turn, stroke=width)
    check_between(least, found, grown(centre, 1.01 * width), noise=1e-3 * max(width, 1) ** 2)


@quick
@given(grid_rings, widths, turns)
def test_even_odd_follows_every_ring_and_non_zero_their_union(rings, width, turn):
    region = filled(rings, "NONZERO")
    assume(region.area > 0.01)
    drawn = shapely.MultiLineString([[*ring, ring[0]] for ring in rings if len(set(ring)) > 1])
    for rule, centre in (("EVEN_ODD", drawn), ("NONZERO", region.boundary)):
        found = covered_by_fill(placed(rings, turn), turn, fill_rule=rule, stroke=width, join="ROUND")
        check_round(found, centre, width)


@pytest.mark.parametrize("turn", [None, 4])
@pytest.mark.parametrize("rule", ["EVEN_ODD", "NONZERO"])
def test_a_plan_with_partitions_is_one_set_of_walls(rule, turn):
    plan = lines(PLAN, [True, False, False, False], turn)
    check_solid(fill(plan, fill_rule=rule, stroke=0.2, thickness=2.5), 2.5 * PLAN_AREA, rel=1e-4)
    walls = covered(fill(plan, fill_rule=rule, stroke=0.2), turn)
    assert (shapely.get_num_geometries(walls), holes_in(walls)) == (1, 3)


def test_pieces_are_chained_so_their_corners_are_joined():
    sides = [[(0, 0), (4, 0)], [(4, 4), (4, 0.001)], [(4, 4), (0, 4)], [(0, 0), (0, 4)]]
    mesh = fill(lines(sides), stroke=1)
    check_same(covered(mesh), filled([box(-0.5, -0.5, 4.5, 4.5), box(0.5, 0.5, 3.5, 3.5)]), noise=0.01)
    assert (mesh.gaps_closed, mesh.warnings) == (1, ())


def test_ends_are_flat_or_round():
    line = lines([[(0, 0), (4, 0)]])
    assert area(fill(line, stroke=2)) == 8
    assert area(fill(line, stroke=2, join="ROUND")) == pytest.approx(8 + np.pi, rel=1e-3)


@pytest.mark.parametrize(
    ("end", "normal"),
    [((3, 4, 0), (0, 0, 1)), ((0, 0, 5), (0, -1, 0)), ((0, 3, 4), (1, 0, 0)), ((2, 2, 1), (-1, -1, 4))],
)
def test_a_straight_line_gets_a_plane_along_the_axes_or_else_a_level_band(end, normal):
    mesh = fill(outline([np.array([(0, 0, 0), end]) + 1.0], closed=[False]), stroke=1)
    assert area(mesh) == pytest.approx(np.linalg.norm(end), rel=1e-5)
    assert mesh.normal == pytest.approx(normal / np.linalg.norm(normal), abs=1e-5)


@pytest.mark.parametrize("turn", [None, 7])
def test_plans_on_two_floors_stay_apart(turn):
    floors = [*placed(PLAN, turn), *placed(PLAN, turn, level=3)]
    mesh = fill(outline(floors, closed=[True, False, False, False] * 2), stroke=0.2)
    assert area(mesh) == pytest.approx(2 * PLAN_AREA, rel=1e-4)
    assert set(unplaced(mesh.vertices, turn)[:, 2].round(3)) == {0, 3}


def test_lines_that_are_not_quite_level_still_unite():
    strokes = [np.array([(0, y, z), (4, y, z)]) for y, z in ((1, 0.01), (3, -0.02))]
    strokes += [np.array([(x, 0, z), (x, 4, -z)]) for x, z in ((1, 0.02), (3, 0.0))]
    assert area(fill(outline(strokes, closed=[False] * 4), stroke=0.5)) == pytest.approx(7, rel=0.02)


def test_an_offset_and_fill_holes_come_first():
    letter = [box(0, 0, 4, 4), box(1.5, 1.5, 2.5, 2.5)]
    cutter = filled([box(-0.35, -0.35, 4.35, 4.35), box(-0.15, -0.15, 4.15, 4.15)])
    options = {"offset": 0.25, "fill_holes": True, "stroke": 0.2}
    check_same(covered_by_fill(letter, **options), cutter)
    sides = [ring[[k - 1, k]] for ring in letter for k in range(4)]
    check_same(covered_by_fill(lines(sides), **options), cutter)


def test_an_offset_cannot_move_lines_that_enclose_nothing():
    mesh = fill(lines([[(0, 0), (4, 0), (4, 4)]]), offset=1, stroke=1)
    assert area(mesh) == 8
    assert "enclose nothing that an offset could move" in mesh.warnings[0]


def test_each_line_keeps_its_material():
    mesh = fill(lines([SQUARE * 4, [(6, 0), (6, 4)]], [True, False], materials=[2, 1]), stroke=1)
    assert [covered(mesh, material=material).area for material in (1, 2)] == [4, 16]


def test_simplify_thins_the_lines_first():
    arc = lines([circle(5, 400)[:200]])
    coarse, fine = fill(arc, stroke=1, simplify=0.02), fill(arc, stroke=1)
    assert len(coarse.vertices) < len(fine.vertices) / 4
    assert area(coarse) == pytest.approx(area(fine), rel=0.01)


def test_a_stroke_far_wider_than_its_edges():
    scribble = np.random.default_rng(3).normal(0, 0.05, (1500, 2)).cumsum(axis=0)
    found, centre = covered_by_fill(lines([scribble]), stroke=2, join="ROUND"), shapely.LineString(scribble)
    check_between(grown(centre, 0.99), found, grown(centre, 1.01))


@pytest.mark.parametrize("name", ["sieve", "bubbles"])
def test_a_stroke_that_closes_up_many_small_rings_stays_under_the_crossing_limit(name, monkeypatch):
    monkeypatch.setattr("addon.core.arrangement.noding.MAX_CROSSINGS", 20_000)
    rings = workload(name, 2400)
    expected = shapely.union_all([shapely.LinearRing(ring).buffer(0.8, quad_segs=16) for ring in rings])
    assert area(fill(rings, stroke=1.6, join="ROUND")) == pytest.approx(expected.area, rel=2e-3)


def test_a_stroke_that_rounding_would_lose_is_refused():
    with pytest.raises(OutlineError, match="too thin for the precision of its coordinates"):
        fill([SQUARE + 1e5], stroke=1e-3)
