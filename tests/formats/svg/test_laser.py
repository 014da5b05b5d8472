"""`strokes="CUT"`: the lines of a laser file are outlines to fill."""

import math

import pytest
from pytest import approx

from tests.formats.svg.drawings import BLACK, RED, SQUARE, areas, filled

HAIRLINES = '<g fill="none" stroke="red" stroke-width="0.01">{}</g>'
PLATE = '<rect x="5" y="5" width="90" height="60"/>'
HOLE = '<rect x="20" y="20" width="10" height="10" {}/>'
SIDES = '<path d="M5 5H95"/><path d="M5 65H95V5"/><line x1="5" y1="5" x2="5" y2="65"/>'


@pytest.mark.parametrize(
    ("body", "area"),
    [
        (PLATE + HOLE.format(""), 5300),
        (SIDES + HOLE.format('stroke="blue"'), 5300),
        (PLATE + HOLE.format('fill="white" stroke-width="3" stroke-dasharray="1"'), 5300),
        (PLATE + '<circle cx="50" cy="35" r="20"/><circle cx="50" cy="35" r="10"/>', 5400 - 300 * math.pi),
        (f'<g transform="translate(50)">{SIDES}</g>', 5400),  # the page does not crop a piece
    ],
)
def test_what_the_lines_enclose_is_filled(svg, body, area):
    model = filled(svg(HAIRLINES.format(body)), strokes="CUT")
    assert (model.warnings, areas(model)) == ([], approx({RED: area}, rel=1e-3))


def test_black_lines_carry_engravings_too(svg):
    body = f'<g fill="none" stroke="black">{PLATE}</g><g fill="red">{SQUARE}</g>'
    assert areas(filled(svg(body), strokes="CUT")) == approx({BLACK: 3800, RED: 1600}, rel=1e-5)


def test_an_engraving_neither_plugs_a_hole_nor_makes_a_piece(svg):
    body = HAIRLINES.format(PLATE + HOLE.format("")) + SQUARE + '<circle cx="50" cy="90" r="5"/>'
    model = filled(svg(body), strokes="CUT")
    assert areas(model) == approx({RED: 3800, BLACK: 1500}, rel=1e-5)
    assert ["engravings" in note for note in model.notes] == [True]


def test_lines_that_enclose_nothing_are_an_error(svg):
    with pytest.raises(ValueError, match="open"):
        filled(svg(HAIRLINES.format('<path d="M5 5H95V50"/>')), strokes="CUT")


def test_a_file_without_strokes_is_filled_as_it_is(svg):
    assert areas(filled(svg(SQUARE), strokes="CUT")) == approx({BLACK: 1600}, rel=1e-5)


@pytest.mark.parametrize(("width", "notes"), [("0.01", [True]), ("2", [])])
def test_hairlines_that_are_drawn_get_a_note(svg, width, notes):
    model = filled(svg(HAIRLINES.replace("0.01", width).format(PLATE)))
    assert ["--strokes cut" in note for note in model.notes] == notes


@pytest.mark.parametrize("width", ["0", "0.00001"])
def test_lines_too_thin_to_draw_name_the_flag_and_can_be_cut(svg, width):
    path = svg(HAIRLINES.replace("0.01", width).format(PLATE))
    with pytest.raises(ValueError, match="--strokes cut"):
        filled(path)
    assert areas(filled(path, strokes="CUT")) == approx({RED: 5400}, rel=1e-5)


def test_a_filled_shape_with_a_stroke_of_no_width_is_an_engraving(svg):
    body = HAIRLINES.format(PLATE + HOLE.format('fill="black" stroke-width="0"'))
    assert areas(filled(svg(body), strokes="CUT")) == approx({RED: 5300, BLACK: 100}, rel=1e-5)


@pytest.mark.parametrize(("width", "warnings"), [(100, []), (50, [True])])
def test_a_clip_that_would_cut_a_line_gets_a_warning(svg, width, warnings):
    clip = f'<clipPath id="c"><rect width="{width}" height="100"/></clipPath>'
    model = filled(svg(f'{clip}<g clip-path="url(#c)">{HAIRLINES.format(PLATE)}</g>'), strokes="CUT")
    assert ["clip paths" in warning for warning in model.warnings] == warnings


def test_lines_of_several_colours_get_a_note(svg):
    model = filled(svg(HAIRLINES.format(PLATE + HOLE.format('stroke="blue"'))), strokes="CUT")
    assert ["2 colours" in note for note in model.notes] == [True]


def test_an_engraving_without_a_piece_is_refused_for_the_open_line(svg):
    with pytest.raises(ValueError, match="lines are left out"):
        filled(svg(HAIRLINES.format('<path d="M5 5H90V90"/>') + HOLE.format("")), strokes="CUT")
