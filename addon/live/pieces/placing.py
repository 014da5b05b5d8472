"""The place and the name of a piece's object.

One that the user has moved or animated keeps its transform and its keys, which were made at its `home`.
Its parent inverse leads from there to where the piece belongs now.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from .. import undoing
from ..kinds import Recipe, links_of
from ..settings import is_from_library
from ..wiring import CONSTRAINT
from .records import objects_of

_ROUNDING = 1e-5  # of a matrix that has been through a location, three angles and a scale
_NUMBER = re.compile(r"\.[0-9]{3,}\Z")  # Blender appends it to a name that is taken


def frame_matrix(recipe: Recipe) -> Matrix:
    """Returns the matrix that leads from the space of a recipe's source to that of its result."""
    return Matrix() if recipe.frame is None else Matrix(recipe.frame.tolist())


def note_place(record: Any, place: Matrix) -> None:
    """Notes that a record's new object stands at this place."""
    record.place = record.home = place
    record.parent_inverse = record.object.matrix_parent_inverse


def move(record: Any, place: Matrix, frame: Matrix) -> None:
    """Moves a piece to a place in its source's space, from which `frame` leads to its result's."""
    child, home = record.object, record.home.copy()
    if child.parent == record.id_data:
        if child.matrix_parent_inverse != record.parent_inverse:  # the user has parented it anew
            home = child.matrix_parent_inverse.inverted_safe() @ frame @ record.place
        if home != place and not is_animated(child) and _are_close(child.matrix_basis, home):
            child.matrix_basis = home = place
        wanted = frame if home == place else frame @ place @ home.inverted_safe()
        if child.matrix_parent_inverse != wanted:
            child.matrix_parent_inverse = wanted
        record.home, record.parent_inverse = home, wanted
    record.place = place


def note_frame(recipe: Recipe) -> None:
    """Notes a result's transform and its frame, and makes up for an Apply Transform since they were noted.

    That hands the transform to each child. The pieces would get it twice, as the source's is in the frame.
    """
    result, frame = recipe.obj, frame_matrix(recipe)
    settings, basis = result.earclip, result.matrix_basis
    if not settings.carries or (settings.last_basis, settings.last_frame) == (basis, frame):
        return
    if (
        frame.determinant() * basis.determinant()
        and settings.last_frame != frame
        and _are_close(basis @ frame, settings.last_basis @ settings.last_frame)
    ):
        undoing.note_change()
        for record in settings.pieces:
            if (child := record.object) and child.parent == result:
                wanted = frame @ record.place @ record.home.inverted_safe()
                child.matrix_basis = wanted.inverted_safe() @ child.matrix_parent_inverse @ child.matrix_basis
                child.matrix_parent_inverse = record.parent_inverse = wanted
    settings.last_basis, settings.last_frame = basis, frame


def mark_as_moving(result: Any) -> None:
    """Gives the pieces of an animated outline an idle constraint, or Alembic and USD export no motion."""
    inputs = [link.object for link in links_of(result.earclip)]
    blocks = [
        *inputs,
        *(each.data for each in inputs),
        *(getattr(each.data, "shape_keys", None) for each in inputs),
    ]
    if any(getattr(block, "animation_data", None) for block in blocks) and not is_from_library(result):
        for child in objects_of(result):
            if CONSTRAINT not in child.constraints:
                idle = child.constraints.new("LIMIT_SCALE")
                idle.name, idle.enabled, idle.show_expanded = CONSTRAINT, False, False


def is_animated(child: Any) -> bool:
    """Returns whether the user has given a piece keys, drivers or constraints."""
    return bool(child.animation_data or any(each.name != CONSTRAINT for each in child.constraints))


def was_moved(record: Any) -> bool:
    """Returns whether the user has given a piece another transform or parent."""
    return record.object.parent != record.id_data or not _are_close(record.object.matrix_basis, record.home)


def _are_close(one: Matrix, other: Matrix) -> bool:
    return bool(np.allclose(np.array(one), np.array(other), _ROUNDING, _ROUNDING))


def rename(records: Sequence[Any], names: Sequence[str]) -> None:
    """Gives the pieces and their meshes these names, but for those that the user has named."""
    due = [
        (
            record,
            name,
            [each for each in (child, child.data) if not (was_renamed(each, record) or each.library)],
        )
        for record, name in zip(records, names, strict=True)
        if (child := record.object) and record.name != name and not was_renamed(child, record)
    ]
    for _, _, blocks in due:  # out of the way first, as one may be due the name that another still has
        for block in blocks:
            block.name = f"Earclip {block.session_uid}"
    for record, name, blocks in due:
        for block in (record, *blocks):
            block.name = name


def was_renamed(block: Any, record: Any) -> bool:
    """Returns whether the user has named a record's object or mesh."""
    return _NUMBER.sub("", block.name) != _NUMBER.sub("", record.name)
