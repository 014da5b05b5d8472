"""The wrapping stage: a flat mesh onto the surface of a target."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..model.figure import Figure
from ..model.mesh import Mesh


class WrapOptions(NamedTuple):
    wrap: str


def charted(figure: Figure, options: WrapOptions) -> tuple[Figure, dict[int, Any]]:
    if any(shape.outline.onto for shape in figure.shapes):
        raise NotImplementedError
    return figure, {}


def flat_options(charts: dict[int, Any], options: WrapOptions) -> dict[str, Any]:
    raise NotImplementedError


def wrapped(mesh: Mesh, chart: Any, options: WrapOptions) -> Mesh:
    raise NotImplementedError
