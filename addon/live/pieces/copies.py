"""Copies of the pieces of a result that was duplicated without its children."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

import bpy

from ..settings import is_from_library
from .records import objects_of


def separate(result: Any, live: Iterable[Any]) -> None:
    """Gives a result a copy of each of its pieces that belongs to another of the `live` objects.

    That is the piece's parent or, if the user has given it another, the oldest that has it.
    """
    strays = [record for record in result.earclip.pieces if record.object and record.object.parent != result]
    if not strays or is_from_library(result):
        return
    others = {other: set(objects_of(other)) for other in live if other != result}
    collections, context = result.users_collection, cast(Any, bpy.context)
    for record in strays:
        piece = record.object
        owners = [other for other, pieces in others.items() if piece in pieces]
        if piece.parent in owners or any(other.session_uid < result.session_uid for other in owners):
            record.object = copy = piece.copy()
            copy.data = piece.data.copy()
            if piece.parent in owners:
                copy.parent, copy.matrix_parent_inverse = result, piece.matrix_parent_inverse
            animation = copy.animation_data
            if animation and animation.action and context.preferences.edit.use_duplicate_action:
                animation.action = animation.action.copy()
            for collection in collections:
                collection.objects.link(copy)
