"""Strokes fill to the picture that resvg draws, and to the areas that follow from their pens."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.formats.svg.drawings import (
    BLACK,
    PIXELS,
    RED,
    SQUARE,
    areas,
    assert_looks_right,
    filled,
    solid_of,
    write_svg,
)
from tools.compare_icons import compare

PEN = '<g fill="none" stroke="black" stroke-width="10">{}</g>'
ZIGZAG = '<path d="M15 85L25 30L40 80L80 70L60 20" {}/>'
LOOP = '<path d="M20 20H80V80H20Z" {}/>'
LINE = '<path d="M10 50H90" {}/>'

PICTURES = {
    **{f"{join} join": ZIGZAG.format(f'stroke-linejoin="{join}"') for join in ("miter", "round", "bevel")},
    **{f"{cap} cap": ZIGZAG.format(f'stroke-linecap="{cap}"') for cap in ("round", "square")},
    "long mitres": ZIGZAG.format('stroke-miterlimit="9"'),
    "no mitres": LOOP.format('stroke-miterlimit="1.4"'),
    "back to the start but open": '<path d="M20 20H80V80L20 20"/>',
    "basic shapes": '<circle cx="30" cy="30" r="15"/><rect x="60" y="15" width="25" height="30" rx="6"/>'
    '<line x1="9" y1="60" x2="40" y2="90"/><polygon points="60,60 90,60 70,85"/>',
    "flat caps on a tight curve": '<path d="M30 50A20 20 0 0 1 70 50" stroke-width="36"/>',
    "mitres between curves": '<path d="M20 70Q25 35 50 35Q45 70 20 70Z" stroke-width="16"/>',
    "a handle of a hair": '<path d="M10 80C10.05 80 80 10 80.05 10"/>',
    "a straight curve that turns back": '<path d="M30 50C130 50 -30 50 60 50" stroke-linecap="round"/>',
    "dots": '<path d="M20 20h0M50 20Z" stroke-linecap="round"/><path d="M80 20h0"/>'
    '<path d="M60 30h0" stroke-linecap="square" transform="rotate(30)"/>',
    "squashed pen": '<circle r="20" stroke-dasharray="25 6" transform="matrix(1.8 0 .3 -.6 50 50)"/>',
    "over its fill": LOOP.format('fill="red" stroke-opacity=".5"'),
    "under its fill": LOOP.format('fill="red" paint-order="markers stroke"'),
    "faded with its fill": LOOP.format('fill="red" opacity=".5"'),
    "crossing itself": '<path d="M10 10L90 90V10L10 90" stroke="#00f8" fill-rule="evenodd"/>',
    "from off the page": '<path d="M-3 10V90"/>',
    "dashes round corners": LOOP.format('stroke-dasharray="25 10 5"'),
    "a dash across the start": LOOP.format('stroke-dasharray="40 20" stroke-dashoffset="15"'),
    "one dash all round": LOOP.format('stroke-dasharray="999 1"'),
    "dashes from before the start": ZIGZAG.format('stroke-dasharray="20%,9" stroke-dashoffset="-70"'),
    "dashes on each subpath": '<path d="M9 20H77M9 50H90M9 80h0" stroke-dasharray="15"/>',
    "dashes on an ellipse": '<ellipse cx="50" cy="50" rx="40" ry="25" stroke-dasharray="12 7"/>',
    "round dots": ZIGZAG.format('stroke-dasharray="0 15" stroke-linecap="round"'),
    "square dots": ZIGZAG.format('stroke-dasharray="0 19" stroke-linecap="square"'),
    "dashes of nothing": LINE.format('stroke-dasharray="0 0"'),
    "a line that is all gap": LINE.format('stroke-dasharray="5 500" stroke-dashoffset="9"') + LOOP.format(""),
}


@pytest.mark.parametrize("name", PICTURES)
def test_picture(svg, name):
    assert_looks_right(svg(PEN.format(PICTURES[name])))


def test_a_slice_of_a_pie_chart_has_true_sides_and_few_points(svg):
    quarter = f'<circle cx="50" cy="50" r="25" stroke-width="50" stroke-dasharray="{12.5 * math.pi} 999"/>'
    vertices = filled(svg(PEN.format(quarter))).objects[0].fill.vertices[:, :2] * 100 - (50, -50)
    for along in (0, 1):
        far = vertices[abs(vertices[:, along]) > 45]
        assert abs(far[:, 1 - along]).min() < 0.1
    assert len(vertices) < 150


@settings(max_examples=25)
@given(
    points=st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=2, max_size=5, unique=True),
    tag=st.sampled_from(["polyline", "polygon"]),
    join=st.sampled_from(["miter", "round", "bevel"]),
    cap=st.sampled_from(["butt", "round", "square"]),
    dashes=st.sampled_from(["none", "17.3 13.1"]),
)
def test_random_lines_on_a_grid(points, tag, join, cap, dashes, tmp_path_factory):
    listed = " ".join(f"{x * 10},{y * 10}" for x, y in points)
    pen = f'stroke-linejoin="{join}" stroke-linecap="{cap}" stroke-dasharray="{dashes}"'
    path = write_svg(
        tmp_path_factory.mktemp("line") / "a.svg", PEN.format(f'<{tag} points="{listed}" {pen}/>')
    )
    assert compare(path, solid_of(filled(path)), PIXELS)[0] == 0


@pytest.mark.parametrize(
    ("body", "area"),
    [
        (LINE.format(""), 800),
        (LINE.format('stroke-linecap="square"'), 900),
        (LINE.format('stroke-linecap="round"'), 800 + 25 * math.pi),
        ('<circle cx="50" cy="50" r="30"/>', 600 * math.pi),
        ('<circle cx="50" cy="50" r="2"/>', 49 * math.pi),
        (LINE.format('pathLength="4" stroke-dasharray="1 9"'), 200),
        (
            '<g transform="scale(2)">'
            + LOOP.format('transform="scale(.5)" pathLength="2" stroke-dasharray="1"')
            + "</g>",
            1200,
        ),
    ],
)
def test_area(svg, body, area):
    model = filled(svg(PEN.format(body)))
    assert (model.warnings, areas(model)) == ([], approx({BLACK: area}, rel=5e-3))


@pytest.mark.parametrize(("scale", "warnings"), [(1, 0), (0.5, 1)])
def test_a_non_scaling_stroke_has_its_width_on_the_page(svg, scale, warnings):
    line = LINE.format(f'vector-effect="non-scaling-stroke" transform="scale({scale})"')
    model = filled(svg(PEN.format(line)))
    assert (len(model.warnings), areas(model)) == (warnings, approx({BLACK: 800 * scale}, rel=1e-5))


def test_the_fill_rule_option_leaves_strokes_whole(svg):
    path = svg(PEN.format('<path d="M10 50H90M50 10V90"/>'))
    assert areas(filled(path, fill_rule="EVEN_ODD")) == approx({BLACK: 1500}, rel=1e-5)


def test_skipped_strokes_leave_the_fills(svg):
    model = filled(svg(PEN.format(f'<g fill="red">{SQUARE}</g>{LINE.format("")}')), strokes="SKIP")
    assert (model.warnings, areas(model)) == ([], approx({RED: 1600}, rel=1e-5))


def test_skipping_all_there_is_says_so(svg):
    with pytest.raises(ValueError, match="strokes are skipped"):
        filled(svg(PEN.format(LINE.format(""))), strokes="SKIP")
