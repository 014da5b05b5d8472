"""Gradients and blend modes look as resvg draws them, also with the other options."""

import numpy as np
import pytest
from pytest import approx

from addon.core.model.errors import OutlineError
from addon.core.model.options import Options
from addon.drawings.fill import Filling, fill_together
from addon.drawings.importing import Importer
from addon.formats.blending import BLEND_MODES
from addon.formats.colors import Color
from addon.formats.gradients import GradientImage
from addon.formats.placement import Placement
from addon.formats.settings import Host
from addon.formats.table import format_of
from tests.formats.svg.drawings import filled, solid_of, write_svg
from tools.compare_icons import compare, texels_at

STOPS = '<stop stop-color="red"/><stop offset=".4" stop-color="gold"/><stop offset="1" stop-color="blue"/>'
FADE = '<stop stop-color="lime"/><stop offset="1" stop-color="navy" stop-opacity="0"/>'
RED_TO_BLUE = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
HARD = '<stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="blue"/>'
BOX = '<rect x="10" y="20" width="80" height="60" fill="url(#g)"/>'
DISC = '<circle cx="60" cy="40" r="35" {}/>'
PIXELS = 50


def linear(attributes="", stops=STOPS, name="g"):
    return f'<linearGradient id="{name}" {attributes}>{stops}</linearGradient>'


def radial(attributes="", stops=STOPS, name="g"):
    return f'<radialGradient id="{name}" {attributes}>{stops}</radialGradient>'


def wrong_share(path, model=None):
    return compare(path, solid_of(model or filled(path)), PIXELS)[0]


def slots_of(model):
    return [slot for obj in model.objects for slot in obj.materials]


PICTURES = {
    "slanted in a box": linear('x1="20%" x2=".9" y2="1"') + BOX,
    "user space": linear('gradientUnits="userSpaceOnUse" x1="30" x2="70%" y2="20"') + BOX,
    "transformed": linear('gradientTransform="rotate(40) skewX(20)"') + f'<g transform="skewY(9)">{BOX}</g>',
    "repeated": linear('x2=".3" spreadMethod="repeat"') + BOX,
    "hard stop": linear('y2=".3"', HARD) + BOX,
    "stops out of order": linear("", STOPS + '<stop offset=".2"/>') + BOX,
    "radial": radial() + BOX,
    "radial hard stop": radial("", HARD) + BOX,
    "reflected": radial('r=".25" spreadMethod="reflect"') + BOX,
    "focus": radial('fx=".2" fy=".35" gradientTransform="translate(.1) scale(.9 1.2)"') + BOX,
    "focus outside": radial('r=".3" fx=".1"') + BOX,
    "inherited": radial('cx=".3" r=".2" spreadMethod="repeat"', name="h")
    + radial('href="#h" r=".6"', "")
    + BOX,
    "in a loop": linear('href="#h" y2="1"', "") + linear('href="#g"', name="h") + BOX,
    "lost link": linear('href="#lost"') + BOX,
    "styled stops": "<style>.a {stop-color: currentColor}</style>"
    + linear('color="teal"', '<stop class="a"/><stop offset="1" style="stop-color: pink"/>')
    + BOX,
    "stroke": linear() + DISC.format('fill="none" stroke="url(#g)" stroke-width="9"'),
    "over nothing": radial("", FADE) + BOX,
    "over a colour": linear("", FADE) + DISC.format('fill="red"') + BOX,
    "under a translucent colour": linear() + BOX + DISC.format('fill="#fff8"'),
    "over another": linear('y2="1"', FADE) + radial(name="h") + DISC.format('fill="url(#h)"') + BOX,
    "faded group": linear() + DISC.format("") + f'<g opacity=".6">{BOX}<circle r="50" fill="red"/></g>',
    "isolated blend": linear()
    + DISC.format('fill="teal"')
    + '<g style="isolation:isolate"><circle r="60" fill="#f88"/>'
    + f'<g style="mix-blend-mode:screen">{BOX}</g></g>',
}


