"""A new fill into a live mesh, with the user's work carried over."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import bmesh

from ..core.model.mesh import Mesh
from ..scene.attributes import vectors
from ..scene.marks import write_marks
from ..scene.mesh import write_mesh
from ..scene.objects import remove_objects
from . import uv_maps
from .groups import marked_groups, note_groups
from .kinds import Recipe
from .layers import SHAPE_KEY, Layers, read_layers
from .slots import fit_slots
from .work import Basis, carry, collect, note_built, restore_colors


def write(recipe: Recipe, fill: Mesh | None) -> None:
    """Replace the mesh of the recipe's object with the fill, or with nothing."""
    obj, mesh, basis = recipe.obj, recipe.obj.data, Basis.of(recipe.outline, recipe.options.thickness)
    work, marked = collect(obj), marked_groups(obj)
    uv_maps.remember(mesh)
    if fill is not None:
        fill = fit_slots(obj, fill, recipe.materials, recipe.operands is not None)
    generated: Layers = {}
    owned: Layers = {}
    offsets: Layers = {}
    with _emptied(obj) as target:
        is_plain = target == obj and not work
        if fill is not None:
            write_mesh(target.data, fill)
            write_marks(target, fill, marked)
            generated = read_layers(target)
            is_plain &= not uv_maps.restore(target.data, mesh.earclip, work.layers if work else ())
            if work:
                owned, offsets = carry(work, target, basis, fill.normal, obj)
    if work and fill is not None:
        restore_colors(work, mesh)
    for block in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        points = vectors(mesh, "position") + offsets.get(SHAPE_KEY + block.name, 0)
        block.data.foreach_set("co", points.ravel())
    note_groups(obj, marked)
    note_built(obj, basis, generated, generated if is_plain or fill is None else read_layers(obj), owned)


@contextmanager
def _emptied(obj: Any) -> Iterator[Any]:
    """Gives an empty object with the vertex groups of `obj`. What is written to it goes to `obj`.

    That is `obj` itself where it can be. But Blender drops bulk writes to a library's mesh and then crashes
    on it, and does not resize shape keys. BMesh does both.
    """
    mesh, active = obj.data, obj.vertex_groups.active_index
    groups = [(group.name, group.lock_weight) for group in obj.vertex_groups]
    if not (mesh.library or mesh.override_library or mesh.shape_keys):
        mesh.clear_geometry()
        _add_groups(obj, groups, active)
        yield obj
        return
    stand_in: Any = bpy.data.objects.new("Earclip", bpy.data.meshes.new("Earclip"))
    carrier = bmesh.new()
    try:
        _add_groups(stand_in, groups, active)
        yield stand_in
        carrier.from_mesh(stand_in.data)
        carrier.to_mesh(mesh)
        _add_groups(obj, [(group.name, group.lock_weight) for group in stand_in.vertex_groups], active)
        mesh.update()
    finally:
        carrier.free()
        remove_objects([stand_in])


def _add_groups(obj: Any, groups: list[tuple[str, bool]], active: int) -> None:
    """Add those of the (name, locked) groups that the object lacks."""
    for name, is_locked in groups[len(obj.vertex_groups) :]:
        obj.vertex_groups.new(name=name).lock_weight = is_locked
    if groups:
        obj.vertex_groups.active_index = active
