"""Run many shapes through the pipeline together, and keep the fault of one from stopping the others.

A batch spreads NumPy's cost per call. What a shape gives does not depend on the others in its batch.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import pairwise
from typing import TypeVar

import numpy as np

from .base.arrays import Ints, changes, chunks, starts_of, where
from .model.errors import OutlineError
from .model.outline import Outline

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

_Shape = TypeVar("_Shape")
_Mesh = TypeVar("_Mesh")

THREADS = min(os.cpu_count() or 1, 2)  # more would only wait for the interpreter
_BATCH_POINTS = 1 << 17  # in smaller batches, threads spend too much of their time between NumPy's calls
_FEW_POINTS = 1 << 15  # that are quicker in one batch


def no_progress(share: float) -> None:
    """The `Progress` of work that nobody watches."""


def span_of(progress: Progress, start: float, stop: float) -> Progress:
    """The `Progress` of a step that takes the whole work from the share `start` to `stop`."""
    return lambda share: progress(float(start + share * (stop - start)))


def in_batches(
    run: Callable[[list[Outline], Progress], list[_Mesh]],
    outlines: Sequence[Outline],
    point_factor: int,
    progress: Progress,
) -> list[_Mesh]:
    """What `run` gives for the outlines, a batch at a time. Batches shrink by its `point_factor`.

    NumPy lets go of the interpreter while it works, so two batches run at once, unless one is huge.
    """
    if len(outlines) == 1:  # as for a live mesh on each frame
        only = run(list(outlines), progress)
        progress(1.0)
        return only
    sizes = np.array([len(outline.points) + 1 for outline in outlines], np.int64)
    parts = _parts(outlines, sizes, _BATCH_POINTS // point_factor)
    done = starts_of(sizes) / max(int(sizes.sum()), 1)
    meshes: list[_Mesh] = []
    if len(parts) < 2 or sizes.max() > _BATCH_POINTS or THREADS == 1:
        for part in parts:
            meshes += run(list(outlines[part]), span_of(progress, done[part.start], done[part.stop]))
            progress(float(done[part.stop]))
        return meshes
    context = copy_context()  # holds the wording of messages

    def in_thread(part: slice) -> list[_Mesh]:
        # Only the calling thread reports, since progress may reach Blender.
        return context.copy().run(run, list(outlines[part]), no_progress)

    with ThreadPoolExecutor(THREADS) as pool:
        for part, some in zip(parts, pool.map(in_thread, parts), strict=True):
            meshes += some
            progress(float(done[part.stop]))
    return meshes


def _parts(outlines: Sequence[Outline], sizes: Ints, most_points: int) -> list[slice]:
    """Even shares for the threads. In each, all outlines have thicknesses of their own, or none has."""
    total = max(int(sizes.sum()), 1)
    count = 1 if total < _FEW_POINTS else THREADS * math.ceil(total / most_points / THREADS)
    cuts = {part.start for part in chunks(sizes, math.ceil(total / count))}
    cuts.update(where(changes(np.array([outline.thicknesses is None for outline in outlines]))).tolist())
    return [slice(*ends) for ends in pairwise(sorted({*cuts, len(outlines)}))]


def around_faults(
    run: Callable[[list[_Shape], Progress], Sequence[_Mesh | OutlineError]],
    shapes: Sequence[_Shape | OutlineError],
    progress: Progress,
) -> list[_Mesh | OutlineError]:
    """What `run` gives for each shape, or the error that it raised with that shape's index.

    A shape that is an error already stays one.
    """
    sound = [shape for shape in shapes if not isinstance(shape, OutlineError)]
    results: Sequence[_Mesh | OutlineError]
    try:
        results = run(sound, progress) if sound else []
    except OutlineError as error:
        # The shapes on each side go again in halves, so many faults do not cost many whole batches.
        before, after = _in_halves(run, sound[: error.index]), _in_halves(run, sound[error.index + 1 :])
        results = [*before, error.with_traceback(None), *after]
    found = iter(results)
    return [shape if isinstance(shape, OutlineError) else next(found) for shape in shapes]


def _in_halves(
    run: Callable[[list[_Shape], Progress], Sequence[_Mesh | OutlineError]], shapes: list[_Shape]
) -> list[_Mesh | OutlineError]:
    halves = shapes[: len(shapes) // 2], shapes[len(shapes) // 2 :]
    return [result for half in halves for result in around_faults(run, half, no_progress)]
