"""Small SVG files for the tests, and measurements of what they fill to."""

from pathlib import Path

import numpy as np

from addon.core.model.options import Options
from addon.drawings.importing import Importer
from addon.formats.gradients import GradientImage
from addon.formats.placement import Placement
from addon.formats.settings import SETTING_SPECS, Host
from addon.formats.table import format_of
from tools.compare_icons import THICKNESS, Solid, Texture, compare, is_watertight

SAMPLES = Path(__file__).parent / "samples"
PAGE = 'viewBox="0 0 100 100"'
SQUARE = '<rect x="10" y="10" width="40" height="40"/>'
NESTED = "M10 10H90V90H10Z M30 30H70V70H30Z"  # both clockwise: a frame by even-odd, else a square
BLACK, RED = "#000000ff", "#ff0000ff"
PIXELS = 100
ON_THE_PAGE = Placement(origin="TOP_LEFT", bounds="PAGE")


def write_svg(path, body=SQUARE, root=PAGE):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<svg {namespaces} {root}>{body}</svg>", encoding="utf-8")
    return path


def filled(path, placement=ON_THE_PAGE, **options):
    """Takes fill options and import settings."""
    settings = {spec.name: options.pop(spec.name) for spec in SETTING_SPECS if spec.name in options}
    size = {"size": placement.size} if placement.size else {"keep_size": True}
    settings = {"origin": placement.origin, "bounds": placement.bounds, **size, **settings}
    return Importer(Options(**options), settings, Host()).fill(path, format_of(path))


def solid_of(model):
    """Of a model whose faces are triangles."""
    (part,) = model.objects
    fill = part.fill
    vertices = np.pad(fill.vertices.astype(float), ((0, 0), (0, 3 - fill.vertices.shape[1])))
    colors, textures = [*part.materials], []
    for slot, material in enumerate(part.materials):
        if isinstance(material, GradientImage):
            colors[slot], own = material.average, np.flatnonzero(fill.materials == slot)
            textures.append(Texture(material.png, own, fill.uvs.reshape(-1, 3, 2)[own] * (1, -1) + (0, 1)))
    return Solid(vertices[fill.corners.reshape(-1, 3)], np.array(colors)[fill.materials], textures)


def assert_looks_right(path):
    solid = solid_of(filled(path, Placement(None, "KEEP"), thickness=THICKNESS))
    wrong, _ = compare(path, solid, PIXELS, true_size=True)
    assert wrong == 0
    assert is_watertight(solid)


def areas(model):
    """The area of each colour, as "#rrggbbaa", in the units of a page 100 wide."""
    solid = solid_of(model)
    a, b, c = solid.corners.transpose(1, 0, 2)
    found = {}
    for color, area in zip(solid.colors, np.cross(b - a, c - a)[:, 2] / 2, strict=True):
        name = "#" + bytes(round(channel * 255) for channel in color).hex()
        found[name] = found.get(name, 0) + area * 100**2
    return found
