"""Two indices in one int64, so that one sort or search serves both."""

from __future__ import annotations

import numpy as np

from .arrays import Ints

LOW_BITS = 2**32 - 1


def pack(major: Ints, minor: Ints) -> Ints:
    """Returns keys that sort by `major` and then by `minor`, which is from 0 to `LOW_BITS`."""
    return major << 32 | minor


def unpack(keys: Ints) -> tuple[Ints, Ints]:
    """Returns the major and the minor index of each key."""
    return keys >> 32, keys & LOW_BITS


def edge_keys(tails: Ints, heads: Ints) -> Ints:
    """Returns a key for each edge that is the same in both directions."""
    return pack(np.minimum(tails, heads), np.maximum(tails, heads))
