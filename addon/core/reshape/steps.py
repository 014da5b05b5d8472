"""The reshaping steps, in their order."""

from __future__ import annotations

from dataclasses import replace

from ..arrangement.lines import as_lines, stroked_edges
from ..base.arrays import where
from ..model.figure import Figure
from ..model.regions import Edges
from ..model.rings import Rings
from .floors import by_floor
from .holes import fill_holes
from .keep import with_kept_lines
from .offset import offset, stroke
from .options import ReshapeOptions
from .plate import on_plates
from .simplify import simplify, simplify_edges


def reshaped(figure: Figure, options: ReshapeOptions) -> Figure:
    """Returns the figure after each step that the options ask for, with its kept lines laid in."""
    regions, lines, kept = figure.regions, figure.stroked, figure.kept
    if options.simplify and len(regions.tails):
        regions = simplify(regions, options.simplify)
    if options.simplify and len(lines.tails):
        lines = simplify_edges(lines, options.simplify)
    if options.offset and len(regions.tails):
        regions = offset(regions, options.offset, options.join)
    if options.fill_holes and len(regions.tails):
        regions = fill_holes(regions)
    if options.stroke:
        lines = stroked_edges(regions, lines, figure.strokes_borders & (not options.fill_holes))
        regions = stroke(lines, options.stroke, options.join) if len(lines.tails) else regions
        if kept is not None:  # a stroke keeps the lines that it follows
            kept = Rings.joined([as_lines(lines), kept.take(where(kept.counts == 1))])
    figure = replace(figure, regions=regions, stroked=Edges.empty(regions.vertices.planes), kept=None)
    if not len(regions.tails):
        return figure
    if options.base:
        figure = on_plates(figure, options)
    if figure.labels.floor.any():
        figure = by_floor(figure)
    return figure if kept is None else with_kept_lines(figure, kept)