@pytest.mark.parametrize("name", PICTURES)
def test_picture(svg, name):
    model = filled(path := svg(PICTURES[name]))
    assert (wrong_share(path, model), model.warnings) == (0, [])


@pytest.mark.parametrize("mode", BLEND_MODES)
def test_blend_mode(svg, mode):
    below = linear("", '<stop stop-color="#e31"/><stop offset="1" stop-color="#2ad"/>') + BOX
    above = DISC.format('fill="#3b8"') + '<circle cx="20" cy="80" r="30" fill="#d5ac"/>'
    flat = '<rect y="85" width="50" height="15" fill="#c84"/>'
    assert wrong_share(svg(f'{below}{flat}<g style="mix-blend-mode:{mode}">{above}</g>')) == 0


def test_the_comparison_sees_a_gradient_that_is_a_little_off(tmp_path, svg):
    other = filled(write_svg(tmp_path / "b.svg", linear('x1=".1"', RED_TO_BLUE) + BOX))
    assert wrong_share(svg(linear("", RED_TO_BLUE) + BOX), other) > 0.2


def test_a_link_hands_on_its_transform_which_resvg_leaves_out(tmp_path, svg):
    turned = 'gradientTransform="rotate(70)"'
    model = filled(write_svg(tmp_path / "b.svg", linear(turned, name="h") + linear('href="#h"', "") + BOX))
    assert wrong_share(svg(linear(turned) + BOX), model) == 0


@pytest.mark.parametrize(
    "options",
    [
        {"thickness": 0.1, "bevel": 0.04, "draft": 10},
        {"roof_pitch": 30, "both_sides": True, "faces": "QUADS"},
        {"inflate": 1},
        {"thickness": 0.1, "step": 0.05, "parts": "SHAPE"},
        {"thickness": 0.1, "base": 0.05, "base_margin": 0.1, "relief": "INLAY"},
        {"thickness": 0.1, "mirror": True},
        {"offset": 0.08},
        {"stroke": 0.1, "uv": "WORLD"},
        {"cut_color": "white", "faces": "ALL_QUADS"},
    ],
    ids=lambda options: "-".join(options),
)
def test_every_corner_has_the_colour_of_the_drawing_under_it(svg, options):
    across = linear('gradientUnits="userSpaceOnUse" x2="100"', RED_TO_BLUE)
    model = filled(svg(across + BOX + '<circle cx="50" cy="50" r="9" fill="white"/>'), **options)
    ((fill, slot, image),) = [
        (obj.fill, slot, image)
        for obj in model.objects
        for slot, image in enumerate(obj.materials)
        if isinstance(image, GradientImage)
    ]
    own = (fill.materials == slot).repeat(np.diff(fill.face_starts))
    x = abs(options.get("mirror", 0) - fill.vertices[fill.corners[own], 0])
    assert np.ptp(x) > 0.79
    assert abs(fill.uvs[own] - 0.5).max() < 0.5  # an OBJ file's image repeats
    found = texels_at(image.png, fill.uvs[own] * (1, -1) + (0, 1))[:, :3] / 255
    assert found == approx(np.column_stack([1 - x, 0 * x, x]), abs=2 / 255)


def test_it_adds_no_vertices_and_keeps_its_image_at_any_size(svg):
    path = svg(radial() + DISC.format('fill="url(#g)"'))
    small, large = (filled(path, Placement(size), thickness=0.1) for size in (1, 37))
    assert slots_of(small) == slots_of(large)
    assert (
        small.fills[0].vertices == filled(svg(DISC.format("")), Placement(1), thickness=0.1).fills[0].vertices
    ).all()


def test_drawings_that_are_filled_together_keep_their_own_images(tmp_path):
    paths = [write_svg(tmp_path / f"{name}.svg", PICTURES[name]) for name in ("over another", "focus")]
    importer = Importer(Options(), {"origin": "TOP_LEFT", "bounds": "PAGE"}, Host())
    settings = format_of(paths[0]).settings(importer.settings)
    fillings = [Filling(importer.read(path, format_of(path)), Options(), settings, 1.0) for path in paths]
    fill_together(fillings)
    assert [wrong_share(path, each.finished()) for path, each in zip(paths, fillings, strict=True)] == [0, 0]


