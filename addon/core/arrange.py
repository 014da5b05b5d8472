"""From rings that may cross, touch and repeat to the boundaries of what the fill rule fills."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Ints, changes, where
from .errors import OutlineError, place
from .graph import Edges, Graph
from .limits import MAX_NESTING
from .materials import NestingError, rings_along, side_materials
from .outline import Paint
from .painting import painted_sides
from .predicates import turn
from .winding import find_runs, winding_on_left


class Boundary(NamedTuple):
    """Edges with a filled face on their left. A border between materials is there in both directions."""

    tails: Ints
    heads: Ints
    materials: Ints


def filled_boundary(
    graph: Graph,
    edges: Edges,
    even_odd: Bools,
    ring_material: Ints,
    patch_shape: Ints,
    paints: dict[int, Paint],
) -> Boundary:
    """`even_odd`, `patch_shape` and `paints` are given per patch."""
    if not paints and _has_only_lone_rings(graph):
        return _counter_clockwise(graph, ring_material)
    piece_sign = 2 * (graph.tails == edges.tails[edges.of_piece]) - 1
    weight = np.bincount(edges.of_piece, piece_sign).astype(np.int64)
    patch = graph.patch[edges.tails]
    filled_bits = np.where(even_odd, 1, -1)[patch]
    material = ring_material[graph.ring[edges.first_piece]]
    painted = np.zeros(len(even_odd), np.bool_)
    painted[list(paints)] = True
    mixed = (_mixed_patches(graph, ring_material, len(even_odd)) | painted)[patch]

    # Edges that cancel part nothing, unless they part materials.
    counts = (weight & filled_bits != 0) | mixed
    kept = where(counts)
    tails, heads, weight, filled_bits, material = (
        values[kept] for values in (edges.tails, edges.heads, weight, filled_bits, material)
    )
    if not len(kept):
        return Boundary(tails, heads, material)
    runs = find_runs(graph.xy, graph.rank, tails, heads)
    winding = winding_on_left(runs, weight)
    left = right = material
    if mixed.any():
        pieces = where(mixed[edges.of_piece])
        edge = (counts.cumsum() - 1)[edges.of_piece[pieces]]
        ring = graph.ring[pieces]
        ring = np.where(painted[patch[kept[edge]]], ring_material[ring], ring)  # a paint goes by material
        along = rings_along(runs, edge, ring, piece_sign[pieces])
        run_patch = patch[kept[runs.lowest]]
        wanted = where(mixed[kept[runs.lowest]] & ~painted[run_patch])
        try:
            sides = side_materials(runs, wanted, along, ring_material)
        except NestingError as error:
            raise _too_deep(graph, tails[error.edge], patch_shape) from None
        for painted_patch, paint in paints.items():
            wanted = where(run_patch == painted_patch)
            sides[wanted] = painted_sides(runs, wanted, along, paint)
        left, right = (np.where(mixed[kept], side[runs.of_edge], material) for side in sides.T)
    decided = painted[patch[kept]]
    left = np.where(decided | (winding & filled_bits != 0), left, -1)
    right = np.where(decided | ((winding - weight) & filled_bits != 0), right, -1)
    forward, backward = where((left != right) & (left >= 0)), where((left != right) & (right >= 0))
    return Boundary(
        np.concatenate([tails[forward], heads[backward]]),
        np.concatenate([heads[forward], tails[backward]]),
        np.concatenate([left[forward], right[backward]]),
    )


def _has_only_lone_rings(graph: Graph) -> bool:
    """Whether each patch is one ring that never meets itself, which every fill rule fills."""
    if not len(graph.tails) or (changes(graph.ring) != changes(graph.patch[graph.tails])).any():
        return False
    passes_twice = np.bincount(graph.tails).max() > 1
    return not passes_twice and not (graph.tails[:-1] == graph.heads[1:]).any()


def _counter_clockwise(graph: Graph, ring_material: Ints) -> Boundary:
    """A ring that never meets itself runs the way that it turns at its leftmost corner."""
    tails, heads = graph.tails, graph.heads
    begins = changes(graph.ring)
    ring, rank = begins.cumsum() - 1, graph.rank[tails]
    leftmost = np.minimum.reduceat(rank, where(begins))[ring]
    leaving, arriving = where(rank == leftmost), where(graph.rank[heads] == leftmost)
    clockwise = (turn(*(graph.xy[end] for end in (tails[arriving], tails[leaving], heads[leaving]))) < 0)[
        ring
    ]
    return Boundary(
        np.where(clockwise, heads, tails), np.where(clockwise, tails, heads), ring_material[graph.ring]
    )


def _mixed_patches(graph: Graph, ring_material: Ints, patches: int) -> Bools:
    mixed = np.zeros(patches, np.bool_)
    if ring_material.any():
        patch = graph.patch[graph.tails]
        mixed[patch[changes(ring_material[graph.ring]) & ~changes(patch)]] = True
    return mixed


def _too_deep(graph: Graph, vertex: int, patch_shape: Ints) -> OutlineError:
    return OutlineError(
        f"more than {MAX_NESTING:,} rings lie around {place(graph.points[vertex])}, which is the limit "
        "for an outline with several materials; give it one material, or fill it in parts",
        points=graph.points[[vertex]],
        index=int(patch_shape[graph.patch[vertex]]),
    )
