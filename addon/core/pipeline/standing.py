"""Where the origins of an outline's pieces come to lie on its target."""

from __future__ import annotations

from ..base.arrays import Bools, Floats
from ..model.options import Options
from ..model.outline import Outline
from ..wrap.standing import on_surface
from .figures import figures_of


def places_on_target(outline: Outline, points: Floats, options: Options) -> tuple[Bools, Floats] | None:
    """Returns what `on_surface` gives for (n, 3) points within the box of an outline, if that has an area."""
    (figure,) = figures_of([outline], options)
    return on_surface(figure, points, options.wrap) if len(figure.regions.tails) else None
