"""Caps in place of quads alone."""

import numpy as np
import pytest

from addon.presets.bundled import BUNDLED
from tests.caps.test_caps import SIDES, WASHER_AREA, cap, hollow_tube
from tests.scenes import mesh_object, positions, solid_volume


def round_loop(count, radius=1.0, centre=0):
    return centre + radius * np.exp(2j * np.pi * np.arange(count) / count)


def pipe(*loops):
    """Walls 1 high round an outer loop and its holes, all given counter-clockwise."""
    points, walls = [], []
    for index, loop in enumerate(loops):
        loop, first, count = loop[::-1] if index else loop, len(points), len(loop)
        points += [(point.real, point.imag, z) for z in (0, 1) for point in loop]
        onward = [(n, (n + 1) % count) for n in range(count)]
        walls += [(first + n, first + m, first + count + m, first + count + n) for n, m in onward]
    return mesh_object(points, faces=walls)


def top_quads(obj):
    """(q, 4) the vertices of the top cap, which must all be convex quads."""
    quads = np.array([face.vertices[:] for face in obj.data.polygons if face.normal.z > 0.5])
    corners = (positions(obj.data)[:, :2].astype(float) @ [1, 1j])[quads]
    sides = np.roll(corners, -1, axis=1) - corners
    assert quads.shape[1] == 4 and ((np.roll(sides, 1, axis=1).conj() * sides).imag > 0).all()
    return quads


def area_of(loop):
    return (loop.conj() * np.roll(loop, -1)).imag.sum() / 2


SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
EVEN = {
    "square": [round_loop(4)],
    "circle": [round_loop(32)],
    "ell": [np.array([0, 2, 2 + 1j, 1 + 1j, 1 + 2j, 2j])],
    "flower": [round_loop(40) * (1 + 0.35 * np.cos(np.arange(40) * np.pi / 4))],
    "jagged": [round_loop(26) * np.random.default_rng(1).uniform(0.4, 1, 26)],
    "washer": [round_loop(32), round_loop(12, 0.3, 0.3)],
    "two odd loops": [round_loop(9), round_loop(5, 0.4)],
    "hole in a square": [SQUARE, round_loop(32, 0.5)],
    "two holes": [SQUARE.real * 2 + SQUARE.imag * 1j, round_loop(16, 0.5, 1), round_loop(16, 0.5, -1)],
}


@pytest.mark.parametrize("name", EVEN)
def test_an_even_opening_keeps_its_edges(name):
    outer, *holes = EVEN[name]
    obj = pipe(outer, *holes)
    before, walls = positions(obj.data), [face.vertices[:] for face in obj.data.polygons]
    cap(obj, faces="ALL_QUADS")
    top_quads(obj)
    assert [face.vertices[:] for face in obj.data.polygons[: len(walls)]] == walls
    np.testing.assert_array_equal(positions(obj.data)[: len(before)], before)
    assert solid_volume(obj) == pytest.approx(area_of(outer) - sum(map(area_of, holes)))


def poles_and_sines(loops):
    """The number of poles in the top cap, and the (q, 4) sines of its corners."""
    obj = pipe(*loops)
    given = len(obj.data.vertices)
    cap(obj, faces="ALL_QUADS")
    quads = top_quads(obj)
    corners = (positions(obj.data)[:, :2] @ [1, 1j])[quads]
    sides = np.roll(corners, -1, axis=1) - corners
    faces = np.bincount(quads.ravel())[given:]
    return ((faces != 4) & (faces > 0)).sum(), np.sin(np.angle(sides / np.roll(sides, 1, axis=1)))


@pytest.mark.parametrize(
    ("name", "degrees"), [("hole in a square", 10), ("two holes", 5), ("two odd loops", 25)]
)
def test_loops_of_unlike_edges_cost_few_quads_and_no_slivers(name, degrees):
    (poles, sines), edges = poles_and_sines(EVEN[name]), sum(map(len, EVEN[name]))
    assert len(sines) <= 2 * edges and poles <= edges * 0.6
    assert sines.min() > np.sin(np.radians(degrees))


def test_a_hole_far_off_centre_with_as_many_edges_gets_a_ladder():
    assert poles_and_sines([round_loop(24), np.roll(round_loop(24, 0.2, 0.7), 7)])[0] == 0


def test_the_preset_gives_a_cylinder_a_grid_within_a_loop():
    obj = pipe(round_loop(32))
    cap(obj, **BUNDLED["Quad Caps"].values)
    quads = top_quads(obj)
    assert len(quads) == 8 * 8 + 32
    assert np.bincount(np.bincount(quads.ravel()))[2:].tolist() == [32, 4, 77]


@pytest.mark.parametrize(("count", "added"), [(3, 3), (5, 1), (21, 1)])
def test_an_odd_loop_gains_points_that_the_walls_share(count, added):
    obj = pipe(round_loop(count))
    cap(obj, faces="ALL_QUADS")
    top_quads(obj)
    assert sum(len(face.vertices) for face in obj.data.polygons[:count]) == 4 * count + 2 * added
    assert solid_volume(obj) == pytest.approx(area_of(round_loop(count)))


def test_a_slanted_tube_gets_a_ladder_at_each_end():
    tube = hollow_tube()
    cap(tube, faces="ALL_QUADS")
    assert [len(face.vertices) for face in tube.data.polygons] == [4] * 4 * SIDES
    assert solid_volume(tube) == pytest.approx(4 * WASHER_AREA)


def test_max_edge_holds_in_a_cap():
    obj = pipe(round_loop(8))
    cap(obj, faces="ALL_QUADS", max_edge=0.2)
    corners = positions(obj.data)[top_quads(obj)]
    assert np.linalg.norm(np.roll(corners, 1, axis=1) - corners, axis=2).max() <= 0.2
    assert solid_volume(obj) == pytest.approx(area_of(round_loop(8)))
