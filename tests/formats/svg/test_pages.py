"""A file's true size as its maker meant it, and Inkscape's further pages."""

import numpy as np
import pytest
from pytest import approx

from addon.formats.placement import Placement
from tests.formats.svg.drawings import filled

RECT = '<rect width="72" height="36"/>'
VIEW = 'viewBox="0 0 144 144"'
ILLUSTRATOR = (
    "<!-- Generator: Adobe Illustrator 28.6.0, SVG Export Plug-In . SVG Version: 1.2.0 Build 709)  -->"
)
INKSCAPE = (
    'xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" inkscape:version'
)
TRUE_SIZE = Placement(None, "KEEP")


def inches(model):
    return np.ptp(model.objects[0].fill.vertices[:, 0]) / 0.0254


SIZES = {
    "Illustrator": (ILLUSTRATOR + RECT, VIEW, 1),
    "Illustrator in pixels": (ILLUSTRATOR + RECT, f'width="144px" height="144px" {VIEW}', 1),
    "Illustrator in inches": (ILLUSTRATOR + RECT, f'width="4in" height="4in" {VIEW}', 2),
    "pasted from Illustrator": (f"<g>{ILLUSTRATOR}{RECT}</g>", VIEW, 0.75),
    "Illustrator, then Inkscape": (ILLUSTRATOR + RECT, f'{INKSCAPE}="1.3 (0e150ed)" {VIEW}', 0.75),
    "Inkscape 0.48 on A4": (RECT, f'{INKSCAPE}="0.48.5 r10040" width="210mm" height="297mm"', 0.8),
    "its page": ('<rect width="999" height="9"/>', f'{INKSCAPE}="0.48" width="2in" height="2in"', 2),
    "Inkscape 0.91": (RECT, f'{INKSCAPE}="0.91 r13725" {VIEW}', 0.8),
    "Inkscape 0.91 in inches": (RECT, f'{INKSCAPE}="0.91 r13725" width="4in" height="4in" {VIEW}', 2),
    "Inkscape 0.92": (RECT, f'{INKSCAPE}="0.92.4 (5da689c313)" {VIEW}', 0.75),
    "responsive": (
        "<style>svg{width:100%;height:auto}</style>" + RECT,
        f'width="4in" height="4in" {VIEW}',
        2,
    ),
    "styled as an icon": (RECT, f'width="4in" style="width:1em !important;height:1em" {VIEW}', 2),
    "sized by its style alone": (RECT, f'width="100%" style="width:4in;height:4in" {VIEW}', 2),
    "nested and responsive": (
        f'<style>svg{{width:100%;height:100%}}</style><svg width="72" height="72" {VIEW}>{RECT}</svg>',
        f'width="4in" height="4in" {VIEW}',
        1,
    ),
}


@pytest.mark.parametrize("name", SIZES)
def test_true_size(svg, name):
    body, root, expected = SIZES[name]
    assert inches(filled(svg(body, root), TRUE_SIZE)) == approx(expected, rel=1e-5)


def test_a_makers_inch_is_noted_where_it_counts(svg):
    path = svg(RECT, VIEW)
    path.write_text(ILLUSTRATOR + path.read_text())
    assert "72 pixels to the inch" in filled(path, TRUE_SIZE).notes[0]
    assert filled(path).notes == filled(path, TRUE_SIZE, input_unit="MM").notes == []


@pytest.mark.parametrize("root", ["", VIEW, f'width="3cm" height="9cm" {VIEW}', 'width="9cm" height="9cm"'])
def test_the_input_unit_is_that_of_the_numbers_whatever_the_file_says(svg, root):
    assert inches(filled(svg(ILLUSTRATOR + RECT, root), TRUE_SIZE, input_unit="IN")) == approx(72, rel=1e-5)


def paged(svg, body, *pages):
    """A first page of 200 mm, whose numbers are 2 mm each."""
    tags = "".join('<inkscape:page x="{}" y="{}" width="{}" height="{}"/>'.format(*page) for page in pages)
    root = f'{INKSCAPE}="1.3" width="200mm" height="200mm" viewBox="0 0 100 100"'
    return svg(f"<sodipodi:namedview>{tags}</sodipodi:namedview>{body}", root)


def test_each_page_shows_what_lies_on_it_and_nothing_shows_between_them(svg):
    body = '<rect x="90" width="30" height="10"/><rect x="-50" y="120" width="10" height="10"/>'
    aside = '<rect x="120" y="60" width="10" height="10"/>'
    path = paged(svg, body + aside, (0, 0, 100, 100), (110, 0, 50, 50), (-60, 110, 50, 50), ("?", 0, 9, 9))
    model = filled(path, TRUE_SIZE)
    fill = model.objects[0].fill
    a, b, c = fill.vertices[fill.triangles][..., :2].transpose(1, 2, 0) * 500
    assert ((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0]).sum() / 2 == approx(300, rel=1e-4)
    assert ["outside the page" in model.notes[0], "3 pages" in model.notes[1]] == [True, True]


def test_the_bounds_of_the_page_are_those_of_all_pages(svg):
    path = paged(svg, '<rect x="150" width="50" height="10"/>', (0, 0, 100, 100), (100, 0, 100, 100))
    assert filled(path).objects[0].fill.vertices[:, 0].min() == approx(0.75)
