"""The exact orientation test, orient2d.

Each sign is computed in float64 and held against Shewchuk's error bound. The few in doubt are redone
without rounding.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from .arrays import XY, Floats, where

Signs = NDArray[np.int8]

_ERROR_BOUND = 1e-15  # Shewchuk's, rounded up: the relative error of two differences, a product and a sum
_UNDERFLOW = 1e-280  # below this a product's rounding error may itself be rounded


def orient2d(a: XY, b: XY, c: XY) -> Signs:
    """Returns 1 where the (n,) points a, b, c turn left, -1 where they turn right, and 0 on one line."""
    product = (b - a).conj() * (c - a)
    cross = product.imag
    margin = np.abs(product.real) * _ERROR_BOUND + _UNDERFLOW
    signs: Signs = (cross > margin).view(np.int8) - (cross < -margin).view(np.int8)
    if not signs.all():
        doubtful = where((signs == 0) & (a != c) & (b != c))
        if len(doubtful):
            signs[doubtful] = _exact_orient2d(a[doubtful], b[doubtful], c[doubtful])
    return signs


def sum_error(a: Floats, b: Floats) -> Floats:
    """Returns the rounding error of a + b, by Knuth's two-sum."""
    total = a + b
    b_part = total - a
    return (a - (total - b_part)) + (b - b_part)


def _exact_orient2d(a: XY, b: XY, c: XY) -> Signs:
    u, v = b - a, c - a
    left, right = u.real * v.imag, u.imag * v.real
    signs: Signs = np.sign(left - right).astype(np.int8)
    size = np.abs(left) + np.abs(right)
    along_an_axis = ((u.real == 0) | (v.imag == 0)) & ((u.imag == 0) | (v.real == 0))
    close = where(~along_an_axis & (np.abs(left - right) <= size * _ERROR_BOUND + _UNDERFLOW))
    if not len(close):
        return signs

    # Where the differences are exact, as between most float32 points, only the products were rounded.
    a, b, c, u, v = a[close], b[close], c[close], u[close], v[close]
    errors = _product_error(u.real, v.imag) - _product_error(u.imag, v.real)
    signs[close] = np.where(signs[close] == 0, np.sign(errors), signs[close])
    rounded = size[close] < _UNDERFLOW
    for end in (b, c):
        rounded |= (sum_error(end.real, -a.real) != 0) | (sum_error(end.imag, -a.imag) != 0)
    corners = zip(a[rounded].tolist(), b[rounded].tolist(), c[rounded].tolist(), strict=True)
    signs[close[rounded]] = [_rational_orient2d(*triple) for triple in corners]
    return signs


def _product_error(a: Floats, b: Floats) -> Floats:
    """Returns the rounding error of a * b, by Dekker's product."""
    a_high, b_high = _high_half(a), _high_half(b)
    a_low, b_low = a - a_high, b - b_high
    return a_low * b_low - (((a * b - a_high * b_high) - a_low * b_high) - a_high * b_low)


def _high_half(values: Floats) -> Floats:
    scaled = values * (2.0**27 + 1)
    high: Floats = scaled - (scaled - values)
    return high


def _rational_orient2d(a: complex, b: complex, c: complex) -> int:
    ax, ay, bx, by, cx, cy = map(Fraction, (a.real, a.imag, b.real, b.imag, c.real, c.imag))
    area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    return (area > 0) - (area < 0)
