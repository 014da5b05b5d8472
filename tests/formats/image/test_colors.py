"""A picture's colours become parts that share their borders, and a photograph keeps to a budget."""

import numpy as np
import pytest
import shapely
from PIL import Image
from pytest import approx

from tests.formats.image.logos import (
    BADGE,
    GREY,
    NAVY,
    RED,
    SAVED_AS,
    badge,
    cutout_of,
    distances,
    photograph,
    region_of,
)
from tests.formats.image.sprites import painted, qr_code, squares


def regions_of(cutout):
    return {shape.color.hex(): region_of(shape) for shape in cutout.shapes}


def assert_is_the_badge(cutout, off_color=3, off_place=1):
    regions = regions_of(cutout)
    assert len(regions) == len(BADGE) and not cutout.notes
    for color, true in BADGE.items():
        wanted = np.frombuffer(bytes.fromhex(color), np.uint8).astype(int)
        (region,) = (
            each for own, each in regions.items() if abs([*bytes.fromhex(own)] - wanted).max() <= off_color
        )
        assert shapely.get_num_geometries(region) == shapely.get_num_geometries(true)
        errors = distances(region, true)
        assert errors.max() < off_place and errors.mean() < 0.15 * off_place


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("most", [4, 12])
def test_colours_have_no_gap_no_overlap_and_no_halo(saved_as, most):
    cutout = cutout_of(badge(saved_as), colors=most)
    assert_is_the_badge(cutout)
    regions = [*regions_of(cutout).values()]
    whole = shapely.union_all(regions)
    assert whole.geom_type == "Polygon" and not whole.interiors
    assert sum(each.area for each in regions) == approx(whole.area, abs=1e-6)


def test_a_dithered_picture_has_its_own_colours():
    assert_is_the_badge(cutout_of(badge().convert("RGB").convert("P"), colors=4), off_color=8, off_place=2)


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_with_fewer_colours_whole_parts_merge(saved_as):
    regions = regions_of(cutout_of(badge(saved_as), colors=2)).values()
    assert len(regions) == 2
    for true in BADGE.values():
        assert any(region.covers(true.buffer(-0.5)) for region in regions)


def test_the_colour_round_the_others_comes_first():
    assert cutout_of(badge(), colors=4).shapes[0].color.hex() == NAVY


def test_a_cut_colour_need_not_be_exact_and_does_not_count():
    regions = regions_of(cutout_of(badge(), colors=3, cut_color=("e83a40",)))
    assert len(regions) == 4 and regions["E83A40"].area == approx(BADGE[RED].area, rel=0.01)


def test_pixel_art_keeps_every_pixel_of_every_colour():
    colors = ["000000", GREY, "FFFFFF", RED]
    labels = np.pad(np.random.default_rng(0).integers(0, 4, (12, 12)).repeat(2, 0), 1, constant_values=4)
    values = np.array([[*bytes.fromhex(each), 255] for each in colors] + [[0] * 4], np.uint8)[labels]
    cutout = cutout_of(Image.fromarray(values), colors=4)
    for shape in cutout.shapes:
        true = squares(labels == colors.index(shape.color.hex()))
        assert shape.points.tolist() == shape.points.round().tolist()
        assert region_of(shape).symmetric_difference(true).area == 0
    assert len(cutout.shapes) == 4


@pytest.mark.parametrize("pixels", [3, 10])
def test_a_qr_code_in_a_jpeg_keeps_its_squares(tmp_path, pixels):
    ink = qr_code()
    Image.fromarray(painted(ink.repeat(pixels, 0).repeat(pixels, 1))[..., :3]).save(tmp_path / "code.jpg")
    for colors in (0, 2):
        (shape,) = cutout_of(Image.open(tmp_path / "code.jpg"), colors=colors).shapes
        assert region_of(shape).symmetric_difference(squares(ink, pixels)).area == 0


@pytest.mark.parametrize("budget", [4, 40, 120])
def test_colours_keep_to_a_budget_that_is_asked_for(budget):
    cutout = cutout_of(badge(), colors=4, max_points=budget)
    assert sum(len(shape.points) for shape in cutout.shapes) <= budget
    if budget > 100:
        assert [each.area for each in regions_of(cutout).values()] == approx(
            sorted((each.area for each in BADGE.values()), reverse=True), rel=0.1
        )


@pytest.mark.parametrize(
    ("mode", "colors", "budget"), [("RGB", 0, 0), ("RGB", 5, 0), ("L", 3, 800), ("L", 0, 300)]
)
def test_a_photograph_is_traced_within_the_budget_with_a_note(mode, colors, budget):
    cutout, most = cutout_of(photograph().convert(mode), colors=colors, max_points=budget), budget or 5000
    assert most / 4 < sum(len(shape.points) for shape in cutout.shapes) <= most
    assert f"photograph, so it is traced within a budget of {most:,} points" in cutout.notes[0]
    if colors:
        assert len(cutout.shapes) == colors
        assert sum(region_of(shape).area for shape in cutout.shapes) == approx(400**2, rel=0.01)


@pytest.mark.parametrize("seed", range(30))
def test_any_picture_gives_sound_rings(seed):
    random = np.random.default_rng(seed)
    patches = random.integers(0, 256, (5, 4), np.uint8)[random.integers(0, 5, (6, 6))]
    image = Image.fromarray(patches | np.uint8([0, 0, 0, 255])).resize(random.integers(4, 60, 2).tolist())
    cutout = cutout_of(image.rotate(random.uniform(0, 90) * (seed % 2)), colors=3)
    points = np.concatenate([shape.points for shape in cutout.shapes])
    assert len(cutout.shapes) <= 3 and (points >= 0).all() and (points <= image.size).all()
