"""The one route through the core, and the only place that orders its stages.

    figures_of:  outlines -> join -> planes -> arrange -> Figure
    meshes_of:   Figure -> reshape -> heights, meshing -> inflate -> caps -> finish -> place -> wrap -> Mesh

Between the two halves a caller may change the Figure, as combining does, or say what its labels stand for.
Each stage is given only the options that it reads.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from .arrangement import are_even_odd, arranged_figure, drawn_rings
from .base.arrays import where
from .base.progress import Progress, no_progress, step_of
from .batching import around_faults, mesh_batches, outline_batches
from .finish import FinishOptions, finished, placed
from .heights import HeightOptions, height_field, off_the_back, with_plates, with_thicknesses
from .inflate import Graded, InflateOptions, cushion_of, for_cushion, inflated
from .join import join_layer, join_lines, join_operands
from .meshing import MeshOptions, in_quads, in_quads_alone, triangulated, with_faces
from .model.caps import Caps, Triangles
from .model.checks import (
    check_operands,
    check_points,
    no_area_error,
    nothing_combined_error,
    shrunk_away_error,
)
from .model.errors import OutlineError
from .model.figure import Figure
from .model.memory import check_outline_size
from .model.mesh import Mesh
from .model.options import Options
from .model.outline import Joined, LineUse, Outline
from .model.rings import Rings
from .model.vertices import Vertices
from .planes.parallel import flattened
from .planes.patches import find_planes
from .reshape import ReshapeOptions, by_object, combined, reshaped
from .search.copies import cancelled_rings
from .wrap import WrapOptions, charted, flat_faces, remembered, wrapped

Meshes = dict[int, Mesh]
"""The meshes of one shape, by the object of its labels. One that is reshaped away is missing."""

_Found = dict[tuple[int, int], Mesh]  # by shape and object

_FIRST_HALF = 0.2  # about its share of the time, for reports of progress


def fill_outlines(
    outlines: Sequence[Outline], options: Options, progress: Progress = no_progress
) -> list[Mesh | OutlineError]:
    """Returns a mesh or an error for each outline."""
    results: list[Mesh | OutlineError] = []
    for figure in figures_of(outlines, options):
        report = step_of(progress, len(results) / len(outlines), (len(results) + len(figure)) / len(outlines))
        report(_FIRST_HALF)
        for found in meshes_of(figure, options, step_of(report, _FIRST_HALF, 1)):
            if isinstance(found, OutlineError):
                found.index = len(results)
            results.append(found if isinstance(found, OutlineError) else found[0])
    return results


def fill_combined(
    outlines: Sequence[Outline],
    names: Sequence[str],
    combine: str,
    options: Options,
    progress: Progress = no_progress,
) -> Mesh | OutlineError:
    """Returns one mesh of (n, 3) outlines that share a space and their material numbers.

    An error has the index and the name of the outline at fault, or else the first's.
    `Mesh.source` counts the outlines' points end to end.
    """
    try:
        (found,) = meshes_of(_combined_figure(outlines, names, combine, options), options, progress)
    except OutlineError as error:
        found = error
    if isinstance(found, OutlineError):
        found.name = names[found.index]
        return found
    return found[0]


def figures_of(outlines: Sequence[Outline], options: Options) -> Iterator[Figure]:
    """Yields the outlines as figures, in order and a batch at a time. One that is at fault is left empty."""
    for batch in outline_batches(outlines, options):
        shapes = [_joined(outline, options) for outline in outlines[batch]]
        for figure in around_faults(partial(_figure, options), shapes):
            yield Figure.empty([Joined.failed(figure)]) if isinstance(figure, OutlineError) else figure


def joined_layer(layer: Outline, options: Options, is_alone: bool) -> Joined:
    """Returns a layer of a painted outline with its lines joined, as each must be before it is stacked."""
    return join_layer(layer, LineUse.of(options), is_alone, options.fill_rule != "NONZERO")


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


def _joined(outline: Outline, options: Options) -> Joined:
    """Returns the outline with its lines joined, or an empty one with the error."""
    try:
        check_points(outline.points)
        if not outline.paint:  # which may hide most of its points
            check_outline_size(len(outline.points), options)
        if outline.paint or outline.closed is None or outline.closed.all():
            return Joined(outline)
        joined = join_lines(outline, LineUse.of(options))
    except OutlineError as error:
        return Joined.failed(error)
    joined.outline.beside = outline.beside and outline.beside.take(joined.source)
    return joined


def _figure(options: Options, shapes: list[Joined]) -> Figure:
    outlines, use = [shape.outline for shape in shapes], LineUse.of(options)
    given = Rings.of(outlines)
    if not len((rings := drawn_rings(given, use)).shape):
        return Figure.empty(shapes)
    single = np.array([outline.points.dtype == np.float32 for outline in outlines])
    always_project = np.array([outline.always_project for outline in outlines])
    beside = {shape: outline.beside for shape, outline in enumerate(outlines) if outline.beside}
    rings, patch, planes = find_planes(rings, single, always_project, options.flip_normals, beside)
    even_odd = are_even_odd(outlines, options.fill_rule)
    figure = arranged_figure(shapes, replace(rings, patch=patch), planes, even_odd, use, use.strokes_as_drawn)
    labels = figure.labels
    for shape, outline in enumerate(outlines):
        if outline.uvs is not None:
            labels = labels.with_uv_map(shape, outline.points, outline.uvs)
    figure = replace(figure, labels=labels, kept=given.without_area() if use.keep else None)
    return figure if use.stroke else figure.warned(cancelled_rings(rings, outlines, even_odd))


def _combined_figure(
    outlines: Sequence[Outline], names: Sequence[str], combine: str, options: Options
) -> Figure:
    """Returns the figure of one shape. Its operands are joined and arranged on one plane, a patch each."""
    use, unites = LineUse.of(options), combine in ("UNION", "STACK")
    check_operands(outlines, names, combine, options.thickness or options.bevel)
    flat, plane, levels = flattened(outlines, names, options.flip_normals, onto_lowest=combine == "STACK")
    operands = join_operands(flat, names, levels * (combine == "STACK"), use, unites)
    planes = replace(plane.take(0 * operands.first), shape=operands.first)
    even_odd = are_even_odd(outlines, options.fill_rule)
    each = [Joined(outline) for outline in outlines]
    apart = arranged_figure(each, drawn_rings(operands.rings, use), planes, even_odd, use, as_drawn=False)
    heights = options.read(HeightOptions)
    tops = max(heights.thickness, heights.least_thickness) + levels[operands.first] * (combine == "STACK")
    figure = combined(replace(apart, kept=operands.kept), operands.whole, tops, combine, plane)
    if figure.is_empty:
        raise nothing_combined_error(names, combine, operands.whole.warnings)
    cancelled = {} if use.stroke else cancelled_rings(Rings.of(outlines), outlines, even_odd)
    return replace(figure, warnings={0: tuple(f'"{names[k]}": {text}' for k, text in cancelled.items())})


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


def _wrapped_meshes(figure: Figure, options: Options, progress: Progress) -> _Found:
    """Returns the meshes of a reshaped figure of one shape, on that shape's target."""
    wrap = options.read(WrapOptions)
    figure, footing = charted(figure, wrap)
    is_refined = bool(options.max_edge or options.min_angle or options.inflate)
    built = replace(options, faces=flat_faces(options.faces, is_refined))
    flat = remembered(figure, built, partial(_flat_meshes, figure, built, progress))
    return {key: wrapped(mesh, footing, wrap) for key, mesh in flat.items()}


