"""The straight skeleton by itself: its arcs, that its cells tile the outline, and how its work grows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import triangulate
from addon.core.heights.bevel.weld import merged_apexes
from addon.core.search.moving import moving_pairs
from addon.core.skeleton import skeleton as stage
from addon.core.skeleton import wavefront
from addon.core.skeleton.slabs import Slabs

seeded = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 2**32)


def slabs_of(*areas):
    """Mitred slabs, for areas that are lists of complex rings with the inside on their left."""
    rings = [(area, np.asarray(ring, complex)) for area, each in enumerate(areas) for ring in each]
    counts = [len(ring) for _, ring in rings]
    origin = np.concatenate([ring for _, ring in rings])
    point = np.arange(len(origin))
    following = np.concatenate([np.roll(own, -1) for own in np.split(point, np.cumsum(counts)[:-1])])
    preceding, chord = following.argsort(), origin[following] - origin
    turn = np.angle(chord / chord[preceding])
    spread = np.where(turn < -1e-9, np.tan(-turn / 2), 0)
    loop, area = np.repeat(range(len(rings)), counts), np.repeat([area for area, _ in rings], counts)
    return Slabs(
        origin, chord / abs(chord), abs(chord), turn, spread, following, preceding, point, loop, area
    )


def arcs_of(slabs, deepest=2.0):
    return stage.skeleton(slabs, np.full(slabs.patch[-1] + 1, deepest))


def ends_of(slabs, arcs):
    return slabs.place(arcs.slab, *arcs[2:4]), slabs.place(arcs.slab, *arcs[4:])


def cell_areas(slabs, arcs):
    under = (arcs.tail_u - arcs.head_u) * (arcs.tail_depth + arcs.head_depth) / 2
    return np.bincount(arcs.slab, under, len(slabs.patch))


def assert_tiles(ring):
    """The cells cover the ring's area, and each arc is a side of the cell beyond it too."""
    slabs = slabs_of([ring])
    arcs = arcs_of(slabs)
    areas = cell_areas(slabs, arcs)
    assert areas.min() > 0
    assert areas.sum() == pytest.approx((ring.conj() * np.roll(ring, -1)).imag.sum() / 2, rel=1e-6)
    tails, heads = ends_of(slabs, arcs)
    assert np.abs(np.append(tails, heads)).max() <= np.abs(ring).max() + 1e-9
    shared = arcs.other >= 0
    beyond = slabs.frame(arcs.other[shared], tails[shared]).imag
    assert beyond == pytest.approx(arcs.tail_depth[shared], abs=1e-8)


def single(ring):
    return ring.astype(np.complex64).astype(complex)


def columns(bottom, top):
    """The ring round columns of pixels, scaled to about 1."""
    x = np.arange(len(top) + 1).repeat(2)[1:-1]
    ring = np.append(x + 1j * np.repeat(bottom, 2), (x + 1j * np.repeat(top, 2))[::-1])
    ring = ring[ring != np.roll(ring, 1)]
    ring = ring[((ring - np.roll(ring, 1)).conj() * (np.roll(ring, -1) - ring)).imag != 0]
    return (ring - ring.mean()) / np.abs(ring - ring.mean()).max()


def pixel_ellipse(count, squash=0.7):
    radius = count // 4
    heights = np.ceil(squash * np.sqrt(radius**2 - (np.arange(-radius, radius) + 0.5) ** 2))
    return columns(-heights, heights)


