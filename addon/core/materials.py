"""The material beside each edge: that of the innermost ring around, or of the later where rings overlap."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from .arrays import Ints
from .limits import MAX_NESTING
from .outline import Paint
from .winding import Runs

Windings = dict[int, int]  # ring -> how often it winds round a face, never 0


class NestingError(Exception):
    """Too many rings lie round the `edge`."""

    def __init__(self, edge: int) -> None:
        self.edge = edge


def side_materials(
    runs: Runs,
    wanted: Ints,
    edge: Ints,
    ring: Ints,
    sign: Ints,
    ring_material: Ints,
    paints: list[Paint | None],
) -> Ints:
    """(runs, 2) the material on the left and right of the `wanted` runs, and -1 where no ring is around.

    Each piece of a `ring` lies along an `edge`, with it or against it by its `sign`. A run's paint,
    if it has one, chooses its materials.
    """
    along: dict[int, Windings] = defaultdict(lambda: defaultdict(int))
    is_lowest = np.zeros(len(runs.of_edge), np.bool_)
    is_lowest[runs.lowest[wanted]] = True
    pieces = np.stack([runs.of_edge[edge], ring, sign], axis=1)[is_lowest[edge]]
    for run, piece_ring, piece_sign in pieces.tolist():
        along[run][piece_ring] += piece_sign
    sides = _rings_round_sides(runs, wanted, along)

    # A ring lies in those that are around it all along its inner side.
    holders: dict[int, set[int]] = {}
    for run, faces in sides.items():
        for face in faces:
            for inner in along[run].keys() & face.keys():
                holders[inner] = holders[inner] & face.keys() if inner in holders else set(face)

    materials = np.full((len(runs.lowest), 2), -1)
    for run, faces in sides.items():
        if paint := paints[run]:
            materials[run] = [paint(_by_material(face, ring_material)) for face in faces]
        else:
            materials[run] = [ring_material[_ruling_ring(face, holders)] if face else -1 for face in faces]
    return materials


def _by_material(face: Windings, ring_material: Ints) -> dict[int, int]:
    totals: dict[int, int] = defaultdict(int)
    for ring, count in face.items():
        totals[ring_material.item(ring)] += count
    return totals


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
        below = sides[support_run[run]][0 if runs.rightward[support[run]] else 1] if support[run] >= 0 else {}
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
