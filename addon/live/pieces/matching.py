"""Which of a result's records stands for which of the pieces that it is to have now."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.base.vectors import norms
from ...pieces.piece import Piece
from .changes import is_edited

# The costs of the edits that turn one text into another.
_ADD = _REMOVE = 4
# To replace a letter costs less than either, so in a text that is typed anew each object keeps its position.
_REPLACE_LETTER = _REUSE_SPARE = 3
# A word or a line is rarely the same by chance, so one that stays counts for more than its position.
_REPLACE_ALIKE, _REPLACE_WORD = 5, 7
_NEVER = 100
_ALIKE = 2  # characters at either end, which two words or lines share if one was made from the other


class Pair(NamedTuple):
    """Holds the indices of a record and of its piece. A spare has no piece, and a new piece no record."""

    record: int | None
    piece: int | None


def matched(records: Sequence[Any], pieces: Sequence[Piece], split: str) -> list[Pair]:
    """Returns a pair for each record and each piece, in reading order. Another split's records are spares."""
    own = [k for k, record in enumerate(records) if record.split == split]
    pairs = _matched([records[k] for k in own], pieces)
    others = [Pair(k, None) for k, record in enumerate(records) if record.split != split]
    return others + [Pair(None if k is None else own[k], piece) for k, piece in pairs]


def _matched(records: Sequence[Any], pieces: Sequence[Piece]) -> list[Pair]:
    """Returns the pairs for records of one split. Only the stretch of text that has changed is compared."""
    if not any(piece.text for piece in pieces) and not any(record.text for record in records):
        return _by_place(records, pieces)

    def common(indices: range) -> int:
        same = (not records[k].is_spare and records[k].text == pieces[k].text for k in indices)
        return next((count for count, is_same in enumerate(same) if not is_same), len(indices))

    shorter = min(len(records), len(pieces))
    head = common(range(shorter))
    tail = common(range(-1, head - shorter - 1, -1))
    middle = _by_text(
        records[head : len(records) - tail], [p.text for p in pieces[head : len(pieces) - tail]]
    )
    return [
        *(Pair(k, k) for k in range(head)),
        *(Pair(*(None if k is None else head + k for k in pair)) for pair in middle),
        *(Pair(len(records) + k, len(pieces) + k) for k in range(-tail, 0)),
    ]


def _by_text(records: Sequence[Any], texts: list[str]) -> list[Pair]:
    """Returns the pairs for letters, words or lines. One that was moved elsewhere takes its record along."""
    if sorted(record.text for record in records if not record.is_spare) == sorted(texts):  # only reordered
        pairs = [Pair(None, k) for k in range(len(texts))] + [Pair(k, None) for k in range(len(records))]
    else:
        pairs = _cheapest_edit(records, texts)
    removed = defaultdict(list)
    for k in sorted(
        (k for k, piece in pairs if k is not None and piece is None), key=lambda k: records[k].is_spare
    ):
        removed[records[k].text].append(k)
    moved = {
        piece: removed[texts[piece]].pop(0)
        for k, piece in pairs
        if k is None and piece is not None and removed[texts[piece]]
    }
    taken = set(moved.values())
    return [Pair(k if piece is None else moved.get(piece, k), piece) for k, piece in pairs if k not in taken]


def _pairing_costs(records: Sequence[Any], texts: list[str]) -> NDArray[np.int8]:
    """Returns the (records, texts) cost of making each record stand for each text."""
    whole, heads, tails = (
        np.array([text[part] for text in texts], object)
        for part in (slice(None), slice(_ALIKE), slice(-_ALIKE, None))
    )
    table = np.empty((len(records), len(texts)), np.int8)
    for costs, record in zip(table, records, strict=True):
        if is_edited(record.object):
            costs[:] = _NEVER
        elif record.is_spare:
            costs[:] = _REUSE_SPARE
        elif record.split in ("WORD", "LINE"):
            is_alike = (heads == record.text[:_ALIKE]) | (tails == record.text[-_ALIKE:])
            costs[:] = np.where(is_alike, _REPLACE_ALIKE, _REPLACE_WORD)
        else:
            costs[:] = _REPLACE_LETTER
        if not record.is_spare:
            costs[whole == record.text] = 0
        else:  # letters that are typed one by one take the spares in turn, whatever those were
            costs[whole == record.text] = _REUSE_SPARE - (len(texts) > 1)
    return table


def _cheapest_edit(records: Sequence[Any], texts: list[str]) -> list[Pair]:
    """Returns the pairs of the cheapest edit, by Wagner and Fischer's table. Of equal ones it pairs first."""
    pairing, adding = _pairing_costs(records, texts), _ADD * np.arange(len(texts), -1, -1)
    removing = [0 if record.is_spare else _REMOVE for record in records]
    rest = np.empty((len(records) + 1, len(texts) + 1), np.int32)  # the cost from each two indices on
    rest[-1] = adding
    for row in reversed(range(len(records))):
        least = rest[row + 1] + removing[row]
        least[:-1] = np.minimum(least[:-1], rest[row + 1, 1:] + pairing[row])
        rest[row] = np.minimum.accumulate((least - adding)[::-1])[::-1] + adding
    pairs, row, at = [], 0, 0
    while row < len(records) or at < len(texts):
        if (
            row < len(records)
            and at < len(texts)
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
