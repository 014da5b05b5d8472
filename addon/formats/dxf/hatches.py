"""The boundaries of a hatch, as closed paths in its own coordinates."""

from __future__ import annotations

import math
from typing import Any

from ezdxf.entities.boundary_paths import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.lldxf.const import BOUNDARY_PATH_TEXTBOX, HATCH_STYLE_NESTED
from ezdxf.math import BSpline, Vec3, fit_points_to_cad_cv

from .paths import Path, Span, arc, line, moved_spans, polyline, reversed_spans, sweep_between
from .splines import check_fit_points, spline_spans

_MEETS = 1e-4  # of a boundary's size: files round the ends of edges, which then miss each other a little
_MOST_SEARCHED = 200  # edges, for the one that goes on from another; more would make a large hatch quadratic


def boundaries(hatch: Any) -> list[Path]:
    """Returns the boundaries that the hatch's island style draws, without the boxes kept clear for text."""
    z = hatch.dxf.elevation.z
    style = hatch.dxf.hatch_style if hatch.dxftype() == "HATCH" else HATCH_STYLE_NESTED
    paths = []
    for boundary in list(hatch.paths.rendering_paths(style)) or hatch.paths:
        if boundary.path_type_flags & BOUNDARY_PATH_TEXTBOX:
            continue
        if isinstance(boundary, PolylinePath):
            paths.append(polyline(boundary.vertices, z, True))
        else:
            paths += _loops([spans for edge in boundary.edges if (spans := _edge(edge, z))])
    if hatch.dxftype() == "MPOLYGON":  # its boundaries are stored relative to a point
        x, y, *_ = hatch.dxf.offset_vector
        return [Path(moved_spans(spans, x, y), closed) for spans, closed in paths]
    return paths


def _edge(edge: Any, z: float) -> list[Span]:
    if isinstance(edge, LineEdge):
        return [line((*edge.start, z), (*edge.end, z))]
    if isinstance(edge, ArcEdge):
        x, y, ratio = edge.radius, 0.0, 1.0
        start, end = math.radians(edge.start_angle), math.radians(edge.end_angle)
        sweep = sweep_between(start, end) or math.tau
    elif isinstance(edge, EllipseEdge):
        (x, y), ratio, start = edge.major_axis, edge.ratio, edge.start_param
        sweep = sweep_between(start, edge.end_param) or math.tau
    else:
        return spline_spans(_spline(edge, z))
    spans = [arc((*edge.center, z), (x, y, 0), (-y * ratio, x * ratio, 0), start, sweep)]
    return spans if edge.ccw else reversed_spans(spans)


def _spline(edge: Any, z: float) -> BSpline:
    check_fit_points(len(edge.control_points), len(edge.fit_points))
    points = [Vec3(point[0], point[1], z) for point in edge.control_points or edge.fit_points]
    if edge.control_points:
        return BSpline(points, edge.degree + 1, edge.knot_values or None, edge.weights or None)
    tangents = [edge.start_tangent, edge.end_tangent]
    return fit_points_to_cad_cv(points, tangents if all(tangents) else None)


def _loops(edges: list[list[Span]]) -> list[Path]:
    """Returns the edges joined into loops. Programs write them in any order and direction."""
    if not edges:
        return []
    ends = [(complex(*edge[0][:2]), complex(*edge[-1][9:11])) for edge in edges]
    near = _MEETS * max(abs(complex(*edge[0][k : k + 2]) - ends[0][0]) for edge in edges for k in (0, 3))
    left = list(reversed(range(len(edges))))
    loops: list[Path] = []
    first = here = 0j
    while left:
        distance, place, backward = abs(ends[left[-1]][0] - here), 1, 0
        if loops and distance > near:
            distance, place, backward = min(
                (abs(ends[left[-place]][end] - here), place, end)
                for place in range(1, min(len(left), _MOST_SEARCHED) + 1)
                for end in (0, 1)
            )
        if not loops or distance > max(near, abs(first - here)):
            loops.append(Path([], True))
            place, backward, first = 1, 0, ends[left[-1]][0]
        edge = left.pop(-place)
        spans = reversed_spans(edges[edge]) if backward else edges[edge]
        if loops[-1].spans and distance > near:
            loops[-1].spans.append(line(loops[-1].spans[-1][9:12], spans[0][:3]))
        loops[-1].spans.extend(spans)
        here = ends[edge][1 - backward]
    return loops
