"""Array types, and the index tricks that the stages share.

Indices are int64 throughout: NumPy converts narrower ones on every lookup. A point in a plane is
one complex number, so that a lookup fetches both coordinates. Sorts along an outline are stable ones,
which merge its monotone stretches and are several times faster for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
XY = NDArray[np.complex128]

CHUNK = 1 << 14  # items whose temporaries fit in the processor's cache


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


def grouped_order(group: Ints, key: NDArray[Any]) -> Ints:
    """The order by group, then by key. Faster than `np.lexsort`."""
    order = key.argsort(kind="stable")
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


def range_pairs(items: Ints, firsts: Ints, counts: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yields each item paired with every number of its `range(first, first + count)`, a chunk at a time."""
    for chunk in chunks(counts, CHUNK):
        yield items[chunk].repeat(counts[chunk]), ranges(firsts[chunk], counts[chunk])


def in_pieces(function: Callable[..., NDArray[Any]], *arrays: NDArray[Any]) -> NDArray[Any]:
    """`function(*arrays)` a stretch at a time, so that its temporaries stay in the processor's cache."""
    if len(arrays[0]) <= CHUNK:
        return function(*arrays)
    begins = range(0, len(arrays[0]), CHUNK)
    return np.concatenate([function(*(each[at : at + CHUNK] for each in arrays)) for at in begins])


def dense_ids(keys: Ints | Floats) -> tuple[Ints, Ints]:
    """Number the distinct keys in rising order. Returns each key's number, and a position of each number."""
    order = keys.argsort()
    begins = changes(keys[order])
    ids = np.empty_like(order)
    ids[order] = begins.cumsum() - 1
    return ids, order[where(begins)]


def inverse(order: Ints, size: int | None = None) -> Ints:
    """Where each of `size` numbers stands in `order`: by default, the permutation that undoes it.

    The result is undefined for numbers that `order` lacks.
    """
    positions = np.empty(len(order) if size is None else size, np.int64)
    positions[order] = np.arange(len(order))
    return positions


def mirrored(starts: Ints) -> Ints:
    """The order that reverses each of the stretches that begin at `starts`: [0, 2, 5] -> [1, 0, 4, 3, 2]"""
    order: Ints = (starts[:-1] + starts[1:] - 1).repeat(np.diff(starts)) - np.arange(starts[-1])
    return order


def rotated(starts: Ints, new_firsts: Ints) -> Ints:
    """The order that turns each of the loops that begin at `starts`, so that it begins at its new first."""
    firsts = np.stack([new_firsts, starts[:-1]], axis=1).ravel()
    return ranges(firsts, np.stack([starts[1:], new_firsts], axis=1).ravel() - firsts)


def first_extremes(values: NDArray[Any], firsts: Ints, extreme: np.ufunc) -> Ints:
    """The position of the `np.minimum` or `np.maximum` in each of the stretches that begin at `firsts`."""
    found = where(values == extreme.reduceat(values, firsts).repeat(np.diff(firsts, append=len(values))))
    return found[found.searchsorted(firsts)]


def split_segments(
    tails: Ints, heads: Ints, edge: Ints, edge_tails: Ints, counts: Ints, stops: Ints
) -> tuple[Ints, Ints, Ints]:
    """Lead each segment through the stops of the `edge` that it lies along, in either direction.

    Each edge has its `counts` of the `stops`, in order from its tail. Returns the tails and heads of the
    parts, and the segment that each is a part of.
    """
    pieces = counts[edge] + 1
    parent = owners(pieces)
    step = np.arange(len(parent)) - starts_of(pieces)[parent]
    tails, heads, later = tails[parent], heads[parent], where(step > 0)
    cut = edge[parent[later]]
    place = np.where(tails[later] == edge_tails[cut], step[later] - 1, counts[cut] - step[later])
    tails[later] = heads[later - 1] = stops[starts_of(counts)[cut] + place]
    return tails, heads, parent
