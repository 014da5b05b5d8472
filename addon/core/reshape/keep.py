"""Lays the lines of `keep_lines` into Regions as inner edges, and finds the loose points that lie inside."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement import rearrange
from ..base.arrays import Bools, Floats, Ints, changes, grouped_order, owners, ranges, split_segments, where
from ..base.vectors import dots
from ..model.errors import format_point
from ..model.figure import Figure, Points
from ..model.limits import SNAP_ULPS
from ..model.regions import EMPTY, Regions
from ..model.rings import Rings
from ..model.tolerances import POINT_ON_EDGE
from ..model.vertices import Vertices
from ..search.points import Touches, touches
from ..search.regions import labels_at


def with_kept_lines(figure: Figure, lines: Rings) -> Figure:
    """Returns the figure with those pieces of the open polylines that lie inside its regions."""
    regions = figure.regions
    present = np.isin(lines.shape, regions.shapes())
    if not present.any():
        return figure
    lines = lines.take(where(present))
    polyline, drawn = owners(lines.counts), _on_planes(lines, regions.vertices)
    is_lone, is_used = lines.counts[polyline] == 1, np.zeros(len(lines.shape), np.bool_)
    radius = _snap_radius(regions.vertices)

    if len(along := where(~is_lone)):
        regions, stops, _ = _snapped(regions, drawn.take(along), radius)
        tails = where(~changes(polyline[along])[1:])
        regions = _with_edges(regions, stops, tails)
        found = _touches(regions.vertices, stops, tails, tails + 1, radius)
        is_used[polyline[along[tails[found.edge]]]] = True

    split, points, labels = _snapped(regions, drawn.take(where(is_lone)), radius)
    on_edge = labels != EMPTY
    regions = rearrange(split) if on_edge.any() else regions
    apart = where(~on_edge)
    labels[apart] = labels_at(regions, points.take(apart))[0]
    is_used[polyline[is_lone]] = labels != EMPTY
    kept = where(labels != EMPTY)
    inside = Points(points, labels, ~on_edge).take(kept)
    return replace(figure, regions=regions, points=inside).warned(_warnings(lines, is_used))


def _on_planes(lines: Rings, vertices: Vertices) -> Vertices:
    """Returns the lines' points, each line on the nearest patch of its shape, and moved onto it if flat."""
    planes, firsts = vertices.planes, where(changes(vertices.patch))
    patches, levels = vertices.patch[firsts], vertices.heights()
    low, high = (extreme.reduceat(levels, firsts) for extreme in (np.minimum, np.maximum))
    corner, far = (extreme.reduceat(vertices.points, firsts) for extreme in (np.minimum, np.maximum))
    first, stop = (planes.shape[patches].searchsorted(lines.shape, side) for side in ("left", "right"))
    line, choice = owners(stop - first), ranges(first, stop - first)
    centres = (np.add.reduceat(lines.points, lines.starts[:-1]) / lines.counts[:, None])[line]
    patch = patches[choice]
    distance = np.abs(centres - centres.clip(corner[choice], far[choice])).sum(axis=1)
    for at in (centres, lines.points[lines.starts[line]]):
        height = dots(at - planes.origin[patch], planes.normal[patch])
        distance += np.abs(height - height.clip(low[choice], high[choice]))
    choice = choice[np.lexsort((distance, line))[changes(line)]].repeat(lines.counts)

    patch, low, high = patches[choice], low[choice], high[choice]
    heights = dots(lines.points - planes.origin[patch], planes.normal[patch])
    slack = planes.tolerance[patch] + np.where(high - low > 2 * planes.tolerance[patch], high - low, 0)
    off = np.where((heights < low - slack) | (heights > high + slack), heights - (low + high) / 2, 0)
    moved = Vertices.at(planes, lines.points - off[:, None] * planes.normal[patch], patch)
    return replace(moved, source=np.where(off == 0, lines.source, -1))


def _snap_radius(vertices: Vertices) -> Floats:
    """Returns for each patch how near to an edge a point must be to be moved onto it."""
    size = vertices.largest(np.abs(vertices.xy - vertices.xy[vertices.patch.searchsorted(vertices.patch)]))
    ulp = vertices.planes.ulps(vertices.largest_coordinates())
    radius: Floats = np.maximum(POINT_ON_EDGE * size, np.minimum(SNAP_ULPS * ulp, size / 64))
    return radius


def _touches(points: Vertices, ends: Vertices, tails: Ints, heads: Ints, radius: Floats) -> Touches:
    both = points.extended(ends)
    zoom = both.take(both.patch.argsort(kind="stable")).zoom()
    xy = ends.xy * zoom[ends.patch]
    placed = points.xy * zoom[points.patch]
    return touches(placed, points.patch, xy[tails], xy[heads], ends.patch[tails], radius * zoom)


def _snapped(regions: Regions, points: Vertices, radius: Floats) -> tuple[Regions, Vertices, Ints]:
    """Returns the regions split at the points that touch their edges, and the points moved there.

    Also returns for each point the label on the left of the edge that it touches, or `EMPTY`.
    """
    vertices = regions.vertices
    point, edge, share = _touches(points, vertices, regions.tails, regions.heads, radius).nearest()
    start, end = vertices.points[regions.tails[edge]], vertices.points[regions.heads[edge]]
    patch = points.patch[point]
    lengths = np.abs(vertices.xy[regions.heads[edge]] - vertices.xy[regions.tails[edge]])
    at_end = np.minimum(share, 1 - share) * lengths <= radius[patch]
    nearer_end = np.where(share[:, None] < 0.5, start, end)
    places = np.where(at_end[:, None], nearer_end, start + share[:, None] * (end - start))
    stops, points = Vertices.at(vertices.planes, places, patch), points.take(np.arange(len(points)))
    stops.source = np.where((stops.points == points.points[point]).all(axis=1), points.source[point], -1)
    points.points[point], points.xy[point], points.source[point] = stops.points, stops.xy, stops.source

    between = where(~at_end)
    between = between[grouped_order(edge[between], share[between])]
    tails, heads, each = regions.tails, regions.heads, np.arange(len(regions.tails))
    counts = np.bincount(edge[between], minlength=len(each))
    tails, heads, parent = split_segments(tails, heads, each, tails, counts, len(vertices) + between)
    split = Regions.of(vertices.extended(stops), tails, heads, regions.left[parent], regions.right[parent])
    labels = np.full(len(points), EMPTY)
    labels[point] = regions.left[edge]
    return split, points, labels


def _with_edges(regions: Regions, stops: Vertices, tails: Ints) -> Regions:
    """Returns the regions with an inner edge from each of the `tails` to the next stop, if inside."""
    tails, labels = tails + len(regions.vertices), np.zeros(len(tails), np.int64)
    old, new = (regions.tails, regions.heads, regions.left, regions.right), (tails, tails + 1, labels, labels)
    return rearrange(Regions.of(regions.vertices.extended(stops), *map(np.append, old, new)))


def _warnings(lines: Rings, is_used: Bools) -> dict[int, str]:
    unused, warnings = where(~is_used), {}
    shapes, firsts, counts = np.unique(lines.shape[unused], return_index=True, return_counts=True)
    for shape, line, count in zip(shapes, unused[firsts], counts, strict=True):
        kind, place = "line" if lines.counts[line] > 1 else "point", lines.points[lines.starts[line]]
        lie, are = ("lies", "is") if count == 1 else (f"and {count - 1:,} more lie", "are")
        warnings[int(shape)] = (
            f"the {kind} at {format_point(place)} {lie} outside the filled area, and {are} left out"
        )
    return warnings
