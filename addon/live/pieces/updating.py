"""The rebuild of a result whose pieces are objects. Only those whose own shape has changed are filled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core.base.progress import Progress
from ...core.base.vectors import box_of
from ...core.model.checks import listed
from ...core.model.errors import OutlineError
from ...core.model.mesh import Mesh
from ...core.model.outline import Outline
from ...pieces.meshes import local_mesh, local_points
from ...pieces.objects import add_child, piece_name
from ...pieces.piece import Piece, Pieces
from ...pieces.splitting import check_count
from .. import edits, targets, undoing, wiring
from ..digest import recipe_digest
from ..fills import fills_of_pieces
from ..kinds import Recipe, links_of
from ..settings import is_from_library, notes_of
from ..slots import chosen_materials, give_materials, has_target_slots, materials_changed, note_new_slots
from ..work import note_built
from . import placing, spares
from .changes import is_edited
from .matching import matched
from .records import WHOLE, forget_deleted, objects_of, points_up_to_rounding, reordered


class _Built(NamedTuple):
    """Holds a piece's new mesh, in its source's space, and what is noted of it."""

    fill: Mesh | None
    points: bytes
    digest: str


def note_pieces(
    recipe: Recipe, pieces: Pieces, children: Sequence[Any], fills: Sequence[Mesh | None]
) -> None:
    """Stores the pieces of a new result, whose objects have just been given these fills."""
    for piece, child, fill in zip(pieces.each, children, fills, strict=True):
        record = recipe.obj.earclip.pieces.add()
        _attach(record, child, piece)
        record.split, record.text, record.point_count = recipe.split.by, piece.text, len(piece.outline.points)
        record.points, digest = _digest(record, piece, pieces, recipe)
        child.data.earclip.warning = "\n".join(fill.warnings) if fill else ""
        edits.note_mesh(child, digest)


def update_pieces(recipe: Recipe, pieces: Pieces, progress: Progress) -> tuple[str, ...]:
    """Gives the recipe's object a child for each piece, and returns the warnings. An error changes none."""
    result, stored = recipe.obj, recipe.obj.earclip.pieces
    check_count(pieces)
    forget_deleted(result)
    _check(recipe)
    recipe = replace(recipe, materials=chosen_materials(result, recipe.materials))
    before = list(stored)
    pairs = matched(before, pieces.each, _split_of(recipe))
    found = [None if k is None else before[k] for k, piece in pairs if piece is not None]
    lacks_objects = not all(record and record.object for record in found)
    if lacks_objects and is_from_library(result):
        raise OutlineError(
            "it needs more pieces, and a library's object cannot have any added; make it local"
        )
    built, edited = _built(recipe, pieces, found, progress)
    materials = (
        _shared_materials(result, before, found) if lacks_objects and not recipe.options.merges else []
    )

    undoing.note_change()
    records = reordered(stored, [pair.record for pair in pairs])
    spares.retire([each for each, pair in zip(records, pairs, strict=True) if pair.piece is None], recipe)
    records = [each for each, pair in zip(records, pairs, strict=True) if pair.piece is not None]
    _update_objects(recipe, records, pieces.each, built, materials)
    return _warnings(records, edited)


def _split_of(recipe: Recipe) -> str:
    """Returns the split that the result's children stand for, or `WHOLE` if there is only one child."""
    return recipe.split.by if recipe.split.as_objects else WHOLE


def _update_objects(
    recipe: Recipe, records: list[Any], pieces: list[Piece], built: dict[int, _Built], materials: list[Any]
) -> None:
    """Gives each record an object with its piece's place, name and mesh. New ones get the `materials`."""
    result, frame = recipe.obj, placing.frame_matrix(recipe)
    collections = [] if all(record.object for record in records) else result.users_collection
    for number, (record, piece) in enumerate(zip(records, pieces, strict=True)):
        if record.is_spare:
            spares.reuse(record)
        if is_new := not record.object:
            _attach(record, _new_child(recipe, piece, collections), piece)
        placing.move(record, Matrix(piece.place.tolist()), frame)
        if number in built:
            _write(record, recipe, piece, built[number])
        if is_new:
            give_materials(record.object, materials)
    if not is_from_library(result):
        names = [piece_name(result.name, k, len(pieces), piece.text) for k, piece in enumerate(pieces)]
        placing.rename(records, names)


def _warnings(records: list[Any], edited: list[int]) -> tuple[str, ...]:
    warnings = [record.object.data.earclip.warning for k, record in enumerate(records) if k not in edited]
    if edited:
        names = [records[k].object.name for k in edited]
        warnings.append(f"pieces whose shape you have edited stay as they are: {listed(names)}")
    return tuple(dict.fromkeys(filter(None, warnings)))


def is_in_use(result: Any) -> bool:
    """Returns whether any of a result's pieces is in Edit Mode or Sculpt Mode."""
    return any(child.type == "MESH" and edits.is_in_use(child) for child in objects_of(result))


