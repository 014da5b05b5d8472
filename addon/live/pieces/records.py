"""What a live result stores about each of its pieces, in `earclip.pieces`.

A record is a spare if its piece is gone. A spare without an object only holds a position among the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.base.arrays import Floats
from ...pieces.piece import ROUNDING
from ...scene.attributes import column

WHOLE = "NONE"  # the split of a piece that is the whole result


def objects_of(result: Any) -> list[Any]:
    """Returns the objects of a result's pieces, and its spare ones."""
    return [record.object for record in result.earclip.pieces if record.object]


def forget_deleted(result: Any) -> None:
    """Lets go of the objects that the user has deleted, which only takes them out of their collections."""
    collections = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    placed = set(
        np.concatenate([column(each.objects, "session_uid", np.int32) for each in collections]).tolist()
    )
    for record in result.earclip.pieces if result.session_uid in placed else ():
        if (child := record.object) and child.session_uid not in placed:
            record.object = None
            if not child.users:  # or it would keep its name from its successor
                remove_pieces([child])


def remove_pieces(children: Sequence[Any]) -> None:
    """Deletes these objects, and the meshes that only they use."""
    bpy.data.batch_remove([*children, *(child.data for child in children if child.data.users == 1)])


def reordered(records: Any, order: Sequence[int | None]) -> list[Any]:
    """Returns the records, moved into the `order` of their indices. Each None in it adds a new record."""
    present = list(range(len(records)))
    for position, index in enumerate(order):
        if index is None:
            records.add()
            present.append(index := len(present))
        if present[position] != index:
            records.move(found := present.index(index), position)
            present.insert(position, present.pop(found))
    return list(records)


def points_up_to_rounding(record: Any, points: Floats, place: Floats) -> bytes:
    """Returns the bytes of a piece's (n, 3) points, or those in its record if only rounding differs.

    A letter that has moved along its line has the same shape, but not the same last digits.
    """
    noted = np.frombuffer(record.points, np.float32)
    if noted.size == points.size > 0:
        size = np.abs(points).max() + np.abs([place[:3, 3], record.place.translation]).max()
        if np.abs(noted - points.ravel()).max() <= ROUNDING * size:
            return noted.tobytes()
    return points.astype(np.float32).tobytes()