def test_without_uvs_it_is_its_average_with_a_note(svg):
    model = filled(svg(linear("", RED_TO_BLUE) + BOX), uv="NONE")
    assert [slot.hex() for slot in slots_of(model)] == ["800080"]
    assert model.notes == ["without UVs, each gradient is its average colour"]


def test_its_average_is_the_colour_that_cuts_it(svg):
    model = filled(svg(linear("", RED_TO_BLUE) + BOX + DISC.format("")), cut_color="800080")
    assert slots_of(model) == [Color(0, 0, 0, 1)]


def test_hundreds_share_an_opaque_image_and_a_translucent_one(svg):
    body = ""
    for k in range(300):
        stops = f'<stop stop-color="hsl({k},90%,50%)"/><stop offset="1" stop-opacity="{1 - k % 3 / 4}"/>'
        body += (linear, radial)[k % 2]("", stops, k)
        body += f'<rect x="{k % 20 * 5}" y="{k // 20 * 5}" width="5" height="5" fill="url(#{k})"/>'
    model = filled(path := svg(body))
    assert sorted(slot.has_alpha for slot in slots_of(model)) == [False, True]
    assert compare(path, solid_of(model), 100)[0] == 0


def test_images_that_do_not_pack_well_stay_under_a_megabyte(svg):
    rings = '<stop stop-color="#f31"/><stop offset="1" stop-color="#0af" stop-opacity=".1"/>'
    body = "".join(
        radial(f'r=".0{k + 20}" cx=".{k + 10}" spreadMethod="repeat"', rings, k)
        + f'<path d="M{k * 2} 0h2L{100 - k * 2} 100h-2z" fill="url(#{k})"/>'
        for k in range(8)
    )
    assert 100_000 < sum(map(len, {slot.png for slot in slots_of(filled(svg(body)))})) < 1_000_000


def test_too_many_layers_are_refused_with_a_remedy(svg):
    steps = "".join(f'<rect width="{(k + 1) / 4}" height="50"/>' for k in range(330))
    path = svg(f'{linear("", FADE)}<g fill="url(#g)">{steps}</g>')
    with pytest.raises(OutlineError, match=r"limit of 50,000 layers; colors makes each a flat colour"):
        filled(path)


@pytest.mark.parametrize(
    "gradient",
    [
        linear('x2="1e-300"'),
        linear('x2="1e-30" spreadMethod="repeat"'),
        linear('x1="-1e300" x2="1e300"'),
        linear('x1="wide" gradientTransform="translate(1e300)"'),
        radial('r="1e-200" spreadMethod="reflect"'),
        radial('r="1e200"'),
        radial('r="-1"'),
        radial('fx="1e200" fr="1e200"'),
        radial('fr=".5"'),
        radial('fx="0"'),
    ],
)
def test_absurd_numbers_still_give_a_mesh_with_finite_uvs(svg, gradient):
    (fill,) = filled(svg(gradient + BOX)).fills
    assert len(fill.vertices) == 4 and np.isfinite(fill.uvs.astype(np.float32)).all()


def test_a_transform_that_flattens_it_is_ignored_with_a_warning(svg):
    model = filled(path := svg(linear('gradientTransform="scale(1 0)"') + BOX))
    assert ["flattens it" in warning for warning in model.warnings] == [True]
    assert wrong_share(path, model) == 0


def test_too_many_are_refused_before_any_shape_is_read_and_unused_ones_do_not_count(svg):
    gradients = "".join(linear('href="#g"', "", k) for k in range(10_001)) + linear()
    assert len(slots_of(filled(svg(gradients + BOX)))) == 1
    unseen = "".join(f"""<g style="fill: url('#{k}')"/>""" for k in range(10_000))
    path = svg(gradients + unseen + BOX)
    with pytest.raises(OutlineError, match="limit of 10,000 gradients; colors makes each a flat colour"):
        filled(path)
    assert len(slots_of(filled(path, colors=2))) == 1
