"""The blend modes of CSS, as the W3C's Compositing and Blending defines them.

Each takes the colours below and above, as sRGB with the three channels along the first axis.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.base.arrays import Floats

_TINY = 1e-9  # in place of a divisor of 0


@dataclass(eq=False)
class Blending:
    """Holds how a group is painted: its shapes over each other first, then all as one on what is below."""

    opacity: float
    mode: str = "normal"  # or a key of `BLEND_MODES`

    @property
    def covers(self) -> bool:
        """Returns whether an opaque shape of the group hides what is below."""
        return self.opacity == 1 and self.mode == "normal"


def _screen(below: Floats, above: Floats) -> Floats:
    return below + above - below * above


def _hard_light(below: Floats, above: Floats) -> Floats:
    return np.where(above <= 0.5, below * 2 * above, _screen(below, 2 * above - 1))


def _soft_light(below: Floats, above: Floats) -> Floats:
    lightest = np.where(below <= 0.25, ((16 * below - 12) * below + 4) * below, np.sqrt(below))
    return below + (2 * above - 1) * np.where(above <= 0.5, below * (1 - below), lightest - below)


def _dodge(below: Floats, above: Floats) -> Floats:
    return np.minimum(below / np.maximum(1 - above, _TINY), 1)


def _luminosity(color: Floats) -> Floats:
    luminosity: Floats = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]
    return luminosity


def _as_light_as(color: Floats, other: Floats) -> Floats:
    """Returns the colour with the other's luminosity, and as much nearer to grey as keeps it within sRGB."""
    tint, light = color - _luminosity(color), _luminosity(other)
    room = np.minimum(light / np.maximum(-tint.min(0), _TINY), (1 - light) / np.maximum(tint.max(0), _TINY))
    moved: Floats = light + tint * np.minimum(room, 1)
    return moved


def _as_saturated_as(color: Floats, other: Floats) -> Floats:
    moved: Floats = (color - color.min(0)) / np.maximum(np.ptp(color, axis=0), _TINY) * np.ptp(other, axis=0)
    return moved


BLEND_MODES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "multiply": np.multiply,
    "screen": _screen,
    "overlay": lambda below, above: _hard_light(above, below),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color-dodge": _dodge,
    "color-burn": lambda below, above: 1 - _dodge(1 - below, 1 - above),
    "hard-light": _hard_light,
    "soft-light": _soft_light,
    "difference": lambda below, above: abs(below - above),
    "exclusion": lambda below, above: below + above - 2 * below * above,
    "hue": lambda below, above: _as_light_as(_as_saturated_as(above, below), below),
    "saturation": lambda below, above: _as_light_as(_as_saturated_as(below, above), below),
    "color": lambda below, above: _as_light_as(above, below),
    "luminosity": _as_light_as,
}
