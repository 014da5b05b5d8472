"""A picture's colours become parts that share their borders, and a photograph keeps to a budget."""

import io

import numpy as np
import pytest
import shapely
from PIL import Image, ImageOps
from pytest import approx

from tests.formats.image.logos import (
    BADGE,
    DISC,
    GREY,
    NAVY,
    RED,
    SAVED_AS,
    badge,
    cutout_of,
    distances,
    drawn,
    encoded,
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


@pytest.mark.parametrize("pixels", [3.3, 4.5, 8.3])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_qr_code_that_was_scaled_smoothly_keeps_its_squares(pixels, format):
    ink = qr_code()
    side = round(pixels * len(ink))
    image = Image.fromarray(painted(ink)[..., :3]).resize((9 * side,) * 2, Image.Resampling.NEAREST).reduce(9)
    (shape,) = cutout_of(Image.open(io.BytesIO(encoded(image, format)))).shapes
    for ring in np.split(shape.points, shape.starts[1:-1]):
        assert (ring == np.roll(ring, 1, axis=0)).any(axis=1).all()
    corners = shape.points * len(ink) / side
    assert abs(corners - corners.round()).max() * pixels < 0.25
    shape.points = corners.round()
    assert region_of(shape).symmetric_difference(squares(ink)).area == 0


def test_colours_that_show_through_an_edge_make_no_other():
    half, quarter = (DISC & shapely.box(0, 0, 150, top) for top in (300, 150))
    image = drawn({"111111": DISC.envelope.buffer(50), "FF0000": DISC, "00A000": half, "0000FF": quarter})
    assert set(regions_of(cutout_of(image, colors=8))) == {"FF0000", "00A000", "0000FF"}


@pytest.mark.parametrize("has_hairline", [False, True])
def test_a_large_jpeg_keeps_its_place_and_its_hairlines(has_hairline):
    image = Image.new("RGB", (2001, 1601), "white")
    image.paste(f"#{NAVY}", (1001, 301, 2001, 1201))
    image.paste(f"#{RED}", (301, 301, 1001, 1201))
    if has_hairline:
        image.paste(f"#{NAVY}", (300, 101, 900, 102))
    cutout = cutout_of(Image.open(io.BytesIO(encoded(image, "JPEG", quality=85))), colors=2)
    navy, red = (region_of(shape).bounds for shape in cutout.shapes)
    assert red == approx((301, 400, 1001, 1300), abs=0.6)
    assert navy == approx((300, 400, 2001, 1500) if has_hairline else (1001, 400, 2001, 1300), abs=0.6)


def test_an_icon_keeps_the_colours_of_its_narrow_stripes():
    colors = [RED, "2A9D8F", "FFB703"]
    stripes = {
        color: shapely.union_all([shapely.box(x, 70, x + 14, 230) for x in range(52 + 30 * at, 240, 90)])
        for at, color in enumerate(colors)
    }
    icon = drawn({NAVY: DISC, **stripes}).rotate(20, fillcolor="white").reduce(6)
    assert set(regions_of(cutout_of(icon, colors=6))) == {NAVY, *colors}


def test_parts_by_shape_are_islands_with_their_own_holes():
    rings = [DISC.buffer(-width) - DISC.buffer(-width - 20) for width in (0, 40, 80)]
    shapes = cutout_of(drawn({NAVY: shapely.union_all(rings)}), colors=2, parts="SHAPE").shapes
    assert [region_of(shape).area for shape in shapes] == approx([each.area for each in rings], rel=0.01)


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("margin", [0, 100])
def test_a_photograph_with_smooth_areas_and_sharp_edges_is_one_too(mode, margin):
    image = ImageOps.autocontrast(photograph(500), 3)
    image.paste("#c8d2e6", (0, 0, 500, 160))
    image.paste("#141414", (0, 380, 500, 500))
    cutout = cutout_of(ImageOps.expand(image, margin, "white").convert(mode), colors=4)
    assert sum(len(shape.points) for shape in cutout.shapes) <= 5000 and "photograph" in cutout.notes[0]


def test_a_logo_on_grainy_paper_in_uneven_light_is_no_photograph():
    values = np.array(badge().convert("RGB")) * np.linspace(0.8, 0.95, 300)[:, None]
    values += np.random.default_rng(0).normal(0, 3, values.shape)
    cutout = cutout_of(Image.fromarray(values.clip(0, 255).astype(np.uint8)), colors=4)
    assert cutout.background and not cutout.notes


@pytest.mark.parametrize("seed", range(30))
def test_any_picture_gives_sound_rings(seed):
    random = np.random.default_rng(seed)
    patches = random.integers(0, 256, (5, 4), np.uint8)[random.integers(0, 5, (6, 6))]
    image = Image.fromarray(patches | np.uint8([0, 0, 0, 255])).resize(random.integers(4, 60, 2).tolist())
    cutout = cutout_of(image.rotate(random.uniform(0, 90) * (seed % 2)), colors=3)
    points = np.concatenate([shape.points for shape in cutout.shapes])
    assert len(cutout.shapes) <= 3 and (points >= 0).all() and (points <= image.size).all()
