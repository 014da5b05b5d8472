"""Lays triangles flat one from another, as if their edges were hinges, until they cover a box.

The first ones lie along the middle of the box, which so follows a geodesic. The rest spread out from those.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.halfedges import half_edges_of, heads_of
from .surface import Surface

LAYERS = 6  # how often one triangle may be laid out, as the box comes round to it again


class Hinged(NamedTuple):
    """Holds triangles that are laid out each by itself."""

    parent: Ints  # the surface's triangle; the first that was laid out comes before its other layers
    xy: XY  # (3k,) by corner
    twin: Ints  # (3k,) -1 unless the two sides lie about together


def hinged(surface: Surface, first: int, corners: XY, box: Floats, is_closed: Bools) -> Hinged:
    """Returns the triangles that are reached across edges in the box, from one that has about these corners.

    No half-edge that `is_closed` is passed, though it joins two triangles that are reached otherwise.
    """
    layout = _Layout(surface, box, is_closed)
    layout.start(first, corners)
    middle, is_wide = complex(*box.mean(axis=0)), np.ptp(box[:, 0]) >= np.ptp(box[:, 1])
    turning = 1j * middle.imag if is_wide else complex(middle.real)
    node = layout.walk(first, 0j, turning)
    for end in box:
        layout.walk(node, turning, turning + (end[0] if is_wide else 1j * end[1]))
    layout.spread()
    return layout.result()


class _Layout:
    """Holds the turn and the centre of each *node*, which is one layer of a triangle, once it is laid."""

    def __init__(self, surface: Surface, box: Floats, is_closed: Bools) -> None:
        second, third = surface.lengths[::3] + 0j, surface.lengths[2::3] * np.exp(1j * surface.angles[::3])
        self._tails = (np.stack([0 * second, second, third], axis=1) - (second + third)[:, None] / 3).ravel()
        self._heads = heads_of(self._tails)
        self._twin, self._count = surface.twin, len(surface.face)
        self._is_closed = is_closed | (surface.twin < 0)
        self._hinge = (self._tails - self._heads) * (self._heads - self._tails)[self._twin].conj()
        self._hinge /= np.abs(self._hinge)
        self._hop = self._tails - self._hinge * self._heads[self._twin]  # to the next triangle's centre
        self._middle, self._half = complex(*box.mean(axis=0)), np.ptp(box, axis=0) / 2
        self._near = min(0.1 * self._half.max(), 2 * self._half.min() + 0.01 * self._half.max())
        self._turns, self._centres = np.zeros((2, LAYERS * self._count), np.complex128)

    def start(self, first: int, corners: XY) -> None:
        self._turns[first] = np.exp(1j * np.angle(np.vdot(self._tails[3 * first : 3 * first + 3], corners)))
        self._centres[first] = corners.mean()

    def walk(self, node: int, start: complex, end: complex) -> int:
        """Returns the last of the nodes that it lays along a segment, from one that the segment starts in."""
        start += 1e-6 * (end - start) * (0.3 + 1j)  # so that it runs along no edge
        heading, turns, centres = (end - start).conjugate(), self._turns, self._centres
        for _ in range(len(turns) if heading else 0):
            turn, centre, first = turns.item(node), centres.item(node), node % self._count * 3
            seen = [
                (centre + turn * each - start) * heading for each in self._tails[first : first + 3].tolist()
            ]
            # The side by which it leaves or, if rounding has put all on one side of it, the nearest to that.
            _, k = max((min(-seen[k].imag, seen[k - 2].imag), k) for k in range(3))
            tail, head, edge = seen[k], seen[k - 2], first + k
            share = min(max(tail.imag / (tail.imag - head.imag or 1), 0), 1)
            if (tail + share * (head - tail)).real >= abs(heading) ** 2 or self._is_closed.item(edge):
                break
            beyond, centre = self._twin.item(edge) // 3, centre + turn * self._hop.item(edge)
            while (
                beyond < len(turns) and turns.item(beyond) and not self._agree(centres.item(beyond), centre)
            ):
                beyond += self._count
            if beyond >= len(turns):
                break
            if not turns.item(node := beyond):
                turns[node], centres[node] = turn * self._hinge.item(edge), centre
        return node

    def spread(self) -> None:
        """Lays the other nodes, breadth first."""
        turns, centres, front = self._turns, self._centres, where(self._turns != 0)
        chosen = np.zeros(len(turns), np.int64)
        while len(front):
            edges, turn, centre = self._half_edges(front)
            going = where(self._are_open(edges, turn, centre) & ~self._is_closed[edges])
            edges, turn = edges[going], turn[going]
            node, centre = self._twin[edges] // 3, centre[going] + turn * self._hop[edges]
            taken = where(turns[node] != 0)
            for _ in range(LAYERS - 1):
                if not len(taken := taken[~self._agree(centres[node[taken]], centre[taken])]):
                    break
                node[taken] += self._count
                taken = taken[turns[node[taken]] != 0]
            new = where(turns[node] == 0)
            chosen[node[new]] = new
            front = node[new := new[chosen[node[new]] == new]]
            turns[front], centres[front] = turn[new] * self._hinge[edges[new]], centre[new]

    def result(self) -> Hinged:
        is_laid = self._turns != 0
        edges, turn, centre = self._half_edges(nodes := where(is_laid))
        number, mates, is_open = (
            is_laid.cumsum() - 1,
            np.full(len(edges), -1),
            self._are_open(edges, turn, centre),
        )
        twin, beyond = self._twin[edges], centre + turn * self._hop[edges]
        for layer in range(nodes[-1] // self._count, -1, -1):
            node = twin // 3 + layer * self._count
            meets = where(is_open & is_laid[node] & self._agree(self._centres[node], beyond))
            mates[meets] = 3 * number[node[meets]] + twin[meets] % 3
        lone = where((mates >= 0) & (mates[mates] < 0))
        mates[mates[lone]] = lone
        mates[mates[mates] != np.arange(len(mates))] = -1
        xy = centre + turn * self._tails[edges]
        return Hinged(nodes % self._count, xy, mates)

    def _half_edges(self, nodes: Ints) -> tuple[Ints, XY, XY]:
        """Returns the surface's half-edges of these nodes, and the turn and the centre that place each."""
        return (
            half_edges_of(nodes % self._count),
            self._turns[nodes].repeat(3),
            self._centres[nodes].repeat(3),
        )

    def _are_open(self, edges: Ints, turn: XY, centre: XY) -> Bools:
        """Returns whether each half-edge has a triangle beyond it, and may reach into the box."""
        half = turn * (self._heads[edges] - self._tails[edges]) / 2
        offset = centre + turn * self._heads[edges] - half - self._middle
        is_open: Bools = (self._twin[edges] >= 0) & (np.abs(offset.real) <= self._half[0] + np.abs(half.real))
        is_open &= np.abs(offset.imag) <= self._half[1] + np.abs(half.imag)
        return is_open

    def _agree(self, one: XY | complex, other: XY | complex) -> Bools:
        """Returns False where two layouts of a point lie on different sides of the box, or a width apart."""
        reach = np.maximum(np.abs(one - self._middle), np.abs(other - self._middle))
        agree: Bools = np.abs(one - other) < np.clip(reach, self._near, max(self._near, 2 * self._half.min()))
        return agree
