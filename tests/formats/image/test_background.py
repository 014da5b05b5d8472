"""The background is what the border shows, and only alpha that draws a shape makes a sprite."""

import numpy as np
import pytest
from pytest import approx

from tests.formats.image.sprites import block, disc, painted, traced

BLACK, WHITE, MAGENTA = (0, 0, 0, 255), (255, 255, 255, 255), (255, 0, 255, 255)


def scan(color=BLACK, ground=WHITE):
    return block((10, 30), (20, 50), color=color, ground=ground)


@pytest.mark.parametrize("ground", [WHITE, BLACK, MAGENTA, (128, 128, 128, 255)])
def test_every_colour_but_the_borders_is_the_shape(ground):
    values = scan((255, 150, 200, 255), ground)
    values[10:30, 20:30], values[10:30, 30:40] = (0, 0, 70, 255), (210, 230, 255, 255)
    values[15:25, 42:47] = ground
    cutout, region = traced(values, makes_solid=False)
    assert (region.area, cutout.background.hex()) == (550, bytes(ground[:3]).hex().upper())


@pytest.mark.parametrize(("color", "ground"), [(BLACK, WHITE), (WHITE, BLACK)])
def test_a_shape_may_fill_most_of_the_image_and_stand_on_its_edge(color, ground):
    cutout, region = traced(block((2, 40), (5, 75), color=color, ground=ground))
    assert (region.bounds, cutout.warnings) == ((5, 0, 75, 38), [])


def test_a_border_of_two_colours_gets_a_warning():
    cutout, region = traced(block((0, 40), (0, 35), color=WHITE, ground=BLACK))
    assert region.area == 40 * 35
    assert "000000 is taken as the background" in cutout.warnings[0]


def test_a_thin_dark_line_round_a_page_is_not_its_background():
    values = painted(np.pad(disc(198, 40), 1, constant_values=1))
    assert traced(values)[1].area == approx(np.pi * 40**2 + 4 * 199, rel=0.01)


def test_uneven_light_on_paper_is_no_ink():
    values = scan()
    values[..., :3] = values[..., :3] * np.linspace(0.6, 1, 80)[:, None]
    assert traced(values)[1].area == approx(600, rel=0.02)


def test_the_threshold_is_the_contrast_with_the_background():
    values = scan(WHITE, BLACK)
    values[10:30, 20:30, :3] = 100
    assert traced(values, threshold=0.3)[1].area == approx(600, rel=0.03)
    assert traced(values, threshold=0.6)[1].area == approx(400, rel=0.03)


STRAYS = {
    "one pixel all but opaque": (np.s_[0, 0], (255, 255, 255, 254)),
    "one half clear in the ink": (np.s_[20, 30], (0, 0, 0, 100)),
    "one clear": (np.s_[3, 3], (0, 0, 0, 0)),
    "a half-clear patch": (np.s_[2:8, 2:8], (255, 255, 255, 128)),
    "a clear last row": (np.s_[-1], (0, 0, 0, 0)),
    "all a little clear": (np.s_[..., 3], 250),
}


@pytest.mark.parametrize("stray", STRAYS)
def test_stray_alpha_makes_no_sprite(stray):
    values, (place, value) = scan(), STRAYS[stray]
    values[place] = value
    cutout, region = traced(values, makes_solid=False)
    assert (region.area, cutout.background.hex()) == (600, "FFFFFF")


@pytest.mark.parametrize("clear", [np.s_[[0, 0, -1, -1], [0, -1, 0, -1]], np.s_[2:6, 2:6], np.s_[:8]])
def test_round_corners_a_hole_or_a_clear_sky_make_a_sprite(clear):
    values = scan()
    values[clear] = 0
    cutout, region = traced(values)
    assert (region.area, cutout.background) == (np.count_nonzero(values[..., 3]), None)
