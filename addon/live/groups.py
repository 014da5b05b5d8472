"""The vertex groups that a live mesh marks, which the user may have renamed since the last build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..scene.marks import GROUPS


def present_names(noted: list[str], now: list[str]) -> list[str]:
    """Returns the present name for each noted one. It was renamed if a new name stands in its place."""
    return [
        now[index] if name not in now and index < len(now) and now[index] not in noted else name
        for index, name in enumerate(noted)
    ]


def marked_groups(obj: Any) -> list[str]:
    """Returns the present name for each of `GROUPS`."""
    noted = obj.data.earclip.vertex_groups
    now = present_names([each.name for each in noted], obj.vertex_groups.keys())
    names = {each.mark: name for each, name in zip(noted, now, strict=True)}
    return [names.get(mark, mark) for mark in GROUPS]


def note_groups(obj: Any, marked: Sequence[str] = GROUPS) -> None:
    """Note the object's groups, of which the `marked` stand for `GROUPS`."""
    noted, marks = obj.data.earclip.vertex_groups, dict(zip(marked, GROUPS, strict=True))
    noted.clear()
    for group in obj.vertex_groups:
        each = noted.add()
        each.name, each.mark = group.name, marks.get(group.name, "")
