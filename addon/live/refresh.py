"""One pass of the handlers: check the live objects that an update touched, and rebuild them in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..core.errors import OutlineError
from . import guides, status, wiring
from .dependencies import meshes_in, upstream
from .outlines import read_request
from .rebuild import rebuild
from .registry import Watch
from .settings import FORMAT_VERSION, is_live, links_of


def refresh(watches: dict[int, Watch], scene: Any, depsgraph: Any) -> None:
    if depsgraph.id_type_updated("SCENE"):  # as it is whenever any object's dependencies change
        for watch in watches.values():
            watch.inputs = None
            if _is_in(depsgraph, watch):
                lock_interface(scene.original)
            else:
                watch.absent = True
    updated = {update.id for update in depsgraph.updates}
    touched = [w for w in watches.values() if w.due or w.obj.evaluated_get(depsgraph) in updated]
    pending = _prepare_all(touched, watches, depsgraph)
    done: set[Watch] = set()
    while pending:
        # A mesh that follows another live mesh waits until that one is rebuilt and evaluated.
        meshes = {watch.obj.data.session_uid for watch in pending}
        ready = [watch for watch in pending if meshes.isdisjoint(watch.upstream)] or list(pending)
        rebuilt = _rebuild_all({watch.obj: pending.pop(watch) for watch in ready}, depsgraph)
        done.update(ready)
        followers = [watch for watch in watches.values() if not rebuilt.isdisjoint(watch.upstream)]
        if followers := [watch for watch in followers if watch not in done]:
            depsgraph.update()
            pending |= _prepare_all(followers, watches, depsgraph)


def lock_interface(scene: Any) -> None:
    """A render from the window runs the handlers in a thread, and crashes if the viewport draws meanwhile."""
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True


def _is_in(depsgraph: Any, watch: Watch) -> bool:
    return bool(watch.obj.evaluated_get(depsgraph).is_evaluated) and is_live(watch.obj)


def _prepare_all(touched: list[Watch], watches: dict[int, Watch], depsgraph: Any) -> dict[Watch, list[Any]]:
    """Those that can be rebuilt, each with the objects that it follows."""
    touched = [watch for watch in touched if _is_in(depsgraph, watch)]
    _separate_meshes(touched, watches)
    prepared: dict[Watch, list[Any]] = {}
    outdated = False
    for watch in touched:
        obj, watch.due = watch.obj, False
        with _reporting([obj]):
            inputs = _inputs(obj)
            if inputs != watch.inputs:
                outdated |= _wire(watch, inputs)
            wiring.keep_placement(obj)
            if obj.earclip.kind == "RADAR":
                guides.lay_out(obj)
            prepared[watch] = inputs
    if outdated:
        depsgraph.update()  # a new input may be hidden, and so not evaluated yet
    return prepared


def _separate_meshes(touched: list[Watch], watches: dict[int, Watch]) -> None:
    """Linked duplicates have settings of their own, so they cannot share a mesh."""
    if sharing := [watch.obj for watch in touched if watch.obj.data.users > 1]:
        users = Counter(watch.obj.data for watch in watches.values())
        for obj in sorted(sharing, key=lambda obj: -obj.session_uid):
            if users[obj.data] > 1:
                users[obj.data] -= 1
                obj.data = obj.data.copy()


def _inputs(obj: Any) -> list[Any]:
    settings = obj.earclip
    if settings.version > FORMAT_VERSION:
        raise OutlineError(f"it was saved by a newer Earclip, in format {settings.version}")
    inputs = []
    for position, link in enumerate(links_of(settings), start=1):
        followed = link.object
        if not followed or link.deleted:
            role = "the source" if settings.kind == "FILL" else f"control {position}"
            raise OutlineError(f'{role}, "{link.name}", was deleted' if link.name else f"{role} is not set")
        if link.name != (name := followed.name):
            link.name = name
        inputs.append(followed)
    return inputs


def _wire(watch: Watch, inputs: list[Any]) -> bool:
    """Returns whether the depsgraph is now out of date."""
    obj, watch.inputs, watch.upstream = watch.obj, None, set()
    try:
        parts = upstream(obj, obj.earclip.kind, inputs)
    except OutlineError:
        wiring.connect(obj, [])
        watch.due = True  # with nothing connected, no update will tell us when the cycle is gone
        raise
    outdated = wiring.connect(obj, inputs)
    if outdated or watch.absent:
        outdated |= wiring.animate_hidden({other for other, _ in parts})
    watch.inputs, watch.upstream, watch.absent = inputs, meshes_in(parts), False
    return outdated


def _rebuild_all(inputs_of: dict[Any, list[Any]], depsgraph: Any) -> set[int]:
    """Returns the session_uid of each mesh that changed."""
    requests = []
    for obj, inputs in inputs_of.items():
        with _reporting([obj]):
            if obj.data.is_editmode or obj.mode == "SCULPT":
                raise OutlineError("it waits until it is back in Object Mode")
            if obj.data.shape_keys:
                raise OutlineError("a rebuild would lose its shape keys; put them on what it follows")
            requests.append(read_request(obj, inputs, depsgraph))
            status.clear(obj)
    rebuilt = set()
    with _reporting([request.obj for request in requests]):
        for obj, error in rebuild(requests):
            if error:
                status.report(obj, str(error))
                continue
            rebuilt.add(obj.data.session_uid)
            if warning := obj.data.earclip.warning:
                status.log(obj, f"is filled in part: {warning}")
    return rebuilt


@contextmanager
def _reporting(objects: list[Any]) -> Iterator[None]:
    """A handler has no caller to raise to, and one object's fault must not stop the others."""
    try:
        yield
    except Exception as error:
        for obj in objects:
            named_after_it = isinstance(error, OutlineError) and error.name == obj.name
            status.report(obj, error.args[0] if named_after_it else str(error) or type(error).__name__)
