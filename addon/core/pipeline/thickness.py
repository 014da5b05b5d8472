"""The way to a new thickness without a new build: the cached solids only have their fronts moved."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ..base.cache import active_cache, cached, key_of
from ..base.progress import Progress
from ..finish import Extrusion, extrusion_of, thickened
from ..heights import HeightOptions
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.options import Options
from .batch import ObjectMeshes
from .texts import with_texts_as_glyphs

_THINNEST = 1e-3  # of the coordinates, for a wall, or of the thickness, for a bevel: far over their rounding
_MOST_STRETCH = 8  # of a wall. Normals are stored in frames that turn a little with its diagonals


def at_any_thickness(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a reshaped figure, from those of an earlier thickness if they are cached."""
    if active_cache().limit and _only_has_walls_to_stretch(figure, options):
        built = _as_built(options)
        with suppress(OutlineError):  # which would name the wrong thickness
            if _only_has_walls_to_stretch(figure, built):
                solids = cached(_extrusions, figure, built, progress=progress)
                precision = [shape.outline.points.dtype for shape in figure.shapes]
                more = options.thickness - built.thickness
                if solids:
                    return {key: thickened(each, more, precision[key[0]]) for key, each in solids.items()}
    return cached(with_texts_as_glyphs, figure, options, progress=progress)


def _only_has_walls_to_stretch(figure: Figure, options: Options) -> bool:
    heights, planes = options.read(HeightOptions), figure.planes
    return bool(
        heights.wall > _THINNEST * np.abs(figure.regions.vertices.points).max() / _MOST_STRETCH
        and not 0 < heights.least_thickness < _THINNEST * options.thickness
        and options.faces != "ALL_QUADS"
        and np.isnan(figure.labels.thickness).all()
        and not figure.labels.floor.any()
        and np.bincount(planes.shape).max() == 1
        and np.count_nonzero(planes.normal) == len(planes.shape)
    )


def _as_built(options: Options) -> Options:
    """Returns the options with the thickness that they were last built at, unless that is too far off."""
    cache, key = active_cache(), key_of("thickness", vars(options) | {"thickness": 0}) or b""
    built: Options | None = cache.get(key)
    walls = [each.read(HeightOptions).wall for each in (options, built or options)]
    if built is None or max(walls) > _MOST_STRETCH * min(walls):
        cache.put(key, built := options)
    return built


def _extrusions(figure: Figure, options: Options, progress: Progress) -> dict[tuple[int, int], Extrusion]:
    """Returns the figure's solids as extrusions, or none if any is not one."""
    meshes = with_texts_as_glyphs(figure, options, progress)
    solids = {key: solid for key, mesh in meshes.items() if (solid := extrusion_of(mesh))}
    return solids if len(solids) == len(meshes) else {}
