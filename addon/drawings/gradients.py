"""What becomes of a drawing's gradients: images or, in a result that cannot show them, average colours."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.base.arrays import Floats, where
from ..core.model.figure import Figure
from ..core.model.options import Options
from ..core.model.wording import option_name
from ..formats.colors import Color, mixed, rounded
from ..formats.drawing import Drawing
from ..formats.gradients import PRINT_NOTE, GradientImage
from ..formats.settings import ImportSettings
from .atlas import Place
from .baking import Baked, baked
from .mosaic import Painter
from .objects import Plan
from .placing import Placing


def with_averages(drawing: Drawing, options: Options, settings: ImportSettings) -> Drawing:
    """Returns the drawing as it is if its gradients can show, or else without them and with a note."""
    if drawing.is_print:
        note = PRINT_NOTE
    elif settings.colors:
        note = f"with {option_name('colors')}, each gradient is its average colour"
    elif options.uv == "NONE":
        note = "without UVs, each gradient is its average colour"
    else:
        return drawing
    if not any(shape.gradient for shape in drawing.shapes):
        return drawing
    shapes = [replace(shape, gradient=None) if shape.gradient else shape for shape in drawing.shapes]
    return replace(drawing, shapes=shapes, notes=[*drawing.notes, note])


def with_images(plan: Plan, painter: Painter, figure: Figure, placing: Placing, options: Options) -> Plan:
    """Returns the plan of a figure's one mosaic, with an image for each label that shows a gradient."""
    corners = _corners_of_mixtures(painter, figure, placing)
    margin = (max(options.offset, 0) + options.stroke / 2) / placing.scale
    found = baked(
        [(painter.mixtures[mixture], points) for mixture, points in corners.items()], margin, placing.size
    )
    images, materials, uv_maps = dict(zip(corners, found, strict=True)), plan.materials.copy(), {}
    shown = {
        label: (images[each.mixture], each.color)
        for label, each in enumerate(painter.appearances)
        if each.color and each.mixture in images
    }
    atlases = _atlases(shown.values())
    for label, (image, average) in shown.items():
        material = atlases[image.png] if image.place else GradientImage(average, image.png, image.has_alpha)
        materials[plan.labels[label].material] = material
        uv_maps[label] = placing.uv_map_of(image.to_uv)
    return plan._replace(materials=materials, uv_maps=uv_maps)


def _atlases(images: Iterable[tuple[Baked, Color]]) -> dict[bytes, GradientImage]:
    """Returns the material of each atlas, by its file, from the mixtures' images and average colours."""
    averages: dict[tuple[bytes, bool], dict[Place, Color]] = {}
    for image, average in images:
        if image.place:
            averages.setdefault((image.png, image.has_alpha), {})[image.place] = average
    atlases = {}
    for (png, has_alpha), colors in averages.items():
        overall = rounded(mixed([*colors.values()], [1 / len(colors)] * len(colors)))
        tiles = np.array([(*place, int(color.hex()[:6], 16)) for place, color in colors.items()], np.int32)
        atlases[png] = GradientImage(overall, png, has_alpha, tiles.tobytes())
    return atlases


def _corners_of_mixtures(painter: Painter, figure: Figure, placing: Placing) -> dict[int, Floats]:
    """Returns the (n, 2) corners of the faces of each mixture that shows, in the drawing's units."""
    sides = figure.regions.sides()
    mixture = np.array([each.mixture for each in painter.appearances])[sides.labels]
    chosen = where(mixture >= 0)
    chosen = chosen[mixture[chosen].argsort()]
    points = figure.regions.vertices.points[sides.tails[chosen], :2].astype(np.float64)
    mixtures, firsts = np.unique(mixture[chosen], return_index=True)
    corners = np.split(points / placing.scale + placing.anchor, firsts)[1:]
    return dict(zip(mixtures.tolist(), corners, strict=True))
