"""Finds the islands of a text that are the same glyph, but for their place and for rounding."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrangement import rearrange
from ..base.arrays import Bools, Floats, Ints, dense_ids, inverse, owners, starts_of
from ..base.cache import key_of
from ..model.figure import Figure, Points
from ..model.labels import Labels
from ..model.outline import Joined, Outline
from ..model.planes import Planes
from ..model.regions import Edges, Regions
from ..model.vertices import Vertices
from ..search.regions import islands_of

_STEPS_APART = 3  # float32 steps between two copies of a point: Blender rounds each three times, by a half
_MOST_ALIKE = 32  # glyphs that an island is compared with; many bars and dots may have the same edges
_FLOAT32_BITS = 24


class Glyph(NamedTuple):
    """Holds an island at the place where it is built."""

    key: bytes  # the digest of the other fields
    points: Floats  # (v, 3)
    edges: Ints  # (4, edges) the tails, heads, left labels and right labels
    axes: Floats  # (3, 3) its plane's right, up and normal
    materials: Ints  # of its labels
    text_width: float  # rounded up to a power of two, so that typing seldom changes it


class Typeset(NamedTuple):
    """Holds the distinct glyphs of a batch of texts, and their copies, shape after shape."""

    glyphs: list[Glyph]
    glyph: Ints  # (copies,) which of the `glyphs` each is
    shape: Ints  # (copies,)
    shifts: Floats  # (copies, 3) from where its glyph is built to its place, in whole float32 steps
    firsts: Ints  # (copies,) where the points of each begin
    points: Floats  # (v, 3) as the text has them
    source: Ints  # (v,) as in `Vertices`


def is_level_text(figure: Figure) -> Bools:
    """Returns which shapes are texts that can be built as glyphs.

    Such a one is float32, lies on one plane that faces along Z, and has no loose point. Its labels stand
    for nothing but materials.
    """
    planes, labels, count = figure.planes, figure.labels, len(figure)
    is_text: Bools = np.array([shape.outline.is_text for shape in figure.shapes])
    if not is_text.any():
        return is_text
    is_level = planes.single & ~planes.normal[:, :2].any(axis=1) & ~planes.origin.any(axis=1)
    is_plain = np.isnan(labels.thickness) & np.isnan(labels.uv_map[:, 0, 0]) & (labels.object == 0)
    is_text[planes.shape[~is_level]] = is_text[labels.shape[~is_plain | (labels.support > 0)]] = False
    is_text[planes.shape[figure.points.vertices.patch]] = False
    is_text &= np.bincount(planes.shape, minlength=count) == 1
    return is_text


def typeset(regions: Regions, labels: Labels) -> Typeset:
    """Returns the glyphs of regions that are `is_level_text`, and where their copies lie.

    A glyph has the points of its first island in its own text, never those of another: rounding decides
    between equally good faces, and a text must give one mesh, whether it is live, alone or in a batch.
    """
    vertices, planes = regions.vertices, regions.vertices.planes
    island, sample = dense_ids(islands_of(regions))
    order, by_edge = (each.argsort(kind="stable") for each in (island, island[regions.tails]))
    starts, edge_starts = (starts_of(np.bincount(each)) for each in (island, island[regions.tails]))
    number = inverse(order) - starts[island]
    edges = np.stack([number[regions.tails], number[regions.heads], regions.left, regions.right])[:, by_edge]
    points, source = vertices.points.take(order, axis=0), vertices.source[order]
    low, high = (each.reduceat(points[:, :2], starts[:-1]) for each in (np.minimum, np.maximum))
    patch = vertices.patch[sample]
    corner, text_width = _scales(low, high, patch)
    centres = np.add.reduceat(points, starts[:-1]) / np.diff(starts)[:, None] * (1, 1, 0)
    centred = points - centres[owners(np.diff(starts))]
    steps = corner * 2.0 ** (1 - _FLOAT32_BITS)

    axes = np.stack([planes.right, planes.up, planes.normal], axis=1)
    materials = [labels.material[labels.starts[shape] : labels.starts[shape + 1]] for shape in planes.shape]
    # By text and edges: the points of each glyph's first island about their mean, and the glyph's number.
    alike: defaultdict[tuple[int, bytes, float], list[tuple[Floats, int]]] = defaultdict(list)
    by_key: dict[bytes, tuple[int, Glyph]] = {}
    glyph = []
    for k, ((first, end), own) in enumerate(zip(pairwise(starts.tolist()), patch.tolist(), strict=True)):
        own_edges, shape = edges[:, edge_starts[k] : edge_starts[k + 1]], centred[first:end]
        known, tolerance = alike[own, own_edges.tobytes(), corner.item(k)], _STEPS_APART * steps.item(k)
        matches = (each for other, each in known[-_MOST_ALIKE:] if np.abs(other - shape).max() <= tolerance)
        if (found := next(matches, None)) is None:
            moved, shift = points[first:end].copy(), _on_grid(corner[k] - low[k], steps[k]) + steps[k]
            moved[:, :2] = _on_grid(moved[:, :2] + shift, steps[k])
            columns = moved, own_edges.copy(), axes[own].copy(), materials[own].copy(), text_width.item(k)
            new = Glyph(key_of(*columns) or b"", *columns)
            found = by_key.setdefault(new.key, (len(by_key), new))[0]
            known.append((shape, found))
        glyph.append(found)
    glyphs = [each for _, each in by_key.values()]
    places = np.array([each.points.mean(axis=0) for each in glyphs]) * (1, 1, 0)
    shifts = _on_grid(centres - places[glyph], steps[:, None])
    return Typeset(glyphs, np.array(glyph), planes.shape[patch], shifts, starts[:-1], points, source)


def _scales(low: Floats, high: Floats, patch: Ints) -> tuple[Floats, Floats]:
    """Returns for islands with these boxes where each is built, and its text's width: both powers of two.

    The first is the x and the y of the lower left corner of the island's box.
    """
    firsts = patch.searchsorted(patch)
    own, firsts = dense_ids(firsts)
    lowest, highest = np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
    largest = np.maximum(-lowest, highest).max(axis=1)[own]
    # From one power of two to the next, float32 has one step. That range must hold the island, and its step
    # must be as coarse as any in the text.
    reach = np.maximum(largest / 2, (high - low).max(axis=1)) * 1.001
    return 2.0 ** np.frexp(reach)[1], 2.0 ** np.frexp((highest - lowest).max(axis=1)[own])[1]


def _on_grid(values: Floats, step: Floats) -> Floats:
    rounded: Floats = np.rint(values / step) * step
    return rounded


def glyph_figure(glyphs: list[Glyph]) -> tuple[Figure, Vertices]:
    """Returns a figure with a shape per glyph, and the `whole` vertices to build it with.

    Those have one more for each glyph, a text's width away, so that its clearance is that of the text.
    """
    count, sizes = len(glyphs), np.array([len(each.points) for each in glyphs])
    right, up, normal = np.stack([each.axes for each in glyphs], axis=1)
    planes = replace(Planes.level(np.arange(count), True), right=right, up=up, normal=normal)
    points, patch, starts = np.concatenate([each.points for each in glyphs]), owners(sizes), starts_of(sizes)
    source = np.arange(len(patch)) - starts[patch]
    vertices = Vertices(planes, points, planes.project(points, patch), patch, source)
    edges = np.concatenate([each.edges for each in glyphs], axis=1)
    edges[:2] += starts[:-1].repeat([each.edges.shape[1] for each in glyphs])
    regions = rearrange(Edges(vertices, *edges))  # rounding may have made two of its edges touch

    labels = Labels.plain(np.array([len(each.materials) for each in glyphs]))
    labels = labels._replace(material=np.concatenate([each.materials for each in glyphs]))
    shapes = [Joined(Outline(np.zeros((0, 3), np.float32), np.zeros(1, np.int64)))] * count
    figure = Figure(shapes, regions, Edges.empty(planes), ~planes.single, None, Points.none(planes), labels)
    far = points.take(starts[:-1], axis=0) + np.outer([each.text_width for each in glyphs], (1, 0, 0))
    whole = vertices.extended(Vertices.at(planes, far, np.arange(count)))
    return figure, whole.take(whole.patch.argsort(kind="stable"))
