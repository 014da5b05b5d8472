"""The second half of the pipeline: a figure into the meshes of its shapes and their objects."""

from __future__ import annotations

from collections import defaultdict
from copy import copy
from dataclasses import replace
from functools import partial

from ..base.cache import active_cache, cached
from ..base.progress import Progress, no_progress
from ..batching import around_faults
from ..model.checks import no_area_error, shrunk_away_error
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.options import Options
from ..reshape import ReshapeOptions, reshaped
from ..wrap import WrapOptions, charted, flat_faces, wrapped
from .batch import ObjectMeshes
from .thickness import at_any_thickness

Meshes = dict[int, Mesh]
"""The meshes of one shape, by object number (`Labels.object`). An object with no area left is missing."""


def meshes_of(
    figure: Figure, options: Options, progress: Progress = no_progress
) -> list[Meshes | OutlineError]:
    """Returns the meshes of each of the figure's shapes, or the reason why it has none."""
    results: list[Meshes | OutlineError] = []
    # Each shape has its own place on a target.
    for batch in [figure[k : k + 1] for k in range(len(figure))] if options.has_target else [figure]:
        for found in around_faults(partial(_meshes, options, progress), batch):
            results += [found] if isinstance(found, OutlineError) else found
    progress(1.0)
    return results


def _meshes(options: Options, progress: Progress, given: Figure) -> list[Meshes | OutlineError]:
    """Returns `meshes_of` a batch, but raises the error of a shape that a stage refuses."""
    figure = replace(cached(reshaped, given.bare(), options.read(ReshapeOptions)), shapes=given.shapes)
    build = _wrapped_meshes if options.has_target else _flat_meshes
    meshes: defaultdict[int, Meshes] = defaultdict(dict)
    if len(figure.regions.tails):
        for (shape, number), mesh in build(figure, options, progress).items():
            warnings = figure.warnings.get(shape, ()) + mesh.warnings
            meshes[shape][number] = given.shapes[shape].delivered(mesh, warnings)
    had_area = set(given.regions.shapes().tolist()) if options.offset < 0 else set()
    return [
        meshes.get(index)
        or shape.error
        or (shrunk_away_error(options.offset) if index in had_area else no_area_error(shape))
        for index, shape in enumerate(given.shapes)
    ]


def _wrapped_meshes(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a reshaped figure of one shape, on that shape's target."""
    wrap = options.read(WrapOptions)
    figure, footing = charted(figure, wrap)
    is_refined = bool(options.max_edge or options.min_angle or options.inflate)
    flat = _flat_meshes(figure, replace(options, faces=flat_faces(options.faces, is_refined)), progress)
    return {key: wrapped(mesh, footing, wrap) for key, mesh in flat.items()}


def _flat_meshes(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a reshaped figure on its planes.

    The caller may set their fields, but must not write into their arrays, which the cache may hold too.
    """
    meshes = at_any_thickness(figure.bare(), options, progress)
    if active_cache().limit:
        meshes = {key: copy(mesh) for key, mesh in meshes.items()}
    for mesh in meshes.values():  # only copying and thickening read these
        mesh.tops = mesh.uv_rates = mesh.uv_layouts = None
    return meshes