def _flat_meshes(figure: Figure, options: Options, progress: Progress) -> _Found:
    """Returns the meshes of a reshaped figure, on its planes."""
    objects, owner = by_object(figure)
    try:
        found = _object_meshes(objects, options, progress)
    except OutlineError as error:
        error.index = owner.item(error.index)
        raise
    return {(owner.item(index), number): mesh for (index, number), mesh in found.items()}


def _object_meshes(figure: Figure, options: Options, progress: Progress) -> _Found:
    """Returns the meshes of a reshaped figure, once that is taken apart by its objects."""
    figure = replace(figure, labels=with_thicknesses(figure.labels, options.read(HeightOptions)))
    meshes: _Found = {}
    whole, done = figure.regions.vertices, 0
    for batch, is_cut in mesh_batches(figure, options):
        start, done = done, done + len(batch.regions.tails)
        report = step_of(progress, start / len(figure.regions.tails), done / len(figure.regions.tails))
        for (shape, number), mesh in _batch_meshes(batch, whole, options, report).items():
            if (shape, number) in meshes:
                meshes[shape, number].extend(mesh)
            else:
                precision = figure.shapes[shape].outline.points.dtype
                meshes[shape, number] = mesh.compact(precision) if is_cut[shape] else mesh
    return dict(sorted(meshes.items()))


def _batch_meshes(figure: Figure, whole: Vertices, options: Options, progress: Progress) -> _Found:
    """Returns the meshes of one batch. `whole` has the vertices of all the batches."""
    is_all_quads = options.faces == "ALL_QUADS"
    if is_all_quads:
        (triangles, lifted), graded = _in_quads(figure, options), None
    else:
        triangles, lifted, graded = _in_triangles(figure, whole, options)
    progress(0.6)
    if options.inflate:
        cushion = cushion_of(lifted, figure.regions, graded, options.read(InflateOptions))
        lifted = off_the_back(inflated(lifted, cushion, options.read(InflateOptions)), options.base)
    solids = [lifted]
    if options.base:
        is_refined = bool(options.max_edge or options.min_angle or is_all_quads)
        solids = with_plates(lifted, figure.labels, options.read(HeightOptions), is_refined)
    solids = [with_faces(caps, triangles, options.faces) for caps in solids]
    progress(0.8)
    built = finished(solids, figure, whole, options.read(FinishOptions))
    return placed(in_quads_alone(built, options.read(MeshOptions)) if is_all_quads else built, figure)


def _in_triangles(figure: Figure, whole: Vertices, options: Options) -> tuple[Triangles, Caps, Graded | None]:
    """Returns a batch's triangles, their caps before any cushion, and any mesh of the cushion's own."""
    regions, labels, points = figure.regions, figure.labels, figure.points
    heights = height_field(regions, labels, options.read(HeightOptions))
    loose = points.vertices.take(where(points.is_inner))
    triangles = triangulated(regions, heights.edges, loose, labels, options.read(MeshOptions))
    lifted = heights.lift(triangles.front)
    if not options.inflate:
        return triangles, lifted, None
    triangles, graded = for_cushion(triangles, lifted, regions, loose, whole, options.read(InflateOptions))
    return triangles, heights.lift(triangles.front), graded


def _in_quads(figure: Figure, options: Options) -> tuple[Triangles, Caps]:
    """Returns a batch's triangles, of which each two make a quad, and their caps before any cushion."""
    # Its own loop cuts keep to `max_edge`, so the bevel needs no contours for that.
    heights = options.read(HeightOptions)._replace(max_edge=0.0)
    field_of = partial(height_field, labels=figure.labels, options=heights)
    return in_quads(figure.regions, figure.labels, figure.points, options.read(MeshOptions), field_of)
