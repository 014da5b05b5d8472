"""Loose pieces: what is chained, what is left, and what the messages say."""

import re

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from addon.core.join.joining import join
from addon.core.model.errors import NoAreaError, OutlineError
from addon.core.search.nearby import pairs_within
from tests.core.meshes import SQUARE, area, box, check_sheet, circle, fill, in_space, outline, region, tilted


def edges_of(*rings):
    return [np.array([ring[k - 1], ring[k]]) for ring in rings for k in range(len(ring))]


def scrambled(pieces, seed=0, jitter=0.0):
    random = np.random.default_rng(seed)
    pieces = [np.array(pieces[k], float)[:: random.choice([1, -1])] for k in random.permutation(len(pieces))]
    return [piece + random.uniform(-jitter, jitter, piece.shape) for piece in pieces]


def loose(pieces, rings=(), **fields):
    return outline([*pieces, *rings], closed=[False] * len(pieces) + [True] * len(rings), **fields)


def cells(*places):
    return edges_of(*(box(x, y, x + 1, y + 1) for x, y in places))


def once(pieces):
    return list({frozenset(map(tuple, piece)): piece for piece in pieces}.values())


@pytest.mark.parametrize("place", [np.asarray, in_space, tilted, lambda xy: in_space(xy)[:, [0, 2, 1]]])
@pytest.mark.parametrize("jitter", [0, 1e-5])
def test_scrambled_edges_fill_as_their_rings_do(place, jitter):
    rings = [circle(2, 500), circle(1, 300), box(-0.2, -0.2, 0.2, 0.2)]
    shape = loose([place(piece) for piece in scrambled(edges_of(*rings), jitter=jitter)])
    mesh = fill(shape)
    check_sheet(mesh)
    assert area(mesh) == pytest.approx(area(fill(rings)), rel=1e-4)
    assert (mesh.gaps_closed, mesh.warnings) == (804 if jitter else 0, ())
    kept = mesh.source >= 0
    assert np.array_equal(mesh.vertices[kept], shape.points[mesh.source[kept]])


@pytest.mark.parametrize(("last", "gaps"), [((0, 0), 0), ((0, 0.001), 1), ((0, -0.001), 1)])
def test_an_open_spline_closes_on_itself(last, gaps):
    mesh = fill(loose([[*SQUARE, last]]))
    assert area(mesh) == pytest.approx(1)
    assert (mesh.gaps_closed, mesh.warnings) == (gaps, ())


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_the_automatic_gap_follows_the_size(scale):
    assert fill(loose([np.array([*SQUARE, (0, 0.0013)]) * scale])).gaps_closed == 1
    with pytest.raises(OutlineError, match="open"):
        fill(loose([np.array([*SQUARE, (0, 0.0015)]) * scale]))


def test_a_gap_as_wide_as_the_setting_closes():
    assert fill(loose([np.array([*SQUARE, (0, 0.3)]) + 7]), gap=0.3).gaps_closed == 1


@pytest.mark.parametrize("gap", [0, 0.1, 1e30])
@pytest.mark.parametrize("jitter", [0, 1e-6])
def test_detail_smaller_than_the_gap_survives(gap, jitter):
    notch = [(0.5, 0), (0.5, 2e-4), (0.5002, 2e-4), (0.5002, 0)]
    rings = [[(0, 0), *notch, (1, 0), (1, 1), (0, 1)], box(0.3, 0.3, 0.3002, 0.3002), box(1.0003, 0, 2, 1)]
    filled = region(fill(loose(scrambled(edges_of(*rings), jitter=jitter)), gap=gap))
    inside = shapely.contains_xy(filled, [0.5001, 0.3001, 1.00015, 0.5003], [1e-4, 0.3001, 0.5, 1e-4])
    assert inside.tolist() == [False, False, False, True]


def test_a_short_piece_between_two_wider_gaps_is_a_link():
    arc = [(0, 0.5001), (-1e-5, 0.5), (0, 0.4999)]
    mesh = fill(loose([[(0, 0.499), *SQUARE, (0, 0.501)], arc]))
    assert (mesh.gaps_closed, mesh.warnings, len(mesh.vertices)) == (2, (), 9)


