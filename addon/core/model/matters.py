"""The conditions under which an option has an effect, and so is not greyed out.

Their `values` are an operator, live settings or `Options`. Only an importer's have the import settings.
"""

from __future__ import annotations

from typing import Any


def is_on_target(values: Any) -> bool:
    """Returns whether the result is put on a target."""
    return bool(getattr(values, "onto", None) or getattr(values, "has_target", False))


def is_merged(values: Any) -> bool:
    """Returns whether the result and its target become one mesh."""
    return is_on_target(values) and bool(values.merge or (values.relief != "EMBOSS" and not values.base))


def moves_sideways(values: Any) -> bool:
    """Returns whether any step moves the outline's edges sideways, and so has corners to join."""
    of_a_file = getattr(values, "line_width", 0)
    sloped = values.bevel or values.roof_pitch or values.draft
    return bool(values.offset or values.stroke or sloped or (values.base and values.base_margin) or of_a_file)


def has_walls(values: Any) -> bool:
    """Returns whether a thickness is given, as an option or by a file's steps or heights."""
    return bool(values.thickness or getattr(values, "step", 0) or getattr(values, "height_from", ""))


def is_solid(values: Any) -> bool:
    """Returns whether the result is a solid, and not a sheet."""
    return bool(has_walls(values) or values.bevel or values.roof_pitch or values.inflate or values.base)
