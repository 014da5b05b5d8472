"""Decides which edges of split line work are rims.

An edge on no cycle dangles, and is left over. The others form networks. A network in which an even
number of lines meet everywhere, and none cross, is rings that touch. Any other fills all its cells.
Networks nest in each other, and in the outline's closed rings, by the fill rule.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, changes, starts_of, where
from ..base.connectivity import components
from .cells import Drawn, FilledCells, drawn_like, fill_cells
from .linework import Linework, Walks, both_ways
from .networks import Networks, find_networks, unfolded
from .touching import touching_rings


class Rims(NamedTuple):
    """Holds the closed walks round the filled areas, and the edges that are left over."""

    walks: Walks  # each runs the way that most of its area's rims were drawn, for the non-zero rule
    polyline: Ints  # (walks,) whose material, side and place in the order each takes
    dangling: Ints  # the edges on no cycle
    unused: Ints  # those and the edges between filled cells
    branches: Ints  # a vertex of each network that can be read in several ways


def find_loops(lines: Linework, polylines: int) -> Ints:
    """Returns for each polyline a number for the loop that it closes end to end with no junction, or -1."""
    graph = lines.graph
    root = components(len(lines.points), graph.tails, graph.heads)
    is_loop = np.bincount(root, graph.degree != 2) == 0
    loop = np.full(polylines, -1)
    loop[lines.polyline] = np.where(is_loop[root], root, -1)[lines.tails]
    return loop


def find_rims(lines: Linework, materials: Ints, is_ring: Bools, loop: Ints) -> Rims:
    """Returns the rims that the open lines add to the closed rings. The arrays are given per polyline."""
    graph = lines.graph
    polyline = lines.polyline[graph.segment]
    on_ring = np.bincount(graph.edge, is_ring[lines.polyline]) > 0
    drawn = Drawn(materials[polyline], np.bincount(graph.edge), on_ring)
    networks = find_networks(graph, graph.chains)
    dangling = ~on_ring
    dangling[networks.edge] = False
    networks = networks.only(networks.any(~on_ring[networks.edge]))

    is_odd = networks.any(networks.degrees(~on_ring[networks.edge]) % 2 == 1)
    touching = networks.any(networks.degrees() > 2) & ~is_odd & ~_crossed(lines, networks)
    edges = networks.only(touching).edge
    rings = [touching_rings(graph, edges[~on_ring[edges]], drawn.material)]
    found, branches = [], edges[:0]
    if not touching.all():
        networks = unfolded(lines, networks.only(~touching))
        cells = fill_cells(lines, networks, drawn, _crossed(lines, networks))
        found.append((cells.rims.as_drawn(graph, cells.area), cells.example))
        rings.append(graph.chains_among(_pierced_loops(networks, cells, loop[polyline])))
        junctions = where(cells.inner.repeat(2) & (networks.degrees() > 2).ravel())
        branches = networks.vertex[junctions[changes(networks.network[junctions >> 1])]]
    found += [drawn_like(walks, graph, drawn.material) for walks in rings]

    half_edges = np.concatenate([walks.half_edges for walks, _ in found])
    starts = starts_of(np.concatenate([np.diff(walks.starts) for walks, _ in found]))
    unused = ~on_ring
    unused[half_edges >> 1] = False
    examples = np.concatenate([example for _, example in found])
    return Rims(Walks(half_edges, starts), polyline[examples], where(dangling), where(unused), branches)


def _crossed(lines: Linework, networks: Networks) -> Bools:
    """Returns for each network whether two of its lines cross between their points."""
    return networks.any((lines.source[networks.vertex].reshape(-1, 2) < 0) & (networks.degrees() > 3))


def _pierced_loops(networks: Networks, cells: FilledCells, loop: Ints) -> Ints:
    """Returns the edges of loops inside a loop that other lines only pass through. `loop` is per edge.

      +--------------+
      |    +----+    |
    --+----+----+----+--    A centre line does not fill the hole that it crosses.
      |    +----+    |
      +--------------+
    """
    graph = networks.graph
    own = loop[networks.edge]
    sound = cells.inner & (own >= 0) & networks.any(cells.on_outside & (own >= 0))[networks.network]
    sound &= (networks.degrees() % 2 == 0).all(axis=1)
    sound &= (networks.degrees(own >= 0) == 2).all(axis=1)
    spoiled = loop >= 0
    spoiled[networks.edge[sound]] = False
    spoiled[cells.rims.edges] = True
    edges = where((loop >= 0) & ~np.isin(loop, loop[spoiled]))
    # A line that was drawn over some of a loop may have taken its place.
    is_open = np.bincount(graph.vertex[both_ways(edges)], minlength=len(graph.points)) == 1
    broken = edges[is_open[graph.tails[edges]] | is_open[graph.heads[edges]]]
    return edges[~np.isin(loop[edges], loop[broken])]
