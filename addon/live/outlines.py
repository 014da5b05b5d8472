"""The outline and options that a live object asks for, at the depsgraph's frame."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Material
from mathutils import Matrix

from ..core.arrays import Floats
from ..core.errors import NoAreaError, OutlineError
from ..core.options import Options
from ..core.outline import Outline
from ..sources import Source, read_objects
from ..ui.options import options_of
from . import selection
from .radar import radar_outline
from .settings import FEWEST_CORNERS
from .side import facing

_IDENTITY = np.eye(3)


@dataclass
class Request:
    obj: Any
    outline: Outline | None  # None when it has shrunk to nothing
    options: Options
    materials: tuple[Material | None, ...] = ()
    warnings: tuple[str, ...] = ()


def read_request(obj: Any, inputs: list[Any], depsgraph: Depsgraph | None) -> Request:
    """Raises ValueError for what cannot be filled. Only a radar chart can do without a depsgraph."""
    evaluated = obj.evaluated_get(depsgraph) if depsgraph else obj
    settings = evaluated.earclip
    request = Request(obj, None, options_of(settings))
    try:
        if settings.kind == "RADAR":
            values, labels = [axis.value for axis in settings.axes], [axis.name for axis in settings.axes]
            request.outline = radar_outline(values, labels, settings.radius, settings.maximum)
        elif settings.kind == "POLYGON":
            controls = [control.evaluated_get(depsgraph) for control in inputs]
            request.outline = _through_controls(evaluated, controls, obj.data.earclip)
        else:
            source = _of_source(obj, inputs[0], depsgraph)
            request = Request(obj, source.outline, request.options, source.materials, source.warnings)
    except NoAreaError:
        pass
    return request


def _through_controls(polygon: Any, controls: list[Any], build: Any) -> Outline:
    if len(controls) < FEWEST_CORNERS:
        raise OutlineError(f"a polygon needs {FEWEST_CORNERS} or more controls, not {len(controls)}")
    points = np.array([x for control in controls for x in control.matrix_world.translation[:]]).reshape(-1, 3)
    _check_finite(points, controls)
    to_local = _IDENTITY
    if polygon.matrix_world != Matrix():
        matrix = np.array(polygon.matrix_world)
        _check_finite(matrix.reshape(1, -1), [polygon])
        to_local = np.linalg.pinv(matrix[:3, :3])  # an animation may scale the polygon to zero
        points = (points - matrix[:3, 3]) @ to_local.T
    outline = Outline(points.astype(np.float32), np.array([0, len(points)]), always_project=True)

    first = controls[0]
    rig = None
    if first.parent and all(control.parent == first.parent for control in controls):
        rig = to_local @ np.array((first.matrix_world @ first.matrix_basis.inverted_safe()).to_3x3())
    _keep_side(outline, facing(outline, build, rig))
    return outline


def _check_finite(rows: Floats, objects: list[Any]) -> None:
    if not (finite := np.isfinite(rows)).all():
        at_fault = objects[finite.all(axis=1).argmin()]
        raise OutlineError(f'the position of "{at_fault.name}" is NaN or infinite')


def _of_source(obj: Any, source: Any, depsgraph: Any) -> Source:
    if obj.earclip.selection:
        read = selection.read(source, obj.earclip.selection, depsgraph)
    else:
        (found,) = read_objects([source], depsgraph)
        if isinstance(found, OutlineError):
            raise found
        read = found
    outline = read.outline
    if outline.sides is None or not outline.sides.any():  # faces bring their own
        _keep_side(outline, facing(outline, obj.data.earclip))
    return read


def _keep_side(outline: Outline, side: Floats | None) -> None:
    if side is not None:
        outline.sides = side[None].repeat(len(outline.starts) - 1, axis=0)
