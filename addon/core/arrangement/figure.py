"""Rings on their planes into a Figure: arranged into regions, or kept as lines to stroke."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, where
from ..model.figure import Figure, Points
from ..model.labels import Labels
from ..model.outline import Joined, LineUse, Outline
from ..model.planes import Planes
from ..model.regions import Edges
from ..model.rings import Rings
from .arrange import arrange
from .labelling import Labelling, Rule
from .lines import lines_of


def drawn_rings(rings: Rings, use: LineUse) -> Rings:
    """Returns the rings that have enough points to matter, and the lines too if they are stroked."""
    is_drawn = rings.counts >= 2 if use.stroke else (rings.counts >= 3) & ~rings.lines()
    return rings if is_drawn.all() else rings.take(where(is_drawn))


def are_even_odd(outlines: Sequence[Outline], fill_rule: str) -> Bools:
    """Returns for each outline whether a value of the `fill_rule` option means even-odd."""
    rules = [outline.fill_rule if fill_rule == "AUTO" else fill_rule for outline in outlines]
    return np.array([rule == "EVEN_ODD" for rule in rules])


def arranged_figure(
    shapes: list[Joined], rings: Rings, planes: Planes, even_odd: Bools, use: LineUse, as_drawn: bool
) -> Figure:
    """Returns the figure of `drawn_rings`, each shape filled by its paint or its (shapes,) rule.

    With `as_drawn`, a stroke follows each even-odd ring as it is, since that rule has no inside to unite by.
    """
    owners = planes.shape.tolist()
    paints = {patch: paint for patch, shape in enumerate(owners) if (paint := shapes[shape].outline.paint)}
    labelling = Labelling(np.where(even_odd, Rule.EVEN_ODD, Rule.NONZERO)[planes.shape], paints)
    is_painted = np.zeros(len(owners), np.bool_)
    is_painted[list(paints)] = True
    stroked = Edges.empty(planes)
    if use.stroke:
        is_line = rings.lines() | (even_odd[planes.shape] & ~is_painted & as_drawn)[rings.patch]
        stroked, rings = lines_of(rings.take(where(is_line)), planes, labelling), rings.take(where(~is_line))
    regions = arrange(rings, planes, labelling)

    counts = np.ones(len(shapes), np.int64)
    for edges in (regions, stroked):
        highest = np.maximum(edges.left, edges.right)
        some = where(highest > 0)
        np.maximum.at(counts, planes.shape[edges.vertices.patch[edges.tails[some]]], highest[some] + 1)
    return Figure(shapes, regions, stroked, is_painted, None, Points.none(planes), Labels.plain(counts))
