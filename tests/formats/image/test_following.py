"""A solid or a scan follows the picture's shape, and pixel art keeps its squares."""

import numpy as np
import pytest
import shapely
from PIL import Image
from pytest import approx

from addon.formats.image import trace
from tests.formats.image.sprites import covers, disc, imported, leaf, painted, qr_code, squares, traced
from tests.scenes import solid_volume

BLACK, WHITE, CLEAR = (0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0)
LOOKS = {
    "dark on light": (BLACK, WHITE),
    "light on dark": (WHITE, BLACK),
    "dark on clear": (BLACK, CLEAR),
    "light on clear": (WHITE, CLEAR),
    "dark on half clear": (BLACK, (255, 255, 255, 160)),
    "navy on yellow": ((0, 0, 90, 255), (255, 220, 0, 255)),
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("pixels", "margin"), [(1, 4), (1, 0), (2, 1), (3, 0), (13, 2), (20, 0)])
def test_a_qr_code_is_its_exact_squares(look, pixels, margin):
    ink = qr_code(21, margin)
    cutout, region = traced(painted(ink.repeat(pixels, 0).repeat(pixels, 1), *LOOKS[look]))
    assert region.equals(squares(ink, pixels))
    assert not cutout.warnings


@pytest.mark.parametrize("pixels", [1, 2])
def test_the_largest_qr_code_is_a_closed_solid_of_its_squares(tmp_path, pixels):
    ink = qr_code(177)
    obj = imported(tmp_path, painted(ink.repeat(pixels, 0).repeat(pixels, 1)), size=177, thickness=1)
    assert solid_volume(obj) == approx(ink.sum(), rel=1e-3)  # squares that touch at a corner are parted


def test_a_stray_faint_pixel_leaves_a_qr_code_its_squares():
    values = painted(qr_code(), BLACK, CLEAR)
    values[1, 1, 3] = 100
    assert traced(values)[1].equals(squares(qr_code()))


def test_a_pale_soft_logo_leaves_a_qr_code_its_squares():
    ink = qr_code(margin=1).repeat(4, 0).repeat(4, 1)
    values = np.vstack([painted(disc(108, 45), (200, 200, 255, 255)), painted(ink)])
    code = traced(values)[1].intersection(shapely.box(0, 0, 108, 108))
    assert code.symmetric_difference(squares(ink)).area < 1e-6


@pytest.mark.parametrize("method", [Image.Resampling.BOX, Image.Resampling.LANCZOS])
def test_a_qr_code_that_was_scaled_smoothly_stays_true(method):
    ink = qr_code()
    large = Image.fromarray(painted(ink.repeat(30, 0).repeat(30, 1)))
    _, region = traced(np.array(large.resize((241, 241), method)))
    true = squares(ink, 241 / len(ink))
    assert region.symmetric_difference(true).area < 0.1 * true.length


@pytest.mark.parametrize("look", LOOKS)
def test_a_soft_edge_is_followed_to_a_part_of_a_pixel(look):
    cutout, region = traced(painted(disc(128, 50.3), *LOOKS[look]))
    assert abs(np.hypot(*(cutout.shapes[0].points - 64).T) - 50.3).max() < 0.15
    assert region.area == approx(np.pi * 50.3**2, rel=0.005)
    assert len(cutout.shapes[0].points) < 100


def test_a_rectangle_between_pixels_keeps_its_four_corners():
    rows, columns = np.zeros((2, 40))
    rows[5:31], columns[8:21] = [0.8, *[1] * 24, 0.3], [0.9, *[1] * 11, 0.75]
    cutout, region = traced(painted(np.outer(rows, columns)))
    assert len(cutout.shapes[0].points) == 4
    assert region.bounds == approx((8.1, 9.7, 20.75, 34.8), abs=0.1)


def test_a_large_hard_edge_has_no_stairs_and_keeps_corners_and_thin_lines():
    ink = disc(400, 150) > 0.5
    ink[10, 20:380] = ink[20:40, 20:60] = True
    cutout, region = traced(painted(ink))
    line, block, circle = sorted(region.geoms, key=lambda part: part.area)
    assert line.equals(shapely.box(20, 389, 380, 390)) and block.equals(shapely.box(20, 360, 60, 380))
    assert circle.length == approx(2 * np.pi * 150, rel=0.005)
    assert circle.hausdorff_distance(shapely.Point(200, 200).buffer(150, 64)) < 0.8
    assert len(cutout.shapes[0].points) < 150


@pytest.mark.parametrize("seed", range(10))
def test_any_soft_picture_is_followed_within_a_pixel(seed):
    random = np.random.default_rng(seed)
    values = painted(random.random(random.integers(2, 30, 2)), BLACK, CLEAR)
    _, region = traced(values, threshold=0.5)
    assert squares(values[..., 3] > 127).buffer(1).covers(region)
    assert region.buffer(1).covers(squares(values[..., 3] > 200).buffer(-0.4))


def test_a_shadow_is_left_out_of_a_solid_with_a_warning():
    values = painted(np.maximum(disc(64, 15), 0.3 * np.roll(disc(64, 15), 9, axis=1)), BLACK, CLEAR)
    cutout, region = traced(values)
    assert region.area == approx(np.pi * 15**2, rel=0.03)
    assert "--threshold 0.1" in cutout.warnings[0]
    assert traced(values, threshold=0.1)[1].area > 1.3 * region.area


def test_a_flat_sprite_keeps_its_budget_and_covers_every_pixel():
    cutout, region = traced(leaf(), makes_solid=False)
    assert (len(cutout.shapes[0].points), cutout.warnings) == (64, [])
    assert covers(region, leaf()[..., 3] > 0)


def test_a_budget_that_is_asked_for_holds_for_a_solid_and_warns_if_it_is_too_small():
    cutout, region = traced(painted(qr_code(), BLACK, CLEAR), max_points=40)
    assert len(cutout.shapes[0].points) <= 40
    assert covers(region, qr_code())
    assert "--max-points 0" in cutout.warnings[0]


def test_a_shape_with_too_many_corners_is_covered_with_a_warning(monkeypatch):
    monkeypatch.setattr(trace, "MOST_CORNERS", 100)
    cutout, region = traced(painted(qr_code()))
    assert covers(region, qr_code())
    assert "more than the 100 corners" in cutout.warnings[0]
