"""The table of meshes of quads alone."""

from __future__ import annotations

import numpy as np

from addon.core import Result, triangulate_many

from .measure import Bench, Rows, typical_size
from .options import POINTS, REAL

MAX_EDGE = 0.04  # of the typical shape's size
SKEW = 50  # degrees from a right angle


def all_quads(bench: Bench) -> Rows:
    yield "All quads", "Seconds", "÷ plain fill", "Peak MB", "Quads", "Poles", "Skewed"
    for work, every in bench.sets([*REAL, "coast"], POINTS):
        shapes = every[::4]
        max_edge = MAX_EDGE * typical_size(shapes)
        plain, ours = bench.fill(shapes), bench.fill(shapes, faces="ALL_QUADS", max_edge=max_edge)
        rings = [[ring.astype(np.float32) for ring in shape.rings] for shape in shapes]
        results = triangulate_many(rings, fill_rule=shapes[0].fill_rule, faces="ALL_QUADS", max_edge=max_edge)
        quads, skewed, vertices, poles = np.sum([_counts(result) for result in results], axis=0)
        costs = f"{ours.seconds:.2f}", f"{ours.seconds / plain.seconds:.1f}", f"{ours.megabytes:.0f}"
        yield work, *costs, f"{quads:,}", f"{poles / vertices:.1%}", f"{skewed / quads:.1%}"


def _counts(result: Result) -> tuple[int, int, int, int]:
    """Returns how many quads a sheet has and how many are skewed, then its vertices and its inner poles."""
    assert (np.diff(result.face_starts) == 4).all()
    quads, count = result.corners.reshape(-1, 4), len(result.vertices)
    corners = (result.vertices[:, :2].astype(float) @ [1, 1j])[quads]
    sides = np.roll(corners, -1, axis=1) - corners
    turns = np.angle(sides / np.roll(sides, 1, axis=1), deg=True)
    assert (turns > 0).all()
    tails, heads = quads.ravel(), np.roll(quads, -1, axis=1).ravel()
    is_pole = np.bincount(tails) != 4
    is_pole[tails[~np.isin(heads * count + tails, tails * count + heads)]] = False
    return len(quads), int((np.abs(turns - 90) > SKEW).any(axis=1).sum()), count, int(is_pole.sum())
