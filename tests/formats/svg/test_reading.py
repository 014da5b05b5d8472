"""Sizes, options, encodings and warnings: what a picture cannot check."""

import gzip
import math

import numpy as np
import pytest
from pytest import approx

from addon.formats.placement import Placement
from tests.formats.svg.drawings import BLACK, NESTED, RED, SAMPLES, SQUARE, areas, filled, write_svg

WIDE = '<rect x="10" y="20" width="40" height="20"/>'
COLOR_FILTER = (  # takes the row for red
    '<filter id="f"><feColorMatrix values="{} 0 1 0 0 0 0 0 1 0 0 0 0 0 1 0"/></filter>'
    f'<g filter="url(#f)">{SQUARE}</g>'
)


def box(model):
    vertices = model.objects[0].fill.vertices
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
    model = filled(svg(f'<circle cx="30" cy="30" r="9" fill="red"/>{SQUARE}'))
    assert (len(model.objects[0].fill.vertices), list(areas(model))) == (4, [BLACK])


def test_a_deep_stack_shows_its_top(svg):
    assert areas(filled(svg(f'{SQUARE * 1500}<g fill="red">{SQUARE}</g>'))) == approx({RED: 1600}, rel=1e-5)


def test_a_path_that_returns_to_its_start_by_rounded_steps_has_no_double_vertex(svg):
    path = svg('<path d="m0 0 .1 0 .2 .7 -.1 .1 -.2 -.8z"/>')
    assert len(filled(path, Placement(origin="KEEP")).objects[0].fill.vertices) == 4


@pytest.mark.parametrize(
    "body",
    [
        f'<style>svg {{ --a: red; --b: var(--a) }}</style><g style="fill: var(--b)">{SQUARE}</g>',
        f'<g style="fill:#F00;fill:color(display-p3 0.92 0.2 0.14);">{SQUARE}</g>',  # as Figma writes it
        f'<g fill="var(--missing, rgb(255 0 0))">{SQUARE}</g>',
        f'<g style="--r: 255; --none: 0, 0; fill: rgb(var(--r), var(--none))">{SQUARE}</g>',
        f'<g fill="red"><g style="--a: var(--a) var(--a); fill: var(--a)">{SQUARE}</g></g>',
        "<style>@media screen { rect {fill: red} } @media print { rect {fill: blue} }</style>" + SQUARE,
        f'<g style="FILL: /* brand */ #F00 icc-color(print, 0, 1, 1, 0)">{SQUARE}</g>',
        '<rect style="width: 20px; height: 40px; transform: scaleX(2)" fill=" RED "/>',
    ],
)
def test_css_that_browsers_know_and_resvg_does_not(svg, body):
    model = filled(svg(body))
    assert areas(model) == approx({RED: 1600}, rel=1e-5)
    assert model.warnings == []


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
    np.testing.assert_array_equal(
        filled(path).objects[0].fill.vertices, filled(sample).objects[0].fill.vertices
    )


@pytest.mark.parametrize("editor", ["inkscape", "illustrator", "figma"])
def test_an_editors_own_data_gives_no_warning(editor):
    assert filled(SAMPLES / f"{editor}.svg").warnings == []


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ("<text>Hi</text>", "text"),
        ('<text fill="none"><tspan stroke="red">Hi</tspan></text>', "text"),
        ("<script>paint()</script>", "scripts"),
        (COLOR_FILTER.format("-1 0 0 0 1"), "filters"),
        ('<image href="photo.png" width="9" height="9"/>', "images"),
        ('<marker id="m"><circle r="1"/></marker><path d="M20 20H30" marker-end="url(#m)"/>', "markers"),
        (f'<g style="clip-path: inset(1px)">{SQUARE}</g>', "inset(1px)"),
        (f'<clipPath id="c"><text>Hi</text></clipPath><g clip-path="url(#c)">{SQUARE}</g>', "text"),
        (f'<mask id="m"><image href="a.png"/></mask><g mask="url(#m)">{SQUARE}</g>', "images"),
        ('<path d="M0 70H99" stroke="red" stroke-width="1e-5"/>', "too thin"),
        ("<style>rect { animation: spin 1s } @keyframes spin { to { rotate: 1turn } }</style>", "animation"),
        ("<style>svg { rect { fill: red } }</style>", "nested CSS"),
        ("<style>@supports (fill: red) { rect { fill: red } }</style>", "@supports"),
        ('<g display="none"><set attributeName="display" to="inline"/></g>', "animation"),
        (f'<g filter="url(#f)">{SQUARE}</g>', "filters"),
        ('<rect width="99" height="99" fill="url(#lost)"/>', "#lost"),
        ('<g><animateTransform attributeName="transform"/></g>', "animation"),
        ('<use href="#lost"/>', "#lost"),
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
    model = filled(svg(extra + SQUARE))
    assert [named in warning for warning in model.warnings] == [True]
    assert areas(model) == approx({BLACK: 1600}, rel=1e-5)