def test_nearest_ends_pair_first():
    shapes = [circle(1, 60, (2.2 * k, 0))[1:] for k in range(5)]
    mesh = fill(loose(scrambled(shapes)), gap=1000)
    assert mesh.gaps_closed == 5
    assert area(mesh) == pytest.approx(area(fill(shapes)))


def test_two_lines_close_into_a_narrow_shape():
    assert area(fill(loose([[(0, 0), (1, 0)], [(0, 0.01), (1, 0.01)]]), gap=0.02)) == pytest.approx(0.01)


@pytest.mark.parametrize("jitter", [0, 1e-6])
@pytest.mark.parametrize("extra", [1, 3, 8])
@pytest.mark.parametrize("seed", range(5))
def test_duplicate_edges_count_once(jitter, extra, seed):
    edges = edges_of(box(0, 0, 3, 3), box(1, 1, 2, 2))
    mesh = fill(loose(scrambled(edges + edges[:extra], seed, jitter)))
    assert area(mesh) == pytest.approx(8, rel=1e-4)
    assert mesh.warnings == ()


def test_pieces_that_overlap_in_part_count_once():
    ring = circle(1, 20)
    mesh = fill(loose([ring[:12], ring[8:][::-1], ring[[18, 19, 0, 1]]]))
    assert (len(mesh.vertices), mesh.gaps_closed, mesh.warnings) == (20, 0, ())


def test_different_paths_between_the_same_ends_are_not_duplicates():
    wave = np.array([(0, 0), (1, 1), (2, 0), (3, -1), (4, 0)])
    assert area(fill(loose([wave, wave * (1, -1)]))) == pytest.approx(4)


@pytest.mark.parametrize("jitter", [0, 1e-6])
@pytest.mark.parametrize("seed", range(5))
class TestJunctions:
    def fill(self, pieces, seed, jitter):
        return fill(loose(scrambled(pieces, seed, jitter)))

    def test_a_tail_is_left_and_named(self, seed, jitter):
        mesh = self.fill([*edges_of(SQUARE), [(1, 1), (2, 2)], [(2, 2), (3, 2)]], seed, jitter)
        assert area(mesh) == pytest.approx(1, rel=1e-4)
        (warning,) = mesh.warnings
        assert re.search(r"open piece .*\((3|2\.9999|3\.0000)\d*, ", warning)

    def test_a_line_between_two_rings_is_left(self, seed, jitter):
        mesh = self.fill([*edges_of(box(-1, -1, 2, 2), SQUARE), [(1, 1), (2, 2)]], seed, jitter)
        assert area(mesh) == pytest.approx(8, rel=1e-4)
        assert len(mesh.warnings) == 1

    def test_rings_that_touch(self, seed, jitter):
        mesh = self.fill(cells((0, 0), (1, 1)) + edges_of([(0, 0), (0.5, 0.25), (0.25, 0.5)]), seed, jitter)
        assert area(mesh) == pytest.approx(2 - 3 / 32, rel=1e-4)
        assert mesh.warnings == ()

    def test_borders_drawn_from_both_sides_keep_a_courtyard(self, seed, jitter):
        around = [(x, y) for x in range(3) for y in range(3) if (x, y) != (1, 1)]
        mesh = self.fill(cells(*around), seed, jitter)
        assert area(mesh) == pytest.approx(8, rel=1e-4)
        assert mesh.warnings == ()

    @pytest.mark.parametrize("size", [(2, 1), (2, 2), (5, 5)])
    def test_borders_drawn_once_fill_every_cell_and_say_so(self, seed, jitter, size):
        mesh = self.fill(once(cells(*np.ndindex(size))), seed, jitter)
        assert area(mesh) == pytest.approx(np.prod(size), rel=1e-4)
        (warning,) = mesh.warnings
        assert "branches at (" in warning


