"""The raw rings of a stroke, against SVG's definition: a rectangle per segment, plus joins and caps."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from addon.core.pen.stroke import Join, LineCap, stroke_rings

PROBES = np.random.default_rng(0).uniform(-12, 18, (3000, 2)) @ [1, 1j]
TOLERANCE = 0.002


def band_of(lines, closed, width, **pen):
    xy = np.array([complex(*point) for line in lines for point in line], complex)
    starts = np.cumsum([0, *map(len, lines)])
    return stroke_rings(xy, starts, np.array(closed, bool), width, tolerance=TOLERANCE, **pen)


def winding(band, probes):
    total = np.zeros(len(probes))
    for ring in np.split(band.xy, band.starts[1:-1]):
        rays = ring - probes[:, None]
        total += np.angle(np.roll(rays, -1, axis=1) * rays.conj()).sum(axis=1)
    return np.rint(total / (2 * np.pi))


def hull(*points):
    return shapely.multipoints([(point.real, point.imag) for point in points]).convex_hull


def wedge(corner, arriving, leaving, radius, join, limit):
    turn = np.angle(leaving / arriving)
    side = -1j * radius * (1 if turn > 0 else -1)
    one, other = corner + side * arriving, corner + side * leaving
    if join == Join.ROUND:
        return hull(corner, *(corner + side * arriving * np.exp(1j * np.linspace(0, turn, 200))))
    run_on, longest = abs(np.tan(turn / 2)), np.sqrt(limit**2 - 1)
    if join == Join.BEVEL or (join == Join.MITER and run_on > longest * 1.001):
        return hull(corner, one, other)
    run_on = radius * min(run_on, longest)
    return hull(corner, one, one + run_on * arriving, other - run_on * leaving, other)


def pieces(line, closed, radius, join, cap, limit):
    points = [complex(*point) for point in line + line[:closed]]
    segments = [(a, b, (b - a) / abs(b - a)) for a, b in pairwise(points) if a != b]
    if not segments:
        segments, closed = [(points[0], points[0], 1)], False
    for a, b, heading in segments:
        yield hull(*(end + side * radius * heading for end in (a, b) for side in (1j, -1j)))
    for (_, corner, arriving), (_, _, leaving) in zip(
        segments, segments[1:] + segments[:closed], strict=False
    ):
        yield wedge(corner, arriving, leaving, radius, join, limit)
    if not closed and cap != LineCap.BUTT:
        kind = Join.ROUND if cap == LineCap.ROUND else Join.SQUARED_MITER
        for end, heading in ((segments[0][0], -segments[0][2]), segments[-1][1:]):
            yield wedge(end, heading, -heading, radius, kind, np.sqrt(2))


@pytest.mark.parametrize("join", Join)
@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=7),
    st.booleans(),
    st.sampled_from([0.5, 2, 5, 16]),
    st.sampled_from(LineCap),
    st.sampled_from([1.5, 2, 4]),
)
def test_the_winding_is_positive_in_the_stroke_and_zero_outside(join, line, closed, width, cap, limit):
    band = band_of([line], [closed], width, join=join, cap=cap, miter_limit=limit)
    parts = np.array(list(pieces(line, closed, width / 2, join, cap, limit)))
    x, y = PROBES.real[:, None], PROBES.imag[:, None]
    inside = shapely.contains_xy(parts, x, y).any(axis=1)
    wrong = PROBES[np.sign(winding(band, PROBES)) != inside]
    solid = shapely.geometrycollections(parts[shapely.area(parts) > 0])
    assert (shapely.distance(solid, shapely.points(wrong.real, wrong.imag)) < 2 * TOLERANCE).all()
    assert (winding(band, wrong) > 0).all()


def test_each_line_has_its_own_pen_and_empty_ones_draw_nothing():
    lines = [[(0, 0), (4, 0)], [], [(1, 1)], [(2, 2), (2, 2)], [(0, 0), (1, 0)], [(0, 0), (4, 0), (0, 4)]]
    caps = [LineCap.SQUARE, LineCap.ROUND, LineCap.BUTT, LineCap.SQUARE, LineCap.ROUND, LineCap.BUTT]
    band = band_of(lines, [0, 0, 0, 1, 0, 1], [2, 2, 2, 4, 0, 1], join=Join.MITER, cap=caps)
    assert band.line.tolist() == [0, 3, 5, 5]
    assert set(band.xy[:4]) == {-1 - 1j, 5 - 1j, 5 + 1j, -1 + 1j}
    assert set(band.xy[4:8]) == {0, 4, 4 + 4j, 4j}
    assert not len(band_of([], [], 1, join=Join.ROUND, cap=LineCap.ROUND).xy)


def test_points_inside_a_curve_are_joined_round():
    corner = [[(0, 0), (4, 0), (4, 4)]]
    band = band_of(corner, [0], 2, join=Join.MITER, cap=LineCap.BUTT, smooth=np.array([False, True, False]))
    assert winding(band, np.array([4.6 - 0.6j, 4.9 - 0.9j])).tolist() == [1, 0]
