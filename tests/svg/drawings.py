"""Small SVG files for the tests, and measurements of what they fill to."""

from pathlib import Path

import numpy as np

from addon.core.options import Options
from addon.placement import Placement
from addon.svg.fill import fill_svg
from tools.compare_icons import Solid

SAMPLES = Path(__file__).parent / "samples"
PAGE = 'viewBox="0 0 100 100"'
SQUARE = '<rect x="10" y="10" width="40" height="40"/>'
NESTED = "M10 10H90V90H10Z M30 30H70V70H30Z"  # both clockwise: a frame by even-odd, else a square
ON_THE_PAGE = Placement(origin="TOP_LEFT", bounds="PAGE")


def write_svg(path, body=SQUARE, root=PAGE):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<svg {namespaces} {root}>{body}</svg>", encoding="utf-8")
    return path


def filled(path, placement=ON_THE_PAGE, **options):
    return fill_svg(path, Options(**options), placement)


def solid_of(artwork):
    """Of an artwork whose faces are triangles."""
    fill = artwork.fill
    vertices = np.pad(fill.vertices.astype(float), ((0, 0), (0, 3 - fill.vertices.shape[1])))
    return Solid(vertices[fill.corners.reshape(-1, 3)], np.array(artwork.colors)[fill.materials])


def areas(artwork):
    """The area of each colour, as "#rrggbbaa", in the units of a page 100 wide."""
    solid = solid_of(artwork)
    a, b, c = solid.corners.transpose(1, 0, 2)
    found = {}
    for color, area in zip(solid.colors, np.cross(b - a, c - a)[:, 2] / 2, strict=True):
        name = "#" + bytes(round(channel * 255) for channel in color).hex()
        found[name] = found.get(name, 0) + area * 100**2
    return found
