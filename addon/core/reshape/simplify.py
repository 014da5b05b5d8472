"""Drops the vertices that move an outline by less than a tolerance (Douglas and Peucker)."""

from __future__ import annotations

import numpy as np

from ..arrangement import rearrange
from ..base.shortcuts import Shortcuts
from ..model.regions import Edges, Regions
from ..search.chains import chains_of, sound_shortcuts


def simplify(regions: Regions, tolerance: float) -> Regions:
    """Returns the same regions and borders with fewer vertices. No edge moves as far as the tolerance."""
    return rearrange(simplify_edges(regions, tolerance))


def simplify_edges(regions: Edges, tolerance: float) -> Edges:
    """Returns the edges with fewer vertices. Those that crossed before still do, and a few others may."""
    zoom = regions.vertices.zoom()
    stops = chains_of(regions, zoom, regions.vertices.sweep_ranks())  # the leftmost point is a sure corner
    spans = Shortcuts(stops.xy, stops.entry < 0, stops.height)
    tails, heads = sound_shortcuts(stops, spans, np.maximum(np.minimum(tolerance, 8 / zoom) * zoom, 1e-300))
    edge, backward = stops.entry[tails] >> 1, stops.entry[tails] & 1 == 1
    tails, heads = stops.vertex[np.where(backward, [heads, tails], [tails, heads])]
    return Edges.of(regions.vertices, tails, heads, regions.left[edge], regions.right[edge])
