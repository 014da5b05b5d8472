"""Decide which edges of split line work are rims.

An edge on no cycle dangles, and is left over. The others form networks. A network in which an even
number of lines meet everywhere, and none cross, is rings that touch. Any other fills all its cells.
Networks nest in each other, and in the outline's closed rings, by the fill rule.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, changes, starts_of, where
from ..base.connectivity import components
from .cells import Drawn, FilledCells, fill_cells, main_edges
from .linework import Linework, Walks, darts_of
from .networks import Networks, find_networks, unfolded
from .touching import touching_rings


class Rims(NamedTuple):
    walks: Walks  # each runs the way that most of its area's rims were drawn, for the non-zero rule
    polyline: Ints  # (walks,) whose material, side and place in the order each takes
    dangling: Ints  # the edges on no cycle
    unused: Ints  # those and the edges between filled cells
    branches: Ints  # a vertex of each network that can be read in several ways


def find_loops(lines: Linework, polylines: int) -> Ints:
    """For each polyline, a number for the loop that it closes end to end with no junction, or -1."""
    graph = lines.graph
    part = components(len(lines.points), graph.tails, graph.heads)
    is_loop = np.bincount(part, graph.degree != 2) == 0
    loop = np.full(polylines, -1)
    loop[lines.polyline] = np.where(is_loop[part], part, -1)[lines.tails]
    return loop


def find_rims(lines: Linework, materials: Ints, is_ring: Bools, loop: Ints) -> Rims:
    """The rims that the open lines add to the closed rings. The arrays have a value for each polyline."""
    graph = lines.graph
    polyline = lines.polyline[graph.segment]
    drawn = Drawn(
        materials[polyline], np.bincount(graph.edge), np.bincount(graph.edge, is_ring[lines.polyline]) > 0
    )
    networks = find_networks(graph, graph.chains)
    dangling = ~drawn.on_ring
    dangling[networks.edge] = False
    networks = networks.only(networks.any(~drawn.on_ring[networks.edge]))

    touching = _only_touch(lines, networks, drawn.on_ring)
    edges = networks.only(touching).edge
    rings = [touching_rings(graph, edges[~drawn.on_ring[edges]], drawn.material)]
    found, branches = [], edges[:0]
    if not touching.all():
        networks = unfolded(lines, networks.only(~touching))
        cells = fill_cells(lines, networks, drawn, _crossed(lines, networks))
        found.append((cells.rims.as_drawn(graph, cells.area), cells.example))
        rings.append(graph.chains_among(_pierced_loops(lines, networks, cells, loop[polyline])))
        branches = _branches(lines, networks, cells.inner)
    for walks in rings:
        example = main_edges(walks.darts >> 1, walks.owner, drawn.material, graph.lengths)
        found.append((walks.as_drawn(graph, np.arange(len(example))), example))

    darts = np.concatenate([walks.darts for walks, _ in found])
    starts = starts_of(np.concatenate([np.diff(walks.starts) for walks, _ in found]))
    unused = ~drawn.on_ring
    unused[darts >> 1] = False
    examples = np.concatenate([example for _, example in found])
    return Rims(Walks(darts, starts), polyline[examples], where(dangling), where(unused), branches)


def _degrees(lines: Linework, networks: Networks, counted: Bools | None = None) -> Ints:
    """(m, 2) how many of its network's members meet at each end of a member, or how many `counted` ones."""
    nodes = networks.nodes(lines.graph)
    degree = np.bincount(nodes, None if counted is None else counted.repeat(2)).astype(np.int64)
    return degree[nodes].reshape(-1, 2)


def _crossed(lines: Linework, networks: Networks) -> Bools:
    """(networks,) whether two of its lines cross between their points."""
    is_new = lines.source[lines.graph.vertex[darts_of(networks.edge)]].reshape(-1, 2) < 0
    return networks.any((is_new & (_degrees(lines, networks) > 3)).any(axis=1))


def _only_touch(lines: Linework, networks: Networks, on_ring: Bools) -> Bools:
    """(networks,) whether it is several rings that touch."""
    odd = (_degrees(lines, networks, ~on_ring[networks.edge]) % 2 == 1).any(axis=1)
    branches = (_degrees(lines, networks) > 2).any(axis=1)
    return networks.any(branches) & ~networks.any(odd) & ~_crossed(lines, networks)


def _pierced_loops(lines: Linework, networks: Networks, cells: FilledCells, loop: Ints) -> Ints:
    """The edges of loops inside a loop that other lines only pass through. `loop` is given per edge.

      +--------------+
      |    +----+    |
    --+----+----+----+--    A centre line does not fill the hole that it crosses.
      |    +----+    |
      +--------------+
    """
    graph = lines.graph
    own = loop[networks.edge]
    sound = cells.inner & (own >= 0) & networks.any(cells.on_outside & (own >= 0))[networks.network]
    sound &= (_degrees(lines, networks) % 2 == 0).all(axis=1)
    sound &= (_degrees(lines, networks, own >= 0) == 2).all(axis=1)
    spoiled = loop >= 0
    spoiled[networks.edge[sound]] = False
    spoiled[cells.rims.darts >> 1] = True
    edges = where((loop >= 0) & ~np.isin(loop, loop[spoiled]))
    # A line that was drawn over a part of a loop may have taken its place.
    is_open = np.bincount(graph.vertex[darts_of(edges)], minlength=len(graph.points)) == 1
    return edges[
        ~np.isin(loop[edges], loop[edges[is_open[graph.tails[edges]] | is_open[graph.heads[edges]]]])
    ]


def _branches(lines: Linework, networks: Networks, inner: Bools) -> Ints:
    """A junction on an inner edge, for each network that has one."""
    places = where(inner.repeat(2) & (_degrees(lines, networks) > 2).ravel())
    firsts = places[changes(networks.network[places >> 1])]
    return lines.graph.vertex[darts_of(networks.edge)[firsts]]
