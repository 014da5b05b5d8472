"""What the core's tests ask of a mesh."""

import numpy as np

from addon.core import OutlineError, triangulate
from tests import judge


def fault_in(rings, fill_rule="EVEN_ODD", quality="DELAUNAY", dtype=np.float32):
    """What the judge finds wrong with the fill of 2D rings, or None."""
    rings = [np.asarray(ring, dtype) for ring in rings]
    shape = judge.Shape("", [ring.astype(float) for ring in rings], fill_rule)
    try:
        result = triangulate(rings, fill_rule=fill_rule, quality=quality)
    except OutlineError as error:
        return judge.verdict(shape, [], []) and str(error)
    kept = result.source >= 0
    assert result.vertices[kept].tobytes() == np.concatenate(rings)[result.source[kept]].tobytes()
    if fault := judge.verdict(shape, result.vertices, result.triangles):
        return fault
    if quality == "DELAUNAY" and judge.non_delaunay_edges(result.vertices, result.triangles):
        return "not Delaunay"
    return None


def rim_length(result):
    edges = np.sort(
        np.stack([result.triangles, np.roll(result.triangles, 1, axis=1)], axis=-1).reshape(-1, 2)
    )
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    tails, heads = result.vertices.astype(float)[edges[uses == 1].T]
    return np.linalg.norm(heads - tails, axis=1).sum()


def rotation(seed):
    """A random turn in 3D, whose last row is where +Z goes."""
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return turn * np.linalg.det(turn)
