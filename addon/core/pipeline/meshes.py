"""The second half of the pipeline: a figure into the meshes of its shapes and their objects."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import partial

from ..base.progress import Progress, no_progress, step_of
from ..batching import around_faults, mesh_batches
from ..heights import HeightOptions, with_thicknesses
from ..model.checks import (
    no_area_error,
    shrunk_away_error,
)
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.options import Options
from ..reshape import ReshapeOptions, by_object, reshaped
from ..wrap import WrapOptions, charted, flat_faces, remembered, wrapped
from .batch import Found, batch_meshes

Meshes = dict[int, Mesh]
"""The meshes of one shape, by the object of its labels. One that is reshaped away is missing."""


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
    figure = reshaped(given, options.read(ReshapeOptions))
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


def _wrapped_meshes(figure: Figure, options: Options, progress: Progress) -> Found:
    """Returns the meshes of a reshaped figure of one shape, on that shape's target."""
    wrap = options.read(WrapOptions)
    figure, footing = charted(figure, wrap)
    is_refined = bool(options.max_edge or options.min_angle or options.inflate)
    built = replace(options, faces=flat_faces(options.faces, is_refined))
    flat = remembered(figure, built, partial(_flat_meshes, figure, built, progress))
    return {key: wrapped(mesh, footing, wrap) for key, mesh in flat.items()}


def _flat_meshes(figure: Figure, options: Options, progress: Progress) -> Found:
    """Returns the meshes of a reshaped figure, on its planes."""
    if options.inflate:  # one cushion spans all the objects, and is cut into them once it has its heights
        return _object_meshes(figure, options, progress)
    objects, owner = by_object(figure)
    try:
        found = _object_meshes(objects, options, progress)
    except OutlineError as error:
        error.index = owner.item(error.index)
        raise
    return {(owner.item(index), number): mesh for (index, number), mesh in found.items()}


def _object_meshes(figure: Figure, options: Options, progress: Progress) -> Found:
    """Returns the meshes of a reshaped figure, once that is taken apart as far as it may be."""
    figure = replace(figure, labels=with_thicknesses(figure.labels, options.read(HeightOptions)))
    meshes: Found = {}
    whole, done = figure.regions.vertices, 0
    for batch, is_cut in mesh_batches(figure, options):
        start, done = done, done + len(batch.regions.tails)
        report = step_of(progress, start / len(figure.regions.tails), done / len(figure.regions.tails))
        for (shape, number), mesh in batch_meshes(batch, whole, options, report).items():
            if (shape, number) in meshes:
                meshes[shape, number].extend(mesh)
            else:
                precision = figure.shapes[shape].outline.points.dtype
                meshes[shape, number] = mesh.compact(precision) if is_cut[shape] else mesh
    return dict(sorted(meshes.items()))
