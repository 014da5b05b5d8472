"""Rings in, Regions out: splits the edges where they meet, then keeps those between two labels."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Ints, changes, dense_ids, mirrored, owners, where
from ..base.keys import pack
from ..base.predicates import orient2d
from ..model.errors import OutlineError
from ..model.planes import Planes
from ..model.regions import EMPTY, Edges, Regions
from ..model.rings import Rings
from ..model.wording import option_name
from .graph import Graph, segments_of
from .labelling import Labelling, Rule, label_edges
from .noding import split_at_contacts


def arrange(rings: Rings, planes: Planes, labelling: Labelling) -> Regions:
    """Returns the Regions that the labelling fills, of rings that come patch by patch. They may be empty."""
    if not len(rings.patch):
        return Regions.empty(planes)
    graph = Graph(*segments_of(rings, planes))
    edges = split_at_contacts(graph, owners(rings.counts))
    if rings.is_line is None and len(edges.tails) == len(graph.tails) and _are_lone_rings(graph, labelling):
        return _counter_clockwise(graph, rings.materials)
    return label_edges(graph, edges, labelling, rings.materials, rings.is_line)


def rearrange(edges: Edges) -> Regions:
    """Returns `uncrossed` edges, and refuses the first shape that this leaves without area."""
    regions = uncrossed(edges)
    if len(lost := np.setdiff1d(edges.shapes(), regions.shapes())):
        raise OutlineError(
            "it is so thin that nothing is left once its outline's points change; "
            f"turn {option_name('max_edge')} and {option_name('simplify')} off",
            index=int(lost[0]),
        )
    return regions


def uncrossed(regions: Edges) -> Regions:
    """Returns clean regions again, after a step that moved their edges a little and may have crossed some."""
    vertices, sides = regions.vertices, regions.sides()
    is_inner = (regions.left == regions.right)[sides.ids >> 1]
    # All sides of one label count as one ring, and all its inner edges as one line.
    ring, sample = dense_ids(pack(vertices.patch[sides.tails], 2 * sides.labels + is_inner))
    order = ring.argsort(kind="stable")
    graph = Graph(vertices, sides.tails[order], sides.heads[order], ring[order])
    edges = split_at_contacts(graph, None)
    labelling = Labelling.by_rule(Rule.NONZERO, vertices.planes)
    return label_edges(graph, edges, labelling, sides.labels[sample], is_inner[sample])


def _are_lone_rings(graph: Graph, labelling: Labelling) -> bool:
    """Returns whether each patch is one ring that never meets itself, and is filled either way round."""
    if labelling.paints or (labelling.rule == Rule.POSITIVE).any():
        return False
    if not len(graph.tails) or (changes(graph.ring) != changes(graph.patch[graph.tails])).any():
        return False
    return bool(np.bincount(graph.tails).max() == 1)


def _counter_clockwise(graph: Graph, ring_label: Ints) -> Regions:
    """Returns the Regions of lone rings, each turned counter-clockwise by a test of its leftmost corner."""
    tails, heads = graph.tails, graph.heads
    begins = changes(graph.ring)
    firsts, ring, rank = where(begins), begins.cumsum() - 1, graph.rank[tails]
    leftmost = np.minimum.reduceat(rank, firsts)[ring]
    leaving, arriving = where(rank == leftmost), where(graph.rank[heads] == leftmost)
    corner = (graph.xy[end] for end in (tails[arriving], tails[leaving], heads[leaving]))
    clockwise: Bools = orient2d(*corner) < 0
    if clockwise.any():
        backwards, turned = mirrored(np.append(firsts, len(tails))), clockwise[ring]
        tails, heads = np.where(turned, heads[backwards], tails), np.where(turned, tails[backwards], heads)
    return Regions.of(graph.vertices(), tails, heads, ring_label[graph.ring], np.full(len(tails), EMPTY))
