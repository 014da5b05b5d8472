"""A reshaped figure into meshes on its planes, an object and a batch at a time."""

from __future__ import annotations

from dataclasses import replace

from ..base.progress import Progress, step_of
from ..batching import mesh_batches
from ..heights import HeightOptions, with_thicknesses
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.options import Options
from ..model.vertices import Vertices
from ..reshape import by_object
from .batch import ObjectMeshes, batch_meshes


def object_meshes(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the mesh of each object of each shape."""
    if options.inflate:  # one cushion spans all the objects, and is cut into them once it has its heights
        return built_meshes(figure, figure.regions.vertices, options, progress)
    objects, owner = by_object(figure)
    try:
        found = built_meshes(objects, objects.regions.vertices, options, progress)
    except OutlineError as error:
        error.index = owner.item(error.index)
        raise
    return {(owner.item(index), number): mesh for (index, number), mesh in found.items()}


def built_meshes(figure: Figure, whole: Vertices, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a figure, which is built in batches and not taken apart into more shapes.

    `whole` has the vertices whose extent sets each patch's UV scale and clearance.
    """
    figure = replace(figure, labels=with_thicknesses(figure.labels, options.read(HeightOptions)))
    meshes: ObjectMeshes = {}
    done = 0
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
