"""Which of a result's records stands for which of the pieces that it is to have now."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.base.vectors import norms
from ...pieces.piece import Piece
from .changes import is_edited

# The costs of the edits that turn one text into another. To replace a letter costs less than to add or remove
# one, so in a text that is typed anew each object keeps its position.
_REPLACE, _REUSE_SPARE, _ADD, _REMOVE, _NEVER = 3, 3, 4, 4, 100


class Pair(NamedTuple):
    """Holds the indices of a record and of its piece. A spare has no piece, and a new piece no record."""

    record: int | None
    piece: int | None


def matched(records: Sequence[Any], pieces: Sequence[Piece]) -> list[Pair]:
    """Returns a pair for each record and each piece, in reading order."""
    if not any(piece.text for piece in pieces) and not any(record.text for record in records):
        return _by_place(records, pieces)

    def common(indices: range) -> int:
        same = (not records[k].is_spare and records[k].text == pieces[k].text for k in indices)
        return next((count for count, is_same in enumerate(same) if not is_same), len(indices))

    shorter = min(len(records), len(pieces))
    head = common(range(shorter))
    tail = common(range(-1, head - shorter - 1, -1))
    middle = _by_text(records[head : len(records) - tail], pieces[head : len(pieces) - tail])
    return [
        *(Pair(k, k) for k in range(head)),
        *(Pair(*(None if k is None else head + k for k in pair)) for pair in middle),
        *(Pair(len(records) + k, len(pieces) + k) for k in range(-tail, 0)),
    ]


def _by_text(records: Sequence[Any], pieces: Sequence[Piece]) -> list[Pair]:
    """Returns the pairs of the cheapest edit, by Wagner and Fischer's table. Of equal ones it pairs first."""
    texts = np.array([piece.text for piece in pieces], object)
    adding = _ADD * np.arange(len(pieces), -1, -1)
    pairing, removing = np.empty((len(records), len(pieces)), np.int8), []
    for costs, record in zip(pairing, records, strict=True):
        other = _NEVER if is_edited(record.object) else _REUSE_SPARE if record.is_spare else _REPLACE
        costs[:] = np.where(texts == record.text, _REUSE_SPARE * record.is_spare, other)
        removing.append(0 if record.is_spare else _REMOVE)
    rest = np.empty((len(records) + 1, len(pieces) + 1), np.int32)  # the cost from each two indices on
    rest[-1] = adding
    for row in reversed(range(len(records))):
        least = rest[row + 1] + removing[row]
        least[:-1] = np.minimum(least[:-1], rest[row + 1, 1:] + pairing[row])
        rest[row] = np.minimum.accumulate((least - adding)[::-1])[::-1] + adding
    pairs, row, at = [], 0, 0
    while row < len(records) or at < len(pieces):
        if (
            row < len(records)
            and at < len(pieces)
            and rest[row, at] == rest[row + 1, at + 1] + pairing[row, at]
        ):
            pair = Pair(row, at)
        elif row < len(records) and rest[row, at] == rest[row + 1, at] + removing[row]:
            pair = Pair(row, None)
        else:
            pair = Pair(None, at)
        pairs.append(pair)
        row, at = row + (pair.record is not None), at + (pair.piece is not None)
    return pairs


def _by_place(records: Sequence[Any], pieces: Sequence[Piece]) -> list[Pair]:
    """Returns the pairs for islands. Each takes the nearest record, at best one with as many points."""
    before = np.array([record.place.translation for record in records]).reshape(-1, 3)
    now = np.array([piece.place[:3, 3] for piece in pieces]).reshape(-1, 3)
    sizes = np.array([record.point_count for record in records])
    is_spare = np.array([record.is_spare for record in records], np.bool_)
    counts = [len(piece.outline.points) for piece in pieces]
    in_use = np.flatnonzero(~is_spare)
    if sizes[in_use].tolist() == counts and set(map(tuple, before[in_use])).isdisjoint(map(tuple, now)):
        chosen = dict(enumerate(in_use.tolist()))  # all have moved, as when the outline is scaled
    else:
        far = 1 + 2 * np.abs(np.vstack([before, now])).sum(axis=1).max(initial=0)

        def costs(piece: int) -> Any:
            return norms(before - now[piece]) + far * (is_spare + 2.0 * (sizes != counts[piece]))

        chosen, is_free = {}, np.ones(len(records), np.bool_)
        for piece in sorted(range(len(pieces)), key=lambda piece: costs(piece).min(initial=np.inf)):
            if is_free.any():
                record = int(np.where(is_free, costs(piece), np.inf).argmin())
                is_other = is_spare[record] and sizes[record] != counts[piece]
                if not (is_other and is_edited(records[record].object)):
                    chosen[piece], is_free[record] = record, False
    spares = sorted(set(range(len(records))) - set(chosen.values()))
    return [*(Pair(chosen.get(k), k) for k in range(len(pieces))), *(Pair(k, None) for k in spares)]
