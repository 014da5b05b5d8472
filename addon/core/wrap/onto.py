"""The two halves of wrapping: before a figure's flat mesh is built, and after."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrangement.overlay import mixed_patches, overlay
from ..base.arrays import XY, Ints
from ..base.cache import key_of
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.regions import Regions
from .around import label_chart
from .bend import Bend
from .carried import faces_of, mesh_of
from .chart import Chart, box_round
from .deliver import delivered
from .faces import in_order
from .follow import followed
from .footprint import under
from .frame import Frame, laid_flat
from .landing import point_ahead
from .loop_cuts import lifted_clear, with_loop_cuts
from .merge import merged
from .options import WrapOptions
from .overhang import on_chart
from .project import projection_chart
from .slivers import without_overturned
from .unfold import sticker_chart

_CHARTS = {"UNFOLD": sticker_chart, "AROUND": label_chart, "PROJECT": projection_chart}

# How far a face may stray from the surface: a share of the least thickness, and at most a share of the size.
_OF_THICKNESS, _OF_SIZE = 0.004, 2e-4
_LEAST_ULPS = 16
_QUADS_SLACK = 3  # loop cuts run all through a mesh, so they are made more sparingly
_DECAL_LIFT = 3e-4  # of its size: a few steps of a 24-bit depth buffer, from where the decal fills the view


class Footing(NamedTuple):
    """Holds where a figure lies on its target."""

    chart: Chart
    under: Ints  # the chart's triangles that it lies on
    crossed: Ints  # the half-edges that its own edges cross
    thinnest: float  # of the labels that have a thickness of their own, or infinity
    warnings: tuple[str, ...]


def charted(figure: Figure, options: WrapOptions) -> tuple[Figure, Footing]:
    """Returns a reshaped figure of one shape in flat space, cut back to its target, and where it lies."""
    target = figure.shapes[0].outline.onto
    assert target is not None
    if len(target.mesh.face_starts) < 2:
        raise OutlineError(f'"{target.name}" has no faces to put it on')
    if not np.isfinite(target.mesh.points.sum(dtype=np.float64)):
        raise OutlineError(f'"{target.name}" has a vertex that is not a finite point')
    figure, frame = laid_flat(figure, target)
    labels = figure.labels
    height = np.nanmax([*labels.thickness, options.thickness, options.bevel]) + options.base
    height *= frame.stretch[2, 2] / frame.stretch[0, 0] * (1 if options.meeting == "EMBOSS" else -1)
    chart = chart_under(frame, figure.regions, options.wrap)
    figure, warnings = on_chart(figure, chart, height, options.wrap == "PROJECT")
    if options.meeting == "INLAY" and (is_mixed := mixed_patches(figure.regions)).any():
        # The walls of a colour that is thinner than the tolerance would pass through each other.
        regions = overlay(figure.regions, [], is_mixed, lambda label, _: label, _OF_SIZE * chart.size)
        figure = replace(figure, regions=regions if len(regions.tails) else figure.regions)
    if options.merges:  # one solid cannot be several objects
        figure = replace(figure, labels=labels._replace(object=0 * labels.object))
    thinnest = labels.thickness.min(initial=np.inf, where=labels.thickness > 0)
    return figure, Footing(chart, *under(figure.regions, chart), float(thinnest), warnings)


def chart_under(frame: Frame, regions: Regions, wrap: str) -> Chart:
    """Returns the chart for flat regions. The pieces of a split outline share the chart of the whole."""
    xy, target = regions.vertices.xy, frame.target
    if target.whole is None:
        return _chart(frame, xy, wrap)
    shared = frame.flat_points(target.whole)
    box, own = box_round(shared, _OF_SIZE * np.ptp(shared.real)), box_round(xy)
    if (own[0] < box[0]).any() or (own[1] > box[1]).any():  # as a plate of its own may
        return _chart(frame, np.append(shared, xy), wrap)
    key, cache = key_of(target.name, frame[1:], shared, wrap), target.mesh.cache
    if cache.get("shared chart", [None])[0] != key:
        cache["shared chart"] = key, _chart(frame, shared, wrap)
    chart: Chart = cache["shared chart"][1]
    return chart


def _chart(frame: Frame, xy: XY, wrap: str) -> Chart:
    """Returns the chart round the target's nearest point, or the point straight ahead if that covers more.

    The nearest point is often the top of a letter that is on the target already, which has little room.
    """
    chart = _CHARTS[wrap](frame, xy)
    if wrap == "PROJECT" or (covered := _covered(chart, xy)) > 0.5 or (ahead := point_ahead(frame)) is None:
        return chart
    other = _CHARTS[wrap](frame._replace(origin=ahead), xy)
    return other if _covered(other, xy) > max(2 * covered, 0.5) else chart


def _covered(chart: Chart, xy: XY) -> float:
    return float((chart.locate(xy).triangle >= 0).mean())


def flat_faces(faces: str, is_refined: bool) -> str:
    """Returns the kind of faces to build flat. Quads have no diagonal to cut, and n-gons cannot bend."""
    return "QUADS" if faces == "NGONS" or (faces == "TRIANGLES" and not is_refined) else faces


def wrapped(flat: Mesh, footing: Footing, options: WrapOptions) -> Mesh:
    """Returns the flat mesh on the target, in the space that its outline was given in."""
    chart, frame, height = footing.chart, footing.chart.frame, float(flat.vertices[:, 2].max())
    size, ulp = chart.size * frame.stretch[0, 0], frame.ulp(chart.points)
    lift = 0 if height or options.merges else max(_DECAL_LIFT * size, 4 * _LEAST_ULPS * ulp)
    # A cushion must keep its topology as it swells, so the tolerance must not depend on its height.
    thinnest = min(footing.thinnest, (options.thickness or np.inf) if options.inflate else height)
    tolerance = _OF_THICKNESS * thinnest * frame.stretch[2, 2] or _DECAL_LIFT * size / 4
    tolerance = max(min(tolerance, _OF_SIZE * size), _LEAST_ULPS * ulp)
    height = height if options.meeting == "EMBOSS" else -height
    bend = Bend.of(chart, footing.under, footing.crossed, height, lift, options.wrap == "PROJECT")
    build = merged if options.merges else _alone
    return delivered(build(replace(flat, warnings=footing.warnings), bend, tolerance, options), frame, ulp)


def _alone(flat: Mesh, bend: Bend, tolerance: float, options: WrapOptions) -> Mesh:
    """Returns the flat mesh on the target and apart from it, with its vertices in space."""
    guide = bend.levelled() if options.inflate else bend
    faces, vertices = faces_of(flat), guide.bent(flat.vertices.astype(np.float64))
    if options.faces == "ALL_QUADS" and (faces.sizes == 4).all():
        faces, vertices = with_loop_cuts(faces, vertices, guide, _QUADS_SLACK * tolerance)
        vertices = vertices if flat.is_solid else lifted_clear(faces, vertices, bend, tolerance)
    else:
        faces, vertices = without_overturned(*followed(faces, vertices, guide, tolerance), guide)
        faces = in_order(faces, guide.heeded(vertices.flat), options.faces != "TRIANGLES")
    return mesh_of(flat, faces, bend.raised(vertices) if options.inflate else vertices, bend)
