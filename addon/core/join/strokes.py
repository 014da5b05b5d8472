"""Join an outline for a stroke, which needs its open lines too."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..model.errors import NoAreaError, OutlineError
from ..model.options import Options
from ..model.outline import Outline
from .joining import Joined, chain_lines, join


def join_for_stroke(outline: Outline, options: Options) -> Joined:
    """An outline of rings, and of open lines that are chained end to end.

    An offset and `fill_holes` act on areas, so for these the lines first enclose what they can.
    """
    if not (options.offset or options.fill_holes):
        return chain_lines(outline, options.gap)
    try:
        joined = join(outline, options.gap)
    except NoAreaError:
        raise
    except OutlineError:
        idle = ("its lines enclose nothing that an offset could move, so they are stroked where they are",)
        return chain_lines(outline, options.gap)._replace(warnings=idle if options.offset else ())
    return joined if options.fill_holes else with_rest(joined)._replace(warnings=())


def with_rest(joined: Joined) -> Joined:
    """One outline of the rings and then, as open polylines, the lines that are no rims."""
    if joined.rest is None:
        return joined
    rest = opened(joined.rest)
    outline = Outline.joined([joined.outline, rest.outline])
    return joined._replace(outline=outline, source=np.append(joined.source, rest.source), rest=None)


def opened(joined: Joined) -> Joined:
    """The same lines, with each ring as an open polyline that ends where it begins."""
    outline, starts = joined.outline, joined.outline.starts
    closed = np.ones(len(starts) - 1, np.bool_) if outline.closed is None else outline.closed
    order = np.insert(np.arange(starts[-1]), starts[1:][closed], starts[:-1][closed])
    starts = starts + np.append(0, closed.cumsum())
    lines = replace(outline, points=outline.points[order], starts=starts, closed=np.zeros_like(closed))
    return joined._replace(outline=lines, source=joined.source[order])
