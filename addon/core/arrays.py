"""Array types, and the index tricks that the stages share.

Indices are int64 throughout: NumPy converts narrower ones on every lookup. A point in a plane is
one complex number, so that a lookup fetches both coordinates.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
XY = NDArray[np.complex128]

_PIECE = 1 << 14


def where(mask: Bools) -> Ints:
    """The positions that are set. Indexing by them is several times faster than by the mask."""
    return mask.nonzero()[0]


def starts_of(counts: Ints) -> Ints:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=starts[1:], dtype=np.int64)
    return starts


def owners(counts: Ints) -> Ints:
    """[2, 0, 3] -> [0, 0, 2, 2, 2]"""
    return np.arange(len(counts)).repeat(counts)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """Every `range(first, first + count)`, end to end."""
    starts = starts_of(counts)
    steps: Ints = (firsts - starts[:-1]).repeat(counts) + np.arange(starts[-1])
    return steps


def changes(values: NDArray[Any]) -> Bools:
    """True where a run of equal values begins."""
    begins = np.empty(len(values), np.bool_)
    begins[:1] = True
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def ring_successors(starts: Ints) -> Ints:
    """For each point of rings that are not empty, the next one round its ring."""
    successors = np.arange(1, starts[-1] + 1)
    successors[starts[1:] - 1] = starts[:-1]
    return successors


def inverse(order: Ints) -> Ints:
    """The permutation that undoes `order`."""
    positions = np.empty_like(order)
    positions[order] = np.arange(len(order))
    return positions


def grouped_order(group: Ints, key: NDArray[Any]) -> Ints:
    """The order by group, then by key, with ties in no set order. Faster than `np.lexsort`."""
    order = key.argsort()
    if not len(group) or not (largest := group.max()):
        return order
    grouped: Ints = order[group.astype(np.min_scalar_type(largest))[order].argsort(kind="stable")]
    return grouped


def distinct(values: Ints) -> Ints:
    """The values, sorted, each once. Faster than `np.unique`."""
    values = np.sort(values)
    return values[where(changes(values))]


def chunks(weights: Ints, budget: int) -> list[slice]:
    """Consecutive slices that each weigh about `budget`, to bound what an expansion holds at once."""
    totals = weights.cumsum()
    if not len(totals) or totals[-1] <= budget:
        return [slice(0, len(totals))]
    cuts = distinct(totals.searchsorted(np.arange(budget, totals[-1], budget))).tolist()
    return [slice(*ends) for ends in zip([0, *cuts], [*cuts, len(totals)], strict=True) if ends[0] < ends[1]]


def in_pieces(function: Callable[..., NDArray[Any]], *arrays: NDArray[Any]) -> NDArray[Any]:
    """`function(*arrays)` a stretch at a time, so that its temporaries stay in the processor's cache."""
    if len(arrays[0]) <= _PIECE:
        return function(*arrays)
    begins = range(0, len(arrays[0]), _PIECE)
    return np.concatenate([function(*(each[at : at + _PIECE] for each in arrays)) for at in begins])


def dense_ids(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in rising order. Returns each key's number, and a position of each number."""
    order = keys.argsort()
    begins = changes(keys[order])
    ids = np.empty_like(order)
    ids[order] = begins.cumsum() - 1
    return ids, order[where(begins)]
