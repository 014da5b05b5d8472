"""Outlines in, meshes out. This is the only place that orders the stages.

join -> planes -> arrange -> reshape -> bevel -> triangulate -> refine -> faces -> finish
Outline   Rings    Regions    Regions   Regions    TriMesh      TriMesh    Loops   PolyMesh
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrangement import Labelling, Rule, arrange, rings_of
from .arrangement.lines import Figure, as_lines, lines_of, stroked_edges
from .base.arrays import Bools, Floats, Ints, inverse, owners, ranges, starts_of, where
from .batching import Progress, around_faults, in_batches, no_progress, span_of
from .finish.batch import split
from .finish.creases import with_creases
from .finish.groups import with_groups
from .finish.picture import project_uvs
from .finish.sheet import sheet
from .finish.solid import check_thicknesses, solid
from .finish.uvs import lay_out
from .heights.bevel import Relief, least_thickness
from .join import cancelled_rings, join, join_for_stroke, join_keeping_lines, join_operands
from .meshing.faces import faces_of
from .meshing.flat import flat_mesh
from .meshing.refine.divide import divide_edges
from .meshing.sizes import sizes_of, sizes_on_slopes
from .meshing.sloped import flat_back, refined_front
from .model.caps import Cap, Caps
from .model.checks import (
    check_operands,
    check_points,
    no_area_error,
    nothing_combined_error,
    shrunk_away_error,
)
from .model.errors import OutlineError
from .model.labels import Thicknesses
from .model.options import Options
from .model.outline import Fill, Outline
from .model.planes import Planes
from .model.regions import EMPTY, Regions
from .model.rings import Rings
from .model.triangles import PolyMesh
from .model.vertices import Vertices
from .planes.parallel import flattened
from .planes.patches import find_planes
from .reshape.combine import combined
from .reshape.holes import fill_holes
from .reshape.keep import Kept, keep_lines
from .reshape.objects import separate
from .reshape.offset import offset, stroke
from .reshape.simplify import simplify, simplify_edges


class _Closed(NamedTuple):
    """An outline of rings, whose open polylines are lines to stroke or keep, and what joining did to it."""

    outline: Outline
    source: Ints | None = None
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()


def fill_outlines(
    outlines: Sequence[Outline], options: Options, progress: Progress = no_progress
) -> list[Fill | OutlineError]:
    """A mesh or an error for each outline."""

    def run(batch: list[Outline], report: Progress) -> list[Fill | OutlineError]:
        closed = [_closed(outline, options) for outline in batch]
        return around_faults(partial(_fill_batch, options), closed, report)

    results = in_batches(run, outlines, options.point_factor, progress)
    for index, result in enumerate(results):
        if isinstance(result, OutlineError):
            result.index = index
    return results


def find_regions(outline: Outline, options: Options) -> Figure:
    """The first half of the work on one joined outline, for a caller that sorts its labels into parts."""
    check_points(outline.points)
    if (figure := _arranged([outline], options)) is None:
        raise no_area_error(outline.points, ())
    return figure


def fill_regions(figure: Figure, parts: Sequence[Mapping[int, float]], options: Options) -> list[Fill | None]:
    """The second half: a mesh for each part of a float32 drawing in XY, or None if it is reshaped away.

    A part gives the thickness of each of its labels, all 0 or none. Its materials count those labels.
    The regions are reshaped as a whole, so parts never overlap and share every point of their borders.
    """
    kept = _inlaid(figure, options)
    fills: dict[int, Fill] = {}
    counts = np.array([len(part) for part in parts])
    labels, starts = np.array([label for part in parts for label in part]), starts_of(counts)
    values = np.array([thickness for part in parts for thickness in part.values()])
    order = inverse(labels)
    for is_solid in {bool(value) for value in values[starts[:-1]]}:
        part_of = np.where((values > 0) == is_solid, owners(counts), EMPTY)
        if some := separate(kept.regions, part_of[order], ranges(0 * counts, counts)[order]):
            thicknesses = Thicknesses(values, starts, is_solid)
            fills |= _fills(kept.in_parts(some, part_of[order]), thicknesses, options)
    if fills:
        fills[min(fills)].warnings += tuple(kept.warnings.values())
    for fill in fills.values():
        fill.vertices = fill.vertices[:, : 2 if fill.smooth is None else 3].astype(np.float32)
    return [fills.get(index) for index in range(len(parts))]


def find_filled_rims(outlines: Sequence[Outline]) -> list[list[Floats]]:
    """For each outline of rings, the (n, 3) rims of what it fills: counter-clockwise, and holes clockwise."""
    for outline in outlines:
        check_points(outline.points)
    rims: list[list[Floats]] = [[] for _ in outlines]
    if outlines and (figure := _arranged(list(outlines), Options())):
        rings = rings_of(figure.regions)
        for shape, points in zip(rings.shape, np.split(rings.points, rings.starts[1:-1]), strict=True):
            rims[shape].append(points)
    return rims


def fill_combined(
    outlines: Sequence[Outline],
    names: Sequence[str],
    combine: str,
    options: Options,
    progress: Progress = no_progress,
) -> Fill | OutlineError:
    """One mesh of (n, 3) outlines that share a space and their material numbers, combined as `COMBINE` says.

    An error has the index and the name of the outline at fault, or else the first's.
    `Fill.source` counts the outlines' points end to end.
    """
    try:
        return _fill_combined(outlines, names, combine, options, progress)
    except OutlineError as error:
        error.name = names[error.index]
        return error


def _fill_combined(
    outlines: Sequence[Outline], names: Sequence[str], combine: str, options: Options, progress: Progress
) -> Fill:
    check_operands(outlines, names, combine, options.thickness or options.bevel)
    is_stack, unites = combine == "STACK", combine in ("UNION", "STACK")
    flat, plane, levels = flattened(outlines, names, options.flip_normals, onto_lowest=is_stack)
    operands = join_operands(flat, names, levels * is_stack, options, unites)
    planes = replace(plane.take(0 * operands.first), shape=operands.first)
    rings = _drawn(operands.rings, options)
    labelling, everywhere = _labelling(outlines, planes, options), np.ones(len(planes.shape), np.bool_)
    apart = _figure(rings, planes, labelling, ~everywhere, everywhere & is_stack, options)
    noise = max(outline.noise for outline in outlines)
    figure, materials, levels = combined(apart, levels[operands.first] * is_stack, combine, plane, noise)
    kept = _inlaid(figure._replace(kept=operands.kept), options)
    if not len(kept.regions.tails):
        if len(figure.regions.tails):
            raise shrunk_away_error(options.offset)
        raise nothing_combined_error(names, combine, operands.warnings)
    heights = max(options.thickness, least_thickness(options)) + levels
    thicknesses = Thicknesses(heights, np.array([0, len(levels)]), options.thickness > 0)
    fill = _fills(kept, thicknesses, options, progress)[0]
    fill.vertices, fill.materials = fill.vertices.astype(flat[0].points.dtype), materials[fill.materials]
    fill.gaps_closed, fill.warnings = operands.gaps_closed, operands.warnings + fill.warnings
    fill.warnings += tuple(
        f'"{names[index]}": {text}' for index, text in _cancelled(outlines, options).items()
    )
    if not unites:  # it lies within the first outline
        project_uvs(fill, outlines[0])
    return fill


def _closed(outline: Outline, options: Options) -> _Closed | OutlineError:
    try:
        check_points(outline.points)
        if outline.closed is None or outline.closed.all():
            return _Closed(outline)
        if options.keep_lines:
            joined = join_keeping_lines(outline, options)
        else:
            joined = join_for_stroke(outline, options) if options.stroke else join(outline, options.gap)
    except OutlineError as error:
        return error
    joined.outline.beside = outline.beside and outline.beside.take(joined.source)
    return _Closed(joined.outline, joined.source, joined.gaps_closed, tuple(joined.warnings))


def _fill_batch(options: Options, shapes: list[_Closed], progress: Progress) -> list[Fill | OutlineError]:
    outlines = [shape.outline for shape in shapes]
    fills: dict[int, Fill] = {}
    figure = _arranged(outlines, options)
    progress(0.2)
    if figure is not None and len((kept := _inlaid(figure, options)).regions.tails):
        fills = _fills(kept, Thicknesses.of(outlines, options.thickness), options, progress)
    for index, warning in _cancelled(outlines, options).items():
        if index in fills:
            fills[index].warnings += (warning,)
    shrunk = set(figure.regions.shapes().tolist()) - set(fills) if figure and options.offset < 0 else ()
    return [
        shrunk_away_error(options.offset) if index in shrunk else _delivered(fills.get(index), shape)
        for index, shape in enumerate(shapes)
    ]


def _arranged(outlines: list[Outline], options: Options) -> Figure | None:
    """None when nothing is filled or stroked."""
    given = Rings.of(outlines)
    if not len((rings := _drawn(given, options)).shape):
        return None
    single = np.array([outline.points.dtype == np.float32 for outline in outlines])
    always_project = np.array([outline.always_project for outline in outlines])
    beside = {shape: outline.beside for shape, outline in enumerate(outlines) if outline.beside}
    rings, patch, planes = find_planes(rings, single, always_project, options.flip_normals, beside)
    rings, labelling = replace(rings, patch=patch), _labelling(outlines, planes, options)
    is_painted = np.zeros(len(planes.shape), np.bool_)
    is_painted[list(labelling.paints)] = True
    # Even-odd has no inside and outside to unite by, so there a stroke follows each ring as it is drawn.
    as_drawn = (labelling.rule == Rule.EVEN_ODD) & ~is_painted & (not (options.offset or options.fill_holes))
    figure = _figure(rings, planes, labelling, as_drawn, is_painted, options)
    if options.keep_lines:
        figure = figure._replace(kept=given.without_area())
    return figure if len(figure.regions.tails) or len(figure.lines.tails) else None


def _cancelled(outlines: Sequence[Outline], options: Options) -> dict[int, str]:
    """A warning for each outline in which a ring and its copy cancel under the fill rule."""
    several = [index for index, each in enumerate(outlines) if len(each.starts) > 2 and not each.paint]
    if not several or options.stroke:
        return {}
    rings = Rings.of([outlines[index] for index in several])
    rings = rings.take(where((rings.counts >= 3) & ~rings.lines()))
    rings.materials[:] = 0  # the fill rule takes no notice of them
    even_odd = np.array([_rule(outlines[index], options) == Rule.EVEN_ODD for index in several])
    return {several[shape]: warning for shape, warning in cancelled_rings(rings, even_odd).items()}


def _rule(outline: Outline, options: Options) -> Rule:
    return Rule[outline.fill_rule if options.fill_rule == "AUTO" else options.fill_rule]


def _drawn(rings: Rings, options: Options) -> Rings:
    """Without the rings that have too few points to matter, and without lines unless they are stroked."""
    is_drawn = rings.counts >= 2 if options.stroke else (rings.counts >= 3) & ~rings.lines()
    if not is_drawn.all():
        rings = rings.take(where(is_drawn))
    return rings


def _labelling(outlines: Sequence[Outline], planes: Planes, options: Options) -> Labelling:
    rules = [_rule(outline, options) for outline in outlines]
    paints = {
        patch: paint for patch, shape in enumerate(planes.shape.tolist()) if (paint := outlines[shape].paint)
    }
    return Labelling(np.array(rules)[planes.shape], paints)


def _figure(
    rings: Rings, planes: Planes, labelling: Labelling, as_drawn: Bools, with_borders: Bools, options: Options
) -> Figure:
    """A stroke takes the lines, and the rings of the (patches,) `as_drawn`. The others are arranged."""
    lines = Regions.empty(planes)
    if options.stroke:
        is_line = rings.lines() | as_drawn[rings.patch]
        lines, rings = lines_of(rings.take(where(is_line)), planes, labelling), rings.take(where(~is_line))
    regions = arrange(rings, planes, labelling) if len(rings.patch) else Regions.empty(planes)
    return Figure(regions, lines, with_borders & (not options.fill_holes))


def _inlaid(figure: Figure, options: Options) -> Kept:
    """The reshaped regions, with the lines that they keep. A stroke keeps those that it follows."""
    regions, stroked = _reshaped(figure, options)
    lines = figure.kept
    if lines is None or not len(regions.tails):
        return Kept.nothing(regions)
    if options.stroke:
        lines = Rings.joined([as_lines(stroked), lines.take(where(lines.counts == 1))])
    return keep_lines(regions, lines)


def _reshaped(figure: Figure, options: Options) -> tuple[Regions, Regions]:
    """The regions, and the lines that a stroke has followed."""
    regions, lines = figure.regions, figure.lines
    if options.simplify and len(regions.tails):
        regions = simplify(regions, options.simplify)
    if options.simplify and len(lines.tails):
        lines = simplify_edges(lines, options.simplify)
    if options.offset and len(regions.tails):
        regions = offset(regions, options.offset, options.join)
    if options.fill_holes and len(regions.tails):
        regions = fill_holes(regions)
    if options.stroke and len((lines := stroked_edges(Figure(regions, lines, figure.with_borders))).tails):
        regions = stroke(lines, options.stroke, options.join)
    return regions, lines


def _fills(
    kept: Kept, thicknesses: Thicknesses, options: Options, progress: Progress = no_progress
) -> dict[int, Fill]:
    """The mesh of each shape."""
    progress(0.4)
    meshed = _sloped if options.has_slopes else _level
    mesh = meshed(kept.regions, kept.loose(), thicknesses, options, span_of(progress, 0.4, 0.9))
    progress(0.9)
    if options.keep_lines:
        mesh = with_groups(mesh, kept.regions, kept.points)
    if options.crease:
        mesh = with_creases(mesh, kept.regions)
    if not options.part_materials:
        mesh.parts = None
    elif mesh.parts is None:
        mesh.parts = np.zeros_like(mesh.materials)
    fills = split(mesh, kept.regions.vertices.planes)
    for shape, warning in kept.warnings.items():
        fills[shape].warnings += (warning,)
    return fills


def _level(
    regions: Regions, loose: Vertices, thicknesses: Thicknesses, options: Options, progress: Progress
) -> PolyMesh:
    if thicknesses.is_solid:
        check_thicknesses(regions, thicknesses)
    sizes = sizes_of(regions, thicknesses, options) if options.max_edge else None
    mesh = flat_mesh(divide_edges(regions, sizes) if sizes else regions, loose, sizes, options)
    progress(0.8)
    faces = faces_of(mesh, options.faces)
    if not thicknesses.is_solid:
        return sheet(mesh, faces, lay_out(mesh.vertices, options.uv))
    shape = mesh.vertices.planes.shape[mesh.vertices.patch[mesh.corners[::3]]]
    caps = Caps(Cap(mesh, faces, thicknesses.at(shape, mesh.labels).repeat(3)), Cap(mesh, faces))
    return solid(caps, options.uv, sizes.rise if sizes else None, options.faces != "TRIANGLES")


def _sloped(
    regions: Regions, loose: Vertices, thicknesses: Thicknesses, options: Options, progress: Progress
) -> PolyMesh:
    sizes = sizes_of(regions, thicknesses, options) if options.max_edge else None
    relief = Relief(regions, thicknesses, options)
    if relief.thicknesses.values.all():  # a roof alone needs none
        check_thicknesses(regions, relief.thicknesses)
    mesh, on_back = relief.mesh, loose
    progress(0.4)
    sizes = sizes and sizes_on_slopes(regions, sizes, relief.rows, options)
    if sizes or options.min_angle or loose or (options.crease and options.faces == "NGONS"):
        mesh, on_back = refined_front(relief.bands(), regions, loose, sizes, options)
    caps = relief.caps(mesh, partial(faces_of, kind=options.faces))
    progress(0.8)
    if not options.both_sides:
        back, along = flat_back(mesh, regions, on_back, sizes, options)
        caps = caps._replace(back=Cap(back, faces_of(back, options.faces)), along=along)
    rise = np.full(len(regions.vertices.planes.shape), relief.rise) if sizes else None
    return solid(caps, options.uv, rise, options.faces != "TRIANGLES")


def _delivered(fill: Fill | None, shape: _Closed) -> Fill | OutlineError:
    """The mesh in terms of the caller's points, or the error for a shape that has none."""
    points = shape.outline.points
    if fill is None:
        return no_area_error(points, shape.warnings)
    is_solid = fill.smooth is not None
    fill.vertices = fill.vertices[:, : 3 if is_solid else points.shape[1]].astype(points.dtype)
    project_uvs(fill, shape.outline)
    if shape.source is not None:
        fill.source = np.where(fill.source < 0, -1, shape.source[fill.source])
        fill.gaps_closed, fill.warnings = shape.gaps_closed, shape.warnings + fill.warnings
    return fill
