"""Array types, and the index tricks that the stages share.

Indices are int64 throughout: NumPy converts narrower ones on every lookup. A point in a plane is
one complex number, so that a lookup fetches both coordinates. Sorts along an outline are stable ones,
which merge its monotone stretches and are several times faster for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
XY = NDArray[np.complex128]

CHUNK = 1 << 14  # items whose temporaries fit in the processor's cache


def where(mask: Bools) -> Ints:
    """Returns the positions that are set. Indexing by them is several times faster than by the mask."""
    return mask.nonzero()[0]


def starts_of(counts: Ints) -> Ints:
    """Returns where runs of these lengths start, and then their total: [2, 0, 3] -> [0, 2, 2, 5]."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=starts[1:], dtype=np.int64)
    return starts


def owners(counts: Ints) -> Ints:
    """Returns the run that each item is in, from the runs' lengths: [2, 0, 3] -> [0, 0, 2, 2, 2]."""
    return np.arange(len(counts)).repeat(counts)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """Returns every `range(first, first + count)`, end to end."""
    starts = starts_of(counts)
    steps: Ints = (firsts - starts[:-1]).repeat(counts) + np.arange(starts[-1])
    return steps


def changes(values: NDArray[Any]) -> Bools:
    """Returns for each value whether a run of equal values begins there."""
    begins = np.empty(len(values), np.bool_)
    begins[:1] = True
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def ring_successors(starts: Ints) -> Ints:
    """Returns for each point the next one round its ring. No ring may be empty."""
    successors = np.arange(1, starts[-1] + 1)
    successors[starts[1:] - 1] = starts[:-1]
    return successors


def grouped_order(group: Ints, key: NDArray[Any]) -> Ints:
    """Returns the order that sorts by group and then by key, faster than `np.lexsort` does."""
    order = key.argsort(kind="stable")
    if not len(group) or not (largest := group.max()):
        return order
    return order[group.astype(np.min_scalar_type(largest))[order].argsort(kind="stable")]


def distinct(values: Ints) -> Ints:
    """Returns the values sorted and each once, faster than `np.unique` does."""
    values = np.sort(values)
    return values[where(changes(values))]


def is_among(values: Ints, wanted: Ints) -> Bools:
    """Returns whether each value is one of those wanted, several times faster than `np.isin` does."""
    if not len(wanted):
        return np.zeros(len(values), np.bool_)
    wanted = np.sort(wanted)
    found: Bools = wanted.take(wanted.searchsorted(values), mode="clip") == values
    return found


def chunks(weights: Ints, budget: int) -> list[slice]:
    """Returns consecutive slices that each weigh about `budget`, to bound what is held at once."""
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
    """Returns `function(*arrays)`, computed a chunk at a time so that it stays in the processor's cache."""
    if len(arrays[0]) <= CHUNK:
        return function(*arrays)
    begins = range(0, len(arrays[0]), CHUNK)
    return np.concatenate([function(*(each[at : at + CHUNK] for each in arrays)) for at in begins])


def dense_ids(keys: Ints | Floats) -> tuple[Ints, Ints]:
    """Returns each key's rank among the distinct keys, and for each rank the position of one such key."""
    order = keys.argsort()
    begins = changes(keys[order])
    ids = np.empty_like(order)
    ids[order] = begins.cumsum() - 1
    return ids, order[where(begins)]


def inverse(order: Ints, size: int | None = None) -> Ints:
    """Returns where each of `size` numbers stands in `order`: by default, the permutation that undoes it.

    The result is undefined for numbers that `order` lacks.
    """
    positions = np.empty(len(order) if size is None else size, np.int64)
    positions[order] = np.arange(len(order))
    return positions


def mirrored(starts: Ints) -> Ints:
    """Returns the order that reverses each run that begins at `starts`: [0, 2, 5] -> [1, 0, 4, 3, 2]."""
    return (starts[:-1] + starts[1:] - 1).repeat(np.diff(starts)) - np.arange(starts[-1])


def reversed_corners(starts: Ints) -> Ints:
    """Returns the order that turns each face round, and keeps its first corner and so its diagonal."""
    order: Ints = (starts[:-1] + starts[1:]).repeat(np.diff(starts)) - np.arange(starts[-1])
    order[starts[:-1]] = starts[:-1]
    return order


def rotated(starts: Ints, new_firsts: Ints) -> Ints:
    """Returns the order that rotates each loop, given by `starts`, to begin at its one of `new_firsts`."""
    firsts = np.stack([new_firsts, starts[:-1]], axis=1).ravel()
    return ranges(firsts, np.stack([starts[1:], new_firsts], axis=1).ravel() - firsts)


def first_extremes(values: NDArray[Any], firsts: Ints, extreme: np.ufunc) -> Ints:
    """Returns where the `np.minimum` or `np.maximum` first stands in each run that begins at `firsts`."""
    found = where(values == extreme.reduceat(values, firsts).repeat(np.diff(firsts, append=len(values))))
    return found[found.searchsorted(firsts)]


def split_segments(
    tails: Ints, heads: Ints, edge: Ints, edge_tails: Ints, counts: Ints, stops: Ints
) -> tuple[Ints, Ints, Ints]:
    """Returns the tails and heads of the pieces of segments, and the segment that each is a piece of.

    Each segment lies along an `edge`, in either direction, and is cut at that edge's `counts` of the vertices
    `stops`, which are in order from the edge's tail.
    """
    pieces = counts[edge] + 1
    parent = owners(pieces)
    step = np.arange(len(parent)) - starts_of(pieces)[parent]
    tails, heads, later = tails[parent], heads[parent], where(step > 0)
    cut = edge[parent[later]]
    place = np.where(tails[later] == edge_tails[cut], step[later] - 1, counts[cut] - step[later])
    tails[later] = heads[later - 1] = stops[starts_of(counts)[cut] + place]
    return tails, heads, parent


def end_to_end(arrays: Sequence[NDArray[Any]], offsets: Iterable[Any]) -> NDArray[Any]:
    """Returns the arrays as one, each with its offset added."""
    whole, start = np.empty((sum(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype), 0
    for each, offset in zip(arrays, offsets, strict=False):
        np.add(each, offset, out=whole[start : start + len(each)])
        start += len(each)
    return whole
