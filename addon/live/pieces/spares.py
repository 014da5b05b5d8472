"""The objects whose pieces are gone. One that the user has changed waits, out of sight, for another piece."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ...core.model.mesh import Mesh
from ...pieces.objects import piece_name
from .. import edits, undoing
from ..kinds import Recipe
from ..settings import is_from_library, is_live
from ..slots import slots_changed
from ..writing import write
from .changes import is_edited, untouched
from .placing import rename
from .records import remove_pieces

_untidy: set[int] = set()  # by session_uid, the results that have new spares


def rewrite(record: Any, recipe: Recipe, fill: Mesh | None, digest: str = edits.NO_RECIPE) -> None:
    """Replaces the mesh of a piece, after noting whether the user has changed its materials."""
    child = record.object
    record.has_own_materials |= slots_changed(child)
    if child.data.users > 1:
        child.data = child.data.copy()
    write(recipe, fill, digest)


def retire(records: Sequence[Any], recipe: Recipe) -> None:
    """Turns these records into spares. Each one's mesh is emptied or, if it was edited, hidden."""
    for record in (records := [record for record in records if not record.is_spare]):
        record.is_spare = True
        _untidy.add(recipe.obj.session_uid)
        undoing.note_change()
        if is_edited(child := record.object):
            child.hide_viewport = child.hide_render = True
        elif child:
            rewrite(record, Recipe(child, None, recipe.options), None)
    if not is_from_library(recipe.obj):
        rename(records, [piece_name(recipe.obj.name, None, 0, record.text) for record in records])


def reuse(record: Any) -> None:
    """Makes a spare stand for a piece again."""
    record.is_spare = False
    if is_edited(child := record.object):
        child.hide_viewport = child.hide_render = False


def tidy(results: Iterable[Any], view_layer: Any) -> None:
    """Deletes the spares of live `results` that the user has not changed. No render may be using them."""
    for result in results if _untidy else ():
        if result.session_uid in _untidy and is_live(result) and not is_from_library(result):
            _untidy.remove(result.session_uid)
            records = result.earclip.pieces
            spares = [record for record in records if record.is_spare and record.object]
            if unwanted := [record.object for record in untouched(result, spares)]:
                if view_layer.objects.active in unwanted and result.name in view_layer.objects:
                    view_layer.objects.active = result  # or the panel that it was retyped in would close
                remove_pieces(unwanted)
            _drop_empty(records)


def _drop_empty(records: Any) -> None:
    """Removes the spares without an object, but for those that hold the position of one after them."""
    is_holding = False
    for index, record in reversed(list(enumerate(records))):
        is_holding = record.is_spare and (is_holding or bool(record.object))
        if record.is_spare and not is_holding:
            records.remove(index)
