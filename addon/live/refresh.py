"""One pass of the handlers: check the live objects that an update touched, and rebuild them in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..core.errors import OutlineError
from . import guides, status, wiring
from .dependencies import meshes_upstream
from .outlines import read_request
from .rebuild import rebuild
from .registry import Watch
from .settings import FORMAT_VERSION, is_live, links_of


def refresh(watches: dict[int, Watch], scene: Any, depsgraph: Any) -> None:
    updated = {update.id.original.session_uid for update in depsgraph.updates}
    present = [watch for uid, watch in watches.items() if watch.due or uid in updated]
    pending = _prepare_all(present, watches, scene, depsgraph)
    while pending:
        # A mesh that follows another live mesh waits until that one is rebuilt and evaluated.
        meshes = {watch.obj.data.session_uid for watch in pending}
        ready = [watch for watch in pending if meshes.isdisjoint(watch.upstream)] or list(pending)
        rebuilt = _rebuild_all({watch.obj: pending.pop(watch) for watch in ready}, depsgraph)
        followers = [watch for watch in watches.values() if not rebuilt.isdisjoint(watch.upstream)]
        if followers := [watch for watch in followers if watch not in ready]:
            _evaluate_again(depsgraph)
            pending |= _prepare_all(followers, watches, scene, depsgraph)


def lock_interface(scene: Any) -> None:
    """A render from the window runs the handlers in a thread, and crashes if the viewport draws meanwhile."""
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True


def _prepare_all(
    touched: list[Watch], watches: dict[int, Watch], scene: Any, depsgraph: Any
) -> dict[Watch, list[Any]]:
    """Those that can be rebuilt, each with the objects that it follows."""
    touched = [
        watch for watch in touched if watch.obj.evaluated_get(depsgraph).is_evaluated and is_live(watch.obj)
    ]
    if touched:
        lock_interface(scene.original)
        _separate_meshes(touched, watches)
    prepared: dict[Watch, list[Any]] = {}
    rewired = False
    for watch in touched:
        watch.due, watch.upstream = False, set()
        with _reporting([watch.obj]):
            inputs = _inputs(watch.obj)
            rewired |= _wire(watch, inputs)
            prepared[watch] = inputs
    if rewired:
        _evaluate_again(depsgraph)  # a new input may be hidden, and so not evaluated yet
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
        if followed and link.name != followed.name:
            link.name = followed.name
        if not followed or link.deleted:
            role = "the source" if settings.kind == "FILL" else f"control {position}"
            raise OutlineError(f'{role}, "{link.name}", was deleted' if link.name else f"{role} is not set")
        inputs.append(followed)
    return inputs


def _wire(watch: Watch, inputs: list[Any]) -> bool:
    obj = watch.obj
    try:
        watch.upstream = meshes_upstream(obj, obj.earclip.kind, inputs)
    except OutlineError:
        wiring.connect(obj, [])
        watch.due = True  # with nothing connected, no update will tell us when the cycle is gone
        raise
    rewired = wiring.connect(obj, inputs)
    wiring.keep_placement(obj)
    if obj.earclip.kind == "RADAR":
        guides.lay_out(obj)
    return rewired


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


def _evaluate_again(depsgraph: Any) -> None:
    changed = [update.id.original for update in depsgraph.updates] if depsgraph.mode == "RENDER" else []
    depsgraph.update()
    # That cleared the flags by which a render with persistent data knows what to load again.
    for block in changed:
        block.update_tag()


@contextmanager
def _reporting(objects: list[Any]) -> Iterator[None]:
    """A handler has no caller to raise to, and one object's fault must not stop the others."""
    try:
        yield
    except Exception as error:
        for obj in objects:
            named_after_it = isinstance(error, OutlineError) and error.name == obj.name
            status.report(obj, error.args[0] if named_after_it else str(error) or type(error).__name__)
