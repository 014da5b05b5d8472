"""The first half of the pipeline: outlines into figures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrangement import are_even_odd, arranged_figure, drawn_rings
from ..base.cache import cached
from ..batching import around_faults, outline_batches
from ..heights import HeightOptions
from ..join import join_layer, join_lines, join_operands
from ..model.checks import (
    check_operands,
    check_points,
    nothing_combined_error,
)
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.memory import check_outline_size
from ..model.options import Options
from ..model.outline import Joined, LineUse, Outline
from ..model.rings import Rings
from ..planes.parallel import flattened
from ..planes.patches import find_planes
from ..reshape import combined
from ..search.copies import cancelled_rings


def figures_of(outlines: Sequence[Outline], options: Options) -> Iterator[Figure]:
    """Yields the outlines as figures, in order and a batch at a time. One that is at fault is left empty."""
    for batch in outline_batches(outlines, options):
        shapes = [_joined(outline, options) for outline in outlines[batch]]
        for figure in around_faults(partial(_cached_figure, options), shapes):
            yield Figure.empty([Joined.failed(figure)]) if isinstance(figure, OutlineError) else figure


def joined_layer(layer: Outline, options: Options, is_alone: bool) -> Joined:
    """Returns a layer of a painted outline with its lines joined, as each must be before it is stacked."""
    return join_layer(layer, LineUse.of(options), is_alone, options.fill_rule != "NONZERO")


def combined_figure(
    outlines: Sequence[Outline], names: Sequence[str], combine: str, options: Options
) -> Figure:
    """Returns the figure of one shape. Its operands are joined and arranged on one plane, a patch each."""
    use, unites = LineUse.of(options), combine in ("UNION", "STACK")
    check_operands(outlines, names, combine, options.thickness or options.bevel)
    flat, plane, levels = flattened(outlines, names, options.flip_normals, onto_lowest=combine == "STACK")
    operands = join_operands(flat, names, levels * (combine == "STACK"), use, unites)
    planes = replace(plane.take(0 * operands.first), shape=operands.first)
    even_odd = are_even_odd(outlines, options.fill_rule)
    each = [Joined(outline) for outline in outlines]
    apart = arranged_figure(each, drawn_rings(operands.rings, use), planes, even_odd, use, as_drawn=False)
    heights = options.read(HeightOptions)
    tops = max(heights.thickness, heights.least_thickness) + levels[operands.first] * (combine == "STACK")
    figure = combined(replace(apart, kept=operands.kept), operands.whole, tops, combine, plane)
    if figure.is_empty:
        raise nothing_combined_error(names, combine, operands.whole.warnings)
    cancelled = {} if use.stroke else cancelled_rings(Rings.of(outlines), outlines, even_odd)
    return replace(figure, warnings={0: tuple(f'"{names[k]}": {text}' for k, text in cancelled.items())})


def _joined(outline: Outline, options: Options) -> Joined:
    """Returns the outline with its lines joined, or an empty one with the error."""
    try:
        check_points(outline.points)
        if not outline.paint:  # which may hide most of its points
            check_outline_size(len(outline.points), options)
        if outline.paint or outline.closed is None or outline.closed.all():
            return Joined(outline)
        joined = join_lines(outline, LineUse.of(options))
    except OutlineError as error:
        return Joined.failed(error)
    joined.outline.beside = outline.beside and outline.beside.take(joined.source)
    return joined


def _cached_figure(options: Options, shapes: list[Joined]) -> Figure:
    """Returns the figure of the shapes. Their targets are left out of its cache key, as it is the same."""
    flat = [
        each._replace(outline=replace(each.outline, onto=None)) if each.outline.onto else each
        for each in shapes
    ]
    figure = cached(_figure, flat, LineUse.of(options), options.fill_rule, options.flip_normals)
    return replace(figure, shapes=shapes)


def _figure(shapes: list[Joined], use: LineUse, fill_rule: str, flip_normals: bool) -> Figure:
    """Returns the figure of joined shapes: their rings sorted onto planes, and arranged there."""
    outlines = [shape.outline for shape in shapes]
    given = Rings.of(outlines)
    if not len((rings := drawn_rings(given, use)).shape):
        return Figure.empty(shapes)
    single = np.array([outline.points.dtype == np.float32 for outline in outlines])
    always_project = np.array([outline.always_project for outline in outlines])
    beside = {shape: outline.beside for shape, outline in enumerate(outlines) if outline.beside}
    rings, patch, planes = find_planes(rings, single, always_project, flip_normals, beside)
    even_odd = are_even_odd(outlines, fill_rule)
    figure = arranged_figure(shapes, replace(rings, patch=patch), planes, even_odd, use, use.strokes_as_drawn)
    labels = figure.labels
    for shape, outline in enumerate(outlines):
        if outline.uvs is not None:
            labels = labels.with_uv_map(shape, outline.points, outline.uvs)
    figure = replace(figure, labels=labels, kept=given.without_area() if use.keep else None)
    return figure if use.stroke else figure.warned(cancelled_rings(rings, outlines, even_odd))
