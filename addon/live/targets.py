"""The targets of live fills, each read again only after Blender has evaluated its geometry anew.

While its faces stay the same a target keeps its `TargetMesh`, and with it all that the core has worked out.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.target import TargetMesh
from ..scene.target import TargetObject
from ..sources import world_matrices
from ..sources.target import read_target

_ROUNDING = 4 * 2.0**-23  # of a number's size: what a few products of float32 matrices leave


class Onto(NamedTuple):
    """Holds the target of a recipe, and where the recipe's outlines stand."""

    target: TargetObject
    digest: str  # of all in the target that the result takes, but for its place
    matrices: Floats  # (outlines, 4, 4) into the world
    names: list[str]  # of the objects that have these

    def placement(self) -> tuple[Floats, Floats]:
        """Returns numbers that stay the same while all moves as one, and how far rounding may put them off.

        They are the dot products of the axes of an outline and the target, with each other and with the
        step between their origins.
        """
        both = np.concatenate(np.broadcast_arrays(self.matrices[:, :3], self.target.to_world[:3]), axis=2)
        axes, origins = both[..., [0, 1, 2, 4, 5, 6]], both[..., [3, 7]]
        lengths, far = np.linalg.norm(axes, axis=1), np.linalg.norm(origins, axis=1).sum(axis=1)
        products = axes.transpose(0, 2, 1) @ np.concatenate([axes, np.diff(origins)], axis=2)
        return products, _ROUNDING * lengths[..., None] * np.column_stack([lengths, far])[:, None]


@dataclass
class _Reading:
    """Holds a target as it was last read. It refers to nothing of Blender's, so it outlasts an undo."""

    target: TargetObject
    faces_digest: str
    merged_digest: str  # with its attributes, if those were read
    current_in: int | None  # the address of the depsgraph that it is known to be true for


_readings: dict[int, _Reading] = {}  # by session_uid


def read(obj: Any, merges: bool, outlines: list[Any], depsgraph: Any) -> Onto:
    """Returns the target as the depsgraph has it, under outlines that stand where these objects do."""
    evaluated, reading = obj.evaluated_get(depsgraph), _readings.get(obj.session_uid)
    to_world = np.array(evaluated.matrix_world, np.float64)
    is_sound = np.isfinite(to_world).all() and np.linalg.det(
        to_world
    )  # or else the reader says what is wrong
    is_current = reading and reading.current_in == depsgraph.as_pointer()
    if reading and is_current and is_sound and (reading.merged_digest or not merges):
        slots = tuple(slot.material and slot.material.original for slot in evaluated.material_slots)
        target = replace(reading.target, name=obj.name, to_world=to_world, slots=slots)
    else:
        _readings.pop(obj.session_uid, None)
        target = read_target(obj, merges, depsgraph)
        if reading and _are_same(reading.target.mesh, target.mesh):
            target, digest = replace(target, mesh=reading.target.mesh), reading.faces_digest
        else:
            digest = _digest([target.mesh.points, target.mesh.corners, target.mesh.face_starts])
        merged_digest = _digest([digest, target.layers]) if merges else ""
        is_own = np.array_equal(target.to_world, to_world)  # an instance's place takes a search to find
        reading = _Reading(replace(target, slots=()), digest, merged_digest, depsgraph.as_pointer() * is_own)
        _readings[obj.session_uid] = reading
    digest = reading.merged_digest if merges else reading.faces_digest
    return Onto(target, digest, world_matrices(outlines, depsgraph), [each.name for each in outlines])


def has_moved(onto: Onto | None, notes: Any) -> bool:
    """Returns whether the outlines have moved against their target since the rebuild in a mesh's `notes`."""
    if not onto:
        return False
    (now, rounding), noted = onto.placement(), np.array(json.loads(notes.placement or "[]"))
    return noted.shape != now.shape or not (np.abs(now - noted) <= rounding).all()


def note_placement(onto: Onto | None, notes: Any) -> None:
    """Notes how the outlines of a rebuild stood to their target."""
    notes.placement = json.dumps(onto.placement()[0].tolist()) if onto else ""


def note_updates(depsgraph: Any) -> None:
    """Marks the targets whose geometry this evaluation has made anew. It must hear of every evaluation."""
    for update in depsgraph.updates if _readings else ():
        if update.is_updated_geometry and (reading := _readings.get(update.id.original.session_uid)):
            reading.current_in = None


def mark_stale(*_: Any) -> None:
    """Makes every target be read again, and compared, when it is next needed."""
    for reading in _readings.values():
        reading.current_in = None


def keep_only(wanted: Container[int]) -> None:
    """Lets go of all targets but those with these session_uids."""
    for uid in [uid for uid in _readings if uid not in wanted]:
        del _readings[uid]


def _are_same(one: TargetMesh, other: TargetMesh) -> bool:
    names = ("points", "corners", "face_starts")
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in names)


def _digest(value: Any) -> str:
    """Returns the SHA-1 digest of arrays and plain values, nested in lists, tuples and dictionaries."""
    digest = hashlib.sha1(usedforsecurity=False)

    def add(array: Any) -> Any:
        digest.update(np.ascontiguousarray(array).data)
        return array.shape

    digest.update(json.dumps(value, default=add, sort_keys=True).encode())
    return digest.hexdigest()
