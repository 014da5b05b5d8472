"""A file that is malformed, too large or blank gets an error that names it and says why."""

import pytest

from addon.core.errors import OutlineError
from addon.svg.limits import MAX_COLORS, MAX_DEPTH, MAX_ELEMENTS, MAX_MEGABYTES
from tests.svg.drawings import SQUARE, filled, write_svg


def assert_refused(path, cause):
    with pytest.raises(OutlineError) as caught:
        filled(path)
    assert str(caught.value).startswith(f'"{path.name}": ')
    assert cause in caught.value.cause


def nested(levels):
    return "<g>" * levels + SQUARE + "</g>" * levels


def uses(levels, copies, first=SQUARE):
    groups = (
        f'<g id="g{level + 1}">' + f'<use href="#g{level}"/>' * copies + "</g>" for level in range(levels)
    )
    return f'<defs><g id="g0">{first}</g>{"".join(groups)}</defs><use href="#g{levels}"/>'


def entities(levels):
    chain = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(levels))
    return f'<!DOCTYPE svg [<!ENTITY e0 "{"x" * 100}">{chain}]><svg><desc>&e{levels};</desc></svg>'.encode()


BAD_BYTES = {
    "empty": (b"", "empty"),
    "cut short": (b"<svg>\n<path d='M0 0", "malformed XML: unclosed token: line 2"),
    "a picture": (b"\x89PNG\r\n\x1a\n", "malformed XML"),
    "a web page": (b"<html><body/></html>", "root element is <html>"),
    "unknown encoding": (b'<?xml version="1.0" encoding="morse"?><svg/>', "save it as UTF-8"),
    "entity bomb": (entities(9), "limit"),
}
BAD_BODIES = {
    "stray letter": (
        '<path id="p" d="M0 0H9V9 oops H0"/>',
        '<path id="p">: malformed path data near "M0 0H9V9 o',
    ),
    "missing number": ('<path d="M0 0H9V9L5"/>', "malformed path data"),
    "missing last number": ('<path d="M0 0H9V9H"/>', "malformed path data"),
    "missing number inside": ('<path d="M0 0H9V9H L5 5Z"/>', "malformed path data"),
    "no moveto": ('<path d="L0 0H9V9"/>', "malformed path data"),
    "NaN": ('<path d="M0 0H9V9LNaN 4"/>', "malformed path data"),
    "odd points": ('<polygon points="0,0 9,0 9,9 4"/>', "malformed points"),
    "overflow": ('<path d="M0 0H1e999V9"/>', "coordinates past the limit"),
    "length": ('<circle r="1,5"/>', '<circle>: "1,5" is not a length'),
    "transform name": (f'<g transform="spin(9)">{SQUARE}</g>', 'transform "spin(9)" cannot be read'),
    "transform values": (f'<g transform="matrix(1 0 0 1)">{SQUARE}</g>', "cannot be read"),
    "transform NaN": (f'<g transform="translate(NaN,4)">{SQUARE}</g>', "cannot be read"),
    "view box": (f'<svg viewBox="0 0 9">{SQUARE}</svg>', 'viewBox "0 0 9"'),
    "use cycle": ('<g id="a"><use href="#b"/></g><use id="b" href="#a"/>', "contains itself"),
    "deep groups": (nested(5000), f"limit of {MAX_DEPTH} levels"),
    "deep uses": (uses(1000, 1), f"limit of {MAX_DEPTH} levels"),
    "deep CSS": ("<style>a { fill: " + "(" * 5000 + "}</style>", "nested too deeply"),
    "use bomb": (uses(9, 10), "<use> expands to more than"),
    "long path used often": (uses(3, 10, f'<path d="M0 0{"h1v1" * 1000}"/>'), "2,000,000 numbers"),
    "many elements": ("<g/>" * MAX_ELEMENTS, f"limit of {MAX_ELEMENTS:,} elements"),
}
BLANK_BODIES = {
    "no shapes": ("<title>Blank</title>", "nothing to fill: it has no shapes"),
    "strokes": (
        '<circle r="9" fill="none" stroke="red"/>',
        "1 element is unfilled; strokes are not supported",
    ),
    "text": ("<text>Hi</text>", "text is not supported"),
    "hidden": (f'<g visibility="hidden">{SQUARE * 2}</g>', "2 elements are hidden"),
    "sprite sheet": (f'<symbol id="s">{SQUARE}</symbol>', "<symbol>"),
    "off the page": ('<circle cx="-50" r="9"/>', "outside the page"),
    "a line": ('<path d="M0 0L50 50"/>', "without visible area"),
    "scaled to nothing": (f'<g transform="scale(0)">{SQUARE}</g>', "without visible area"),
}
BODIES = BAD_BODIES | BLANK_BODIES


@pytest.mark.parametrize("name", BAD_BYTES)
def test_bad_bytes(name, tmp_path):
    data, cause = BAD_BYTES[name]
    (tmp_path / "bad.svg").write_bytes(data)
    assert_refused(tmp_path / "bad.svg", cause)


@pytest.mark.parametrize("name", BODIES)
def test_bad_or_blank_drawing(name, tmp_path):
    body, cause = BODIES[name]
    assert_refused(write_svg(tmp_path / "bad.svg", body), cause)


def test_a_missing_file(tmp_path):
    assert_refused(tmp_path / "lost.svg", "cannot be read")


def test_a_large_file(tmp_path):
    assert_refused(write_svg(tmp_path / "large.svg", SQUARE + " " * MAX_MEGABYTES * 10**6), "MB")


def test_too_many_colours(tmp_path):
    cell = '<path d="M{} {}h1v1h-1z" fill="#{:06x}"/>'
    cells = "".join(cell.format(*divmod(index, 100), index) for index in range(MAX_COLORS + 1))
    assert_refused(write_svg(tmp_path / "photo.svg", cells, ""), "colours")


def test_an_entity_in_another_file_is_not_read(tmp_path):
    (tmp_path / "shape.xml").write_text(SQUARE)
    (tmp_path / "a.svg").write_text('<!DOCTYPE svg [<!ENTITY e SYSTEM "shape.xml">]><svg>&e;</svg>')
    assert_refused(tmp_path / "a.svg", "undefined entity")


def test_nesting_up_to_the_limit_is_read(tmp_path):
    assert len(filled(write_svg(tmp_path / "deep.svg", nested(MAX_DEPTH - 2))).fill.triangles) == 2
