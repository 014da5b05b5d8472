"""The lines that a stroke follows: edges with one label on both sides, which may cross and overlap."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints, where
from ..model.planes import Planes
from ..model.regions import EMPTY, Edges, Regions
from ..model.rings import Rings
from ..model.vertices import Vertices
from .graph import Graph, segments_of
from .labelling import Labelling


def lines_of(rings: Rings, planes: Planes, labelling: Labelling) -> Edges:
    """Returns the edges of rings and lines as they are drawn, with the label that an inside would get."""
    if not len(rings.patch):
        return Edges.empty(planes)
    labels = rings.materials.copy()
    for ring in where(np.isin(rings.patch, list(labelling.paints))).tolist():
        labels[ring] = labelling.paints[rings.patch.item(ring)]({rings.materials.item(ring): 1})
    vertices, tails, heads, ring = segments_of(rings, planes)
    is_drawn = labels[ring] != EMPTY
    return _distinct(vertices, tails[is_drawn], heads[is_drawn], labels[ring[is_drawn]])


def stroked_edges(regions: Regions, lines: Edges, with_borders: Bools) -> Edges:
    """Returns the lines, the regions' rims, and their borders in the (patches,) that are asked for."""
    is_border = (regions.left != regions.right) & with_borders[regions.vertices.patch[regions.tails]]
    rims = regions.take(where((regions.right == EMPTY) | is_border))
    if not len(lines.tails):
        return Edges(rims.vertices, rims.tails, rims.heads, rims.left, rims.left)
    first = len(rims.vertices)
    tails, heads = np.append(rims.tails, lines.tails + first), np.append(rims.heads, lines.heads + first)
    labels = np.append(rims.left, lines.left)
    both = Edges.of(rims.vertices.extended(lines.vertices), tails, heads, labels, labels)
    return _distinct(both.vertices, both.tails, both.heads, both.left)


def as_lines(edges: Edges) -> Rings:
    """Returns each edge as a line of two points, with its left label."""
    vertices, ends = edges.vertices, np.stack([edges.tails, edges.heads], axis=1).ravel()
    starts, patch = np.arange(0, len(ends) + 1, 2), vertices.patch[edges.tails]
    points = vertices.points.take(ends, axis=0)
    lines = Rings.on_planes(vertices.planes, points, starts, patch, edges.left, vertices.source[ends])
    return replace(lines, is_line=np.ones(len(patch), np.bool_))


def _distinct(vertices: Vertices, tails: Ints, heads: Ints, labels: Ints) -> Edges:
    """Returns the edges with equal points merged into one vertex, and copies into one edge."""
    if not len(tails):
        return Edges.empty(vertices.planes)
    graph = Graph(vertices, tails, heads, labels)
    edges = graph.distinct_edges()
    labels = graph.ring[edges.first_segment]
    return Edges.of(graph.vertices(), edges.tails, edges.heads, labels, labels)
