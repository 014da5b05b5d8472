"""The one step that labels the faces of an arrangement, each from its winding numbers.

Fill rules, materials, paint order, clipping and booleans are all choices of that function. A fill rule
with one material needs only each face's total winding number, which is found for all faces at once.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, changes, where
from ..model.errors import OutlineError
from ..model.outline import Paint
from ..model.planes import Planes
from ..model.regions import EMPTY, Regions
from .faces import FaceTree, innermost
from .graph import DistinctEdges, Graph
from .winding import Runs, find_runs, winding_on_left


class Rule(IntEnum):
    """Says which total winding numbers are filled."""

    EVEN_ODD = 0
    NONZERO = 1
    POSITIVE = 2


class Labelling(NamedTuple):
    """Holds how each patch's faces are labelled: by its paint, or else by its rule and the innermost ring."""

    rule: Ints  # (patches,) of `Rule`
    paints: Mapping[int, Paint]  # by patch; a paint counts the windings of each material's rings together

    @classmethod
    def by_rule(cls, rule: Rule, planes: Planes) -> Labelling:
        return cls(np.full(len(planes.shape), int(rule)), {})


def label_edges(
    graph: Graph, edges: DistinctEdges, labelling: Labelling, ring_label: Ints, ring_is_line: Bools | None
) -> Regions:
    """Returns the Regions of the edges that lie between two labels, and of the lines inside a region."""
    direction = 2 * (graph.tails == edges.tails[edges.of_segment]) - 1
    is_line = np.zeros(len(edges.tails), np.bool_)
    if ring_is_line is not None:
        direction[ring_is_line[graph.ring]] = 0
        is_line[edges.of_segment[direction == 0]] = True
    weight = np.bincount(edges.of_segment, direction).astype(np.int64)
    patch = graph.patch[edges.tails]
    rule = labelling.rule[patch]
    patch_label, needs_tree = _labels_by_patch(graph, ring_label, direction, len(labelling.rule))
    needs_tree[list(labelling.paints)] = True

    # Where rings cancel along an edge, the rule fills both of its sides or neither.
    may_differ = np.where(rule == Rule.EVEN_ODD, weight & 1, weight) != 0
    kept = where(may_differ | is_line | needs_tree[patch])
    tails, heads = edges.tails[kept], edges.heads[kept]
    weight, patch, rule = weight[kept], patch[kept], rule[kept]
    if not len(kept):
        return Regions.of(graph.vertices(), kept, kept, kept, kept)
    runs = find_runs(graph.xy, graph.rank, tails, heads)
    winding = winding_on_left(runs, weight)
    left, right = (
        np.where(_fills(rule, each), patch_label[patch], EMPTY) for each in (winding, winding - weight)
    )
    if len(by_tree := where(needs_tree[patch])):
        sides = _sides_by_tree(graph, edges, kept, runs, direction, labelling, ring_label, needs_tree)
        left[by_tree], right[by_tree] = sides.take(runs.of_edge[by_tree], axis=0).T

    # Each edge is turned so that its higher label is on its left.
    forward = where((left > right) | (is_line[kept] & (left == right) & (left != EMPTY)))
    backward = where(left < right)[::-1]  # so that turned edges still follow on from each other
    columns = (tails, heads), (heads, tails), (left, right), (right, left)
    return Regions.of(graph.vertices(), *(np.append(own[forward], other[backward]) for own, other in columns))


def _fills(rule: Any, winding: Any) -> Any:
    """Returns whether rules fill winding numbers, for two arrays or two numbers."""
    return (
        (winding != 0)
        & ((rule != Rule.EVEN_ODD) | (winding & 1 == 1))
        & ((rule != Rule.POSITIVE) | (winding > 0))
    )


def _labels_by_patch(graph: Graph, ring_label: Ints, direction: Ints, patches: int) -> tuple[Ints, Bools]:
    """Returns for each patch the label of one of its rings, and whether others have other labels."""
    label, is_mixed = np.zeros(patches, np.int64), np.zeros(patches, np.bool_)
    if ring_label.any():
        firsts = where(changes(graph.ring) & (direction != 0))
        patch, own = graph.patch[graph.tails[firsts]], ring_label[graph.ring[firsts]]
        label[patch] = own
        is_mixed[patch[own != label[patch]]] = True
    return label, is_mixed


def _sides_by_tree(
    graph: Graph,
    edges: DistinctEdges,
    kept: Ints,
    runs: Runs,
    direction: Ints,
    labelling: Labelling,
    ring_label: Ints,
    needs_tree: Bools,
) -> Ints:
    """Returns the (runs, 2) labels left and right of each run, in the patches that need the face tree."""
    run_vertex = edges.tails[kept[runs.lowest]]
    run_patch = graph.patch[run_vertex]
    run_of_edge = np.full(len(edges.tails), -1)
    wanted = where(needs_tree[run_patch])
    run_of_edge[kept[runs.lowest[wanted]]] = wanted
    segments = where((run_of_edge[edges.of_segment] >= 0) & (direction != 0))
    run, ring = run_of_edge[edges.of_segment[segments]], graph.ring[segments]
    is_painted = np.isin(run_patch[run], list(labelling.paints))
    layer = np.where(is_painted, ring_label[ring], ring)
    tree = FaceTree(runs, wanted, run_patch, run, layer, direction[segments])

    def by_innermost(patch: int) -> Paint:
        rule, around = labelling.rule.item(patch), tree.nesting(patch, graph.points, run_vertex)
        return lambda windings: (
            ring_label.item(innermost(around, windings)) if _fills(rule, sum(windings.values())) else EMPTY
        )

    for patch in tree.patches():
        try:
            tree.paint(patch, labelling.paints.get(patch) or by_innermost(patch))
        except OutlineError as error:
            error.index = int(graph.planes.shape[patch])  # a paint does not know its place in the batch
            raise
    return tree.sides()
