"""Whether fitted lines keep to their samples. In a tangle of specks, the nearest curves may be far off."""

from __future__ import annotations

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints, owners, where
from ..borders import Polylines
from .spans import Samples

_FURTHEST = 0.45  # pixels from a line to its sample, past the sample's slack
_WINDOW = 3  # edges to each side, among which the nearest is sought


def strays(lines: Polylines, near: Ints, samples: Samples) -> Bools:
    """Returns the samples that their line misses. `near` has a sample for each of their points, in order."""
    sizes, edges = np.diff(samples.starts), np.diff(lines.starts) - 1
    firsts = near[lines.starts[:-1]]

    def rank(sample: Ints, line: Ints) -> Ints:
        ranks: Ints = samples.starts[line] + line + (sample - firsts[line]) % sizes[line]
        return ranks

    ranks, line = rank(near, owners(edges + 1)), owners(sizes)
    ranks[lines.starts[1:] - 1] = samples.starts[1:] + np.arange(len(sizes))
    own = ranks.searchsorted(rank(np.arange(len(line)), line), "right") - 1 - lines.starts[line]
    off = np.arange(len(line))
    limits = samples.slack + _FURTHEST
    for step in sorted(range(-_WINDOW, _WINDOW + 1), key=abs):
        tails = lines.starts[line[off]] + (own[off] + step) % edges[line[off]]
        off = off[~(_distances(samples.xy[off], lines.xy[tails], lines.xy[tails + 1]) <= limits[off])]
    # The two sides of a thin ring may have come to lie on each other. It needs a point beside each end.
    flat = where(samples.is_closed & (edges == 2))
    ends = near[lines.starts[flat] + np.array([[0], [1]])]
    beside = samples.onward(flat, ends, np.array([-2, 2])[:, None, None])
    return np.bincount(np.append(off, beside), minlength=len(line)) > 0


def _distances(xy: XY, tails: XY, heads: XY) -> Floats:
    along = ((xy - tails) * (heads - tails).conj()).real / (abs(heads - tails) ** 2 + 1e-12)
    distances: Floats = abs(xy - tails - along.clip(0, 1) * (heads - tails))
    return distances
