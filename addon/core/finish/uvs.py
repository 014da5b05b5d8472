"""Texture coordinates, as complex numbers. Every patch has one scale, for its caps and its walls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, changes, where
from ..model.vertices import Vertices


class Layout(NamedTuple):
    front: XY  # (v,)
    tile: Floats  # (v,) the length that one texture tile covers
    width: Floats  # (v,) the back cap mirrors u about half of this


def lay_out(vertices: Vertices, mode: str) -> Layout | None:
    """The UVs of the front, for a value of the `uv` option."""
    xy, planes = vertices.xy, vertices.planes
    if mode == "NONE":
        return None
    if mode == "WORLD":
        # Tiles count from the object's origin, so that they line up between shapes in one plane.
        origin = (planes.origin * (planes.right + 1j * planes.up)).sum(axis=1)
        return Layout(xy + origin[vertices.patch], np.ones(len(xy)), np.zeros(len(xy)))

    firsts = where(changes(vertices.patch))
    counts = np.append(firsts[1:], len(xy)) - firsts
    front = np.empty_like(xy)
    front.real = xy.real - np.minimum.reduceat(xy.real, firsts).repeat(counts)
    front.imag = xy.imag - np.minimum.reduceat(xy.imag, firsts).repeat(counts)
    width = np.maximum.reduceat(front.real, firsts)
    size = np.maximum(width, np.maximum.reduceat(front.imag, firsts))
    tile = size.repeat(counts)
    front.real /= tile
    front.imag /= tile
    return Layout(front, tile, (width / size).repeat(counts))
