"""Which part or colour of a drawing is which, after its file or its settings have changed."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

import numpy as np

from ...core.base.arrays import Floats
from ...core.base.vectors import box_of
from ...core.model.mesh import Mesh
from .models import PlacedModel

Boxes = Mapping[str, Sequence[float]]
"""For each key, the lowest and the highest corner of what it stands for, in the first file's coordinates."""

_LEAST_OVERLAP = 0.2  # of two boxes' union: a shape that has doubled in width and height is still itself


def box_in(model: PlacedModel, fill: Mesh, material: int | None = None) -> list[float]:
    """Returns the box round a fill, or round its faces of one material, in the first file's coordinates."""
    points = fill.vertices if fill.flat is None else fill.flat
    if material is not None:
        is_own = fill.materials == material
        is_own &= True if fill.is_target is None else ~fill.is_target
        points = points[fill.corners[is_own.repeat(np.diff(fill.face_starts))]] if is_own.any() else points
    box: list[float] = box_of(box_of(points[:, :2]) / model.scale + model.anchor).ravel().tolist()
    return box


def matched(old: Boxes, new: Boxes, numbered: Container[str] = ()) -> dict[str, str]:
    """Returns the new key for each old one that has any: itself, or else the one that lies in its place.

    Keys that are `numbered` shift when something is put in before them, so for those the place comes first.
    """
    found = {key: key for key in old if key in new and key not in numbered}
    found |= _by_place([key for key in old if key not in found], old, [k for k in new if k not in found], new)
    taken = set(found.values())
    return found | {key: key for key in old if key in new and key not in found and key not in taken}


def _by_place(olds: list[str], old: Boxes, news: list[str], new: Boxes) -> dict[str, str]:
    """Returns pairs of keys whose boxes overlap, taken in the order of how well they do."""
    boxes, pairs = np.array([new[key] for key in news]).reshape(-1, 4), []
    for key in olds:
        shares = _overlaps(np.array(old[key]), boxes)
        near = np.flatnonzero(shares >= _LEAST_OVERLAP)
        best = near[np.argsort(-shares[near], kind="stable")[:8]]  # further ones are another's
        pairs += [(-round(shares[at], 3), key != news[at], key, news[at]) for at in best.tolist()]
    found: dict[str, str] = {}
    taken = set()
    for _, _, key, other in sorted(pairs, key=lambda pair: pair[:2]):
        if key not in found and other not in taken:
            found[key] = other
            taken.add(other)
    return found


def _overlaps(box: Floats, boxes: Floats) -> Floats:
    """Returns the area that a box shares with each of the others, over that of their union."""
    sides = np.minimum(box[2:], boxes[:, 2:]) - np.maximum(box[:2], boxes[:, :2])
    shared = sides.clip(min=0).prod(axis=1)
    union = (box[2:] - box[:2]).prod() + (boxes[:, 2:] - boxes[:, :2]).prod(axis=1) - shared
    return np.asarray(shared / np.where(union > 0, union, 1))
