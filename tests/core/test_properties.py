"""Random outlines against GEOS. On a small grid, touches and collinear runs are the rule."""

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from addon.core import triangulate
from tests import judge
from tests.core.checks import fault_in, rim_length, rotation
from tests.core.meshes import area, circle, tilted, triangle_areas

point = st.tuples(st.integers(1, 7), st.integers(1, 7))
grid_rings = st.lists(st.lists(point, min_size=3, max_size=9), min_size=1, max_size=3)
rules = st.sampled_from(["EVEN_ODD", "NONZERO"])
qualities = st.sampled_from(["DELAUNAY", "FAST"])
seeds = st.integers(0, 2**16)


@given(grid_rings, rules, qualities, st.sampled_from([np.float32, np.float64]))
def test_rings_on_a_grid(rings, rule, quality, dtype):
    assert fault_in(rings, rule, quality, dtype) is None


@given(st.lists(point, min_size=2, max_size=5))
@example([(1, 2), (2, 2), (3, 1), (5, 0)])
@example([(2, 3), (4, 0), (5, 1), (6, 3)])
def test_rings_symmetric_about_the_origin(half):
    """Opposite corners add up to zero, which gives an edge the lowest priority there is."""
    half = np.array(half) - 4
    assert fault_in([np.vstack([half, -half])]) is None


@given(grid_rings, rules, qualities, seeds)
def test_rings_nudged_by_one_float32_step(rings, rule, quality, seed):
    rng = np.random.default_rng(seed)
    stored = [np.array(ring, np.float32) for ring in rings]
    nudged = [
        np.nextafter(ring, ring + rng.integers(-1, 2, ring.shape).astype(np.float32)) for ring in stored
    ]
    assert fault_in(nudged, rule, quality) is None


@given(grid_rings, rules, qualities, seeds, st.sampled_from([0, 50]))
def test_rings_on_a_tilted_plane(rings, rule, quality, seed, offset):
    region = judge.Shape("", [np.array(ring, float) for ring in rings], rule).region
    assume(region.area > 0.01)
    result = triangulate(
        [np.float32(tilted(ring, seed, offset)) for ring in rings], fill_rule=rule, quality=quality
    )
    assert area(result) == pytest.approx(region.area, abs=1e-3)
    assert rim_length(result) == pytest.approx(region.length, abs=1e-2)
    facing = triangle_areas(result) @ rotation(seed)[2]
    assert (facing > 0).all() or (facing < 0).all()


@pytest.mark.parametrize("seed", range(12))
def test_long_walks_on_a_grid(seed):
    """Long enough to be thinned out first, and full of pinches."""
    steps = np.random.default_rng(seed).integers(-1, 2, (2, 400, 2))
    assert fault_in(steps.cumsum(axis=1), ["EVEN_ODD", "NONZERO"][seed % 2]) is None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_jagged_washers(seed, quality):
    """Their dents cut through many triangles, and their long spikes crowd upright boxes."""
    noise = np.random.default_rng(seed).random((2, 1500, 1)) * 0.2 * (seed + 1)
    assert (
        fault_in([circle(3, 1500) * (1 + noise[0]), circle(1, 1500) * (1 + noise[1])], quality=quality)
        is None
    )


@pytest.mark.parametrize("quality", ["DELAUNAY", "FAST"])
def test_float64_points_all_but_in_line(quality):
    """Rounded heights cannot order them."""
    side = np.linspace(0, 1, 90, endpoint=False)[:, None]
    corners = np.array([(0.1, 0.2), (0.9, 0.7), (0.9, 0.7 + 1e-9)])
    ring = np.vstack([corners[0] + side * (corners[1] - corners[0]), corners[1:]])
    result = triangulate([ring], quality=quality)
    assert len(result.triangles) == len(ring) - 2
    assert judge.verdict(judge.Shape("", [ring]), result.vertices, result.triangles) is None


def test_many_edges_at_one_vertex_with_some_lying_on_each_other():
    rim = np.vstack([np.column_stack([np.arange(-150, 150), np.full(300, y)]) for y in (-160, 160)])
    sectors = [[(0, 0), a, b] for a, b in zip(rim[::2], rim[1::2], strict=True)]
    spikes = [[(0, 0), tip / 2, (0, 0)] for tip in rim[::7]]
    assert fault_in(sectors + spikes) is None


def test_detail_far_finer_than_the_grid_of_boxes():
    speck = circle(1, 600) * (1 + 0.01 * np.random.default_rng(0).random((600, 1)))
    result = triangulate([circle(1e10, 4), speck, speck + 0.5])
    hole = np.abs(result.vertices[result.triangles]).max(axis=(1, 2)) < 2
    assert (triangle_areas(result)[:, 2] > 0).all()
    assert hole.any()
    assert (result.source < 0).sum() == 2
