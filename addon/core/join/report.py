"""Say where an outline stays open, and what would close it."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, Context

import numpy as np

from ..arrays import Floats, Ints
from ..errors import OutlineError, place
from .gaps import pair_loose_ends
from .pieces import Pieces, Walks, distances

_NAMED = 5  # places spelled out; the rest are counted


def open_outline_error(pieces: Pieces, chains: Walks, gap: float) -> OutlineError:
    """The error for pieces that form no ring at all."""
    pairs, widths = _open_gaps(pieces, chains)
    if not len(pairs):
        count = len(chains.ends)
        first = "a line" if count == 1 else f"{count:,} lines, the first"
        cause = f"{first} {_course(pieces, chains.ends[0])}, with nothing enclosed; draw the missing edges"
    elif len(pairs) == 1:
        cause = f"a gap {_span(pieces, pairs[0], widths[0])}; {_advice(widths[0], gap, 'it')}"
    else:
        cause = (
            f"{len(pairs):,} gaps, the narrowest {_span(pieces, pairs[0], widths[0])} and the widest "
            f"{_span(pieces, pairs[-1], widths[-1])}; {_advice(widths[-1], gap, 'them')}"
        )
    return OutlineError(f"its outline is open: it has {cause}", points=pieces.tips[pieces.degree == 1])


def leftover_warnings(pieces: Pieces, chains: Walks, leftover: Ints) -> tuple[str, ...]:
    """Name the chains that are in no ring, the longest first."""
    if not len(leftover):
        return ()
    pairs, widths = _open_gaps(pieces, chains)
    gap_at = np.zeros(len(pieces.node))
    gap_at[pairs] = widths[:, None]
    longest = leftover[(-chains.lengths(pieces)[leftover]).argsort(kind="stable")[:_NAMED]]
    warnings = []
    for ends in chains.ends[longest]:
        warning = f"an open piece {_course(pieces, ends)} was left unfilled"
        if width := gap_at[ends].max():
            warning += f": it ends at a gap {width:.4g} wide; set gap to {_enough(width)} to close that"
        warnings.append(warning)
    return (*warnings, *_and_more(len(leftover), "open pieces were left unfilled"))


def junction_warnings(pieces: Pieces, odd_ends: list[int]) -> tuple[str, ...]:
    warnings = [
        f"its outline branches at {place(pieces.tips[end])}, so its inner lines were taken for borders "
        "between filled cells; delete the extra lines if that is wrong"
        for end in odd_ends[:_NAMED]
    ]
    return (*warnings, *_and_more(len(odd_ends), "outlines branch"))


def _open_gaps(pieces: Pieces, chains: Walks) -> tuple[Ints, Floats]:
    """The ends that a wider setting would pair, and their distances, narrowest first."""
    pairs = pair_loose_ends(pieces, chains, math.inf)
    widths = distances(pieces.tips[pairs[:, 0]], pieces.tips[pairs[:, 1]])
    order = widths.argsort(kind="stable")
    return pairs[order], widths[order]


def _course(pieces: Pieces, ends: Ints) -> str:
    return f"from {place(pieces.tips[ends[0]])} to {place(pieces.tips[ends[1]])}"


def _span(pieces: Pieces, ends: Ints, width: float) -> str:
    return f"{width:.4g} wide {_course(pieces, ends)}"


def _advice(width: float, gap: float, gaps: str) -> str:
    return f"close {gaps}, or raise gap from {gap:.4g} to {_enough(width)}"


def _enough(width: float) -> str:
    """A short number that, typed in, closes the gap."""
    return f"{float(Context(3, ROUND_CEILING).create_decimal(f'{width:.7g}')):g}"


def _and_more(count: int, what: str) -> tuple[str, ...]:
    return (f"in all, {count:,} {what}",) if count > _NAMED else ()
