"""A colour to cut is read as the same colour in an SVG file is."""

import pytest

from addon.formats.colors import parse_color, rounded
from addon.formats.svg.colors import parse_paint


@pytest.mark.parametrize("text", ["white", "#fc0", "rebeccapurple", "rgb(255 204 0)", "hsl(48, 150%, 50%)"])
def test_a_cut_color_matches_the_paint_of_the_same_text(text):
    assert parse_color(text) == rounded(parse_paint(text).color)


@pytest.mark.parametrize("text", ["", "whit", "currentColor", "transparent", "#ffcc0080", "rgb(300, 0, 0)"])
def test_what_is_no_opaque_color_is_refused(text):
    with pytest.raises(ValueError, match="is not a color"):
        parse_color(text)
