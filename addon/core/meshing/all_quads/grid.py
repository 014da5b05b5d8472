"""One grid of quads inside a loop of an even number of points, or between two, where the shape allows."""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Ints
from .smoothing import least_sines

_MOST_POINTS = 1024  # a grid has the square of this over 16, so a finer loop gets rows that widen instead
_FLATTEST = 1e-3  # the sine of a corner; a circle of the most points has six times as much
_SKEWED, _MOST_SKEWED = 0.55, 0.25  # the sine of a poor corner, and the share of quads that may have one
_LEANING = 0.25  # the sine of a ladder's worst corner; a hole that is far off centre gives about twice this


def grid_in(loop: XY, other: XY | None = None) -> tuple[Ints, XY] | None:
    """Returns (q, 4) quads and their inner points, numbered after the loops'; or None if no grid fits."""
    if other is not None:
        return _ladder(loop, other) if len(loop) == len(other) else None
    count, half = len(loop), len(loop) // 2
    if count % 2 or not 4 <= count <= _MOST_POINTS:
        return None
    # Opposite sides span as many edges. The corners are those of a large quadrilateral that is about square.
    starts, spans = np.arange(half)[:, None], np.arange(1, half // 2 + 1)
    diagonals = loop[:half] - loop[half:]
    one, other = diagonals[starts], diagonals[(starts + spans) % half]
    areas = (
        np.abs((one.conj() * other).imag)
        * (np.minimum(abs(one), abs(other)) / np.maximum(abs(one), abs(other))) ** 0.25
    )
    start, span = divmod(int(np.argmax(areas >= areas.max() * (1 - 1e-5))), len(spans))
    across, up, rim = span + 1, half - span - 1, np.roll(np.arange(count), -start)

    number = np.empty((up + 1, across + 1), np.int64)
    number[0], number[:, -1] = rim[: across + 1], rim[across : half + 1]
    number[-1, ::-1], number[:0:-1, 0] = rim[half : half + across + 1], rim[half + across :]
    number[1:-1, 1:-1] = count + np.arange((up - 1) * (across - 1)).reshape(up - 1, across - 1)
    quads = np.stack([number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]], axis=2).reshape(
        -1, 4
    )

    # Coons's patch: the blends of opposite sides, less that of the corners.
    bottom, top, left, right = (loop[side] for side in (number[0], number[-1], number[:, :1], number[:, -1:]))
    u, v = _shares(bottom, top), _shares(left[:, 0], right[:, 0])[:, None]
    below, above = (side - side[0] * (1 - u) - side[-1] * u for side in (bottom, top))
    inner = (left * (1 - u) + right * u + below * (1 - v) + above * v)[1:-1, 1:-1].ravel()
    sines = least_sines(np.append(loop, inner), quads)
    fits = sines.min() > _FLATTEST and (sines < _SKEWED).sum() <= 4 + _MOST_SKEWED * len(quads)
    return (quads, inner) if fits else None


def _ladder(one: XY, other: XY) -> tuple[Ints, XY] | None:
    """Returns the quads between two loops that run opposite ways, with the shortest rungs, if they fit."""
    count, own = len(one), np.arange(len(one))
    # Point k faces point `turn - k`. The rungs' squares are least where this convolution is greatest.
    turn = np.fft.ifft(np.fft.fft(one - one[0]) * np.fft.fft((other - one[0]).conj())).real.argmax()
    mate = count + (turn - own) % count
    quads = np.stack([own, np.roll(own, -1), np.roll(mate, -1), mate], axis=1)
    return (quads, one[:0]) if least_sines(np.append(one, other), quads).min() > _LEANING else None


def _shares(one: XY, other: XY) -> XY:
    """Returns how far along two opposite sides each pair of their points lies, from 0 to 1."""
    passed = np.append(0, (np.abs(np.diff(one)) + np.abs(np.diff(other))).cumsum())
    shares: XY = passed / passed[-1]
    return shares
