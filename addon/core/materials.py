"""The material beside each edge: that of the innermost ring around, or of the later where rings overlap."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from .arrays import Ints
from .limits import MAX_NESTING
from .winding import Runs

Windings = dict[int, int]  # ring -> how often it winds round a face, never 0


class NestingError(Exception):
    """Too many rings lie round the `edge`."""

    def __init__(self, edge: int) -> None:
        self.edge = edge


def rings_along(runs: Runs, edge: Ints, ring: Ints, sign: Ints) -> dict[int, Windings]:
    """Per run. Each piece of a `ring` lies along an `edge`, with it or against it by its `sign`."""
    along: dict[int, Windings] = defaultdict(lambda: defaultdict(int))
    pieces = np.stack([runs.of_edge[edge], ring, sign], axis=1)[runs.lowest[runs.of_edge[edge]] == edge]
    for run, piece_ring, piece_sign in pieces.tolist():
        along[run][piece_ring] += piece_sign
    return along


def side_materials(runs: Runs, wanted: Ints, along: dict[int, Windings], ring_material: Ints) -> Ints:
    """(runs, 2) the material on the left and right of the `wanted` runs, and -1 where no ring is around."""
    sides = _rings_round_sides(runs, wanted, along)

    # A ring lies in those that are around it all along its inner side.
    holders: dict[int, set[int]] = {}
    for run, faces in sides.items():
        for face in faces:
            for inner in along[run].keys() & face.keys():
                holders[inner] = holders[inner] & face.keys() if inner in holders else set(face)

    materials = np.full((len(runs.lowest), 2), -1)
    for run, faces in sides.items():
        materials[run] = [ring_material[_ruling_ring(face, holders)] if face else -1 for face in faces]
    return materials


def _rings_round_sides(
    runs: Runs, wanted: Ints, along: dict[int, Windings]
) -> dict[int, tuple[Windings, Windings]]:
    support, support_run = runs.support.tolist(), runs.of_edge[runs.support].tolist()
    sides: dict[int, tuple[Windings, Windings]] = {}
    pending = wanted.tolist()
    while pending:
        run = pending[-1]
        if support[run] >= 0 and support_run[run] not in sides:
            pending.append(support_run[run])
            continue
        if pending.pop() in sides:
            continue
        below = sides[support_run[run]][0 if runs.on_left[run] else 1] if support[run] >= 0 else {}
        rightward = runs.rightward[runs.lowest[run]]
        above = dict(below)
        for ring, count in along[run].items():
            above[ring] = above.get(ring, 0) + (count if rightward else -count)
            if not above[ring]:
                del above[ring]
        if len(above) > MAX_NESTING:
            raise NestingError(int(runs.lowest[run]))
        sides[run] = (above, below) if rightward else (below, above)
    return sides


def _ruling_ring(face: Windings, holders: dict[int, set[int]]) -> int:
    if len(face) == 1:
        return next(iter(face))
    innermost: list[int] = []
    outer: set[int] = set()
    # Of two rings that hold each other the later comes first, and rules the other out.
    for ring in sorted(face, key=lambda ring: (len(holders[ring]), ring), reverse=True):
        if ring not in outer:
            innermost.append(ring)
            outer |= holders[ring]
    return max(innermost)