def test_cells_and_rings_that_meet_keep_to_their_planes():
    floor, wall = in_space(SQUARE), in_space(SQUARE)[:, [0, 2, 1]]
    assert area(fill(loose(scrambled(once(edges_of(floor, wall)))))) == pytest.approx(2)
    ring = in_space(circle(1, 16).round(6))
    mesh = fill(loose(scrambled(edges_of(ring, ring[:, [0, 2, 1]]))))
    assert area(mesh) == pytest.approx(2 * area(fill([ring])))


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1), st.integers(0, 99))
def test_the_boundary_of_any_cells_fills_those_cells(places, seed):
    expected = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in places])
    rim = [edge for edge in cells(*places) if expected.boundary.intersects(shapely.Point(edge.mean(axis=0)))]
    mesh = fill(loose(scrambled(rim, seed)))
    assert region(mesh).equals(expected)
    assert mesh.warnings == ()


def test_directions_are_kept_for_the_non_zero_rule():
    outer, inner = box(0, 0, 3, 3), np.array([(0, 0), (2, 1), (1, 2)])
    assert area(fill(loose(edges_of(outer, inner)), fill_rule="NONZERO")) == pytest.approx(9)
    assert area(fill(loose(edges_of(outer, inner[::-1])), fill_rule="NONZERO")) == pytest.approx(7.5)


def test_materials_and_sides_reach_the_rings():
    pieces = cells((0, 0), (1, 0))
    mesh = fill(loose(pieces, materials=[1] * 4 + [2] * 4, fronts=[(0, 0, -1)] * 8))
    centres = mesh.vertices[mesh.triangles].mean(axis=1)
    assert mesh.materials.tolist() == np.where(centres[:, 0] < 1, 1, 2).tolist()
    assert mesh.normal.tolist() == [0, 0, -1]


def test_the_error_gives_the_gap_its_place_and_a_setting_that_works():
    shape = loose([[*SQUARE, (0, 0.123456)]])
    with pytest.raises(OutlineError, match=r"gap 0.1235 wide from \(0, 0\) to \(0, 0.123456\)") as caught:
        fill(shape)
    assert np.array_equal(caught.value.points, shape.points[[0, -1]])
    assert str(caught.value).endswith("to 0.124")
    assert fill(shape, gap=0.124).gaps_closed == 1


def test_the_error_for_several_gaps_gives_the_widest():
    shape = loose([[(0.1, 0), (1, 0), (1, 1)], [(0.75, 1), (0, 1), (0, 0)]])
    with pytest.raises(OutlineError, match=r"2 gaps, the narrowest 0.1 wide.* widest 0.25 wide") as caught:
        fill(shape)
    assert len(caught.value.points) == 4


def test_a_straight_line_does_not_close():
    with pytest.raises(OutlineError, match=r"a line from \(0, 0\) to \(2, 0\)"):
        fill(loose([[(0, 0), (1, 0), (2, 0)]]), gap=100)


def test_lone_points_have_no_area():
    with pytest.raises(NoAreaError):
        fill(loose([[(0, 0)], [(1, 1), (1, 1)]]))


def test_an_open_outer_ring_round_a_closed_hole_is_named_with_its_gap():
    (warning,) = fill(loose([[*box(-1, -1, 2, 2), (-1, -0.5)]], [SQUARE])).warnings
    assert "from (-1, -1) to (-1, -0.5)" in warning
    assert "gap 0.5 wide" in warning


def test_many_leftovers_are_counted():
    warnings = fill(loose([[(k, 2), (k, 3)] for k in range(50)], [SQUARE])).warnings
    assert len(warnings) == 6
    assert "50 open pieces" in warnings[-1]


@pytest.mark.parametrize("gap", [0, 1e30])
def test_many_pieces_with_a_gap_far_wider_than_they_are_long(gap):
    pieces = scrambled(edges_of(circle(1, 30_000)), jitter=1e-6)
    joined = join(loose(pieces, dtype=np.float64), gap)
    assert (len(joined.outline.starts), joined.gaps_closed, joined.warnings) == (2, 30_000, ())


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_grids_miss_no_pair(dimensions):
    points = np.random.default_rng(1).random((400, dimensions))
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    one, other, _ = pairs_within(points, 0.07)
    expected = np.argwhere((apart <= 0.07) & (apart > 0))
    assert sorted(np.stack([one, other], axis=1).tolist()) == expected.tolist()
