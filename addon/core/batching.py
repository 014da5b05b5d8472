"""How work is cut into batches, and how the fault of one shape is kept from stopping the others.

A batch spreads NumPy's cost per call. What a shape gives does not depend on the others in its batch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol, Self, TypeVar

import numpy as np

from .base.arrays import Bools, Floats, Ints, changes, chunks, dense_ids, where
from .base.keys import pack
from .model.errors import OutlineError
from .model.figure import Figure
from .model.labels import Labels
from .model.memory import check_inflated, check_size, check_sloped, vertex_counts
from .model.options import Options
from .model.outline import Outline
from .model.regions import EMPTY, Regions
from .search.regions import islands_of, labels_at

_BATCH_POINTS = 1 << 16  # a larger batch gains nothing, as its arrays no longer fit the processor's cache
_SLOPED_VERTICES = 150_000  # in a batch of bevelled solids, which then takes about 250 MB to make
_FLAT_VERTICES = 300_000  # in a batch of prisms or refined sheets, which takes about as much


class _Shapes(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, shapes: slice, /) -> Self: ...


_Batch = TypeVar("_Batch", bound=_Shapes)
_Result = TypeVar("_Result")


def outline_batches(outlines: Sequence[Outline], options: Options) -> list[slice]:
    """Returns runs of the outlines that each make about one batch of work."""
    adds_points = options.offset or options.stroke or options.max_edge or options.min_angle
    is_shaped = options.has_slopes or options.inflate or options.faces == "ALL_QUADS"
    work = 8 if is_shaped else 4 if adds_points or options.base else 1  # about so many points for each given
    return chunks(np.array([len(each.points) + 1 for each in outlines], np.int64), _BATCH_POINTS // work)


def around_faults(run: Callable[[_Batch], _Result], shapes: _Batch) -> Iterator[_Result | OutlineError]:
    """Yields what `run` gives for runs of the shapes, in order, and the error in place of each at fault."""
    if not len(shapes):
        return
    try:
        result = run(shapes)
    except OutlineError as error:
        fault, index = error.with_traceback(None), error.index
    else:
        yield result
        return
    # The shapes on each side go again in halves, so many faults do not cost many whole batches.
    middle = (index + 1 + len(shapes)) // 2
    yield from around_faults(run, shapes[: index // 2])
    yield from around_faults(run, shapes[index // 2 : index])
    yield fault
    yield from around_faults(run, shapes[index + 1 : middle])
    yield from around_faults(run, shapes[middle:])


def mesh_batches(figure: Figure, options: Options) -> Iterator[tuple[Figure, Bools]]:
    """Yields a reshaped figure in batches to mesh, each with a flag for the shapes that span several.

    Solids and sheets go apart, and a large shape with slopes or a cushion goes some islands at a time.
    Before the first batch, it raises `OutlineError` for a shape that would not fit in memory.
    """
    regions, is_solid = figure.regions, figure.labels.thickness_range()[1] > 0
    shape, is_cut = figure.planes.shape[regions.vertices.patch[regions.tails]], np.zeros_like(is_solid)
    batch = is_solid[shape].astype(np.int64)
    is_shaped = options.has_slopes or options.inflate
    if is_solid.any() or is_shaped or options.max_edge:
        counts, totals = checked_counts(regions, figure.labels, options)
        if is_shaped and totals.sum() > _SLOPED_VERTICES:
            islands = shape if options.base else islands_of(regions)[regions.tails]  # a plate joins them
            batch, at_once = _island_batches(islands, shape, counts, len(figure))
            is_cut = totals > _SLOPED_VERTICES
            if options.inflate:
                check_inflated(at_once, options.max_edge)
            elif options.max_edge:  # else the bevel counts for itself, once it has thinned out the rims
                check_sloped(at_once, options.max_edge)
        else:  # `max_edge` can make a large mesh of a few points
            batch += 2 * ((totals.cumsum() - totals) // _FLAT_VERTICES).astype(np.int64)[shape]
    if (batch == batch[0]).all():
        yield figure, is_cut
        return
    order, points = batch.argsort(kind="stable"), figure.points.vertices
    for edges in np.split(order, where(changes(batch[order]))[1:]):
        own = regions.take(edges)
        is_vertex = np.isin(points.xy, own.vertices.xy) & np.isin(points.patch, own.vertices.patch)
        is_own = np.where(figure.points.is_inner, labels_at(own, points)[0] != EMPTY, is_vertex)
        yield replace(figure, regions=own, points=figure.points.take(where(is_own))), is_cut


def checked_counts(regions: Regions, labels: Labels, options: Options) -> tuple[Floats, Floats]:
    """Returns about how many vertices each edge and each shape will make, or refuses one with too many."""
    counts, vertices = vertex_counts(regions, labels, options), regions.vertices
    totals = np.bincount(vertices.planes.shape[vertices.patch[regions.tails]], counts, len(labels.starts) - 1)
    check_size(totals, options)
    return counts, totals


def _island_batches(islands: Ints, shape: Ints, counts: Floats, shapes: int) -> tuple[Ints, Floats]:
    """Returns a batch for each edge, and the most of the (edges,) counts that each shape has in one batch."""
    island, sample = dense_ids(islands)
    weight, owner = np.bincount(island, counts), shape[sample]
    before = weight.cumsum() - weight
    # Counted from its own first island, a shape is cut in the same places whatever else is in the figure.
    within = before - before[owner.searchsorted(owner)]
    group, first = dense_ids(pack(owner, (within // _SLOPED_VERTICES).astype(np.int64)))
    weight, largest = np.bincount(group, weight), np.zeros(shapes)
    np.maximum.at(largest, owner[first], weight)
    return dense_ids((weight.cumsum() - weight) // _SLOPED_VERTICES)[0][group[island]], largest
