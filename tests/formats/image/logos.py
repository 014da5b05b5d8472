"""Logos whose true outline is known, as a renderer draws them and as people save them."""

import io
from functools import reduce

import numpy as np
import resvg_py
import shapely
import shapely.affinity
from PIL import Image

from addon.formats.drawing import Pixels
from addon.formats.image.trace import trace
from addon.formats.settings import ImportSettings

SIDE = 300
SAVED_AS = ["transparent", "white", "jpeg"]
NAVY, RED, GOLD, GREY = "1D3557", "E63946", "FFB703", "8E99AB"  # that grey is halfway from navy to white

DISC = shapely.Point(150.3, 149.6).buffer(130, 64)
BAR = shapely.affinity.rotate(shapely.box(10, 128, 290, 172), 20)
DOT, TAB = shapely.Point(120, 220).buffer(24, 32), shapely.box(140.4, 50.3, 200.7, 95.2)
BADGE = {NAVY: DISC - BAR - DOT - TAB, RED: BAR, GOLD: DOT, GREY: TAB}
_BADGE_LAYERS = {NAVY: DISC, RED: BAR, GOLD: DOT, GREY: TAB}


def star(points, inner, turn=0.3):
    angles = turn + np.arange(2 * points) * np.pi / points
    corners = np.c_[np.cos(angles), np.sin(angles)] * np.resize([135, inner], 2 * points)[:, None]
    return shapely.Polygon(corners + np.array([150.2, 150.7]))


def drawn(layers, saved_as="white"):
    """The image of polygons by their colours, bottom first, with Y up."""
    body = "".join(each.svg(0, f"#{color}", 1) for color, each in layers.items())
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}">{body}</svg>'
    data = resvg_py.svg_to_bytes(svg, width=SIDE, background=None if saved_as == "transparent" else "white")
    image = Image.open(io.BytesIO(data)).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return Image.open(io.BytesIO(encoded(image.convert("RGB"), "JPEG"))) if saved_as == "jpeg" else image


def badge(saved_as="white"):
    return drawn(_BADGE_LAYERS, saved_as)


def photograph(side=400):
    """Patches of all sizes and colours, with grain."""
    random = np.random.default_rng(0)
    layers = (
        weight * np.array(Image.fromarray(random.integers(0, 256, (n, n, 3), np.uint8)).resize((side, side)))
        for n, weight in ((5, 0.55), (20, 0.25), (90, 0.15), (side, 0.05))
    )
    return Image.fromarray(sum(layers).astype(np.uint8))


def encoded(image, format, **how):
    image.save(data := io.BytesIO(), format, **how)
    return data.getvalue()


def cutout_of(image, **settings):
    pixels = Pixels(np.array(image.convert("RGBA"))[::-1] / np.float32(255), False)
    return trace(pixels, ImportSettings(**settings), makes_solid=True)


def region_of(shape):
    rings = np.split(shape.points, shape.starts[1:-1])
    return reduce(shapely.symmetric_difference, (shapely.make_valid(shapely.Polygon(each)) for each in rings))


def distances(one, other):
    """From points along each of two regions' outlines to the other outline."""
    return np.concatenate(
        [
            shapely.distance(shapely.points(shapely.get_coordinates(a.segmentize(1))), b.boundary)
            for a, b in ((one, other), (other, one))
        ]
    )