def uneven_stairs(count, seed=0):
    heights = np.random.default_rng(seed).integers(1, 4, count // 2).cumsum()
    return columns(0 * heights, heights)


def wheel(count, radii):
    return single(np.resize(radii, count) * np.exp(2j * np.pi * np.arange(count) / count))


def square_gear(count):
    return single(
        np.resize([1, 0.9, 0.9, 1], count) * np.exp(2j * np.pi * (np.arange(count) // 2 * 2) / count)
    )


FINE = {
    "pixel ellipse": pixel_ellipse,
    "turned pixel disc": lambda count: single(pixel_ellipse(count, 1) * np.exp(0.3j)),
    "uneven stairs": uneven_stairs,
    "star": lambda count: wheel(count, [1, 1 - 6 / count]),
    "gear": lambda count: wheel(count, [1, 1, 0.9, 0.9]),
    "square gear": square_gear,
}


@pytest.mark.parametrize(
    ("rings", "nodes", "areas"),
    [
        ([[0, 4, 4 + 2j, 2j]], {(1 + 1j, 1), (3 + 1j, 1)}, [3, 1, 3, 1]),
        ([[0, 4, 3j]], {(1 + 1j, 1)}, [2, 2.5, 1.5]),
        (
            [[0, 6, 6 + 2j, 2 + 2j, 2 + 5j, 5j]],
            {(1 + 1j, 1), (5 + 1j, 1), (1 + 4j, 1)},
            [5, 1, 4, 3, 1, 4],
        ),
        (
            [[0, 6, 6 + 6j, 6j], [2 + 2j, 2 + 4j, 4 + 4j, 4 + 2j]],
            {(1 + 1j, 1), (5 + 1j, 1), (5 + 5j, 1), (1 + 5j, 1)},
            [5, 5, 5, 5, 3, 3, 3, 3],
        ),
    ],
    ids=["rectangle", "triangle", "L", "frame"],
)
def test_known_shapes_have_their_nodes_and_cells(rings, nodes, areas):
    slabs = slabs_of([np.array(ring) / 8 for ring in rings])
    arcs = arcs_of(slabs)
    found = zip((8 * ends_of(slabs, arcs)[0]).round(6), (8 * arcs.tail_depth).round(6), strict=True)
    assert {(xy, depth) for xy, depth in found if depth} == nodes
    assert 64 * cell_areas(slabs, arcs) == pytest.approx(areas)


def test_a_notch_splits_the_front_where_its_mitre_meets_the_far_side():
    slabs = slabs_of([np.array([-4, 4, 4 + 5j, 1j, -4 + 5j]) / 8])
    arcs = arcs_of(slabs)
    (valley,) = np.flatnonzero((arcs.slab == 3) & (arcs.other == 2))
    assert 8 * ends_of(slabs, arcs)[0][valley] == pytest.approx(1j / (1 + np.sqrt(2)))


def test_arcs_stop_at_the_deepest():
    arcs = arcs_of(slabs_of([[0, 1, 1 + 1j, 1j]]), 0.1)
    assert np.maximum(arcs.tail_depth, arcs.head_depth) == pytest.approx([0.1] * 8)


@seeded
@given(seeds, st.integers(4, 200))
def test_cells_tile_a_jagged_ring(seed, count):
    rng = np.random.default_rng(seed)
    angles = (np.arange(count) + rng.uniform(0, 0.8, count)) / count
    assert_tiles(rng.uniform(0.3, 1, count) * np.exp(2j * np.pi * angles))


@seeded
@given(seeds, st.booleans())
def test_cells_tile_pixels_whose_events_tie_or_all_but_tie(seed, is_turned):
    rng = np.random.default_rng(seed)
    ring = columns(-rng.integers(1, 5, 30), rng.integers(1, 5, 30))
    assert_tiles(single(ring * np.exp(1j * rng.random())) if is_turned else ring)


@pytest.mark.parametrize("name", FINE)
def test_cells_tile_fine_outlines(name):
    assert_tiles(FINE[name](2000))


@pytest.mark.parametrize("slack", [2.0, 0.01], ids=["usual", "outgrown"])
@pytest.mark.parametrize("seed", range(3))
def test_sliding_pieces_get_the_cells_that_whole_slabs_give(monkeypatch, seed, slack):
    rng = np.random.default_rng(seed)
    ring = uneven_stairs(400, seed)
    slabs = slabs_of([ring + 3e-4 * rng.random(2 * len(ring)).view(complex)])
    monkeypatch.setattr(wavefront, "_SLACK", slack)
    sliding = cell_areas(slabs, arcs_of(slabs))
    monkeypatch.setattr(wavefront, "_MANY_SLIDING", np.inf)
    assert sliding == pytest.approx(cell_areas(slabs, arcs_of(slabs)), abs=1e-9)


def test_an_area_gets_the_same_arcs_in_any_batch():
    rings = [pixel_ellipse(800), np.array([0, 1, 1j]), square_gear(800), uneven_stairs(600)]
    together = arcs_of(slabs_of(*([ring] for ring in rings)))
    alone = [arcs_of(slabs_of([ring])) for ring in rings]
    assert np.abs(together[2:] - np.concatenate([arcs[2:] for arcs in alone], axis=1)).max() < 1e-12


@pytest.mark.parametrize("name", FINE)
def test_the_pairs_tried_grow_about_as_the_points_do(monkeypatch, name):
    tried, bisectors = [], wavefront._Bisectors

    def counted(slabs, front, one, *rest):
        tried[-1] += len(one)
        return bisectors(slabs, front, one, *rest)

    monkeypatch.setattr(wavefront, "_Bisectors", counted)
    for count in (500, 5000):
        tried.append(0)
        arcs_of(slabs_of([FINE[name](count)]))
    assert tried[1] < 25 * tried[0]
    assert tried[1] < 150 * 5000


def test_a_gear_s_roof_has_no_stray_ridge_that_cuts_the_others():
    ring = square_gear(4000) / 2
    roof = triangulate([np.stack([ring.real, ring.imag], axis=1).astype(np.float32)], roof_pitch=45)
    assert len(roof.vertices) < 3 * 4000


@seeded
@given(seeds, st.integers(2, 150))
def test_moving_segments_are_paired_if_and_only_if_their_boxes_meet_at_some_time(seed, count):
    rng = np.random.default_rng(seed)
    ends = rng.random((count, 4)).view(complex).repeat(2, axis=1) + 0.1 * rng.random((count, 8)).view(complex)
    patch = np.sort(rng.integers(0, 2, count))
    pairs = [sorted(pair) for chunk in moving_pairs(ends, patch) for pair in zip(*chunk, strict=True)]
    found = np.zeros((count, count), int)
    np.add.at(found, tuple(np.array(pairs, int).reshape(-1, 2).T), 1)

    xy, time = np.stack([ends.real, ends.imag]).reshape(2, count, 2, 2), np.linspace(0, 1, 101)
    low, high = (side[..., :1] * (1 - time) + side[..., 1:] * time for side in (xy.min(3), xy.max(3)))
    gap = np.maximum(low[:, :, None] - high[:, None], low[:, None] - high[:, :, None]).max(0).min(-1)
    gap[(patch[:, None] != patch) | np.tri(count, dtype=bool)] = 1
    assert (found[gap <= 0] == 1).all()
    assert not found[gap > 0.02].any()


def test_a_crowd_of_nodes_merges_into_its_deepest_and_other_nodes_stay():
    crowd = 0.3 + 1e-5 * np.random.default_rng(0).random(400).view(complex)
    ridge = np.linspace(0.31, 0.9, 300)
    xy = np.append(crowd, ridge).repeat(6)
    depth = 0.5 - np.abs(xy - crowd[7]) / 2
    number, kept = merged_apexes(xy, depth, np.zeros(3000, int), np.arange(3000) // 6, np.arange(0, 3000, 6))
    assert np.array_equal(xy[kept][number][::6], np.append(np.full(200, crowd[7]), ridge))


def test_nodes_on_one_side_of_the_deepest_are_no_apex():
    xy = (0.3 + np.linspace(0, 1e-3, 200) + 0j).repeat(6)
    number, kept = np.arange(1200) // 6, np.arange(0, 1200, 6)
    assert np.array_equal(merged_apexes(xy, 0.6 - xy.real, 0 * number, number, kept)[1], kept)


def test_a_fine_star_s_roof_lies_at_its_pitch():
    ring = wheel(2400, [0.47, 0.5])
    roof = triangulate([np.stack([ring.real, ring.imag], axis=1).astype(np.float32)], roof_pitch=45)
    a, b, c = roof.vertices.astype(float)[roof.triangles].swapaxes(0, 1)
    x, y, z = np.cross(b - a, c - a).T
    is_off = np.abs(np.degrees(np.arctan2(np.hypot(x, y), z)) - 45) > 1
    assert z[is_off & (z > 0)].sum() < 1e-3 * z[z > 0].sum()


def test_the_slits_of_a_deep_star_let_no_cell_leak_across_its_rays():
    ring = wheel(4000, [1, 0.2])
    roof = triangulate([np.stack([ring.real, ring.imag], axis=1).astype(np.float32)], roof_pitch=45)
    assert len(roof.vertices) < 1.6 * 4000
