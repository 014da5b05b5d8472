"""The one place that decides how an outline's loose lines are joined, from what they are for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..model.errors import NoAreaError, OutlineError
from ..model.outline import Joined, LineUse, Outline
from .joining import chain_lines, join, opened, with_rest
from .keeping import join_as_lines, with_inner_lines, with_lone_points

_IDLE = "its lines enclose nothing that an offset could move, so they are stroked where they are"


def join_lines(
    outline: Outline, use: LineUse, around: Sequence[Outline] = (), enclosed: Joined | None = None
) -> Joined:
    """Returns an outline of rings and then, as open polylines, the lines and points to stroke or keep.

    Kept lines may lie in one of the outlines `around`. `enclosed` is the outline's `join`, if that is known.
    Raises `OutlineError` if an area is needed and the lines enclose none.
    """
    if not use.stroke:
        enclosed = enclosed or join(outline, use.gap)
        return with_inner_lines(enclosed, outline, use.gap, around) if use.keep else enclosed
    joined = _enclosed_first(outline, use, enclosed) if use.needs_areas else chain_lines(outline, use.gap)
    return with_lone_points(joined, outline) if use.keep else joined


def join_layer(outline: Outline, use: LineUse, is_alone: bool, by_even_odd: bool) -> Joined:
    """Returns `join_lines` for one layer of a painted outline, whose lines count whatever covers them."""
    try:
        joined = join_lines(outline, use)
    except OutlineError:
        if is_alone or use.stroke or not use.keep:
            raise
        return join_as_lines(outline, use.gap)  # they may lie in another layer
    return opened(joined) if by_even_odd and use.strokes_as_drawn else joined


def join_operand(
    outline: Outline, use: LineUse, unites: bool, around: Sequence[Outline], enclosed: Joined | None
) -> Joined:
    """Returns `join_lines` for an operand of a combination. Only one that `unites` strokes open lines."""
    if outline.closed is not None and use.keep and not use.stroke:
        return join_lines(outline, use, around, enclosed)
    if outline.closed is not None and not outline.closed.all():
        with suppress(NoAreaError):  # lone points add nothing
            return join_lines(outline, use if unites else LineUse(use.gap), enclosed=enclosed)
    return Joined(replace(outline, closed=None), np.arange(len(outline.points)))


def _enclosed_first(outline: Outline, use: LineUse, enclosed: Joined | None) -> Joined:
    """Returns the lines to stroke, of which those that enclose something have become rings."""
    try:
        joined = enclosed or join(outline, use.gap)
    except NoAreaError:
        raise
    except OutlineError:
        return chain_lines(outline, use.gap)._replace(warnings=(_IDLE,) if use.offset else ())
    return joined if use.fill_holes else with_rest(joined)._replace(warnings=())
