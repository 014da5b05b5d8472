r"""The vertices of a solid that lie above each vertex of its triangle mesh.

Round a vertex, the front may have several heights. A *node* is a fan of corners that are at least as high
as it, with some exactly as high. Each node stands on the next lower one that holds it, or on the back, so
the nodes of a vertex form a merge tree. A vertical edge of a wall is a path down that tree.

      2 | 1          2   2'      Fans that touch only at the vertex get a node each,
     ---+---          \ /        so that no edge of the solid has four faces.
      1 | 2'           1
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, inverse, where
from ..base.connectivity import components
from ..base.halfedges import following, preceding
from ..model.triangles import TriMesh

BACK = -1


class Nodes(NamedTuple):
    """Holds the nodes. Node `v` stands above vertex `v`, and any further ones follow at the end."""

    of_corner: Ints  # (3t,)
    vertex: Ints  # (nodes,)
    height: Floats  # (nodes,)
    parent: Ints  # (nodes,) the node below, or `BACK`

    def nearest_chosen(self, is_chosen: Bools) -> Ints:
        """Returns the first chosen node on the way down from each, itself included, or else its root."""
        found = np.where(is_chosen | (self.parent == BACK), np.arange(len(self.parent)), self.parent)
        while ((further := found[found]) != found).any():
            found = further
        return found


def find_nodes(mesh: TriMesh, across: Ints, heights: Floats) -> Nodes:
    """Returns the nodes for the front's (3t,) corner heights, which may jump at constrained edges."""
    count = len(mesh.vertices)
    height = np.empty(count)
    height[mesh.corners] = heights
    is_plain = np.bincount(mesh.corners[where(across < 0)], minlength=count) <= 1
    is_plain[mesh.corners[where(heights != height[mesh.corners])]] = False
    corners = where(~is_plain[mesh.corners])
    if not len(corners):
        return Nodes(mesh.corners, np.arange(count), height, np.full(count, BACK))

    level, position = heights[corners], inverse(corners, len(across))
    clockwise, counter = across[corners], across[preceding(corners)]
    sideways = (
        np.where(clockwise < 0, -1, position[following(clockwise)]),
        np.where(counter < 0, -1, position[counter]),
    )
    corner = np.tile(np.arange(len(corners)), 2)
    found = np.concatenate([_next_no_higher(level, onward) for onward in sideways])
    corner, found = corner[found >= 0], found[found >= 0]
    equal = level[found] == level[corner]
    fan = components(len(corners), corner[equal], found[equal])

    firsts = where(fan == np.arange(len(fan)))
    firsts = firsts[mesh.corners[corners[firsts]].argsort(kind="stable")]
    vertex = mesh.corners[corners[firsts]]
    is_extra = ~changes(vertex)
    node = np.where(is_extra, count + is_extra.cumsum() - 1, vertex)[inverse(firsts, len(fan))[fan]]
    of_corner, vertex = mesh.corners.copy(), np.append(np.arange(count), vertex[is_extra])
    of_corner[corners] = node
    height, parent = np.append(height, np.empty(is_extra.sum())), np.full(len(vertex), BACK)
    height[node] = level
    lower = where(~equal)
    lower = lower[level[found[lower]].argsort(kind="stable")]
    parent[node[corner[lower]]] = node[found[lower]]  # the last one written, the highest, stays
    return Nodes(of_corner, vertex, height, parent)


def _next_no_higher(level: Floats, onward: Ints) -> Ints:
    """Returns for each corner the next one round its vertex that is no higher, or -1 at a rim."""
    found, pending = onward.copy(), np.arange(len(level))
    while len(pending := pending[where((found[pending] >= 0) & (level[found[pending]] > level[pending]))]):
        found[pending] = found[found[pending]]
    return found
