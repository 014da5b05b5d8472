"""Each file fills to the picture that resvg, an independent renderer, draws of it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from addon.formats.placement import Placement
from tests.formats.svg.drawings import (
    NESTED,
    PAGE,
    PIXELS,
    SAMPLES,
    SQUARE,
    assert_looks_right,
    filled,
    solid_of,
    write_svg,
)
from tools.compare_icons import THICKNESS, Solid, compare, is_watertight

FLAG = '<path id="flag" d="M0 0H30V10H10V30H0Z"/>'  # shows any turn or mirroring
STAR = "50,5 76,90 7,36 93,36 24,90"

GEOMETRY = {
    "lines": '<path d="M10 10H60V30L40 50h-10v30l-20 5z m60 60 20 0 0 20z"/>',
    "cubics": '<path d="M10 50C10 0 50 0 50 40S90 90 90 50c0 40-20 45-40 45s-40-5-40-45"/>',
    "quadratics": '<path d="M5 50Q20 5 35 50T65 50t30 0q-45 80-90 0"/>',
    "S after a quadratic": '<path d="M10 80Q10 20 50 20S90 40 90 80"/>',
    "T after a cubic": '<path d="M10 80C10 40 20 20 50 20T90 80T50 90"/>',
    "a loop of one cubic": '<path d="M50 90C-40 0 140 0 50 90"/>',
    "drawing on after Z": '<path d="M50 50H90V90Z l-40 0 0-40z"/>',
    "arcs": '<path d="M30 30A20 10 30 1 0 50 40z M60 60a20 12-40 0 1 30 20z M10 80a15 9 0 1 1 20 9"/>',
    "compact arc flags": '<path d="M20 50a30 30 0 1160 0a30 20 0 00-60 0"/>',
    "arc radii too small": '<path d="M10 50A2 1 20 0 1 90 50"/>',
    "arc radius zero": '<path d="M10 50A0 9 0 0 1 90 50L50 90"/>',
    "arc radius negative": '<path d="M10 50A-50 50 0 0 1 90 50"/>',
    "exponents": '<path d="M1e1 1E+1L9e1.1e2 500e-1,90"/>',
    "rects": '<rect x="5" y="5" width="40" height="30" rx="8"/><rect y="50" width="90" height="40" ry="99"/>',
    "round shapes": '<circle cx="30" cy="30" r="20"/><ellipse cx="60" cy="75" rx="35" ry="15"/>',
    "open polyline": '<polyline points="10,10 90,20 40,90"/><line x2="50" y2="90"/>',
    "empty shapes": f'{SQUARE}<rect width="50"/><circle/><path d="z"/><path d="M5 5"/><polygon points=""/>',
    "percentages": '<rect x="10%" width="50%" height="20%"/><circle cx="50%" cy="60%" r="25%"/>',
    "units": '<rect x="1mm" y="6pt" width="0.5in" height="1cm"/><rect y="4pc" width="2em" height="20px"/>',
    "font size": '<g font-size="20"><g font-size="150%"><rect width="2em" height="1em"/></g></g>',
}
TRANSFORMS = {
    "nested": f'<g transform="translate(50 20) rotate(30)"><g transform="scale(-1,2)">{FLAG}</g></g>',
    "skew and matrix": f'<g transform="matrix(1 .2 .3 1.5 20 9),skewX(20) skewY(-9)">{FLAG}</g>',
    "rotate about a point": f'<g transform="rotate(160, 30, 40)">{FLAG}</g>',
    "sheared circle": '<circle r="20" transform="translate(50 50) skewX(40) scale(1 -1.5)"/>',
    "transform-origin": f'<g transform="rotate(90)" transform-origin="center">{FLAG}</g>',
    "use": f'<use xlink:href="#flag" x="40" fill="red"/><defs>{FLAG}</defs><use href="#flag" y="50"/>',
    "use of a use": f'{FLAG}<use id="u" href="#flag" x="20" transform="scale(2)"/><use href="#u" y="35"/>',
    "symbol": f'<symbol id="s" viewBox="0 0 30 30">{FLAG}</symbol><use href="#s" width="90" height="60"/>',
    "symbol crops": f'<symbol id="s">{FLAG}</symbol><use href="#s" x="20" width="20" height="25"/>',
    "nested svg": f'<svg x="20" y="30" width="60" height="40" viewBox="5 5 20 20">{FLAG}</svg>',
    "nested svg overflows": f'<svg x="20" width="9" height="9" overflow="visible">{FLAG}</svg>',
    "turned viewport": f'<g transform="rotate(30)"><svg x="40" width="20" height="20">{FLAG}</svg></g>',
    "past the page": '<circle cx="90" cy="10" r="50"/><rect x="200" width="9" height="9"/>',
    "huge background": f'<rect x="-1e6" y="-1e6" width="2e6" height="2e6" fill="red"/>{FLAG}',
}
STYLES = {
    "non-zero by default": f'<path d="{NESTED}"/>',
    "rule as an attribute": f'<path fill-rule="evenodd" d="{NESTED}"/>',
    "rule as a style": f'<polygon fill-rule="nonzero" style="fill-rule: evenodd" points="{STAR}"/>',
    "rule as a class": f'<path class="a b" d="{NESTED}"/><style>.b {{ fill-rule: evenodd }}</style>',
    "rule inherited": f'<g fill-rule="evenodd" fill="teal"><g><path fill="inherit" d="{NESTED}"/></g></g>',
    "a rule per shape": f'<path fill-rule="evenodd" d="{NESTED}"/><polygon fill="red" points="{STAR}"/>',
    "specificity": '<style>#a{fill:red} .b{fill:blue} rect{fill:lime}</style><rect id="a" class="b" '
    'width="40" height="40"/><rect class="b" fill="gold" x="50" width="40" height="40"/>',
    "descendant selector": f"<style>g rect {{fill: red}} svg > rect {{fill: blue}}</style><g>{SQUARE}</g>",
    "important": '<style>circle { fill: red !important }</style><circle style="fill:blue" r="50"/>',
    "currentColor": f'<g color="#08f" fill="currentColor">{SQUARE}</g>',
    "colour functions": '<circle r="40" fill="rgb(10%,60%,20%)"/>'
    '<circle cx="99" r="40" fill="hsl(30,80%,50%)"/>',
    "unfilled": f'{FLAG}<g fill="none">{SQUARE}</g><circle r="70" fill="transparent"/>',
    "hidden": f'{FLAG}<g display="none">{SQUARE}</g>',
    "invisible": f'{FLAG}<g opacity="0">{SQUARE}</g><g fill-opacity="0">{SQUARE}</g>',
    "visible again": f'<g visibility="hidden">{SQUARE}<circle r="30" visibility="visible"/></g>',
    "never drawn": FLAG
    + "".join(
        f"<{tag}>{SQUARE}</{tag}>" for tag in ("defs", "mask", "marker", "symbol", "pattern", "clipPath")
    ),
    "switch": f'<switch><circle r="70" systemLanguage="xx"/>{FLAG}{SQUARE}</switch>',
    "link": f'<a href="other.svg">{FLAG}</a>',
}
STACKS = {
    "small on large": f'<circle cx="50" cy="50" r="45" fill="gold"/>{SQUARE}',
    "large on small": f'{SQUARE}<rect x="5" y="5" width="80" height="80" fill="gold"/>',
    "same outline": f'{SQUARE}<g fill="red">{SQUARE}</g>',
    "through a hole": f'<circle cx="30" cy="9" r="50" fill="red"/><path fill-rule="evenodd" d="{NESTED}"/>',
    "opposite directions": '<path d="M10 10H60V60H10Z"/><path d="M30 30V90H90V30Z"/>',
    "side by side": '<path d="M0 0H50V99H0Z" fill="blue"/><path d="M50 0H99V99H50Z" fill="red"/>',
    "translucent": f'<circle r="45" fill="gold"/><g fill="#00f8">{SQUARE}</g>'
    '<circle cx="60" r="30" opacity=".5"/>',
    "translucent group": f'<circle r="30" fill="lime"/><g opacity=".5">{SQUARE}<g fill="red">{FLAG}</g></g>',
}
PAGES = {
    "offset view box": 'viewBox="-20,-10,60,60"',
    "wide page": 'width="200" height="100" viewBox="5 5 20 20"',
    "stretched": 'width="200" height="100" viewBox="0 0 40 40" preserveAspectRatio="none"',
    "sliced": 'width="200" height="100" viewBox="0 0 40 40" preserveAspectRatio="xMinYMax slice"',
    "no view box": 'width="20mm" height="10mm"',
    "full window": 'width="100%" height="100%" viewBox="0 0 80 40"',
}
BODIES = GEOMETRY | TRANSFORMS | STYLES | STACKS


@pytest.mark.parametrize("name", BODIES)
def test_feature(name, tmp_path):
    assert_looks_right(write_svg(tmp_path / "a.svg", BODIES[name]))


@pytest.mark.parametrize("name", PAGES)
def test_page(name, tmp_path):
    assert_looks_right(write_svg(tmp_path / "a.svg", FLAG, PAGES[name]))


@pytest.mark.parametrize("editor", ["inkscape", "illustrator", "figma"])
def test_files_as_editors_save_them(editor):
    assert_looks_right(SAMPLES / f"{editor}.svg")


corners = st.lists(st.tuples(st.integers(-1, 6), st.integers(-1, 6)), min_size=3, max_size=6)
polygons = st.tuples(
    corners, st.sampled_from(["red", "#00f", "#0f08"]), st.sampled_from(["evenodd", "nonzero"])
)


@settings(max_examples=30)
@given(stack=st.lists(polygons, min_size=1, max_size=4))
def test_random_stacks_on_a_grid(stack, tmp_path_factory):
    body = '<rect x="20" y="20" width="60" height="60"/>'
    for points, fill, rule in stack:
        listed = " ".join(f"{x * 20},{y * 20}" for x, y in points)
        body += f'<polygon points="{listed}" fill="{fill}" fill-rule="{rule}"/>'
    path = write_svg(tmp_path_factory.mktemp("stack") / "a.svg", body, PAGE)
    wrong, _ = compare(path, solid_of(filled(path)), PIXELS)
    assert wrong == 0


@pytest.mark.parametrize(
    "other",
    [
        f'<g fill="#111">{FLAG}</g>',
        f'<g transform="translate(2)">{FLAG}</g>',
        '<path d="M0 0H30V30H20V10H0Z"/>',
    ],
)
def test_the_comparison_sees_a_difference(other, tmp_path):
    solid = solid_of(filled(write_svg(tmp_path / "a.svg", other)))
    assert compare(write_svg(tmp_path / "b.svg", FLAG), solid, PIXELS)[0] > 0.05


def test_the_comparison_sees_a_missing_hairline(tmp_path):
    solid = solid_of(filled(write_svg(tmp_path / "a.svg")))
    hairline = '<path d="M0 70.5H99" stroke="black" stroke-width=".4"/>'
    assert compare(write_svg(tmp_path / "b.svg", SQUARE + hairline), solid, PIXELS)[0] > 0.05


def test_the_comparison_sees_faces_on_top_of_each_other(tmp_path):
    path = write_svg(tmp_path / "a.svg")
    solid = solid_of(filled(path))
    assert compare(path, Solid(solid.corners.repeat(2, 0), solid.colors.repeat(2, 0)), PIXELS)[0] > 0.9


def test_the_comparison_ends_at_the_edge_of_a_page_of_any_shape(tmp_path):
    assert_looks_right(write_svg(tmp_path / "a.svg", '<circle r="999"/>', 'viewBox="0 0 576 512"'))


def test_the_comparison_sees_a_leak(tmp_path):
    solid = solid_of(filled(write_svg(tmp_path / "a.svg"), thickness=THICKNESS))
    solid.corners = solid.corners[1:]
    assert not is_watertight(solid)


def test_the_comparison_sees_an_edge_with_four_faces(tmp_path):
    box = solid_of(filled(write_svg(tmp_path / "a.svg"), Placement(1, "BOTTOM_LEFT"), thickness=THICKNESS))
    for shift, expected in [((2, 2, 0), True), ((1, 1, 0), False)]:
        corners = np.concatenate([box.corners.round(3), box.corners.round(3) + shift])
        assert is_watertight(Solid(corners, np.tile(box.colors, (2, 1)))) == expected
