"""The letters, the words or the lines of a text."""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats, changes, where
from ..core.model.outline import Outline
from ..sources.letters import Letters
from .piece import Piece, orthonormal_place, under_middle


def text_pieces(outline: Outline, letters: Letters, by: str) -> list[Piece]:
    """Returns a piece for each "LETTER", "WORD" or "LINE", with the stretch of any underline under it."""
    piece_of = {"LETTER": np.arange(len(letters.texts)), "WORD": letters.word, "LINE": letters.line}[by]
    owner = piece_of[letters.of_polyline]
    order = owner.argsort(kind="stable")
    starts_word, pieces = changes(letters.word), []
    for polylines in np.split(order, where(changes(owner[order]))[1:]):
        own = range(*piece_of.searchsorted(owner[polylines[0]] + np.arange(2)))
        text = "".join(" " * int(starts_word[k]) + letters.texts[k] for k in own).strip()
        part = outline.part(polylines)[0]
        is_glyph = ~letters.is_underline[polylines].repeat(np.diff(part.starts))
        middle = _middle_place(letters.places[own.start : own.stop])
        pieces.append(Piece(part, text, under_middle(middle, part.points[is_glyph | ~is_glyph.any()])))
    return pieces


def _middle_place(places: Floats) -> Floats:
    """Returns the place of the letter that is halfway along a row of them, which may be curved."""
    way = np.append(0, np.linalg.norm(np.diff(places[:, :3, 3], axis=0), axis=1).cumsum())
    place: Floats = places[np.abs(way - way[-1] / 2).argmin()]
    return (
        place
        if (place[:3, :3] == np.eye(3)).all()
        else orthonormal_place(place[:3, 0], place[:3, 2], place[:3, 3])
    )
