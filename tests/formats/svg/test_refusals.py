"""A file that is malformed, too large or blank gets an error that names it and says why."""

import gzip

import pytest

from addon.core.model.errors import OutlineError
from addon.formats.limits import MAX_COLORS
from addon.formats.svg import layout
from addon.formats.svg.limits import MAX_DASHES, MAX_DEPTH, MAX_ELEMENTS, MAX_MEGABYTES
from tests.formats.svg.drawings import SQUARE, filled, write_svg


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


def clips(levels, copies, first=SQUARE):
    """Each clip path has shapes that the one before it clips, each in another place."""
    shape = '<rect width="99" height="99" transform="translate({})" clip-path="url(#c{})"/>'
    paths = (
        "".join(shape.format(copy / (copies + 1) ** level, level) for copy in range(copies))
        for level in range(levels)
    )
    defined = "".join(
        f'<clipPath id="c{level}">{path}</clipPath>' for level, path in enumerate([first, *paths])
    )
    return defined + shape.format(0, levels)


def entities(levels):
    chain = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(levels))
    return f'<!DOCTYPE svg [<!ENTITY e0 "{"x" * 100}">{chain}]><svg><desc>&e{levels};</desc></svg>'.encode()


BAD_BYTES = {
    "empty": (b"", "empty"),
    "cut short": (b"<svg>\n<path d='M0 0", "malformed XML: unclosed token: line 2"),
    "a picture": (b"\x89PNG\r\n\x1a\n", "malformed XML"),
    "a web page": (b"<html><body/></html>", "root element is <html>"),
    "unknown encoding": (b'<?xml version="1.0" encoding="morse"?><svg/>', "save it as UTF-8"),
    "compressed and cut short": (gzip.compress(b"<svg/>")[:-9], "the compressed file is damaged"),
    "compression bomb": (
        gzip.compress(b" " * 10**6) * 5000,
        f"unpacks to more than the limit of {MAX_MEGABYTES}",
    ),
    "entity bomb": (entities(9), "limit"),
}
BAD_BODIES = {
    "use cycle": ('<g id="a"><use href="#b"/></g><use id="b" href="#a"/>', "contains itself"),
    "deep groups": (nested(5000), f"limit of {MAX_DEPTH} levels"),
    "deep uses": (uses(1000, 1), f"limit of {MAX_DEPTH} levels"),
    "a long dash pattern on many lines": (
        f'<g stroke="red" stroke-dasharray="{"1 " * 10_000}">' + '<path d="M0 5H9"/>' * 201 + "</g>",
        "dash patterns",
    ),
    "deep CSS": ("<style>a { fill: " + "(" * 5000 + "}</style>", "nested too deeply"),
    "use bomb": (uses(9, 10), "<use> expands to more than"),
    "long path used often": (uses(3, 10, f'<path d="M0 0{"h1v1" * 1000}"/>'), "2,000,000 numbers"),
    "use bomb in a mask": (f'<mask id="m">{uses(9, 10)}</mask><g mask="url(#m)"/>', "<use> expands to more"),
    "deep clips": (clips(1000, 1), f"limit of {MAX_DEPTH} levels"),
    "long clip used often": (clips(3, 11, f'<path d="M0 0{"h1v1" * 1000}"/>'), "2,000,000 numbers"),
    "fine dashes": ('<path d="M0 9H99" stroke="red" stroke-dasharray="1e-6"/>', f"{MAX_DASHES:,} dashes"),
    "dashes past counting": ('<path d="M0 9H99" stroke="red" stroke-dasharray="1e-320"/>', "dashes"),
    "dashes used often": (
        uses(2, 10, '<path d="M0 9H99" stroke="red" stroke-dasharray=".02"/>'),
        f"{MAX_DASHES:,} dashes",
    ),
    "many wide joins": (
        f'<path d="M0 9{"h1h-1" * 50_000}" stroke="red" stroke-width="900" stroke-linejoin="round"/>',
        "its strokes need more",
    ),
    "many elements": ("<g/>" * MAX_ELEMENTS, f"limit of {MAX_ELEMENTS:,} elements"),
}
BLANK_BODIES = {
    "no shapes": ("<title>Blank</title>", "nothing to fill: it has no shapes"),
    "unpainted": ('<circle r="9" fill="none"/>', "1 element is unfilled"),
    "no moveto": ('<path d="L0 0H9V9"/>', "malformed path data"),
    "clipped away": (f'<clipPath id="c"/><g clip-path="url(#c)">{SQUARE}</g>', "without visible area"),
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


def test_clips_that_multiply(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "MAX_ELEMENTS", 500)
    assert_refused(write_svg(tmp_path / "bad.svg", clips(9, 10)), "limit of 500 elements")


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
    assert len(filled(write_svg(tmp_path / "deep.svg", nested(MAX_DEPTH - 2))).objects[0].fill.triangles) == 2
