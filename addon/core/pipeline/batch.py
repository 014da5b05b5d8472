"""The stages that build one batch of a reshaped figure on its planes."""

from __future__ import annotations

from functools import partial

from ..base.arrays import where
from ..base.progress import Progress
from ..finish import FinishOptions, finished, placed
from ..heights import HeightOptions, cut_into_objects, height_field, off_the_back, with_plates
from ..inflate import Graded, InflateOptions, cushion_of, for_cushion, inflated
from ..meshing import MeshOptions, in_quads, in_quads_alone, triangulated, with_faces
from ..model.caps import Caps, Triangles
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.options import Options
from ..model.vertices import Vertices

Found = dict[tuple[int, int], Mesh]  # by shape and object


def batch_meshes(figure: Figure, whole: Vertices, options: Options, progress: Progress) -> Found:
    """Returns the meshes of one batch. `whole` has the vertices of all the batches."""
    is_all_quads = options.faces == "ALL_QUADS"
    if is_all_quads:
        (triangles, lifted), graded = _in_quads(figure, options, progress), None
    else:
        triangles, lifted, graded = _in_triangles(figure, whole, options, progress)
    progress(0.6)
    if options.inflate:
        cushion = cushion_of(lifted, figure.regions, graded, options.read(InflateOptions))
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


def _in_triangles(
    figure: Figure, whole: Vertices, options: Options, progress: Progress
) -> tuple[Triangles, Caps, Graded | None]:
    """Returns a batch's triangles, their caps before any cushion, and any mesh of the cushion's own."""
    regions, labels, points = figure.regions, figure.labels, figure.points
    heights = height_field(regions, labels, options.read(HeightOptions))
    progress(0.3)
    loose = points.vertices.take(where(points.is_inner))
    triangles = triangulated(regions, heights.edges, loose, labels, options.read(MeshOptions))
    lifted = heights.lift(triangles.front)
    if not options.inflate:
        return triangles, lifted, None
    triangles, graded = for_cushion(triangles, lifted, regions, loose, whole, options.read(InflateOptions))
    return triangles, heights.lift(triangles.front), graded


def _in_quads(figure: Figure, options: Options, progress: Progress) -> tuple[Triangles, Caps]:
    """Returns a batch's triangles, of which each two make a quad, and their caps before any cushion."""
    # Its own loop cuts keep to `max_edge`, so the bevel needs no contours for that.
    heights = options.read(HeightOptions)._replace(max_edge=0.0)
    field_of = partial(height_field, labels=figure.labels, options=heights)
    progress(0.3)
    return in_quads(figure.regions, figure.labels, figure.points, options.read(MeshOptions), field_of)
