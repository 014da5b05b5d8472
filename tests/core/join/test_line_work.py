"""Line work as CAD programs leave it: doubled, overlapping, crossing, and ending on other lines."""

import re

import numpy as np
import pytest
import shapely

from addon.core.join.joining import chain_lines, join
from addon.core.model.errors import OutlineError
from tests.core.join.test_join import edges_of, loose, scrambled
from tests.core.meshes import area, box, check_sheet, circle, fill, in_space, region, tilted

PLATE, HOLE = edges_of(box(0, 0, 10, 6)), edges_of(box(2, 2, 4, 4))
PLACES = {
    "flat": np.asarray,
    "upright": lambda xy: in_space(xy)[:, [0, 2, 1]],
    "tilted": tilted,
    "far": lambda xy: tilted(xy) + np.array([900, -700, 400]),
}
GRID = [[(-1, k), (5, k)] for k in (0, 2, 4)] + [[(k, -1), (k, 5)] for k in (0, 2, 4)]
DRAWINGS = {
    "side whole and in halves": ([*PLATE, *HOLE, [(0, 0), (5, 0)], [(5, 0), (10, 0)]], 56),
    "overlap": ([[(0, 6), (0, 2)], [(0, 4), (0, 0)], *PLATE[1:]], 60),
    "overlap a hair apart": ([[(0, 6), (0, 2)], [(0.003, 4), (0, 0)], *PLATE[1:]], 60),
    "overshoot": ([[(0, 6), (0, -0.2)], *PLATE[1:], *HOLE], 56),
    "crossing": (GRID, 16),
    "partitions": ([*PLATE, [(4, 0), (4, 6)], [(4, 3), (10, 3)]], 60),
    "side stops short of a line": ([[(-1, 0), (11, 0)], [(0, 0.005), (0, 6), (10, 6), (10, 0.005)]], 60),
    "overlapping loops": (edges_of(box(0, 0, 4, 4), box(2, 2, 6, 6)), 28),
    "centre lines through a hole": ([*PLATE, *HOLE, [(-1, 3), (11, 3)], [(3, -1), (3, 7)]], 56),
    "hole with a partition": ([*PLATE, *HOLE, [(3, 2), (3, 4)]], 56),
    **{f"doubled {k} apart": (PLATE + HOLE + [line + k for line in PLATE + HOLE], 56) for k in (1e-5, 1e-3)},
    "doubled all round": (PLATE + edges_of(box(-1e-3, -1e-3, 10.001, 6.001)), 60),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", DRAWINGS)
def test_untidy_drawings_fill_what_they_enclose(name, place):
    lines, expected = DRAWINGS[name]
    mesh = fill(loose([PLACES[place](line) for line in scrambled(lines)]))
    check_sheet(mesh)
    assert area(mesh) == pytest.approx(expected, rel=1e-3)
    assert not any("set gap" in warning for warning in mesh.warnings)


def test_each_plane_of_an_object_is_joined_on_its_own():
    places = [in_space, lambda xy: in_space(xy) + np.array([0, 0, 3]), lambda xy: tilted(xy) + 30]
    assert area(fill(loose([place(line) for place in places for line in GRID]))) == pytest.approx(48)


@pytest.mark.parametrize("wall_at", [0, 2])
def test_a_wall_may_stand_on_a_line_of_the_floor(wall_at):
    wall = [in_space(line)[:, [0, 2, 1]] + (0, wall_at, 0) for line in GRID]
    assert area(fill(loose([*map(in_space, GRID), *wall]))) == pytest.approx(32)


def random_plan(random):
    """Sides of boxes on a grid, and diagonals, that GEOS can node without doubt."""
    corners = np.sort(random.choice(24, (4, 2, 2)), axis=1) + np.array([[0], [1]])
    lines = edges_of(*(box(*pair.ravel()) for pair in corners))
    return [
        *lines,
        *random.choice(24, (2, 2, 2)) + np.array([0.37, 0.21]),
        [(-3, 11.5), (30, 12.5)],
        [(-3, -3), (-3, 30)],
    ]


def untidy(lines, random, hair):
    """Each line cut into overlapping parts, doubled or left whole, with its ends up to `hair` off."""
    parts = []
    for start, stop in np.array(lines, float):
        cut = random.uniform(0.3, 0.5)
        spans = [[(0, 1)], [(0, 1), (1, 0)], [(0, cut + 0.2), (cut, 1)], [(0, 1), (0, cut), (cut, 1)]]
        parts += [start + np.outer(span, stop - start) for span in spans[random.integers(4)]]
    return scrambled(parts, random.integers(99), hair)


def enclosed(lines):
    """Every network's cells, with networks nested by even-odd."""
    cells = shapely.polygonize(
        shapely.node(shapely.MultiLineString([np.array(line) for line in lines])).geoms
    )
    whole = [shapely.Polygon(cell.exterior) for cell in cells.geoms]
    depth = [sum(other.contains(cell) for other in whole) for cell in whole]
    return shapely.union_all([cell for cell, level in zip(cells.geoms, depth, strict=True) if level % 2])


@pytest.mark.parametrize("seed", range(24))
def test_random_plans_fill_the_cells_that_geos_finds(seed):
    random = np.random.default_rng(seed)
    lines = random_plan(random)
    place = [*PLACES.values()][seed % 4]
    mesh = fill(loose([place(line) for line in untidy(lines, random, [0, 1e-5, 1e-4][seed % 3])]), gap=0.002)
    assert area(mesh) == pytest.approx(enclosed(lines).area, rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_sticks_thrown_at_random_fill_the_cells_that_geos_finds(seed):
    lines = list(np.random.default_rng(seed).random((40, 2, 2)))
    filled = region(fill(loose(lines, dtype=np.float64), gap=1e-9))
    assert filled.symmetric_difference(enclosed(lines)).area < 1e-9


def test_lines_through_one_point_meet_in_one_vertex():
    spokes = [tilted([point, -point]) for point in circle(2, 14)[:7]]
    joined = join(loose([*spokes, *edges_of(tilted(circle(1, 14)))]), 0)
    assert (
        np.bincount(np.unique(joined.rest.outline.points, axis=0, return_inverse=True)[1].ravel()).max() == 14
    )


def test_an_overshoot_is_named_unless_it_is_within_the_gap():
    shape = loose(DRAWINGS["overshoot"][0])
    assert fill(shape).warnings == ("an open piece from (0, 0) to (0, -0.2) was left unfilled",)
    assert fill(shape, gap=0.3).warnings == ()


@pytest.mark.parametrize("gap", [0.5, 3, 1e30])
def test_no_gap_joins_the_ends_that_stick_out(gap):
    assert area(fill(loose(GRID), gap=gap)) == pytest.approx(16)


def test_a_double_wall_joins_the_line_that_it_stops_short_of():
    walls = [[(x, 0.001), (x, 5.999)] for x in (4, 4.1)]
    assert area(fill(loose(PLATE + walls), gap=0.2)) == pytest.approx(60)


class TestBesideClosedRings:
    PLATE, HOLE = box(0, 0, 10, 6), circle(1, 7, (3, 3))

    @pytest.mark.parametrize("place", PLACES.values())
    @pytest.mark.parametrize("rule", ["EVEN_ODD", "NONZERO"])
    def test_an_annex_uses_the_rings_wall(self, place, rule):
        mesh = fill(
            loose([place([(10.004, 1), (12, 1), (12, 4), (9.9, 4)])], [place(self.PLATE)]), fill_rule=rule
        )
        assert area(mesh) == pytest.approx(66, rel=1e-4)
        assert len(mesh.triangles) == len(mesh.vertices) - 2, "no slit and no hole"

    def test_a_loose_copy_counts_once(self):
        mesh = fill(loose(PLATE, [self.PLATE]))
        assert (area(mesh), mesh.warnings) == (60, ())

    def test_partitions_make_no_hole(self):
        lines = [[(0, y), (10, y)] for y in (2, 4)] + [[(x, 0), (x, 6)] for x in (3, 7)]
        assert area(fill(loose(lines, [self.PLATE]))) == pytest.approx(60)

    @pytest.mark.parametrize("closed_plate", [False, True])
    def test_a_centre_line_leaves_the_hole_as_it_is(self, closed_plate):
        lines, rings = ([], [self.PLATE]) if closed_plate else (PLATE, [])
        mesh = fill(loose([*lines, [(-1, 3.1), (11, 3.1)]], [*rings, self.HOLE]))
        assert area(mesh) == pytest.approx(area(fill([self.PLATE, self.HOLE])))
        assert len(mesh.vertices) == (11 if closed_plate else 13)

    def test_two_rings_and_two_lines_make_a_slot(self):
        ends = [circle(1, 4, (x, 3)) for x in (3, 7)]
        lines = [[(3, y), (7, y)] for y in (2, 4)]
        assert area(fill(loose(lines, [self.PLATE, *ends]))) == pytest.approx(50)


class TestAdvice:
    def advised(self, shape):
        return [float(gap) for gap in re.findall(r"set gap to (\S+)", " ".join(fill(shape).warnings))]

    @pytest.mark.parametrize(
        "extra",
        [
            [[(4, 0), (4, 2.8)], [(4, 3.2), (4, 6)]],  # a doorway
            [[(4, 0), (4, 5)]],
            [[(-9, 3), (-1, 3)], [(11, 3), (19, 3)]],
            [[(2, 1), (2, 2)], [(7, 4), (8, 4)]],
        ],
    )
    def test_none_cuts_through_the_drawing(self, extra):
        assert self.advised(loose(PLATE + extra)) == []

    @pytest.mark.parametrize(
        "room",
        [
            [[(10, 0), (14, 0), (14, 2.9)], [(14, 3.1), (14, 6), (10, 6)]],
            [[(10, 1), (14, 1), (14, 5), (10.2, 5)]],
        ],
    )
    def test_what_is_advised_closes_the_room(self, room):
        shape = loose(PLATE + room)
        assert area(fill(shape, gap=max(self.advised(shape)))) >= 76 - 1e-4

    def test_an_error_advises_no_gap_across_a_line(self):
        with pytest.raises(OutlineError, match="draw the missing edges"):
            fill(loose([[(0, 4), (0, 0), (4, 0), (4, 4)], [(2, 0), (2, 9)]]))


def test_too_many_crossings_are_refused():
    lines = [[(0, k), (1500, k)] for k in range(1500)]
    with pytest.raises(OutlineError, match="lines cross or touch more than 1,000,000"):
        fill(loose([*lines, *np.array(lines)[..., ::-1] + (0.5, -0.5)]))


def polylines(joined):
    return [line.tolist() for line in np.split(joined.outline.points, joined.outline.starts[1:-1])]


def test_the_rest_is_what_no_rim_uses():
    shape = loose([*PLATE, [(4, 0), (4, 7)], [(1, 1)]])
    rest = join(shape, 0).rest
    assert polylines(rest) == [[[4, 0], [4, 6], [4, 7]], [[1, 1]]]
    assert rest.source.tolist() == [8, -1, 9, 10]
    assert join(loose(PLATE), 0).rest is None


def test_chained_lines_keep_their_open_ends_and_crossings():
    lines = [[(0, 0), (6, 0)], [(4, 0), (9, 0)], [(9, 5), (9, 0.002)], [(2, -1), (2, 1)], [(2, 1), (2, -1)]]
    chained = chain_lines(loose(lines + edges_of(box(20, 0, 21, 1))), 0)
    path, across, square = polylines(chained)
    assert (path[0], path[-1], across, len(square)) == ([0, 0], [9, 5], [[2, -1], [2, 1]], 4)
    assert (chained.outline.closed.tolist(), chained.gaps_closed) == ([False, False, True], 1)


def test_the_advised_gap_does_not_reach_from_one_spur_to_another():
    corner = [(1, 0), (10, 0), (10, 10), (5, 10), (5, 5), (0, 5), (0, 0), (0.8, 0)]
    lines = [corner, [(2, 5), (2, 5.3)], [(5, 8), (4.7, 8)]]
    with pytest.raises(OutlineError, match=r"a gap 0\.2 wide.* to 0\.20?1?$"):
        fill(loose([tilted(line) for line in lines]))
