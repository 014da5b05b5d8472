"""Outlines in, meshes out: join, planes, arrange, clip, flip, finish.

Shapes go through in batches, which spreads NumPy's cost per call. What a shape gives does not
depend on the others in its batch.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, chunks, owners, starts_of, where
from .errors import NoAreaError, OutlineError, place
from .finish import finish
from .flat import fill_flat
from .join import join
from .limits import MAX_COORDINATE, MAX_POINTS
from .options import Options
from .outline import Fill, Outline
from .planes import find_planes
from .rings import Rings

Progress = Callable[[float], None]

_BATCH_POINTS = 1 << 15  # small enough for the processor's cache, large enough to hide the cost per call


class _Closed(NamedTuple):
    """An outline of rings alone, and what joining did to make it one."""

    outline: Outline
    source: Ints | None = None
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()


def fill_outlines(
    outlines: Sequence[Outline], options: Options, progress: Progress | None = None
) -> list[Fill | OutlineError]:
    """A mesh or an error for each outline. `progress` is told the share that is done."""
    results: list[Fill | OutlineError] = []
    sizes = np.array([len(outline.points) + 1 for outline in outlines], np.int64)
    done = starts_of(sizes) / max(int(sizes.sum()), 1)
    for part in chunks(sizes, _BATCH_POINTS):

        def report(share: float, start: float = done[part.start], stop: float = done[part.stop]) -> None:
            if progress:
                progress(float(start + share * (stop - start)))

        results += _fill_around_faults(
            [_closed(outline, options) for outline in outlines[part]], options, report
        )
        report(1.0)
    for index, result in enumerate(results):
        if isinstance(result, OutlineError):
            result.index = index
    return results


def _closed(outline: Outline, options: Options) -> _Closed | OutlineError:
    points = outline.points
    if len(points) > MAX_POINTS:
        return OutlineError(
            f"it has {len(points):,} points, and the limit is {MAX_POINTS:,}; fill it in parts"
        )
    if not float(np.abs(points).max(initial=0)) <= MAX_COORDINATE:
        return _out_of_range(points)
    if outline.closed is None or outline.closed.all():
        return _Closed(outline)
    try:
        joined = join(outline, options.gap)
    except OutlineError as error:
        return error
    return _Closed(joined.outline, joined.source, joined.gaps_closed, tuple(joined.warnings))


def _out_of_range(points: Floats) -> OutlineError:
    sound = (np.abs(points.astype(np.float64)) <= MAX_COORDINATE).all(axis=1)
    first = int(sound.argmin())
    after = f", after the one at {place(points[first - 1])}," if first else ""
    fault = f"past {MAX_COORDINATE:g}" if np.isfinite(points[first]).all() else "not finite (NaN or infinity)"
    return OutlineError(
        f"point {first}{after} is {fault}: {place(points[first])}; move or delete it", points=points[~sound]
    )


def _fill_around_faults(
    shapes: list[_Closed | OutlineError], options: Options, progress: Progress
) -> list[Fill | OutlineError]:
    sound = [shape for shape in shapes if isinstance(shape, _Closed)]
    try:
        fills = _fill_batch([shape.outline for shape in sound], options, progress) if sound else {}
        results = [_delivered(fills.get(index), shape, options) for index, shape in enumerate(sound)]
    except OutlineError as error:
        # The shapes on each side go again by themselves, so many faults do not cost many whole batches.
        before = _fill_in_halves(sound[: error.index], options)
        results = [*before, error.with_traceback(None), *_fill_in_halves(sound[error.index + 1 :], options)]
    filled = iter(results)
    return [next(filled) if isinstance(shape, _Closed) else shape for shape in shapes]


def _fill_in_halves(shapes: list[_Closed], options: Options) -> list[Fill | OutlineError]:
    halves = shapes[: len(shapes) // 2], shapes[len(shapes) // 2 :]
    return [result for half in halves for result in _fill_around_faults([*half], options, lambda share: None)]


def _fill_batch(outlines: list[Outline], options: Options, progress: Progress) -> dict[int, Fill]:
    rings = _rings_of(outlines)
    if not len(rings.shape):
        return {}
    single = np.array([outline.points.dtype == np.float32 for outline in outlines])
    always_project = np.array([outline.always_project for outline in outlines])
    rules = [outline.fill_rule if options.fill_rule == "AUTO" else options.fill_rule for outline in outlines]
    rings, ring_patch, planes = find_planes(rings, single, always_project, options.flip_normals)
    even_odd = np.array([rule == "EVEN_ODD" for rule in rules])[planes.shape]
    paints = {
        patch: paint for patch, shape in enumerate(planes.shape.tolist()) if (paint := outlines[shape].paint)
    }
    surface = fill_flat(rings, ring_patch, planes, even_odd, options.quality == "DELAUNAY", progress, paints)
    progress(0.9)
    return {} if surface is None else finish(surface, options)


def _rings_of(outlines: list[Outline]) -> Rings:
    sizes = np.array([len(outline.points) for outline in outlines])
    lines = np.array([len(outline.starts) - 1 for outline in outlines])
    first_point, first_line = starts_of(sizes).tolist(), starts_of(lines).tolist()
    points, sides = np.zeros((first_point[-1], 3)), np.zeros((first_line[-1], 3))
    materials = np.zeros(first_line[-1], np.int64)
    for index, outline in enumerate(outlines):
        points[first_point[index] : first_point[index + 1], : outline.points.shape[1]] = outline.points
        if outline.materials is not None:
            materials[first_line[index] : first_line[index + 1]] = outline.materials
        if outline.sides is not None:
            sides[first_line[index] : first_line[index + 1]] = outline.sides
    shape, offset = owners(lines), starts_of(sizes)[:-1]
    starts = np.concatenate([outline.starts[:-1] for outline in outlines]).astype(np.int64) + offset[shape]
    source = np.arange(len(points)) - offset.repeat(sizes)
    rings = Rings(points, source, np.append(starts, len(points)), shape, materials, sides)
    enclosing = rings.counts >= 3
    return rings if enclosing.all() else rings.take(where(enclosing))


def _delivered(fill: Fill | None, shape: _Closed, options: Options) -> Fill | OutlineError:
    points = shape.outline.points
    if fill is None:
        return _no_area(points, shape.warnings)
    fill.vertices = fill.vertices[:, : 3 if options.thickness else points.shape[1]].astype(points.dtype)
    if shape.source is not None:
        fill.source = np.where(fill.source < 0, -1, shape.source[fill.source])
        fill.gaps_closed, fill.warnings = shape.gaps_closed, shape.warnings + fill.warnings
    return fill


def _no_area(points: Floats, warnings: tuple[str, ...]) -> OutlineError:
    if not len(points):
        return NoAreaError("it has no points, and so no area")
    cause = (
        f"it encloses no area: its rings, from {place(points[0])} on, lie along a line or cancel "
        "each other under the fill rule"
    )
    return (OutlineError if warnings else NoAreaError)("; ".join([cause, *warnings]), points=points)
