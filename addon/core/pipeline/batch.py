"""The stages that build one batch of a reshaped figure on its planes."""

from __future__ import annotations

from functools import partial

from ..base.arrays import where
from ..base.cache import cached
from ..base.progress import Progress
from ..finish import FinishOptions, finished, placed
from ..heights import HeightOptions, cut_into_objects, height_field, off_the_back, with_plates
from ..inflate import Cushion, CushionOptions, Graded, InflateOptions, cushion_of, for_cushion, inflated
from ..meshing import MeshOptions, in_quads, in_quads_alone, triangulated, with_faces
from ..model.caps import Caps, Triangles
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.options import Options
from ..model.vertices import Vertices

ObjectMeshes = dict[tuple[int, int], Mesh]  # by the index of a shape, and the number of its object


def batch_meshes(figure: Figure, whole: Vertices, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of one batch. `whole` has the vertices of all the batches."""
    is_all_quads = options.faces == "ALL_QUADS"
    stages = options.read(HeightOptions), options.read(MeshOptions), options.read(CushionOptions)
    triangles, lifted, cushion = cached(_lifted, figure, whole, *stages, progress=progress)
    progress(0.6)
    if cushion is not None:
        lifted = off_the_back(inflated(lifted, cushion, options.read(InflateOptions)), options.base)
    if options.base:
        is_refined = bool(options.max_edge or options.min_angle or is_all_quads)
        solids = with_plates(lifted, figure.labels, options.read(HeightOptions), is_refined)
    else:
        if options.inflate and figure.labels.object.any():
            lifted, triangles = cut_into_objects(lifted, triangles, figure.labels)
        solids = [lifted]
    solids = [with_faces(caps, triangles, options.faces) for caps in solids]
    progress(0.8)
    built = finished(solids, figure, whole, options.read(FinishOptions))
    return placed(in_quads_alone(built, options.read(MeshOptions)) if is_all_quads else built, figure)


def _lifted(
    figure: Figure,
    whole: Vertices,
    heights: HeightOptions,
    meshing: MeshOptions,
    cushions: CushionOptions,
    progress: Progress,
) -> tuple[Triangles, Caps, Cushion | None]:
    """Returns a batch's triangles, their lifted caps, and any cushion for them at an `inflate` of 1.

    It does not read the value of `inflate`, so the cache keeps the costly solve when that changes.
    """
    regions, labels, points = figure.regions, figure.labels, figure.points
    graded: Graded | None = None
    if meshing.faces == "ALL_QUADS":
        # Its own loop cuts keep to `max_edge`, so the bevel needs no contours for that.
        field_of = partial(height_field, labels=labels, options=heights._replace(max_edge=0.0))
        progress(0.3)
        triangles, lifted = in_quads(regions, labels, points, meshing, field_of)
    else:
        field, loose = height_field(regions, labels, heights), points.vertices.take(where(points.is_inner))
        progress(0.3)
        triangles = triangulated(regions, field.edges, loose, labels, meshing)
        lifted = field.lift(triangles.front)
        if meshing.inflates:
            triangles, graded = for_cushion(triangles, lifted, regions, loose, whole, cushions)
            lifted = field.lift(triangles.front)
    return triangles, lifted, cushion_of(lifted, regions, graded, cushions) if meshing.inflates else None
