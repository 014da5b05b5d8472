"""Fills the outlines of a .blend file.

The file is opened, not appended from, so that its scene, frame and modifiers are as saved. The
results leave it through a small library file, since the next input replaces what is open.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.pipeline import Meshes, figures_of, meshes_of
from ..filling import FillPlan, without_errors
from ..formats.colors import Color
from ..formats.model import Model
from ..formats.placement import Placement
from ..scene.model import new_objects
from ..scene.names import plain_name
from ..scene.selection import color_of
from ..scene.units import metres_per_unit
from ..sources import SOURCE_TYPES, read_objects, world_matrices
from .arguments import Arguments

_RESULTS = "Earclip results"  # their collection, and the property that holds the name of each
_NAMES_SHOWN = 10  # enough to spot a misspelling, in a message of one line


def fill_blend(
    path: Path, options: Options, arguments: Arguments, format: str, library: Path
) -> tuple[Model, Options]:
    """Returns the model of the file's outlines, each named as its source, and writes it to `library`.

    It also returns the options, with the lengths of a preset fitted to the file.
    """
    bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    objects, warnings = _chosen(arguments)
    matrices = _world_matrices(objects)
    sources = without_errors(objects, read_objects(objects, options))
    outlines, settings = [source.outline for source in sources], arguments.blend_settings
    own_unit = metres_per_unit(bpy.context.scene)
    true_scale = own_unit / arguments.metres_per_unit if arguments.unit else 1.0
    if settings.mirror:
        matrices[:, 0] *= -1
    side, scale = _place(outlines, matrices, settings.placement, true_scale)
    plan = FillPlan(arguments.preset.scaled(options, side * own_unit, side * scale))
    model = plan.model
    model.name, model.warnings, model.library = path.stem, warnings, library
    if not arguments.unit and own_unit != 1 and settings.keep_size:
        if format == "3mf":  # which is always true to size
            matrices[:, :3] *= own_unit
        else:
            model.notes.append(f"its Unit Scale of {own_unit:g} is not applied; --unit gives its true size")
    made = without_errors(objects, [*_fills(outlines, plan.options, by_material=format == "3mf")])
    names = []
    for obj, source, fills, matrix in zip(objects, sources, made, matrices, strict=True):
        for fill in fills.values():
            plan.add(obj, source, fill)
            model.objects[-1].transform = matrix
            names.append(obj.name + " base" * bool(fill.is_base is not None and fill.is_base.all()))
    model.warnings = list(dict.fromkeys(model.warnings))
    collection = bpy.data.collections.new(_RESULTS)
    with new_objects(model) as results:
        for result, each, name in zip(results, model.objects, names, strict=True):
            result[_RESULTS] = each.name = name  # which it cannot take while its source is there
            # Materials and images go when the file is closed.
            each.materials = [slot if isinstance(slot, Color) else color_of(slot) for slot in each.materials]
            each.picture = None
            collection.objects.link(result)
    bpy.data.libraries.write(str(library), {collection}, path_remap="ABSOLUTE")
    return model, plan.options


def _fills(outlines: list[Outline], options: Options, by_material: bool) -> Iterator[Meshes | OutlineError]:
    """Yields each outline's one mesh, or else a mesh for its base and one for each of its materials."""
    for figure in figures_of(outlines, options):
        labels = figure.labels._replace(object=figure.labels.material + 1) if by_material else figure.labels
        yield from meshes_of(replace(figure, labels=labels), options)


def append_objects(library: Path) -> None:
    """Adds what `fill_blend` wrote to the open scene."""
    data: Any = bpy.data
    with data.libraries.load(str(library)) as (_, wanted):
        wanted.collections = [_RESULTS]
    (collection,) = wanted.collections
    for obj in collection.objects:
        obj.name = obj.data.name = plain_name(obj.pop(_RESULTS))
        data.scenes[0].collection.objects.link(obj)
    data.batch_remove([collection, *(known for known in data.libraries if Path(known.filepath) == library)])


def _chosen(arguments: Arguments) -> tuple[list[Any], list[str]]:
    """Returns the objects to fill, and warnings about those left out. A named one may be hidden."""
    scene: Any = bpy.context.scene
    if not (arguments.object or arguments.collection):
        outlines = [obj for obj in scene.objects if obj.visible_get() and _is_outline(obj)]
        if not outlines:
            raise OutlineError("nothing to fill: its scene shows no outline; name an object with --object")
        return outlines, []
    objects = [_named(bpy.data.objects, "object", name) for name in arguments.object]
    warnings = []
    for name in arguments.collection:
        members = _named(bpy.data.collections, "collection", name).all_objects
        if not any(map(_is_outline, members)):
            raise OutlineError(f'nothing to fill: the collection "{name}" holds no outline')
        objects += filter(_is_outline, members)
        warnings += [
            f'"{obj.name}": a mesh with faces is left out, unless --object names it'
            for obj in members
            if obj.type == "MESH" and not _is_outline(obj) and obj.name not in arguments.object
        ]
    return list(dict.fromkeys(objects)), warnings


def _is_outline(obj: Any) -> bool:
    """Returns whether the object is one to fill. A mesh that has faces is taken for a finished model."""
    return obj.type in SOURCE_TYPES and not (obj.type == "MESH" and len(obj.data.polygons))


def _named(datablocks: Any, kind: str, name: str) -> Any:
    if name in datablocks:
        return datablocks[name]
    names = [f'"{known.name}"' for known in datablocks]
    shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
    raise OutlineError(f'it has no {kind} named "{name}"' + (f", only {shown}" if names else ""))


def _world_matrices(objects: Sequence[Any]) -> Any:
    """Returns the (objects, 4, 4) matrices. It shows the objects, as Blender works out no others'."""
    scene: Any = bpy.context.scene
    for obj in objects:
        if not obj.visible_get():
            obj.hide_viewport = False
            if obj.name not in scene.collection.objects:
                scene.collection.objects.link(obj)
    return world_matrices(objects, bpy.context.evaluated_depsgraph_get())


def _place(
    outlines: list[Outline], matrices: Any, placement: Placement, true_scale: float
) -> tuple[float, float]:
    """Returns the longest side of the outlines, and the scale by which it resizes and moves them as a whole.

    That comes before the fill, so thickness is not resized.
    """
    points = np.concatenate(
        [
            outline.points @ matrix[:3, :3].T + matrix[:3, 3]
            for outline, matrix in zip(outlines, matrices, strict=True)
        ]
    )
    if not (len(points) and np.isfinite(points).all()):  # the core says what is wrong, and where
        return 1.0, 1.0
    anchor, scale = placement.fit(points, true_scale)
    matrices[:, :3, 3] = (matrices[:, :3, 3] - anchor) * scale
    for outline in outlines:
        outline.points = outline.points * np.float32(scale)
    return float(np.ptp(points, axis=0).max()) or 1.0, scale
