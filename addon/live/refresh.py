"""One pass of the handlers: check the live objects that an update touched, and rebuild them in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import Any

import bpy

from ..core.base.progress import no_progress
from ..core.model.errors import OutlineError
from ..scene.progress import progress_indicator
from . import carrying, edits, migration, reveal, status, wiring
from .dependencies import SHAPE, upstream
from .imports.paths import rebase
from .imports.rebuild import rebuild_imports
from .imports.sharing import share
from .kinds import kind_of, links_of, read_recipe
from .pieces import copies
from .pieces.records import objects_of
from .pieces.updating import is_in_use
from .rebuild import rebuild
from .registry import Watch
from .settings import FORMAT_VERSION, TargetLink, has_target, is_from_library, is_import, is_live, notes_of


def refresh(watches: dict[int, Watch], scene: Any, depsgraph: Any) -> None:
    """Rebuilds the live meshes that an update has touched, each after those that it follows."""
    # A scene counts as updated whenever its selection or any object's dependencies change.
    if scene_changed := depsgraph.id_type_updated("SCENE"):
        for watch in watches.values():
            watch.inputs = None
            if _is_in(depsgraph, watch):
                wiring.lock_interface(scene.original)
            else:
                watch.absent = True
    all_due = all(watch.due for watch in watches.values())
    updated = set() if all_due else {update.id for update in depsgraph.updates}
    touched = [w for w in watches.values() if w.due or w.obj.evaluated_get(depsgraph) in updated]
    parts = share([watch.obj for watch in touched], depsgraph)
    touched = list(dict.fromkeys([*touched, *(watches[obj.session_uid] for obj in parts)]))
    if depsgraph.mode == "VIEWPORT":
        rebase((watch.obj for watch in touched), bpy.data.filepath)
        for watch in watches.values() if scene_changed else touched:
            reveal.update(watch.obj, depsgraph.view_layer)
            with _reporting([watch.obj]):
                carrying.update(watch.obj)
    pending = _prepare_all(touched, watches, depsgraph)
    done: set[Watch] = set()
    while pending:
        # A mesh that follows another live mesh waits until that one is rebuilt and evaluated.
        meshes = {mesh for watch in pending for mesh in _meshes_of(watch.obj)}
        ready = [watch for watch in pending if meshes.isdisjoint(watch.upstream)] or list(pending)
        changed = _rebuild_all({watch.obj: pending.pop(watch) for watch in ready}, depsgraph)
        done.update(ready)
        for watch in ready:  # a new mesh is among the next updates, so they need not be searched for it
            # Nor does any update tell a result that one of its pieces has left Edit Mode.
            watch.due = watch.obj in changed or bool(watch.obj.earclip.problem and is_in_use(watch.obj))
            if watch.obj in changed and watch.target and depsgraph.mode == "VIEWPORT":  # it may have merged
                with _reporting([watch.obj]):
                    carrying.update(watch.obj)
        rebuilt = {mesh for obj in changed for mesh in _meshes_of(obj)}
        followers = [watch for watch in watches.values() if not rebuilt.isdisjoint(watch.upstream)]
        if followers := [watch for watch in followers if watch not in done]:
            depsgraph.update()
            pending |= _prepare_all(followers, watches, depsgraph)


def _meshes_of(obj: Any) -> list[int]:
    """Returns the session_uid of each mesh that a rebuild of a live object may write to."""
    return [each.data.session_uid for each in (obj, *objects_of(obj)) if each.type == "MESH"]


def _is_in(depsgraph: Any, watch: Watch) -> bool:
    return bool(watch.obj.evaluated_get(depsgraph).is_evaluated) and is_live(watch.obj)


def _prepare_all(touched: list[Watch], watches: dict[int, Watch], depsgraph: Any) -> dict[Watch, list[Any]]:
    """Returns the touched objects that can be rebuilt, each with its inputs, once they are wired."""
    touched = [watch for watch in _bake_edited(touched, depsgraph) if _is_in(depsgraph, watch)]
    _separate_meshes(touched, watches)
    prepared: dict[Watch, list[Any]] = {}
    outdated = False
    for watch in touched:
        obj, watch.due = watch.obj, False
        with _reporting([obj]):
            inputs = [link.object for link in links_of(obj.earclip)]
            watch.target = obj.earclip.onto.session_uid if obj.earclip.onto else 0
            if inputs != watch.inputs:
                copies.separate(obj, (other.obj for other in watches.values()))
                _check_links(obj.earclip)
                outdated |= _wire(watch, inputs)
            if wiring.keep_placement(obj) and obj.type == "MESH":
                edits.note_basis(obj)
            kind_of(obj).lay_out(obj)
            prepared[watch] = inputs
    if outdated:
        depsgraph.update()  # a new input may be hidden, and so not evaluated yet
    return prepared


def _bake_edited(touched: list[Watch], depsgraph: Any) -> list[Watch]:
    """Returns the objects that may still be rebuilt, and bakes those whose shape someone has changed."""
    unedited = []
    for watch in touched:
        obj = watch.obj
        if not obj.earclip.version:  # a script has switched it off
            continue
        with _reporting([obj]):
            if obj.earclip.version > FORMAT_VERSION:
                raise OutlineError(f"it was saved by a newer Earclip, in format {obj.earclip.version}")
            if obj.type == "MESH" and not edits.is_in_use(obj):
                migration.upgrade(obj)
            is_intact = obj.type == "MESH" and (edits.is_in_use(obj) or not edits.was_edited(obj))
            if is_intact or obj.type == "EMPTY":
                unedited.append(watch)
            elif is_from_library(obj):
                raise OutlineError("its mesh was edited, and a rebuild would lose that")
            else:
                edits.bake([obj], depsgraph)
                status.report_baked(obj)
    return unedited


def _separate_meshes(touched: list[Watch], watches: dict[int, Watch]) -> None:
    """Gives linked duplicates and library overrides meshes of their own, as their settings may differ."""
    if shared := {
        watch.obj.data for watch in touched if watch.obj.type == "MESH" and watch.obj.data.users > 1
    }:
        sharing = [watch.obj for watch in watches.values() if watch.obj.data in shared]
        users = Counter(obj.data for obj in sharing)
        # The mesh stays with a library's own object, or else with the oldest.
        for obj in sorted(sharing, key=lambda obj: (bool(obj.library), -obj.session_uid)):
            if users[obj.data] > 1:
                users[obj.data] -= 1
                obj.data = obj.data.copy()


def _check_links(settings: Any) -> None:
    """Refuses a missing input, and notes the names of the others."""
    links = links_of(settings)
    for position, link in enumerate(links, start=1):
        followed = link.object
        if not followed or link.deleted:
            noun = kind_of(settings.id_data).role
            role = f"{noun} {position}" if len(links) - has_target(settings) > 1 else f"the {noun}"
            role = "the target" if isinstance(link, TargetLink) else role
            raise OutlineError(f'{role}, "{link.name}", was deleted' if link.name else f"{role} is not set")
        if link.name != (name := followed.name):
            link.name = name


def _wire(watch: Watch, inputs: list[Any]) -> bool:
    """Makes a live object depend on these inputs. Returns whether that leaves the depsgraph out of date."""
    obj, watch.inputs, watch.upstream = watch.obj, None, set()
    follows_shape = kind_of(obj).follows_shape
    try:
        needs = upstream(obj, obj.earclip.kind, inputs)
    except OutlineError:
        wiring.connect(obj, [], follows_shape)
        watch.due = True  # with nothing connected, no update will tell us when the cycle is gone
        raise
    outdated = wiring.connect(obj, inputs, follows_shape)
    if outdated or watch.absent:
        outdated |= wiring.animate_hidden({other for other, _ in needs})
    meshes = {other.data.session_uid for other, aspect in needs if aspect == SHAPE and other.type == "MESH"}
    watch.inputs, watch.upstream, watch.absent = inputs, meshes, False
    return outdated


def _rebuild_all(inputs_of: dict[Any, list[Any]], depsgraph: Any) -> set[Any]:
    """Returns the objects that changed when they were rebuilt from their inputs."""
    recipes, parts = [], []
    for obj, inputs in inputs_of.items():
        with _reporting([obj]):
            if obj.type == "MESH":
                _check_replaceable(obj)
            if is_import(obj):
                parts.append(obj)
            else:
                recipes.append(read_recipe(obj, inputs, depsgraph))
            status.clear(obj)
    rebuilt = set()
    # A render runs in a thread that must not touch the window.
    indicator = progress_indicator(0, 1) if depsgraph.mode == "VIEWPORT" else nullcontext(no_progress)
    with _reporting([*parts, *(recipe.obj for recipe in recipes)]), indicator as progress:
        for obj, error in chain(rebuild(recipes, progress), rebuild_imports(parts, depsgraph, progress)):
            if error:
                status.report(obj, str(error))
                continue
            rebuilt.add(obj)
            if warning := notes_of(obj).warning:
                status.log(obj, f"is filled in part: {warning}")
    for obj, inputs in inputs_of.items():  # only now, as the last good mesh has to stay in its place
        if kind_of(obj).follows_shape and not obj.earclip.problem:
            wiring.take_place(obj, inputs)
    return rebuilt


def _check_replaceable(obj: Any) -> None:
    """Refuses a rebuild while the mesh holds work that it would discard."""
    if edits.is_in_use(obj):
        raise OutlineError("it waits until it is back in Object Mode")
    if obj.data.shape_keys and (obj.data.library or obj.data.override_library):
        raise OutlineError("its shape keys are a library's and cannot follow a rebuild; make it local")
    if any(modifier.type == "MULTIRES" and modifier.total_levels for modifier in obj.modifiers):
        raise OutlineError("a rebuild would lose its Multires levels; bake it, or remove that modifier")


@contextmanager
def _reporting(objects: list[Any]) -> Iterator[None]:
    """Turns an exception into the objects' problem: a handler has no caller, and must go on with the rest."""
    try:
        yield
    except Exception as error:
        for obj in objects:
            named_after_it = isinstance(error, OutlineError) and error.name == obj.name
            status.report(obj, error.args[0] if named_after_it else str(error) or type(error).__name__)
