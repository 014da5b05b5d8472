"""The union, difference, intersection or stack of operands that lie on one plane.

Each operand has been arranged by itself, as a patch of its own. Each of its labels is now a layer, and
one more arrangement paints the faces from the layers that cover them.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement import Labelling, Rule, rings_of
from ..arrangement.lines import as_lines, lines_of
from ..arrangement.overlay import arrange_snapping
from ..base.arrays import Floats, dense_ids, inverse, where
from ..base.keys import pack
from ..model.figure import Figure, Points
from ..model.labels import Labels
from ..model.outline import Joined, Paint, Windings
from ..model.planes import Planes
from ..model.regions import EMPTY, Edges, Regions
from ..model.rings import Rings


def combined(operands: Figure, whole: Joined, tops: Floats, combine: str, plane: Planes) -> Figure:
    """Returns the figure of one shape, `whole`, from a patch per operand, each as thick as its `tops`.

    Where operands overlap in a union or stack, the highest shows, or the later. A difference and an
    intersection keep the materials and the picture of the first. Lines that enclose nothing are kept as
    they are. A point within the outlines' `noise` of an edge counts as on it, so that operands which abut
    leave no hairline gap.
    """
    regions, lines = operands.regions, operands.stroked
    noise = max(shape.outline.noise for shape in operands.shapes)
    rings = Rings.joined([as_lines(lines), *([rings_of(regions)] if len(regions.tails) else [])])
    if len(inner := where(regions.left == regions.right)):
        rings = Rings.joined([rings, as_lines(regions.take(inner))])
    rank, at_rank = dense_ids(tops)
    label, example = dense_ids(pack(rank[rings.patch], rings.materials))
    ranks, materials = rank[rings.patch[example]], rings.materials[example]

    on_top = inverse(tops.argsort(kind="stable"))  # each operand's place from the bottom
    layer, sample = dense_ids(pack(on_top[rings.patch], label))
    paint = _paint(combine, rings.patch[sample].tolist(), label[sample].tolist(), len(tops))
    rings = replace(rings, shape=0 * rings.shape, patch=0 * rings.patch)
    by_rule = Labelling.by_rule(Rule.POSITIVE, plane)
    if len(lines.tails):
        lines = lines_of(replace(rings, materials=label).take(where(rings.lines())), plane, by_rule)
        rings, layer = rings.take(where(~rings.lines())), layer[~rings.lines()]
    else:
        lines = Edges.empty(plane)
    if len(rings.patch):
        labelling = by_rule._replace(paints={0: paint})
        regions = arrange_snapping(replace(rings, materials=layer), plane, labelling, noise)
    else:
        regions = Regions.empty(plane)
    labels = Labels.plain(np.array([len(ranks)]))._replace(material=materials, thickness=tops[at_rank][ranks])
    if (first := operands.shapes[0].outline).uvs is not None and combine in ("DIFFERENCE", "INTERSECT"):
        labels = labels.with_uv_map(0, first.points, first.uvs)
    borders = np.array([combine == "STACK"])
    return Figure([whole], regions, lines, borders, operands.kept, Points.none(plane), labels)


def _paint(combine: str, operand: list[int], label: list[int], operands: int) -> Paint:
    """Returns the paint of a combination. `operand` and `label` are given per layer, from the bottom up."""

    def paint(windings: Windings) -> int:
        layers = [layer for layer, winding in windings.items() if winding > 0]
        if not layers:
            return EMPTY
        if combine == "DIFFERENCE":
            return label[max(layers)] if operand[max(layers)] == 0 else EMPTY
        if combine == "INTERSECT":
            return label[min(layers)] if len({operand[layer] for layer in layers}) == operands else EMPTY
        return label[max(layers)]

    return paint
