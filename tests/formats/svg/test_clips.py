"""Clip paths and black and white masks fill to the picture that resvg draws."""

import pytest
from pytest import approx

from addon.formats.placement import Placement
from tests.formats.svg.drawings import BLACK, NESTED, SQUARE, areas, assert_looks_right, filled

ALL = '<rect width="100" height="100" {}/>'
DISC = '<circle cx="50" cy="50" r="35" {}/>'
DROP = '<path id="drop" d="M20 60C0 0 100 0 80 60Q50 99 20 60Z" {}/>'
CLIPPED, MASKED = 'clip-path="url(#c)"', 'mask="url(#m)"'
ROUND = f'<clipPath id="round">{DISC.format("")}</clipPath>'


def clip(content, attributes=""):
    return f'<clipPath id="c" {attributes}>{content}</clipPath>'


def mask(content, attributes=""):
    return f'<mask id="m" {attributes}>{content}</mask>'


TURNED = DROP.format('transform="rotate(20)"')
WHITE_DISC = DISC.format('fill="white"')
PICTURES = {
    "a union": clip(SQUARE + DISC.format("")) + ALL.format(CLIPPED),
    "opposite directions": clip('<path d="M10 10H60V60H10Z"/><path d="M30 30V90H90V30Z"/>')
    + ALL.format(CLIPPED),
    "clip-rule": clip(f'<path d="{NESTED}"/>', 'clip-rule="evenodd"') + ALL.format(CLIPPED),
    "paint does not count": clip(
        f'<path d="{NESTED}" fill="none" fill-rule="evenodd" stroke="red" opacity="0"/>'
    )
    + ALL.format(CLIPPED),
    "hidden parts": clip(SQUARE + DISC.format('display="none"') + f"<g>{ALL.format('')}</g>")
    + ALL.format(CLIPPED),
    "a bow tie is no rectangle": clip('<path d="M0 0H99L0 99H99Z"/>') + DISC.format(CLIPPED),
    "half a rectangle": clip('<path d="M0 0H99V99Z"/>') + DISC.format(CLIPPED),
    "on a group": clip(SQUARE) + f'<g {CLIPPED} transform="rotate(9)" stroke="red">{DISC.format("")}</g>',
    "nested": ROUND + clip(SQUARE) + f'<g clip-path="url(#round)">{ALL.format(CLIPPED)}</g>',
    "a clipped clip": ROUND
    + clip(SQUARE, 'transform="scale(1.2)" clip-path="url(#round)"')
    + ALL.format(CLIPPED),
    "a clipped part": ROUND
    + clip('<circle r="20"/>' + DROP.format('clip-path="url(#round)"'))
    + ALL.format(CLIPPED),
    "a loop": clip(DISC.format(CLIPPED), CLIPPED) + ALL.format(CLIPPED),
    "as Illustrator writes it": f"<style>.a{{clip-path:url(#c);}}</style><defs>{DROP.format('')}</defs>"
    + clip('<use xlink:href="#drop" style="overflow:visible;"/>')
    + DISC.format('class="a"')
    + f'<g class="a" fill="red">{SQUARE}</g>',
    "on a use": clip(SQUARE) + f'<defs>{DROP.format("")}</defs><use href="#drop" x="20" y="9" {CLIPPED}/>',
    "in what is used": clip(SQUARE) + DROP.format(CLIPPED) + '<use href="#drop" x="45" y="30"/>',
    "units of the box": clip('<circle cx=".5" r=".6"/>', 'clipPathUnits="objectBoundingBox"')
    + DROP.format(f'stroke="red" stroke-width="9" {CLIPPED}'),
    "the box of a group": clip('<rect width=".5" height="1"/>', 'clipPathUnits="objectBoundingBox"')
    + f'<g {CLIPPED}>{TURNED}<path d="M99 99H90" fill="none"/></g>',
    "black on white": mask(ALL.format('fill="white"') + DISC.format("") + f'<g fill="#fff">{SQUARE}</g>')
    + ALL.format(MASKED),
    "strokes in a mask": mask(WHITE_DISC + '<path d="M0 0L99 99" stroke="black" stroke-width="9"/>')
    + ALL.format(MASKED),
    "Figma's mask of any colour": mask(DISC.format('fill="#D9D9D9"') + SQUARE, 'style="mask-type:alpha"')
    + ALL.format(MASKED),
    "Figma's inside stroke": mask(DROP.format(""), 'fill="white"')
    + DROP.format(f'fill="gold" stroke="red" stroke-width="12" {MASKED}'),
    "a mask's own rectangle": mask(
        WHITE_DISC, 'maskUnits="userSpaceOnUse" x="20" y="0" width="40" height="60"'
    )
    + ALL.format(MASKED),
    "a mask's default margin": mask(ALL.format('fill="white"'))
    + f'<g stroke="red" stroke-width="18" {MASKED}>{SQUARE}</g>',
    "a mask in units of the box": mask(
        '<circle r=".8" fill="white"/>', 'maskContentUnits="objectBoundingBox"'
    )
    + DROP.format(MASKED),
    "a clip in a mask": clip(SQUARE) + mask(WHITE_DISC + ALL.format(CLIPPED)) + ALL.format(MASKED),
    "a translucent group": clip(DISC.format(""))
    + f'<g opacity=".5" {CLIPPED}>{ALL.format("")}<g fill="red">{SQUARE}</g></g>',
}


@pytest.mark.parametrize("name", PICTURES)
def test_picture(svg, name):
    path = svg(PICTURES[name])
    assert_looks_right(path)
    assert filled(path).warnings == []


def test_a_clip_that_cuts_nothing_leaves_no_vertex(svg):
    model = filled(svg(clip('<circle r="99"/>') + f"<g {CLIPPED}>{SQUARE}</g>"))
    assert (len(model.objects[0].fill.vertices), model.warnings) == (4, [])


def test_the_size_is_that_of_what_the_clip_leaves(svg):
    vertices = filled(svg(clip(SQUARE) + ALL.format(CLIPPED)), Placement(2)).objects[0].fill.vertices
    assert abs(vertices) == approx(1, abs=1e-5)


@pytest.mark.parametrize("paint", ['fill="grey"', 'fill="white" opacity=".6"'])
def test_a_mask_that_fades_keeps_the_shape_whole_and_warns(svg, paint):
    model = filled(svg(mask(f"<g {paint}>{SQUARE}</g>") + ALL.format(MASKED)))
    assert ["masks that fade" in warning for warning in model.warnings] == [True]
    assert areas(model) == approx({BLACK: 1600}, rel=1e-5)


def test_the_whole_page_painted_through_many_clips(svg):
    cell = (
        '<clipPath id="c{0}"><path d="M{1} {2}h4l-4 4z"/></clipPath>'
        '<rect x="1" width="99" height="100" clip-path="url(#c{0})"/>'
    )
    body = "".join(cell.format(index, index % 20 * 5, index // 20 * 5) for index in range(400))
    assert areas(filled(svg(body))) == approx({BLACK: 380 * 8 + 20 * 4.5}, rel=1e-5)


@pytest.mark.parametrize(
    "hidden",
    [
        mask(ALL.format('fill="white"')) + f'<path d="M0 70H99" stroke="red" {MASKED}/>',  # its box is flat
        '<svg width="0"><circle r="90" fill="red"/></svg>',
    ],
)
def test_a_window_without_area_hides_all(svg, hidden):
    assert areas(filled(svg(hidden + SQUARE))) == approx({BLACK: 1600}, rel=1e-5)
