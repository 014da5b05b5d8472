"""Says where an outline stays open, and what would close it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from ..base.keys import unpack
from ..base.vectors import crosses_ray
from ..model.errors import OutlineError, format_point
from ..model.wording import format_at_least, format_length, option_name
from ..search.segments import spread_out
from .ends import LooseEnds
from .gaps import bridged, find_gaps
from .linework import SMALL, Linework
from .splitting import find_contacts

_NAMED = 5  # places spelled out, so that a message stays short; the rest are counted
_ROUNDED_UP = 1.01  # a gap that is advised is rounded up, and must then still close no harmful one
_NARROW = 1 / 4  # of the lines on both sides: a wider space between two ends was hardly meant to be closed


class _Gaps(NamedTuple):
    """Holds the gaps that a wider setting would close, narrowest first."""

    ends: Ints  # (k, 2) vertices of `lines`
    width: Floats  # in the outline's units
    narrow: Bools  # compared with the lines on both sides
    cuts: Bools  # its bridge would cross a line
    free: Bools  # it lies between pieces that hang from no junction
    lines: Linework  # with a vertex where an end would land on a line


class JoinMessages(NamedTuple):
    """Holds split line work, and words messages about it in the outline's own coordinates."""

    lines: Linework
    dimensions: int

    def open_outline(self) -> OutlineError:
        """Returns the error for lines that enclose nothing at all."""
        graph, gaps = self.lines.graph, _open_gaps(self.lines)
        safe = where(gaps.width * _ROUNDED_UP < gaps.width[gaps.cuts].min(initial=math.inf))
        if gaps.narrow[safe].any():  # then a wide space between two spurs is none of its gaps
            safe = safe[(gaps.narrow | gaps.free)[safe]]
        described = [
            f"{format_length(gaps.width[k], 4)} wide {self._course(gaps.ends[k], gaps.lines)}"
            for k in (*safe[:1], *safe[-1:])
        ]
        if not len(safe):
            count = len(graph.chains.ends)
            first = "a line" if count == 1 else f"{count:,} lines, the first"
            course = self._course(graph.vertex[graph.chains.ends[0]], self.lines)
            cause = f"{first} {course}, with nothing enclosed; draw the missing edges"
        else:
            several = (
                f"{len(safe):,} gaps, the narrowest {described[0]} and the widest {described[1]}; close them"
            )
            cause = several if len(safe) > 1 else f"a gap {described[0]}; close it"
            gap = self.lines.lengths.gap * self.lines.lengths.unit
            enough = format_at_least(gaps.width[safe[-1]])
            cause += f", or raise {option_name('gap')} from {format_length(gap, 4)} to {enough}"
        places = self._places(where(graph.degree == 1), self.lines)
        return OutlineError(f"its outline is open: it has {cause}", points=places)

    def dangling(self, edges: Ints, rim_edges: Ints) -> tuple[str, ...]:
        """Returns warnings that name the chains of these unfilled edges, the longest first."""
        if not len(edges):
            return ()
        graph = self.lines.graph
        chains = graph.chains_among(edges)
        ends, lengths = graph.vertex[chains.ends], chains.lengths(graph)
        gaps = _open_gaps(self.lines)
        harmful = gaps.width[gaps.cuts | ~gaps.narrow].min(initial=math.inf)
        warnings = []
        for chain in (-lengths).argsort(kind="stable")[:_NAMED]:
            warning = f"an open piece {self._course(ends[chain], self.lines)} was left unfilled"
            own = where(np.isin(gaps.ends, ends[chain]).any(axis=1) & gaps.narrow & ~gaps.cuts)
            if shown := [gap for gap in own[-2:] if gaps.free[gap] or not _is_within(gaps, gap, rim_edges)]:
                width = gaps.width[shown[-1]]
                warning += f": it ends at a gap {format_length(width, 4)} wide"
                if width * _ROUNDED_UP < harmful:
                    warning += f"; set {option_name('gap')} to {format_at_least(width)} to close that"
            warnings.append(warning)
        return (*warnings, *_and_more(len(lengths), "open pieces were left unfilled"))

    def branches(self, vertices: Ints) -> tuple[str, ...]:
        """Returns warnings that the networks at these vertices had all their cells filled."""
        warnings = [
            f"its outline branches at {format_point(place)}, so its inner lines were taken for "
            "borders between filled cells; delete the extra lines if that is wrong"
            for place in self._places(vertices[:_NAMED], self.lines)
        ]
        return (*warnings, *_and_more(len(vertices), "outlines branch"))

    def _places(self, vertices: Ints, lines: Linework) -> Floats:
        return lines.points[vertices, : self.dimensions] * lines.lengths.unit

    def _course(self, ends: Ints, lines: Linework) -> str:
        return "from {} to {}".format(*map(format_point, self._places(ends, lines)))


def _open_gaps(lines: Linework) -> _Gaps:
    graph = lines.graph
    loose = LooseEnds.of(graph)
    pairs, to_lines = find_gaps(lines, loose, math.inf)
    lines, landed = lines.with_points(to_lines.points(graph))
    end, target = np.append(pairs.ends[:, 0], to_lines.end), np.append(loose.vertex[pairs.ends[:, 1]], landed)
    width = np.append(pairs.width, to_lines.width)
    narrow = width <= np.append(_NARROW * pairs.length, SMALL * loose.length[to_lines.end])
    free = np.append((loose.far[pairs.ends] >= 0).all(axis=1), np.zeros(len(landed), np.bool_))

    # A line is landed on at its nearest point, so only bridges between two ends can cross anything.
    count = len(pairs.width)
    cuts = np.zeros(len(width), np.bool_)
    if count:
        joined = bridged(lines, loose, pairs)
        bridge = joined.graph.edge[-count:]
        try:
            contacts = find_contacts(joined, np.isin(np.arange(len(joined.graph.tails)), bridge))
            met = np.concatenate([unpack(contacts.touches)[0], *unpack(contacts.crossings)])
            cuts[:count] = np.isin(bridge, met)
        except OutlineError:  # too many crossings to count
            cuts[:] = True
    order = width.argsort(kind="stable")
    ends, width = np.stack([loose.vertex[end], target], axis=1), width * lines.lengths.unit
    return _Gaps(ends[order], width[order], narrow[order], cuts[order], free[order], lines)


def _is_within(gaps: _Gaps, gap: int, rim_edges: Ints) -> bool:
    """Returns whether the middle of a gap lies within the rims, by the crossing number of a ray."""
    graph, xy = gaps.lines.graph, spread_out(gaps.lines.points)
    middle = xy[gaps.ends[gap]].mean()
    tails, heads = xy[graph.tails[rim_edges]] - middle, xy[graph.heads[rim_edges]] - middle
    return bool(crosses_ray(tails, heads).sum() % 2)


def _and_more(count: int, what: str) -> tuple[str, ...]:
    return (f"in all, {count:,} {what}",) if count > _NAMED else ()