@pytest.mark.parametrize(
    ("last", "shown"),
    [("", RED), ('<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>', BLACK)],
)
def test_a_copy_that_only_casts_a_shadow_covers_nothing(svg, last, shown):
    shadow = f'<filter id="f"><feOffset dy="1" in="SourceAlpha"/><feGaussianBlur/>{last}</filter>'
    model = filled(svg(f'{shadow}<g fill="red">{SQUARE}</g><g filter="url(#f)">{SQUARE}</g>'))
    assert areas(model) == approx({shown: 1600}, rel=1e-5)
    assert ["filters" in warning for warning in model.warnings] == [True]


def test_a_shape_outside_the_page_gets_a_note(svg):
    model = filled(svg('<rect x="200" width="9" height="9"/>' * 2 + SQUARE))
    assert (model.warnings, ["outside the page" in note for note in model.notes]) == ([], [True])


@pytest.mark.parametrize(("x", "warnings"), [(-40, 0), (-20, 1), (40, 1), (60, 0)])
def test_an_image_gets_a_warning_only_on_the_page(svg, x, warnings):
    image = f'<image href="sketch.png" x="{x}" width="30" height="30" transform="scale(2)"/>'
    assert len(filled(svg(image + SQUARE)).warnings) == warnings


def test_what_a_browser_would_not_show_gets_no_warning(svg):
    hidden = '<g display="none"><text>Hi</text></g><defs><image/><linearGradient id="g"/></defs>'
    assert filled(svg(f'{hidden}<g stroke="red" stroke-width="0.0px">{SQUARE}</g>')).warnings == []


@pytest.mark.parametrize(
    "extra",
    [
        '<text x="9" y="9"><tspan> </tspan></text><flowRoot/>',
        '<text fill="none">Hi</text><text fill-opacity="0"><tspan fill="red">Hi</tspan></text>',
        "<script/>",
        COLOR_FILTER.format("1 0 0 0 0"),
        f'<g style="mix-blend-mode: passthrough">{SQUARE}</g>',
        '<filter id="f"><feGaussianBlur stdDeviation="9"/></filter><g filter="url(#f)"/>',
        '<mask id="m"><image href="a.png"/></mask><clipPath id="c"><text>Hi</text></clipPath>',
        '<path d="M20 20H30" marker-end="url(#lost)"/>',
        f'<marker id="m"><circle r="1"/></marker><g marker-end="url(#m)">{SQUARE}</g>',
        f'<g clip-path="url(#lost)" mask="url(#lost)">{SQUARE}</g>',
        f'<linearGradient id="g"><stop/><stop offset="1"/></linearGradient><g fill="url(#g)">{SQUARE}</g>',
        '<pattern id="p"/><rect x="20" y="20" width="9" height="9" fill="url(#p)"/>',
        "<style>@media (min-width: 9px) { .other { fill: red } } .other { a { fill: red } }</style>",
        "<style>@keyframes unused { to { fill: red } } @font-face { font-family: A }</style>",
    ],
)
def test_what_does_not_change_the_picture_gets_no_warning(svg, extra):
    model = filled(svg(extra + SQUARE))
    assert (model.warnings, areas(model)) == ([], approx({BLACK: 1600}, rel=1e-5))


@pytest.mark.parametrize("painted", ["fill", "stroke"])
def test_a_pattern_that_is_seen_gets_a_warning(svg, painted):
    model = filled(svg(f'<pattern id="s"/><g {painted}="url(#s)">{SQUARE}</g>'))
    assert ["patterns" in warning for warning in model.warnings] == [True]


def test_a_clear_background_gets_no_warning(svg):
    assert filled(svg(SQUARE, 'style="background: none; background-color: transparent"')).warnings == []


def test_a_linked_style_sheet_is_named_and_not_read(svg, tmp_path):
    (tmp_path / "a.css").write_text("rect { fill: red }")
    path = svg()
    path.write_text('<?xml-stylesheet href="a.css"?>' + path.read_text())
    model = filled(path)
    assert areas(model) == approx({BLACK: 1600}, rel=1e-5)
    assert ["style sheets" in warning for warning in model.warnings] == [True]


