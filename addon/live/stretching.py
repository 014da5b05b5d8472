"""The quick rebuild of a live mesh whose faces stay: only its vertices and the UVs of its walls move."""

from __future__ import annotations

import weakref
from typing import Any

from ..core.base.cache import key_of
from ..core.base.vectors import in_3d
from ..core.model.mesh import Mesh
from ..scene.attributes import write_attribute
from .cache import CACHE
from .edits import noted_digests
from .kinds import Recipe
from .layers import NORMALS, SHAPE_KEY, UV
from .slots import materials_changed
from .work import is_as_noted, note_moved, worked_layers


def note_originals(mesh: Any, fill: Mesh | None) -> None:
    """Notes what the mesh was written from, once it has its digests. That is not stored in the file."""
    if fill and fill.originals:
        CACHE.put(_key(mesh, fill), [weakref.ref(each) for each in fill.originals])


def stretch(recipe: Recipe, fill: Mesh | None) -> bool:
    """Gives the recipe's object this fill by moving its vertices and UVs. Returns False if it cannot."""
    obj, mesh = recipe.obj, recipe.obj.data
    if not (fill and fill.originals) or mesh.library or mesh.override_library or mesh.shape_keys:
        return False
    written = CACHE.get(_key(mesh, fill)) or ()
    if tuple(each() for each in written) != fill.originals or materials_changed(obj, recipe.materials):
        return False
    # Work on these depends on where the vertices are, and further UV maps start as copies of Earclip's.
    is_tied = any(key.startswith((UV, NORMALS, SHAPE_KEY)) for key in worked_layers(obj))
    if is_tied or len(mesh.uv_layers) != (fill.uvs is not None) or not is_as_noted(obj):
        return False
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", in_3d(fill.vertices))
    mesh.vertices[0].co = mesh.vertices[0].co  # or Blender 4.2 keeps the old bounds
    if fill.uvs is not None:
        write_attribute(mesh, mesh.uv_layers[0].name, "FLOAT2", "CORNER", fill.uvs)
    mesh.update()
    note_moved(recipe, fill)
    return True


def _key(mesh: Any, fill: Mesh) -> bytes:
    """Returns a key for the mesh as it is noted, and for what a fill has besides its originals' arrays."""
    added = fill.materials, fill.parts, fill.is_base, fill.pieces, fill.pivots
    return key_of("written", mesh.session_uid, noted_digests(mesh)[1:], added) or b""