def _check(recipe: Recipe) -> None:
    result = recipe.obj
    if is_in_use(result):
        raise OutlineError("it waits until its pieces are back in Object Mode")
    if own := {link.object for link in links_of(result.earclip)}.intersection(objects_of(result)):
        raise OutlineError(f'"{own.pop().name}" is one of its own pieces, so it cannot follow that')


def _built(
    recipe: Recipe, pieces: Pieces, records: list[Any], progress: Progress
) -> tuple[dict[int, _Built], list[int]]:
    """Returns the new meshes by the numbers of their pieces, and the numbers of those left as edited."""
    all_are_due = not recipe.split.makes_objects or targets.has_moved(recipe.onto, notes_of(recipe.obj))
    due, edited = {}, []
    for number, (record, piece) in enumerate(zip(records, pieces.each, strict=True)):
        child, (points, digest) = record and record.object, _digest(record, piece, pieces, recipe)
        is_same = child and child.type == "MESH" and digest == edits.noted_digests(child.data).recipe
        is_same = is_same and record.text == piece.text and not all_are_due
        if is_same and not (child.data.polygons and materials_changed(child, recipe.materials)):
            continue
        if is_edited(child):
            edited.append(number)
        else:
            due[number] = points, digest
    fills = fills_of_pieces(recipe, pieces._replace(each=[pieces.each[k] for k in due]), progress)
    return {k: _Built(fill, *due[k]) for k, fill in zip(due, fills, strict=True)}, edited


def _digest(record: Any, piece: Piece, pieces: Pieces, recipe: Recipe) -> tuple[bytes, str]:
    """Returns a piece's points round its origin, and the digest of all that its mesh is built from."""
    outline, place = piece.outline, piece.place
    points = local_points(place, outline.points)
    if pieces.onto and pieces.onto.whole is not None:  # whose size shapes the chart
        points = np.vstack([points, box_of(pieces.onto.whole)])
    if recipe.onto or pieces.options.uv == "WORLD":  # its mesh then depends on where it is
        points = np.vstack([points, place[:3].T])
    steady = points_up_to_rounding(record, points, place) if record else points.astype(np.float32).tobytes()
    is_turned = outline.fronts is not None and bool((outline.fronts @ place[:3, 2] < 0).any())
    rest = recipe_digest(replace(outline, points=points[:0, :0], fronts=None), recipe.options)
    return steady, edits.sha1(steady, f"{rest} {is_turned} {recipe.onto and recipe.onto.digest}".encode())


def recipe_of_piece(recipe: Recipe, child: Any, piece: Piece) -> Recipe:
    """Returns the recipe of one piece's object, by which the user's work on its mesh is transferred."""
    outline: Outline = piece.outline
    if not recipe.onto:  # on a target, that goes by where it lay flat
        outline = replace(outline, points=local_points(piece.place, outline.points))
    return replace(recipe, obj=child, outline=outline, frame=None)


def _write(record: Any, recipe: Recipe, piece: Piece, built: _Built) -> None:
    child, fill = record.object, built.fill
    record.split, record.text, record.point_count = _split_of(recipe), piece.text, len(piece.outline.points)
    spares.rewrite(
        record, recipe_of_piece(recipe, child, piece), fill and local_mesh(fill, piece.place), built.digest
    )
    record.points, child.data.earclip.warning = built.points, "\n".join(fill.warnings) if fill else ""


def _new_child(recipe: Recipe, piece: Piece, collections: list[Any]) -> Any:
    """Returns an object for a piece, with its source's materials and an empty mesh."""
    child: Any = bpy.data.objects.new("Piece", bpy.data.meshes.new("Piece"))
    add_child(recipe.obj, child, piece.place, collections)
    for material in recipe.materials:
        child.data.materials.append(material)
    note_new_slots(child, recipe.materials, 0)
    note_built(Recipe(child, None, recipe.options), {}, {}, {})
    edits.note_mesh(child)
    return child


def _attach(record: Any, child: Any, piece: Piece) -> None:
    """Points a record at the new object of its piece."""
    record.object, record.name, record.has_own_materials = child, child.name, False
    placing.note_place(record, Matrix(piece.place.tolist()))
    wiring.add_modifier(child)


def _shared_materials(result: Any, before: list[Any], found: list[Any]) -> list[Any]:
    """Returns the materials for a new piece: those that all the others have, or else the result's own."""
    records = [
        each for each in (*found, *(each for each in before if not each.is_spare)) if each and each.object
    ]
    children = {each.object for each in records if not has_target_slots(each.object)}
    shown = {tuple(slot.material for slot in child.material_slots) for child in children}
    # One red letter sets no rule. But a picture's material is nowhere else.
    is_rule = len(children) > 1 or result.earclip.source.object.type == "EMPTY"
    if len(shown) == 1 and (is_rule or records[0].split == WHOLE):
        return [*shown.pop()]
    return [] if has_target_slots(result) else [slot.material for slot in result.material_slots]
