"""The rims of what outlines fill, for readers that must unite or erase areas before they give them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.arrangement import rings_of
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.rings import Rings
from ..core.pipeline import figures_of


def rims_of(outlines: Sequence[Outline]) -> Iterator[Rings]:
    """Yields the rims a batch at a time, each with the index of its outline as its `shape`.

    They do not cross. Seen from its front, an island runs counter-clockwise and a hole clockwise.
    """
    done = 0
    for figure in figures_of(outlines, Options()):
        for shape in figure.shapes:
            if shape.error:
                raise shape.error
        if not figure.is_empty:
            rings = rings_of(figure.regions)
            yield replace(rings, shape=rings.shape + done)
        done += len(figure)
