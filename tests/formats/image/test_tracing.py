"""The outline covers every pixel that it must, with few points and little else."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.core import triangulate
from addon.formats.image.contours import pixel_contours
from addon.formats.image.enclose import enclose
from tests.formats.image.sprites import block, covers, footprint, imported, leaf
from tests.scenes import area, normals


def region_of(rings):
    """What the core fills of the rings, and how many vertices it takes."""
    points = np.stack([rings.xy.real, rings.xy.imag], axis=1)
    mesh = triangulate(np.split(points, rings.starts[1:-1]), fill_rule="NONZERO")
    return shapely.union_all(shapely.polygons(mesh.vertices[mesh.triangles])), len(mesh.vertices)


def noise(seed, share):
    random = np.random.default_rng(seed)
    mask = random.random(random.integers(1, 30, 2)) < share
    mask.flat[random.integers(mask.size)] = True
    return mask


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0.02, 0.2, 0.5, 0.9]), st.sampled_from([4, 5, 8, 20, 48, 300]))
def test_any_mask_is_covered_within_the_budget_and_the_image(seed, share, budget):
    mask = noise(seed, share)
    region, vertices = region_of(enclose(mask, budget))
    assert vertices <= budget
    assert covers(region, mask[::-1])
    assert shapely.box(0, 0, *mask.shape[::-1]).buffer(1e-9).covers(region)


@pytest.mark.parametrize("seed", range(5))
def test_contours_are_exact_until_they_must_be_coarser(seed):
    mask = noise(seed, 0.5)
    assert pixel_contours(mask, 10**6).areas().sum() == mask.sum()
    coarse = pixel_contours(mask, 30)
    assert len(coarse.xy) <= 30
    assert covers(region_of(coarse)[0], mask[::-1])


@pytest.mark.parametrize("side", [128, 512])
def test_a_leaf_of_48_points_wastes_under_a_fifth_and_keeps_its_hole_and_island(tmp_path, side):
    values = leaf(side)
    obj = imported(tmp_path, values, max_points=48)
    region, visible = footprint(obj, values), values[..., 3] > 0
    assert len(obj.data.vertices) <= 48
    assert covers(region, visible)
    assert region.area < 1.2 * visible.sum()
    assert sorted(len(part.interiors) for part in region.geoms) == [0, 1]
    assert normals(obj) == {(0, 0, 1)}


def test_a_rectangle_takes_four_points_whatever_the_budget(tmp_path):
    obj = imported(tmp_path, block((5, 15), (10, 50)), max_points=500)
    assert len(obj.data.vertices) == 4
    assert area(obj) == pytest.approx(0.25)


@pytest.mark.parametrize(("threshold", "pixels"), [(0, 3200), (0.19, 3200), (0.2, 400), (0.9, 400)])
def test_only_pixels_above_the_threshold_count(tmp_path, threshold, pixels):
    values = block((5, 15), (10, 50), ground=(0, 0, 0, 51))
    assert footprint(imported(tmp_path, values, threshold=threshold), values).area == pytest.approx(pixels)


@pytest.mark.parametrize("ink", [(0, 0, 0), (250, 220, 0), (120, 120, 120)])
def test_an_image_without_alpha_is_traced_as_dark_on_light(tmp_path, ink):
    values = block((5, 35), (10, 50), color=(*ink, 255), ground=(235, 232, 225, 255))
    values[15:25, 20:40] = values[0, 0]
    grain = np.random.default_rng(0).integers(0, 6, (40, 80, 1), np.uint8)
    obj = imported(tmp_path, values[..., :3] + grain)
    assert footprint(obj, values).area == pytest.approx(1200 - 200)


@pytest.mark.parametrize(
    ("values", "threshold"),
    [
        (block((0, 0), (0, 0)), 0),
        (block((0, 0), (0, 0), ground=(255, 255, 255, 255)), 0),
        (block((0, 0), (0, 0), ground=(0, 0, 0, 255)), 0),
        (block((5, 15), (10, 50), color=(0, 0, 0, 100)), 0.5),
    ],
)
def test_a_blank_image_is_an_error_that_says_so(tmp_path, values, threshold):
    with pytest.raises(RuntimeError, match=r"sprite\.png.*blank"):
        imported(tmp_path, values, threshold=threshold)


@pytest.mark.parametrize("properties", [{"max_points": 3}, {"max_points": -1}, {"threshold": 1.5}])
def test_a_bad_setting_is_named(tmp_path, properties):
    with pytest.raises(RuntimeError, match=f"{next(iter(properties))} must be"):
        imported(tmp_path, leaf(16), **properties)
