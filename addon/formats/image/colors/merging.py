"""The palette's colours, merged into those of the result."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ....core.base.arrays import Floats, where
from ...colors import Color, perceived

_ALIKE = 0.025  # in Oklab, where 0.02 is just seen side by side
_CUT = 0.08  # in Oklab: a colour that was picked by eye, or from another copy of the logo


def merged_colors(colors: Sequence[Color], areas: Floats, most: int, cut: Sequence[Color]) -> list[Color]:
    """Returns what each colour becomes: one of at most `most` of them, or a `cut` colour that it is like."""
    result = [
        next((each for each in cut if math.dist(perceived(each), perceived(color)) < _CUT), color)
        for color in colors
    ]
    kept = where(np.array([color not in cut for color in result]))
    places, areas = np.array([perceived(colors[each]) for each in kept]), areas[kept]
    groups = [[each] for each in range(len(kept))]
    while len(groups) > 1:
        means = np.array([np.average(places[group], axis=0, weights=areas[group]) for group in groups])
        apart = np.linalg.norm(means[:, None] - means, axis=2) + np.diag(np.full(len(groups), np.inf))
        if len(groups) <= most and apart.min() > _ALIKE:
            break
        # Ward's cost, but by the root of the area: a logo's small accent matters more than a large shade.
        lightness = np.array([areas[group].sum() ** -0.5 for group in groups])
        costs = apart**2 / (lightness[:, None] + lightness) if len(groups) > most else apart
        one, other = sorted(divmod(int(costs.argmin()), len(groups)))
        groups[one] += groups.pop(other)
    for group in groups:
        spread = np.linalg.norm(places[group][:, None] - places[group], axis=2) @ areas[group]
        for each in kept[group].tolist():
            result[each] = colors[kept[group[spread.argmin()]]]
    return result
