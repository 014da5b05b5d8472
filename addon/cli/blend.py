"""Fills the outlines of a .blend file.

The file is opened, not appended from, so that its scene, frame and modifiers are as saved. The
results leave it through a small library file, since the next input replaces what is open.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..core.model.errors import OutlineError
from ..core.model.mesh import Mesh
from ..core.pipeline import fill_outlines
from ..filling import FillPlan, without_errors
from ..formats.placement import Placement
from ..scene.names import plain_name
from ..scene.units import metres_per_unit
from ..sources import SOURCE_TYPES, Source, read_objects
from .arguments import Arguments, ObjectChoice

_CARRIER = "Earclip results"
_NAMES_SHOWN = 10


def fill_blend(path: Path, arguments: Arguments, library: Path) -> tuple[list[Mesh], list[str], list[str]]:
    """Writes an object per outline to `library`, named as its source. Gives the fills, warnings and notes."""
    bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    objects, warnings = _chosen(arguments.choice)
    matrices = _world_matrices(objects)
    sources = [each.for_options(arguments.options) for each in without_errors(objects, read_objects(objects))]
    own_unit, notes = metres_per_unit(bpy.context.scene), []
    if not arguments.unit and own_unit != 1 and not arguments.blend_placement.size:
        notes.append(f"its Unit Scale of {own_unit:g} is not applied; --unit gives its true size")
    _place(
        sources,
        matrices,
        arguments.blend_placement,
        own_unit / arguments.unit.metres if arguments.unit else 1.0,
    )
    fills = without_errors(objects, fill_outlines([source.outline for source in sources], arguments.options))
    batch = FillPlan(objects, arguments.options, live=False, selection=False, sources=sources, fills=[*fills])
    warnings += batch.warnings()
    carrier = bpy.data.collections.new(_CARRIER)
    for result, obj, matrix in zip(batch.create(), objects, matrices, strict=True):
        _stand_alone(result, Matrix(matrix.tolist()))
        result[_CARRIER] = obj.name  # which it cannot take while its source is there
        carrier.objects.link(result)
    bpy.data.libraries.write(str(library), {carrier}, path_remap="ABSOLUTE")
    return fills, warnings, notes


def append_objects(library: Path) -> None:
    """Adds what `fill_blend` wrote to the open scene."""
    data: Any = bpy.data
    with data.libraries.load(str(library)) as (_, wanted):
        wanted.collections = [_CARRIER]
    (carrier,) = wanted.collections
    for obj in carrier.objects:
        obj.name = obj.data.name = plain_name(obj.pop(_CARRIER))
        data.scenes[0].collection.objects.link(obj)
    data.batch_remove([carrier, *(known for known in data.libraries if Path(known.filepath) == library)])


def _chosen(choice: ObjectChoice) -> tuple[list[Any], list[str]]:
    """The objects, and warnings about those left out. What is named is filled even if it is hidden."""
    scene: Any = bpy.context.scene
    if not choice:
        outlines = [obj for obj in scene.objects if obj.visible_get() and _is_outline(obj)]
        if not outlines:
            raise OutlineError("nothing to fill: its scene shows no outline; name an object with --object")
        return outlines, []
    objects = [_named(bpy.data.objects, "object", name) for name in choice.objects]
    warnings = []
    for name in choice.collections:
        members = _named(bpy.data.collections, "collection", name).all_objects
        if not any(map(_is_outline, members)):
            raise OutlineError(f'nothing to fill: the collection "{name}" holds no outline')
        objects += filter(_is_outline, members)
        warnings += [
            f'"{obj.name}": a mesh with faces is left out, unless --object names it'
            for obj in members
            if obj.type == "MESH" and not _is_outline(obj) and obj.name not in choice.objects
        ]
    return list(dict.fromkeys(objects)), warnings


def _is_outline(obj: Any) -> bool:
    """A mesh that has faces is taken for a finished model."""
    return obj.type in SOURCE_TYPES and not (obj.type == "MESH" and len(obj.data.polygons))


def _named(datablocks: Any, kind: str, name: str) -> Any:
    if name in datablocks:
        return datablocks[name]
    names = [f'"{known.name}"' for known in datablocks]
    shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
    raise OutlineError(f'it has no {kind} named "{name}"' + (f", only {shown}" if names else ""))


def _world_matrices(objects: Sequence[Any]) -> Any:
    """(objects, 4, 4). A file does not store them, and Blender works them out only for what it shows."""
    scene: Any = bpy.context.scene
    for obj in objects:
        if not obj.visible_get():
            obj.hide_viewport = False
            if obj.name not in scene.collection.objects:
                scene.collection.objects.link(obj)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return np.array([obj.evaluated_get(depsgraph).matrix_world for obj in objects], np.float64)


def _place(sources: list[Source], matrices: Any, placement: Placement, true_scale: float) -> None:
    """Resizes and moves the outlines as a whole. That comes before the fill, so thickness is not resized."""
    outlines = [source.outline for source in sources]
    points = np.concatenate(
        [
            outline.points @ matrix[:3, :3].T + matrix[:3, 3]
            for outline, matrix in zip(outlines, matrices, strict=True)
        ]
    )
    if len(points) and np.isfinite(points).all():  # else the core says what is wrong, and where
        anchor, scale = placement.fit(points, true_scale)
        matrices[:, :3, 3] = (matrices[:, :3, 3] - anchor) * scale
        for outline in outlines:
            outline.points = outline.points * np.float32(scale)


def _stand_alone(obj: Any, matrix: Matrix) -> None:
    """Without its parent. A shear, which only a parent can give, goes into the mesh."""
    obj.parent = None
    obj.matrix_basis = matrix
    shear = obj.matrix_basis.inverted_safe() @ matrix
    if not np.allclose(np.array(shear.to_3x3()), np.eye(3), atol=1e-5):
        obj.data.transform(shear)
