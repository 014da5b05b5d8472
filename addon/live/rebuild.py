"""Outlines into live meshes: only those that changed, and in one batch per set of options."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import bmesh
import numpy as np

from ..core import pipeline
from ..core.errors import NoAreaError, OutlineError
from ..core.options import Options
from ..core.outline import Fill, Outline
from ..mesh import write_mesh
from .outlines import Request


def rebuild(requests: Sequence[Request]) -> Iterator[tuple[Any, OutlineError | None]]:
    """Each object whose mesh was out of date, with the error if it had to stay so."""
    batches: dict[Options, list[tuple[Request, Outline, str]]] = {}
    for request in requests:
        digest = _digest(request)
        if _is_built(request.obj.data, digest):
            continue
        if request.outline is None or not len(request.outline.points):
            _write(request, None, digest)
            yield request.obj, None
        else:
            batches.setdefault(request.options, []).append((request, request.outline, digest))

    for options, batch in batches.items():
        fills = pipeline.fill_outlines([outline for _, outline, _ in batch], options)
        for (request, _, digest), fill in zip(batch, fills, strict=True):
            if isinstance(fill, OutlineError) and not isinstance(fill, NoAreaError):
                yield request.obj, fill
            else:
                _write(request, None if isinstance(fill, OutlineError) else fill, digest)
                yield request.obj, None


def _digest(request: Request) -> str:
    digest = hashlib.sha1(repr(request.options).encode(), usedforsecurity=False)
    for part in vars(request.outline).values() if request.outline else ():
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()


def _is_built(mesh: Any, digest: str) -> bool:
    """Apply Transform and Set Origin move the vertices off an outline that has not changed."""
    noted: str = mesh.earclip.digest
    return noted.startswith(digest) and noted == digest + _vertex_digest(mesh)


def _vertex_digest(mesh: Any) -> str:
    positions = np.empty(3 * len(mesh.vertices), np.float32)
    if len(positions):
        mesh.attributes["position"].data.foreach_get("vector", positions)
    return hashlib.sha1(positions.tobytes(), usedforsecurity=False).hexdigest()


def _write(request: Request, fill: Fill | None, digest: str) -> None:
    mesh, groups = request.obj.data, request.obj.vertex_groups
    group_names = groups.keys()
    if fill is None:
        mesh.clear_geometry()
    else:
        (_write_linked if mesh.library or mesh.override_library else write_mesh)(mesh, fill)
        # The slots are the user's now. Only those that new faces need are taken from the source.
        for material in request.materials[len(mesh.materials) : fill.materials.max(initial=0) + 1]:
            mesh.materials.append(material)
    for name in group_names[len(groups) :]:  # they went with the old vertices, but modifiers still name them
        groups.new(name=name)
    mesh.earclip.digest = digest + _vertex_digest(mesh)
    mesh.earclip.warning = "\n".join(request.warnings + fill.warnings) if fill else ""


def _write_linked(mesh: Any, fill: Fill) -> None:
    """Blender silently drops bulk writes to a library's mesh, and then crashes on it. BMesh gets through."""
    local, carrier = bpy.data.meshes.new("Earclip"), bmesh.new()
    try:
        write_mesh(local, fill)
        carrier.from_mesh(local)
        carrier.to_mesh(mesh)
        mesh.update()
    finally:
        carrier.free()
        bpy.data.meshes.remove(local)
