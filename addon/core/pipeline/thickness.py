"""The fast path for a new thickness: the fronts of cached solids are moved, and nothing is built again."""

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

# The least height of a wall as a share of the coordinates, and of a bevel as a share of the thickness.
# Near their rounding, a fresh build might give other faces.
_THINNEST = 1e-3
# The most that a wall's height is scaled by. Blender stores custom normals relative to the faces round a
# vertex, and those turn a little with the wall's diagonals.
_MOST_STRETCH = 8


def at_any_thickness(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a reshaped figure, from those of an earlier thickness if they are cached."""
    if active_cache().limit and _only_has_walls_to_stretch(figure, options):
        built = _as_built(options)
        with suppress(OutlineError):  # it would name the earlier thickness; the plain route names this one
            if _only_has_walls_to_stretch(figure, built):
                solids = cached(_extrusions, figure, built, progress=progress)
                precision = [shape.outline.points.dtype for shape in figure.shapes]
                more = options.thickness - built.thickness
                if solids:
                    return {key: thickened(each, more, precision[key[0]]) for key, each in solids.items()}
    return cached(with_texts_as_glyphs, figure, options, progress=progress)


def _only_has_walls_to_stretch(figure: Figure, options: Options) -> bool:
    """Returns whether the thickness decides nothing but the height of the walls.

    Each shape must also lie on one plane whose normal is an axis, so that only one coordinate moves.
    """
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
    """Returns the options with the thickness of their last real build.

    If there was none, or its walls were too unlike these, it notes and returns the options as they are.
    """
    cache, key = active_cache(), key_of("thickness", vars(options) | {"thickness": 0}) or b""
    built: Options | None = cache.get(key)
    walls = [each.read(HeightOptions).wall for each in (options, built or options)]
    if built is None or max(walls) > _MOST_STRETCH * min(walls):
        cache.put(key, built := options)
    return built


def _extrusions(figure: Figure, options: Options, progress: Progress) -> dict[tuple[int, int], Extrusion]:
    """Returns the figure's solids as extrusions, or an empty dict if one of them cannot be stretched."""
    meshes = with_texts_as_glyphs(figure, options, progress)
    solids = {key: solid for key, mesh in meshes.items() if (solid := extrusion_of(mesh))}
    return solids if len(solids) == len(meshes) else {}
