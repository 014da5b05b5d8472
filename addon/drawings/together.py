"""Joins and parts the figures of several drawings. The core takes them at once, to spread NumPy's cost."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from itertools import pairwise

import numpy as np

from ..core.base.arrays import Ints, changes, owners, starts_of, where
from ..core.model.figure import Figure, Points
from ..core.model.labels import Labels
from ..core.model.planes import Planes
from ..core.model.regions import Edges, Regions
from ..core.model.rings import Rings
from ..core.model.vertices import Vertices


def parted(figures: Iterable[Figure], counts: Sequence[int]) -> list[list[Figure]]:
    """Returns the figures of each drawing, given those of them all and how many shapes each drawing has."""
    found: list[list[Figure]] = [[] for _ in counts]
    owner, done = owners(np.array(counts, np.int64)), 0
    for figure in figures:
        own = owner[done : done + len(figure)]
        for first, stop in pairwise([*where(changes(own)).tolist(), len(own)]):
            found[own.item(first)].append(figure if stop - first == len(own) else figure[first:stop])
        done += len(figure)
    return found


def joined(figures: Sequence[Figure]) -> Figure:
    """Returns one figure with the shapes of all these, which are not reshaped yet."""
    if len(figures) == 1:
        return figures[0]
    first_shapes = starts_of(np.array([len(each) for each in figures]))[:-1].tolist()
    first_patches = starts_of(np.array([len(each.planes.shape) for each in figures]))[:-1]
    numbered = list(zip(figures, first_shapes, strict=True))
    each_planes = [replace(each.planes, shape=each.planes.shape + first) for each, first in numbered]
    planes = Planes(
        *(np.concatenate([getattr(each, f.name) for each in each_planes]) for f in fields(Planes))
    )
    kept = [
        replace(each.kept, shape=each.kept.shape + first) for each, first in numbered if each.kept is not None
    ]
    starts, *columns = zip(*(each.labels for each in figures), strict=True)
    return Figure(
        [shape for each in figures for shape in each.shapes],
        Regions(**vars(_joined_edges([each.regions for each in figures], planes, first_patches))),
        _joined_edges([each.stroked for each in figures], planes, first_patches),
        np.concatenate([each.strokes_borders for each in figures]),
        Rings.joined(kept) if kept else None,
        Points.none(planes),
        Labels(starts_of(np.concatenate([*map(np.diff, starts)])), *map(np.concatenate, columns)),
        {first + shape: texts for each, first in numbered for shape, texts in each.warnings.items()},
    )


def _joined_edges(parts: Sequence[Edges], planes: Planes, first_patches: Ints) -> Edges:
    counts = np.array([len(each.vertices) for each in parts])
    points, xy, patch, source = (
        np.concatenate([getattr(each.vertices, name) for each in parts])
        for name in ("points", "xy", "patch", "source")
    )
    tails, heads, left, right = (
        np.concatenate([getattr(each, name) for each in parts])
        for name in ("tails", "heads", "left", "right")
    )
    first = starts_of(counts)[:-1].repeat([len(each.tails) for each in parts])
    vertices = Vertices(planes, points, xy, patch + first_patches.repeat(counts), source)
    return Edges(vertices, tails + first, heads + first, left, right)
