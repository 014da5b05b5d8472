"""Refuses a text that is too long to fill before Blender evaluates it, which can take minutes."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..core.model.memory import check_outline_size
from ..core.model.options import Options
from ..scene.attributes import column
from . import curve, modifiers
from .source import check_size

_SAMPLE = 250  # letters, which Blender outlines in about 20 ms
_LONG = 4 * _SAMPLE  # a shorter text is evaluated nearly as soon as its sample
_MARGIN = 1.2  # for the sample's error: a text that is nearer to a limit is evaluated, and counted exactly
_STYLES = ("use_bold", "use_italic", "use_small_caps")  # each may pick another glyph


def check_text_size(obj: Any, options: Options) -> None:
    """Refuses a long text that clearly has more points than a fill with these options can take."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    may_lose_letters = obj.data.overflow == "TRUNCATE" or modifiers.working(obj)
    if len(obj.data.body) < _LONG or may_lose_letters:
        return
    points = _estimated_points(obj.data)
    if _refusal(int(points / _MARGIN), options) and (error := _refusal(points, options)):
        raise error


def _refusal(points: int, options: Options) -> OutlineError | None:
    try:
        check_size(points)
        check_outline_size(points, options)
    except OutlineError as error:
        return error
    return None


def _estimated_points(text: Any) -> int:
    """Returns about how many points the text's outline has, from a temporary copy of some letters."""
    body = text.body
    # Spread evenly over the sorted letters, a sample has the right share of each, whatever the text repeats.
    order = np.array(list(body)).argsort(kind="stable")
    chosen = order[(2 * np.arange(_SAMPLE) + 1) * len(body) // (2 * _SAMPLE)]
    sample: Any = bpy.data.objects.new(text.name, text.copy())
    try:
        sample.data.body = "".join(body[index] for index in chosen)
        for style in _STYLES:
            flags = column(text.body_format, style, np.bool_).take(chosen, mode="clip")
            sample.data.body_format.foreach_set(style, flags.tolist())
        curve.strip(sample)
        wire = sample.to_mesh()
        return len(wire.vertices) * len(body) // _SAMPLE if wire else 0
    finally:
        bpy.data.batch_remove([sample, sample.data])