def test_a_gradient_counts_as_its_average_among_so_many_colours(svg):
    stops = '<stop offset="20%" stop-color="red"/><stop offset=".6" style="stop-color: blue"/>'
    gradients = f'<linearGradient id="a">{stops}</linearGradient><radialGradient id="b" xlink:href="#a"/>'
    model = filled(svg(f"{gradients}<g fill=\"url('#b')\">{SQUARE}</g>"), colors=4)
    assert list(areas(model)) == ["#660099ff"]
    assert model.notes == ["with colors, each gradient is its average colour"]


def test_no_other_file_is_read(svg, tmp_path):
    write_svg(tmp_path / "other.svg", '<rect id="all" width="99" height="99"/>')
    (tmp_path / "other.css").write_text("rect { fill: red }")
    model = filled(svg(f'<style>@import "other.css";</style><use href="other.svg#all"/>{SQUARE}'))
    assert areas(model) == approx({BLACK: 1600}, rel=1e-5)
    assert ["@import" in model.warnings[0], "other.svg#all" in model.warnings[1]] == [True, True]


HALF = '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height="1"/></clipPath>'


@pytest.mark.parametrize(
    ("unseen", "area"),
    [
        ('<rect width="60" height="9" opacity="0"/>', 1200),
        ('<rect width="60" height="9" visibility="hidden"/>', 1200),
        ('<g opacity="0" transform="scale(2)"><rect width="30" height="9" visibility="hidden"/></g>', 1200),
        ('<defs><rect id="r" width="10" height="9"/></defs><use href="#r" x="50" opacity="0"/>', 1200),
        ('<rect width="60" height="9" display="none"/>', 800),
        ('<g opacity="0"><rect width="60" height="9" display="none"/><text>Hi</text></g>', 800),
    ],
)
def test_what_is_unseen_counts_in_a_bounding_box_unless_it_is_not_displayed(svg, unseen, area):
    model = filled(svg(f'{HALF}<g clip-path="url(#c)"><rect width="40" height="40"/>{unseen}</g>'))
    assert (areas(model), model.warnings) == (approx({BLACK: area}, rel=1e-4), [])


@pytest.mark.parametrize(
    ("style", "em"),
    [
        ("font: 40px serif", 40),
        ("font: italic 700 30pt/1.5 'Open Sans', serif", 40),
        ("font: oblique 10deg bold 200% / 9px Arial", 32),
        ("font: x-large serif", 24),
        ("--size: 40px; font: bold var(--size) serif", 40),
        ("font-size: 9px; font: 40px serif", 40),
        ("font: 9px serif; font-size: 40px", 40),
        ("font: inherit", 16),
    ],
)
def test_the_font_shorthand_sets_the_em(svg, style, em):
    path = svg(f'<g style="{style}"><rect width="1em" height="1em"/></g>')
    assert areas(filled(path)) == approx({BLACK: em**2}, rel=1e-4)


@pytest.mark.parametrize(
    ("body", "squares"),
    [
        (f'{SQUARE}<use id="u" href="#u"/>', 1),
        (f'<g id="a">{SQUARE}<use href="#a" x="45"/></g>', 1),
        (f'<g id="a">{SQUARE}<use href="#a" x="45"/></g><use href="#a" y="45"/>', 2),
        (f'<g id="a">{SQUARE}<use href="#b" x="45"/></g><g id="b"><use href="#a" y="45"/></g>', 1),
        (
            f'<use href="#b" y="45"/><g id="a"><g id="b">{SQUARE}<use href="#a" x="45"/></g></g>',
            2,
        ),
    ],
)
def test_a_use_that_contains_itself_is_left_out_and_the_rest_is_drawn(svg, body, squares):
    model = filled(svg(body))
    assert areas(model) == approx({BLACK: 1600 * squares}, rel=1e-4)
    assert "contains itself" in model.warnings[0]


@pytest.mark.parametrize(
    ("name", "pack"), [("b.svgz", gzip.compress), ("b.svg", gzip.compress), ("b.SVGZ", bytes)]
)
def test_a_file_is_unpacked_if_it_is_compressed_whatever_its_name(svg, tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(svg().read_bytes()))
    assert areas(filled(tmp_path / name)) == approx({BLACK: 1600}, rel=1e-4)
