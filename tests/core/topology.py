"""The one check of a mesh's topology, for the triangles of any stage and for finished faces."""

import numpy as np


def next_corners(face_starts):
    """For each corner, the next one round its face."""
    onward = np.arange(1, face_starts[-1] + 1)
    onward[face_starts[1:] - 1] = face_starts[:-1]
    return onward


def verify_topology(corners, face_starts=None, vertex_count=None, closed=False):
    """Assert that the faces, triangles by default, are an oriented surface. Returns the half-edges' twins.

    No vertex is loose or twice in a face, and no edge has two faces on one side. A twin on the rim is -1.
    A `closed` surface has no rim, and one fan of faces round each vertex.
    """
    corners = np.asarray(corners, np.int64).ravel()
    face_starts = np.arange(0, len(corners) + 1, 3) if face_starts is None else face_starts
    sizes, onward = np.diff(face_starts), next_corners(face_starts)
    vertex_count = corners.max() + 1 if vertex_count is None else vertex_count
    assert sizes.min() >= 3, "a face has under three corners"
    assert _all_differ(np.arange(len(sizes)).repeat(sizes) << 32 | corners), "a vertex is twice in a face"
    uses = np.bincount(corners, minlength=vertex_count)
    assert len(uses) == vertex_count and uses.all(), "a vertex is loose or missing"

    edges, opposite = corners << 32 | corners[onward], corners[onward] << 32 | corners
    assert _all_differ(edges), "an edge has two faces on one side"
    order = edges.argsort()
    twin = order[edges[order].searchsorted(opposite) % len(edges)]
    twin[edges[twin] != opposite] = -1
    if closed:
        assert (twin >= 0).all(), "the surface is open"
        fan, round_vertex = np.arange(len(edges)), onward[twin]
        for _ in range(int(uses.max()).bit_length()):
            fan, round_vertex = np.minimum(fan, fan[round_vertex]), round_vertex[round_vertex]
        assert len(np.unique(fan)) == vertex_count, "two fans meet at a vertex"
    return twin


def verify_as_stl(vertices, triangles):
    """Assert that triangles are closed as a slicer reads them: with equal points as one vertex."""
    welded = np.unique(np.asarray(vertices) + 0.0, axis=0, return_inverse=True)[1].ravel()
    verify_topology(welded[triangles], closed=True)


def _all_differ(keys):
    return np.diff(np.sort(keys)).all()
