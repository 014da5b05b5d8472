"""Several sources in the space of the first, with one list of materials, ready to be combined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import unit
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.limits import SNAP_ULPS
from ..core.model.outline import Outline
from .source import Source

_ROUNDING = SNAP_ULPS * 2.0**-23  # of a number's size, in Blender's float32 matrices
_MOST_NOISE = 2e-4  # of a source's size: a wider gap could be seen, so it stays however far from the origin

_Slots = tuple[bpy.types.Material | None, ...]


class OperandSources(NamedTuple):
    """Holds the sources of one combined fill."""

    names: list[str]
    outlines: list[Outline]
    materials: _Slots  # the slots that all the outlines index
    warnings: tuple[str, ...]  # each with its source's name


def operands_of(names: Sequence[str], sources: Sequence[Source], matrices: Floats) -> OperandSources:
    """Returns the sources, which have these (sources, 4, 4) world matrices, in the space of the first."""
    if not (finite := np.isfinite(matrices).all(axis=(1, 2))).all():
        index = int(finite.argmin())
        raise OutlineError("its transform is NaN or infinite", index=index, name=names[index])
    to_first = np.linalg.inv(_invertible(matrices[0], names[0]))
    noise = _ROUNDING * np.abs(to_first[:3, :3]) @ np.abs(matrices[:, :3, 3]).max(axis=0)
    outlines = [
        replace(source.outline, beside=None)
        if np.array_equal(matrix, matrices[0])
        else _moved(source.outline, _squared_up(to_first @ matrix), noise.max())
        for source, matrix in zip(sources, matrices, strict=True)
    ]
    _level(outlines, noise)
    warnings = tuple(
        f'"{name}": {warning}'
        for name, source in zip(names, sources, strict=True)
        for warning in source.warnings
    )
    return OperandSources(list(names), outlines, _share_slots(outlines, sources), warnings)


def _invertible(matrix: Floats, name: str) -> Floats:
    """Returns the (4, 4) matrix with a unit normal for a zero axis, which a flat object may have."""
    axes = matrix[:3, :3].T
    normals = unit(np.cross(np.roll(axes, -1, axis=0), np.roll(axes, -2, axis=0)))
    whole = matrix.copy()
    whole[:3, :3] = np.where(axes.any(axis=1, keepdims=True), axes, normals).T
    if np.linalg.matrix_rank(unit(whole[:3, :3].T)) < 3:
        raise NoAreaError("it is scaled to zero, and the result is made in its space", name=name)
    return whole


def _squared_up(matrix: Floats) -> Floats:
    """Returns the top (3, 4) of a matrix, without the rounding that keeps a quarter turn from being exact."""
    linear = matrix[:3, :3]
    is_whole = np.abs(linear - linear.round()) <= _ROUNDING * np.linalg.norm(linear, axis=0)
    return np.column_stack([np.where(is_whole, linear.round(), linear), matrix[:3, 3]])


@np.errstate(invalid="ignore", over="ignore")  # an infinite coordinate is for the core to report
def _moved(outline: Outline, matrix: Floats, noise: float) -> Outline:
    """Returns the outline under a (3, 4) matrix, whose translation rounding may have changed by `noise`."""
    linear = matrix[:3, :3]
    points = (outline.points @ linear.T + matrix[:3, 3]).astype(np.float32)
    fronts = None if outline.fronts is None else outline.fronts @ np.linalg.pinv(linear)
    far, size = (np.abs(each).max(initial=0) for each in (points, points - points[:1]))
    noise = float(min((noise + _ROUNDING * far) / 2, _MOST_NOISE * size))
    return replace(outline, points=points, fronts=fronts, beside=None, noise=noise)


@np.errstate(invalid="ignore")
def _level(outlines: list[Outline], noise: Floats) -> None:
    """Puts outlines on one axis-aligned plane where only the (3,) noise in their places parts them.

    Or two letters side by side on a tilted wall would stack with a step of a few ulps between them.
    """
    drawn = [outline for outline in outlines if len(outline.points)]
    for axis in range(3):
        if not all((outline.points[:, axis] == outline.points[0, axis]).all() for outline in drawn):
            continue
        levels = np.empty(0, np.float32)
        for outline in drawn:
            height = outline.points[0, axis]
            if len(same := levels[np.abs(levels - height) <= noise[axis]]):
                outline.points = np.where(np.arange(3) == axis, same[0], outline.points)
            else:
                levels = np.append(levels, height)


def _share_slots(outlines: list[Outline], sources: Sequence[Source]) -> _Slots:
    """Returns one slot for each material of the sources, and renumbers the outlines to match."""
    if not any(source.materials for source in sources):
        return ()
    slots: dict[bpy.types.Material | None, int] = {}
    for outline, source in zip(outlines, sources, strict=True):
        shared = np.array([slots.setdefault(each, len(slots)) for each in source.materials or (None,)])
        own = np.zeros(len(outline.starts) - 1, np.int64) if outline.materials is None else outline.materials
        outline.materials = shared[own]
    return tuple(slots)
