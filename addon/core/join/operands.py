"""Joins the outlines that are to be combined. Several may make one operand, as when each line of a drawing is
an object of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, changes, ranges, starts_of, where
from ..base.connectivity import components
from ..model.checks import listed
from ..model.errors import OutlineError
from ..model.outline import Joined, LineUse, Outline
from ..model.rings import Rings
from ..search.nearby import pairs_within, uncrowded_radius
from .joining import join
from .keeping import join_as_lines
from .linework import Lengths
from .uses import join_operand


class Operands(NamedTuple):
    """Holds the joined rings of all that is to be combined."""

    rings: Rings  # a patch per operand. Their `source` counts the points of all the outlines
    kept: Rings | None  # for `keep_lines`, the lines and loose points of all the outlines, as one shape
    first: Ints  # (operands,) the first outline of each, which is its rings' `shape`
    whole: Joined  # stands for the result: the first outline, with the gaps and the warnings of all


def join_operands(
    outlines: Sequence[Outline], names: Sequence[str], levels: Floats, use: LineUse, unites: bool
) -> Operands:
    """Returns the operands: each outline closed by itself, or with others at its level where it needs them.

    If the operands are to be united, a stroke keeps their open lines too. With `keep_lines`, an outline
    may be lines alone.
    """
    pools, enclosed = _pools(outlines, levels, use.gap, first_apart=not unites)
    sizes = np.array([len(outline.points) for outline in outlines])
    starts, operands, sources, warnings = starts_of(sizes), [], [], []
    keeps_lines, unclosed = use.keep and not use.stroke, []
    for first, *others in pools:
        pool = [first, *others]
        outline = Outline.joined([outlines[index] for index in pool]) if others else outlines[first]
        company = f"together with {listed([names[index] for index in others])}, " if others else ""
        around = [each for index, each in enumerate(outlines) if index not in pool] if keeps_lines else []
        try:
            operand = join_operand(outline, use, unites, around, enclosed.get(first))
        except OutlineError as error:
            unclosed.append(OutlineError(company + error.cause, points=error.points, index=first))
            if not keeps_lines or len(unclosed) == len(pools) or not (first or unites):
                raise unclosed[0] from None
            operand = join_as_lines(outline, use.gap)
        operands.append(operand)
        sources.append(np.append(ranges(starts[pool], sizes[pool]), -1)[operand.source])
        warnings += [f'"{names[first]}": {company}{warning}' for warning in operand.warnings]
    rings, firsts = Rings.of([each.outline for each in operands]), np.array([pool[0] for pool in pools])
    rings = replace(rings, shape=firsts[rings.patch], source=np.concatenate(sources))
    kept = replace(rings, shape=0 * rings.shape).without_area() if use.keep else None
    if keeps_lines:
        rings, firsts = _areas_only(rings, firsts, keeps_first=not unites)
    gaps = sum(each.gaps_closed for each in operands)
    return Operands(rings, kept, firsts, Joined(outlines[0], gaps_closed=gaps, warnings=tuple(warnings)))


def _areas_only(rings: Rings, firsts: Ints, keeps_first: bool) -> tuple[Rings, Ints]:
    """Returns the rings and operands that have area. One of lines alone would empty an intersection."""
    stays = np.ones(len(firsts), np.bool_)
    stays[rings.patch[rings.lines()]] = False
    rings = rings.take(where(~rings.lines()))
    stays[rings.patch] = True
    stays[0] |= keeps_first or not stays.any()
    return replace(rings, patch=(stays.cumsum() - 1)[rings.patch]), firsts[stays]


def _pools(
    outlines: Sequence[Outline], levels: Floats, gap: float, first_apart: bool
) -> tuple[list[list[int]], dict[int, Joined]]:
    """Returns the groups of outlines to join together, and the join of each open one that closes by itself.

    Such a one stays alone. The others are pooled, level by level, and pools come in the order of their
    firsts. With `first_apart`, the first outline is pooled only with those that it meets end to end.
    """
    ends = [_open_ends(outline) for outline in outlines]
    counts = np.array([len(each) for each in ends])
    if np.count_nonzero(counts) < 2:
        return [[index] for index in range(len(outlines))], {}
    lengths = Lengths.of(np.concatenate([outlines[index].points for index in where(counts > 0)]), gap)
    points, owner = np.concatenate(ends) / lengths.unit, np.arange(len(ends)).repeat(counts)
    one, other = _meeting(points, lengths.reach)
    is_own = owner[one] == owner[other]
    is_loose = np.bincount(one[is_own], minlength=len(owner)) == 0
    links = where(~is_own & is_loose[one] & (levels[owner[one]] == levels[owner[other]]))
    linked = components(len(ends), owner[one[links]], owner[other[links]])

    is_linked = np.bincount(owner[one[links]], minlength=len(ends)) > 0
    enclosed = {}
    for index in where(~is_linked & (counts > 0)).tolist():
        if len(outlines[index].points) > 2:
            with suppress(OutlineError):
                enclosed[index] = join(outlines[index], gap)
    pools: dict[object, list[int]] = {}
    for index, level in enumerate(levels.tolist()):
        is_whole = index in enclosed or not counts[index]
        key = index if is_whole else (level, first_apart and linked[index] == 0)
        pools.setdefault(key, []).append(index)
    return list(pools.values()), enclosed


def _open_ends(outline: Outline) -> Floats:
    """Returns both ends of each open polyline, as (2k, 3) points."""
    if outline.closed is None:
        return np.zeros((0, 3))
    lines = where(~outline.closed & (np.diff(outline.starts) > 1))
    return outline.points[np.append(outline.starts[lines], outline.starts[lines + 1] - 1)].astype(np.float64)


def _meeting(points: Floats, reach: float) -> tuple[Ints, Ints]:
    """Returns pairs of ends within reach, both ways round. Where many meet, only enough to link them."""
    order = np.lexsort(points.T)
    is_new = np.logical_or.reduce([changes(column[order]) for column in points.T])
    places = order[is_new]
    radius = min(reach, 16 * uncrowded_radius(points[places], reach))
    one, other, _ = pairs_within(points[places], radius)
    again = where(~is_new)  # equal points keep their order, so those of one outline are neighbours
    return (
        np.concatenate([places[one], order[again], order[again - 1]]),
        np.concatenate([places[other], order[again - 1], order[again]]),
    )
