"""Sizes, options, encodings and warnings: what a picture cannot check."""

import math

import numpy as np
import pytest
from pytest import approx

from addon.placement import Placement
from tests.svg.drawings import NESTED, SAMPLES, SQUARE, areas, filled, write_svg

BLACK, RED = "#000000ff", "#ff0000ff"
WIDE = '<rect x="10" y="20" width="40" height="20"/>'


@pytest.fixture
def svg(tmp_path):
    return lambda *parts: write_svg(tmp_path / "a.svg", *parts)


def box(artwork):
    vertices = artwork.fill.vertices
    return [*vertices.min(axis=0), *vertices.max(axis=0)]


@pytest.mark.parametrize(
    ("placement", "expected"),
    [
        (Placement(), [-0.5, -0.25, 0.5, 0.25]),
        (Placement(4, "BOTTOM"), [-2, 0, 2, 2]),
        (Placement(4, "BOTTOM_LEFT"), [0, 0, 4, 2]),
        (Placement(4, "TOP_LEFT"), [0, -2, 4, 0]),
        (Placement(4, "KEEP"), [1, -4, 5, -2]),
        (Placement(10, "CENTER", "PAGE"), [-4, 1, 0, 3]),
    ],
)
def test_size_and_origin(svg, placement, expected):
    assert box(filled(svg(WIDE), placement)) == approx(expected, abs=1e-5)


def test_the_files_own_size_is_in_metres(svg):
    path = svg(WIDE, 'width="200mm" height="20cm" viewBox="0 0 100 100"')
    assert box(filled(path, Placement(None, "BOTTOM_LEFT"))) == approx([0, 0, 0.08, 0.04], abs=1e-6)


def test_what_is_not_seen_does_not_count_for_the_size(svg):
    path = svg('<path d="M-50 20H40V40H-50Z M0 0L99 99"/>')
    assert box(filled(path, Placement())) == approx([-0.5, -0.25, 0.5, 0.25], abs=1e-5)


def test_a_file_without_a_page_is_not_cropped(svg):
    path = svg('<rect x="-900" y="5000" width="400" height="200"/>', "")
    assert box(filled(path, Placement(bounds="PAGE"))) == approx([-0.5, -0.25, 0.5, 0.25])


@pytest.mark.parametrize(
    "size",
    [
        'style="width: 100vw; height: 100vh"',
        'style="width: calc(100% - 2px); height: fit-content"',
        'width="undefined" height="undefined"',
    ],
)
def test_a_page_whose_size_is_left_to_the_window_is_its_view_box(svg, size):
    path = svg(WIDE, f'{size} viewBox="0 0 100 100"')
    assert box(filled(path)) == approx([0.1, -0.4, 0.5, -0.2], abs=1e-5)


def test_thickness_is_in_the_units_of_the_result(svg):
    assert box(filled(svg(WIDE), Placement(4), thickness=0.5)) == approx([-2, -1, 0, 2, 1, 0.5], abs=1e-5)


@pytest.mark.parametrize(
    ("own", "option", "area"), [("evenodd", "NONZERO", 6400), ("nonzero", "EVEN_ODD", 4800)]
)
def test_the_fill_rule_option_overrules_each_shapes_own(svg, own, option, area):
    path = svg(f'<path fill-rule="{own}" d="{NESTED}"/>{SQUARE.replace("40", "10")}')
    assert areas(filled(path, fill_rule=option)) == approx({BLACK: area}, rel=1e-5)


@pytest.mark.parametrize(("radius", "error"), [(45, 0.001), (1, 0.01)])
def test_circles_are_round(svg, radius, error):
    path = svg(f'<path d="M0 0H100V100H0Z"/><circle cx="50" cy="50" r="{radius}" fill="red"/>')
    assert areas(filled(path))[RED] == approx(math.pi * radius**2, rel=error)


def test_what_is_covered_leaves_no_vertex_or_colour(svg):
    artwork = filled(svg(f'<circle cx="30" cy="30" r="9" fill="red"/>{SQUARE}'))
    assert (len(artwork.fill.vertices), list(areas(artwork))) == (4, [BLACK])


def test_a_deep_stack_shows_its_top(svg):
    assert areas(filled(svg(f'{SQUARE * 1500}<g fill="red">{SQUARE}</g>'))) == approx({RED: 1600}, rel=1e-5)


def test_a_path_that_returns_to_its_start_by_rounded_steps_has_no_double_vertex(svg):
    path = svg('<path d="m0 0 .1 0 .2 .7 -.1 .1 -.2 -.8z"/>')
    assert len(filled(path, Placement(origin="KEEP")).fill.vertices) == 4


@pytest.mark.parametrize(
    "body",
    [
        f'<style>svg {{ --a: red; --b: var(--a) }}</style><g style="fill: var(--b)">{SQUARE}</g>',
        f'<g style="fill:#F00;fill:color(display-p3 0.92 0.2 0.14);">{SQUARE}</g>',  # as Figma writes it
        f'<g fill="var(--missing, rgb(255 0 0))">{SQUARE}</g>',
        "<style>@media screen { rect {fill: red} } @media print { rect {fill: blue} }</style>" + SQUARE,
        f'<g style="FILL: /* brand */ #F00 icc-color(print, 0, 1, 1, 0)">{SQUARE}</g>',
        '<rect style="width: 20px; height: 40px; transform: scaleX(2)" fill=" RED "/>',
    ],
)
def test_css_that_browsers_know_and_resvg_does_not(svg, body):
    artwork = filled(svg(body))
    assert areas(artwork) == approx({RED: 1600}, rel=1e-5)
    assert artwork.warnings == []


