"""The one place that decides how an outline's loose lines are joined, from what they are for."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.errors import NoAreaError, OutlineError
from ..model.outline import Joined, LineUse, Outline
from .joining import chain_lines, join, opened, with_rest
from .keeping import join_as_lines, join_keeping_lines, with_lone_points

_IDLE = "its lines enclose nothing that an offset could move, so they are stroked where they are"


def join_lines(outline: Outline, use: LineUse, around: Sequence[Outline] = ()) -> Joined:
    """Returns an outline of rings and then, as open polylines, the lines and points to stroke or keep.

    Kept lines may lie in one of the outlines `around`. Raises `OutlineError` if an area is needed and the
    lines enclose none.
    """
    if not use.stroke:
        return join_keeping_lines(outline, use.gap, around) if use.keep else join(outline, use.gap)
    joined = _enclosed_first(outline, use) if use.needs_areas else chain_lines(outline, use.gap)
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


def _enclosed_first(outline: Outline, use: LineUse) -> Joined:
    """Returns the lines to stroke, of which those that enclose something have become rings."""
    try:
        joined = join(outline, use.gap)
    except NoAreaError:
        raise
    except OutlineError:
        return chain_lines(outline, use.gap)._replace(warnings=(_IDLE,) if use.offset else ())
    return joined if use.fill_holes else with_rest(joined)._replace(warnings=())
