"""Pieces that differ only in where they stand, as a text's repeated letters do, are filled once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..core.base.cache import key_of
from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.model.outline import Outline
from .piece import ROUNDING, Piece, Pieces

_MOST_TRIED = 8  # a modifier may give each letter a shape of its own, and to compare all would take long

Fill = Mesh | OutlineError | None


def fills_with_repeats(pieces: Pieces, fill_all: Callable[[list[Outline]], Sequence[Fill]]) -> list[Fill]:
    """Returns each piece's fill. `fill_all` is given only one outline of those that are alike."""
    outlines, each = pieces.outlines(), pieces.each
    if pieces.onto or pieces.options.uv == "WORLD":  # a mesh then depends on where it is
        return list(fill_all(outlines))
    originals = _originals(each)
    distinct = sorted(set(originals))
    fills = dict(zip(distinct, fill_all([outlines[k] for k in distinct]), strict=True))
    return [_moved(fills[k], each[k], piece) for k, piece in zip(originals, each, strict=True)]


def _originals(pieces: list[Piece]) -> list[int]:
    """Returns for each piece the index of the one whose fill it takes.

    That is the farthest from the origin, whose mesh allows for the coarsest rounding.
    """
    reach = [float(np.abs(piece.outline.points).max()) for piece in pieces]
    originals, known = list(range(len(pieces))), defaultdict[bytes | None, list[int]](list)
    for index in sorted(originals, key=reach.__getitem__, reverse=True):
        outline, text, place = pieces[index]
        if not text:
            continue
        rings = outline.starts, outline.closed, outline.materials
        alike = known[key_of(text, place[:3, :3], *rings)]
        for other in alike[-_MOST_TRIED:]:
            steps = outline.points - pieces[other].outline.points
            if np.abs(steps - (place - pieces[other].place)[:3, 3]).max() <= ROUNDING * reach[other]:
                originals[index] = other
                break
        else:
            alike.append(index)
    return originals


def _moved(fill: Fill, original: Piece, piece: Piece) -> Fill:
    if piece is original or not isinstance(fill, Mesh):
        return fill
    return replace(fill, vertices=fill.vertices + (piece.place - original.place)[:3, 3])