@pytest.mark.parametrize(
    ("declared", "codec", "newline"),
    [
        ("UTF-8", "utf-8-sig", "\n"),
        ("UTF-8", "utf-8", "\r\n"),
        ("UTF-16", "utf-16", "\r\n"),
        ("UTF-16", "utf-16-be", "\n"),
        ("windows-1252", "cp1252", "\r"),
    ],
)
def test_encodings_and_line_ends(tmp_path, declared, codec, newline):
    sample, path = SAMPLES / "inkscape.svg", tmp_path / "a.svg"
    path.write_text(sample.read_text("utf-8").replace("UTF-8", declared), codec, newline=newline)
    np.testing.assert_array_equal(filled(path).fill.vertices, filled(sample).fill.vertices)


@pytest.mark.parametrize("editor", ["inkscape", "illustrator"])
def test_an_editors_own_data_gives_no_warning(editor):
    assert filled(SAMPLES / f"{editor}.svg").warnings == []


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ('<path d="M0 0H9" fill="none" stroke="red"/><line x2="5" style="stroke: red"/>', "strokes"),
        ("<text>Hi</text>", "text"),
        ('<image href="photo.png" width="9" height="9"/>', "images"),
        (f'<g clip-path="url(#c)">{SQUARE}</g>', "clip paths"),
        (f'<g style="mask: url(#m)">{SQUARE}</g>', "masks"),
        (f'<g filter="url(#f)">{SQUARE}</g>', "filters"),
        (f'<g marker-end="url(#m)">{SQUARE}</g>', "markers"),
        (f'<linearGradient id="g"><stop/></linearGradient><g fill="url(#g)">{SQUARE}</g>', "gradients"),
        ('<pattern id="p"/><rect x="20" y="20" width="9" height="9" fill="url(#p)"/>', "patterns"),
        ('<rect width="99" height="99" fill="url(#lost)"/>', "#lost"),
        ('<g><animateTransform attributeName="transform"/></g>', "animation"),
        ('<use href="#lost"/>', "#lost"),
        ('<rect x="200" width="9" height="9"/>', "outside the page"),
        (f'<g fill="bleu">{SQUARE}</g>', "bleu"),
        ("<style>@media (prefers-color-scheme: dark) { rect { fill: white } }</style>", "media query"),
        ("<style>rect:nonsense { fill: red }</style>", "rect:nonsense"),
        ("<path style='d: path(\"M0 0H90V90Z\")'/>", "path data in CSS"),
        ("<style>svg { background: red }</style>", "background"),
        ("<style>:root { background-color: #fff }</style>", "background"),
        ('<link xmlns="http://www.w3.org/1999/xhtml" rel="stylesheet" href="a.css"/>', "style sheets"),
    ],
)
def test_what_is_not_supported_gets_one_warning(svg, extra, named):
    artwork = filled(svg(extra + SQUARE))
    assert [named in warning for warning in artwork.warnings] == [True]
    assert areas(artwork) == approx({BLACK: 1600}, rel=1e-5)


def test_what_a_browser_would_not_show_gets_no_warning(svg):
    hidden = '<g display="none"><text>Hi</text></g><defs><image/><linearGradient id="g"/></defs>'
    assert filled(svg(f'{hidden}<g stroke="red" stroke-width="0.0px">{SQUARE}</g>')).warnings == []


def test_a_clear_background_gets_no_warning(svg):
    assert filled(svg(SQUARE, 'style="background: none; background-color: transparent"')).warnings == []


def test_a_linked_style_sheet_is_named_and_not_read(svg, tmp_path):
    (tmp_path / "a.css").write_text("rect { fill: red }")
    path = svg()
    path.write_text('<?xml-stylesheet href="a.css"?>' + path.read_text())
    artwork = filled(path)
    assert areas(artwork) == approx({BLACK: 1600}, rel=1e-5)
    assert ["style sheets" in warning for warning in artwork.warnings] == [True]


def test_a_gradient_is_filled_with_its_average(svg):
    stops = '<stop offset="20%" stop-color="red"/><stop offset=".6" style="stop-color: blue"/>'
    gradients = f'<linearGradient id="a">{stops}</linearGradient><radialGradient id="b" xlink:href="#a"/>'
    assert list(areas(filled(svg(f"{gradients}<g fill=\"url('#b')\">{SQUARE}</g>")))) == ["#660099ff"]


def test_no_other_file_is_read(svg, tmp_path):
    write_svg(tmp_path / "other.svg", '<rect id="all" width="99" height="99"/>')
    (tmp_path / "other.css").write_text("rect { fill: red }")
    artwork = filled(svg(f'<style>@import "other.css";</style><use href="other.svg#all"/>{SQUARE}'))
    assert areas(artwork) == approx({BLACK: 1600}, rel=1e-5)
    assert ["@import" in artwork.warnings[0], "other.svg#all" in artwork.warnings[1]] == [True, True]
