"""Numbers, units, arcs and transforms are read as a browser reads them, the malformed ones too."""

import math

import pytest
from pytest import approx

from tests.formats.svg.drawings import BLACK, RED, SQUARE, areas, filled

CORNER = '<rect width="20" height="10" {}/>'


def box(model):
    """Left, top, right and bottom on the page."""
    vertices = model.objects[0].fill.vertices * (100, -100)
    return [*vertices.min(axis=0), *vertices.max(axis=0)]


@pytest.mark.parametrize(
    ("data", "area"),
    [
        ("M10 50H50A20 20 0 0 0 50.00000001 50V10H10z", 1600),
        ("M10 50H50A20 20 0 1 0 50 50V10H10z", 1600),
        ("M10 10A1e10 1e10 0 0 0 50 10V50H10z", 1600),
        ("M10 10A1e300 1e300 0 0 1 50 10V50H10z", 1600),
        ("M50 10a40 40 0 1 1 -1e-7 0z", math.pi * 40**2),
        ("M50 10a40 40 0 1 0 1e-12 0z", math.pi * 40**2),
        ("M10 50A1e-200 1e-200 0 0 1 90 50z", math.pi * 40**2 / 2),
        ("M50 10A40 40 0 0 1 50 90A40 40 0 0 1 50 10.004z", math.pi * 40**2),
        ("M10. 10. L50. 10. L50. 50.z", 800),
        ("M1.e1+10H5E1v.4e2z", 800),
    ],
)
def test_arcs_and_numbers(svg, data, area):
    model = filled(svg(f'<path d="{data}"/>'))
    assert (model.warnings, areas(model)) == ([], approx({BLACK: area}, rel=2e-3))


@pytest.mark.parametrize(
    "width",
    ["48.", "48PX", "0.5in", "1.27cm", "12.7mm", "50.8Q", "36pt", "3pc", "48%", "4em", "8ex", "2rem", "48vw"],
)
def test_units(svg, width):
    body = f'<g font-size="12"><rect width="{width}" height="10"/></g>'
    model = filled(svg(body, 'viewBox="0 0 100 100" font-size="x-large"'))
    assert box(model) == approx([0, 0, 48, 10], abs=1e-4)


def test_an_inherited_length_keeps_the_font_size_of_where_it_was_set(svg):
    body = '<g font-size="10" stroke-width="2em"><path font-size="1" stroke="red" d="M0 50H9"/></g>'
    assert box(filled(svg(body))) == approx([0, 40, 9, 60], abs=1e-4)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('transform="translate(10.,5.)scale(2.)"', [10, 5, 50, 25]),
        ('style="transform: skew(45deg)"', [0, 0, 30, 10]),
        ('style="transform: skew(0, .125turn)"', [0, 0, 20, 30]),
        ('style="transform: translate(50%, 1em) translateY(4px) scaleY(200%)"', [50, 20, 70, 40]),
        ('style="transform: translate3d(5px, 5px, 0)"', [5, 5, 25, 15]),
        ('style="scale: 2 3"', [0, 0, 40, 30]),
        ('style="scale: 2; rotate: 90deg; translate: 50px" transform="translate(5)"', [30, 10, 50, 50]),
        (
            'x="40" y="40" style="scale: 2; transform-box: fill-box; transform-origin: center"',
            [30, 35, 70, 55],
        ),
        ('x="40" style="scale: 2; transform-box: fill-box"', [40, 0, 80, 20]),
    ],
)
def test_transforms(svg, attributes, expected):
    model = filled(svg(CORNER.format(attributes)))
    assert (model.warnings, box(model)) == ([], approx(expected, abs=1e-4))


def test_saturation_stops_at_full(svg):
    assert list(areas(filled(svg(CORNER.format('fill="hsl(0, 300%, 25%)"'))))) == ["#800000ff"]


def test_a_style_sheet_in_another_language_does_not_apply(svg):
    sheets = (
        '<style type="text/css">rect { fill: red }</style><style type="text/x">rect { fill: blue }</style>'
    )
    assert list(areas(filled(svg(sheets + SQUARE)))) == [RED]


def test_geometry_is_not_inherited_from_attributes(svg):
    assert box(filled(svg('<g x="20">' + CORNER.format('x="inherit"') + "</g>")))[0] == 0


def test_a_negative_radius_gives_way_to_the_other(svg):
    model = filled(svg('<rect width="40" height="40" rx="-5" ry="20"/>'))
    assert areas(model) == approx({BLACK: math.pi * 400}, rel=2e-3)


@pytest.mark.parametrize(
    ("element", "red", "named"),
    [
        (
            '<path id="p" d="M60 0H70V10 oops H60"/>',
            50,
            '<path id="p">: malformed path data near "M60 0H70V10 o',
        ),
        ('<path d="M60 0H70V10L5"/>', 50, "<path> number 1: malformed path data"),
        ('<path d="M60 0H70V10H L5 5Z"/>', 50, "malformed path data"),
        ('<path d="M60 0H70V10Z 5 5"/>', 50, "malformed path data"),
        ('<path d="M60 0H70V10LNaN 4"/>', 50, "malformed path data"),
        ('<path d="M60 0H70V10H1e999"/>', 50, "malformed path data"),
        ('<path d="M60 0H70V10A5 5 0 2 0 60 10"/>', 50, "malformed path data"),
        ('<path d="L60 0H70V10"/>', 0, "malformed path data"),
        ('<path id="far" d="M60 0H1e99V10"/>', 0, '"far" is left out'),
        ('<polygon points="60,0 70,0 70,10 4"/>', 50, "malformed points"),
        ('<polygon points="60,0 70,0 70,10 L60,10"/>', 50, "malformed points"),
        ('<circle r="1,5"/>', 0, 'r "1,5" cannot be read'),
        ('<rect width="20qq" height="9"/>', 0, '<rect> number 2: width "20qq"'),
        (CORNER.format('x="calc(1px + 2px)"'), 200, 'x "calc(1px + 2px)"'),
        (CORNER.format('transform="scale(2) spin(9)"'), 200, 'transform "scale(2) spin(9)" cannot be read'),
        (CORNER.format('transform="matrix(2 0 0 1)"'), 200, "<rect> number 2: transform"),
        (CORNER.format('transform="translate(NaN,4)"'), 200, "cannot be read"),
        (CORNER.format('transform="translate(9qq)"'), 200, "cannot be read"),
        (CORNER.format('transform="scale(1e200) scale(1e200)"'), 0, "past the limit"),
        (CORNER.format('style="rotate: x 9deg"'), 200, 'rotate "x 9deg"'),
        (f'<svg viewBox="0 0 9">{CORNER.format("")}</svg>', 200, 'viewBox "0 0 9"'),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_is_filled(svg, element, red, named):
    model = filled(svg(f'{SQUARE}<g fill="red">{element}</g>'))
    assert [named in warning for warning in model.warnings] == [True]
    assert {RED: 0} | areas(model) == approx({BLACK: 1600, RED: red}, rel=1e-5)


def test_a_flood_of_warnings_is_cut_short(svg):
    warnings = filled(svg(SQUARE + '<path d="?"/>' * 500)).warnings
    assert (len(warnings), warnings[-1]) == (21, "there are 480 more warnings")
