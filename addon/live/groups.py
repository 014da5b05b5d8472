"""The vertex groups that a live mesh marks, which the user may have renamed since the last build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..scene.marks import GROUPS


def marked_groups(obj: Any) -> list[str]:
    """The present name for each of `GROUPS`. A group was renamed if a new name stands in its place."""
    noted, now = obj.data.earclip.vertex_groups, obj.vertex_groups.keys()
    names = {mark: mark for mark in GROUPS}
    for index, each in enumerate(noted):
        if each.mark:
            is_renamed = each.name not in now and index < len(now) and now[index] not in noted
            names[each.mark] = now[index] if is_renamed else each.name
    return list(names.values())


def note_groups(obj: Any, marked: Sequence[str] = GROUPS) -> None:
    """Note the object's groups, of which the `marked` stand for `GROUPS`."""
    noted, marks = obj.data.earclip.vertex_groups, dict(zip(marked, GROUPS, strict=True))
    noted.clear()
    for group in obj.vertex_groups:
        each = noted.add()
        each.name, each.mark = group.name, marks.get(group.name, "")
