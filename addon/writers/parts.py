"""A model as the parts that a slicer gives a filament each.

A *shell* is a connected set of triangles.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats, Ints, starts_of, where
from ..core.base.connectivity import components
from ..core.base.keys import pack, unpack
from ..core.base.vectors import in_3d, norms
from ..formats.colors import Color
from ..formats.model import Model, ModelObject

NO_COLOR = Color(0.5, 0.5, 0.5, 1.0)  # for faces without a material: a grey that shows on that of a base


class Part(NamedTuple):
    """Holds the shells of one object that are all or mostly of one colour."""

    name: str
    points: Floats  # (v, 3) in the world
    triangles: Ints  # (t, 3)
    colors: Ints  # (t,) positions in the palette
    color: int


def parts_of(model: Model, palette: dict[Color, int]) -> list[Part]:
    """Returns the parts of a model whose faces are triangles. It numbers new colours in the palette."""
    parts = []
    for obj in model.objects:
        assert obj.fill
        points, triangles = in_world(obj)
        slots = np.unique(obj.fill.materials).tolist()
        own = [(obj.materials[each] if each < len(obj.materials) else None) or NO_COLOR for each in slots]
        colors = np.array([*map(own.index, own)])[np.searchsorted(slots, obj.fill.materials)]
        main = _main_colors(points, triangles, colors) if len(slots) > 1 else colors
        distinct = np.unique(main).tolist()
        # The main colours are numbered first, so that a plate comes before what is painted on it.
        for color in [own[each] for each in distinct] + own:
            palette.setdefault(color, len(palette))
        position = np.array([palette[each] for each in own])
        for color in distinct:
            chosen = where(main == color)
            used, corners = np.unique(triangles[chosen].ravel(), return_inverse=True)
            name = model.name_of(obj) + (f" {own[color].hex()}" if len(distinct) > 1 else "")
            shown = position[colors[chosen]]
            parts.append(Part(name, points[used], corners.reshape(-1, 3), shown, position.item(color)))
    return parts


def in_world(obj: ModelObject) -> tuple[Floats, Ints]:
    """Returns an object's points in the world, from numbers as a scene holds them, and outward triangles."""
    assert obj.fill
    matrix = np.eye(4) if obj.transform is None else obj.transform.astype(np.float32).astype(np.float64)
    points = in_3d(obj.fill.vertices).astype(np.float32) @ matrix[:3, :3].T + matrix[:3, 3]
    return points, obj.fill.triangles[:, :: -1 if np.linalg.det(matrix) < 0 else 1]


def all_in_world(objects: Sequence[ModelObject]) -> tuple[Floats, Ints]:
    """Returns the points and the triangles of the objects, end to end."""
    points, triangles = zip(*map(in_world, objects), strict=True)
    firsts = starts_of(np.array([len(each) for each in points]))
    renumbered = [each + first for each, first in zip(triangles, firsts, strict=False)]
    return np.concatenate(points), np.concatenate(renumbered)


def shells_of(triangles: Ints) -> Ints:
    """Returns the shell of each triangle, counted from 0."""
    root = components(int(triangles.max()) + 1, triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    return np.unique(root[triangles[:, 0]], return_inverse=True)[1]


def _main_colors(points: Floats, triangles: Ints, colors: Ints) -> Ints:
    """Returns for each triangle the colour that covers most of its shell."""
    shell = shells_of(triangles)
    a, b, c = (points - points.mean(axis=0))[triangles.T]
    normals = np.cross(b - a, c - a)
    pairs, pair = np.unique(pack(shell, colors), return_inverse=True)
    pair_shell, pair_color = unpack(pairs)
    order = np.lexsort((np.bincount(pair, norms(normals)), pair_shell))
    main = pair_color[order[np.bincount(pair_shell).cumsum() - 1]]
    volumes = np.bincount(shell, (a * normals).sum(axis=1))
    main[volumes < 0] = main[volumes.argmax()]  # a cavity is one only in the part that surrounds it
    return main[shell]
