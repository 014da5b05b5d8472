"""Which letter each ring of a text's outline belongs to, and where each letter's baseline is."""

from __future__ import annotations

import unicodedata
from itertools import pairwise
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.base.arrays import Bools, Floats, Ints
from ..core.model.outline import Outline
from .modified_text import through_modifiers
from .stand_ins import stand_ins

_UNDERLINE = 1000  # what Blender adds to the character index of an underline
_ROUNDING = 1e-6  # of a text's largest coordinate: a few steps of float32
_SPACING_MARKS = (
    "\u0e33\u0eb3\uff9e\uff9f"  # Thai, Lao and kana signs that Unicode calls letters, yet joins on
)
_last_typed: tuple[str, bytes] = ("", b"")


class Letters(NamedTuple):
    """Holds the letters of a text in reading order. A letter is a character with its combining marks."""

    of_polyline: Ints  # the letter that each polyline of the outline belongs to
    is_underline: Bools  # (polylines,)
    texts: list[str]
    word: Ints  # (letters,) never decreasing
    line: Ints  # (letters,) never decreasing
    places: Floats  # (letters, 4, 4) with the origin on the baseline, X along it, and Y up


def read_letters(obj: Any, outline: Outline, depsgraph: bpy.types.Depsgraph | None = None) -> Letters:
    """Returns the letters of a text, whose `outline` is not empty. A handler passes its depsgraph."""
    if depsgraph is not None:
        return _letters(obj.evaluated_get(depsgraph), outline, depsgraph)
    with stand_ins([obj]) as (readable,):
        return read_letters(readable, outline, bpy.context.evaluated_depsgraph_get())


def _letters(obj: Any, outline: Outline, depsgraph: Any) -> Letters:
    body = _body(obj, outline)
    try:
        splines = [each for each in obj.to_curve(depsgraph).splines if each.point_count_u]
        is_underline = np.array([each.type == "POLY" for each in splines])
        index = np.array([each.character_index for each in splines])
        character = index - _UNDERLINE * is_underline
        body = body.ljust(character.max() + 1)
        of_spline, spans = _clusters(body, character, is_underline)
        order = np.lexsort((is_underline, of_spline))
        samples = order[of_spline[order].searchsorted(np.arange(len(spans)))].tolist()
        knots = np.array([_first_knot(splines[sample]) for sample in samples])
    finally:
        obj.to_curve_clear()
    between = [body[end:start] for (_, end), (start, _) in pairwise(spans)]
    starts_line = np.array([True, *("\n" in text for text in between)])
    places = _places(obj, depsgraph, samples, knots)
    if not obj.data.follow_curve:
        starts_line = _levelled(places, starts_line, _ROUNDING * float(np.abs(outline.points).max()))
    starts_word = starts_line | [True, *(any(map(str.isspace, text)) for text in between)]
    texts = [body[start:end].strip() for start, end in spans]
    word, line = starts_word.cumsum() - 1, starts_line.cumsum() - 1

    if (found := through_modifiers(obj, depsgraph, index, of_spline, places)) is None:
        return Letters(of_spline, is_underline, texts, word, line, places)
    copy, spline, places = found
    copy, spline, copies = copy[: len(outline.starts) - 1], spline[: len(outline.starts) - 1], len(places)
    word, line = ((each + (each[-1] + 1) * np.arange(copies)[:, None]).ravel() for each in (word, line))
    of_polyline = of_spline[spline] + copy * len(texts)
    return Letters(of_polyline, is_underline[spline], texts * copies, word, line, places.reshape(-1, 4, 4))


def _body(obj: Any, outline: Outline) -> str:
    """Returns the characters of an evaluated text. In Edit Mode its `body` lags until it is asked for."""
    global _last_typed
    original = obj.original
    if original.mode != "EDIT":
        return str(obj.data.body)
    # Asking starts another update, so it is done once for each outline.
    if _last_typed != (original.data.body, shape := outline.points.tobytes()):
        original.update_from_editmode()
        _last_typed = original.data.body, shape
    return str(original.data.body)


def _clusters(body: str, character: Ints, is_underline: Bools) -> tuple[Ints, list[tuple[int, int]]]:
    """Returns the letter of each spline, and where each letter begins and ends in the body.

    The underline of a space goes with the letter before it, or with the next if it begins a line.
    """
    is_mark = np.array(
        [unicodedata.category(each).startswith("M") or each in _SPACING_MARKS for each in body]
    )
    is_mark[1:] &= ~np.array([each.isspace() for each in body])[:-1]
    base = np.maximum.accumulate(np.where(is_mark, 0, np.arange(len(body))))
    starts = np.unique(base[character if is_underline.all() else character[~is_underline]])
    before = (starts.searchsorted(character, "right") - 1).clip(min=0)
    after = starts.searchsorted(character).clip(max=len(starts) - 1)
    line = np.cumsum([each == "\n" for each in body])
    letter = np.where(line[starts[before]] == line[character], before, after)
    return letter, list(zip(starts.tolist(), base.searchsorted(starts, "right").tolist(), strict=True))


def _first_knot(spline: Any) -> tuple[float, float]:
    x, y = (spline.bezier_points if spline.type == "BEZIER" else spline.points)[0].co[:2]
    return x, y


def _places(obj: Any, depsgraph: Any, samples: list[int], knots: Floats) -> Floats:
    """Returns each letter's place, from the first knot of one of its splines, which are the `samples`.

    Blender does not tell where a baseline is. But in any layout, shear moves a point along its baseline by
    its height above it, and Offset Y moves it square to that.
    """
    text = obj.data

    def steps(setting: str, change: float) -> Floats:
        """Returns how far the knots move for each unit of a setting. Only the evaluated copy is changed."""
        before = getattr(text, setting)
        try:
            setattr(text, setting, before + change)
            splines = [each for each in obj.to_curve(depsgraph).splines if each.point_count_u]
            moved: Floats = (np.array([_first_knot(splines[k]) for k in samples]) - knots) / change
            return moved
        finally:
            setattr(text, setting, before)
            obj.to_curve_clear()

    up = np.tile([0.0, 1.0], (len(knots), 1))
    if text.follow_curve:
        rising = steps("offset_y", text.size)
        lengths = np.linalg.norm(rising, axis=1, keepdims=True)
        np.divide(rising, lengths, out=up, where=lengths > 0)
    right = up @ [[0, -1], [1, 0]]
    heights = (steps("shear", -1 if text.shear > 0 else 1) * right).sum(
        axis=1, keepdims=True
    )  # its limit is 1
    places = np.tile(np.eye(4), (len(knots), 1, 1))
    places[:, :2, 0], places[:, :2, 1], places[:, :2, 3] = right, up, knots - up * heights
    return places


def _levelled(places: Floats, starts_line: Bools, rounding: float) -> Bools:
    """Returns which letters start a line, wrapped ones too. Gives each line's places one exact height."""
    heights = places[:, 1, 3]
    starts_line = starts_line.copy()
    starts_line[1:] |= np.abs(np.diff(heights)) > 4 * rounding
    firsts = heights[starts_line]
    places[:, 1, 3] = np.where(np.abs(firsts) > rounding, firsts, 0)[starts_line.cumsum() - 1]
    return starts_line
