"""Where the pieces of an outline come to lie on its target."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.cache import cached
from ..model.options import Options
from ..model.outline import Outline
from ..reshape import ReshapeOptions, reshaped
from ..wrap.standing import Standing, on_surface
from .figures import figures_of


def places_on_target(whole: Outline, origins: Floats, points: Floats, options: Options) -> Standing | None:
    """Returns how (n, 3) points lie, which are an outline's or its pieces' `origins`, if it has an area."""
    assert whole.onto is not None
    (given,) = figures_of([whole], options)
    figure = cached(reshaped, given.bare(), options.read(ReshapeOptions))
    if not len(figure.regions.tails):
        return None
    target = replace(whole.onto, whole=np.vstack([figure.regions.vertices.points, origins]))
    return on_surface(figure, target, points, options.wrap)
