"""Checks of a finished mesh, which share no code with the stages that make it."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely

from addon.core.model.errors import OutlineError
from addon.core.model.labels import Labels
from addon.core.model.options import Options
from addon.core.model.outline import Outline
from addon.core.pipeline import figures_of, fill_outlines, meshes_of
from tests.core.checks import rotation
from tests.core.topology import next_corners, verify_as_stl, verify_topology

TILT = np.linalg.qr([[3.0, 1, 2], [-1, 4, 1], [2, 1, 5]])[0]


def box(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


SQUARE = box(0, 0, 1, 1)


def circle(radius=1.0, count=48, centre=(0, 0)):
    angles = np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius + centre


def in_space(points):
    return np.pad(np.asarray(points, float), ((0, 0), (0, 3 - np.shape(points)[1])))


def tilted(points, seed=None, shift=(3, -2, 1)):
    """The points turned out of the XY plane, always alike or at random, and shifted."""
    return in_space(points) @ (TILT if seed is None else rotation(seed)) + shift


def outline(lines, dtype=np.float32, **fields):
    starts = np.cumsum([0, *map(len, lines)])
    fields = {name: np.array(value) if isinstance(value, list) else value for name, value in fields.items()}
    return Outline(np.concatenate(lines).astype(dtype), starts, **fields)


def fill(shape, **options):
    """The mesh of an outline, or of a list of rings."""
    (result,) = fill_outlines([shape if isinstance(shape, Outline) else outline(shape)], Options(**options))
    if isinstance(result, OutlineError):
        raise result
    return result


def terraced(shape, thicknesses, **options):
    """The mesh of an outline whose materials have these thicknesses."""
    (figure,) = figures_of([shape], Options(**options))
    labels = Labels.plain(np.array([len(thicknesses)]))._replace(thickness=np.array(thicknesses))
    (meshes,) = meshes_of(replace(figure, labels=labels), Options(**options))
    return meshes[0]


def faces(mesh):
    return np.split(mesh.corners, mesh.face_starts[1:-1])


def edge_lengths(mesh):
    points = in_space(mesh.vertices)[mesh.corners]
    return np.linalg.norm(points[next_corners(mesh.face_starts)] - points, axis=1)


def triangle_areas(mesh):
    """(t, 3) vectors along each triangle's normal."""
    a, b, c = in_space(mesh.vertices)[mesh.triangles.T]
    return np.cross(b - a, c - a) / 2


def area(mesh):
    return np.linalg.norm(triangle_areas(mesh), axis=1).sum()


def volume(mesh):
    points = in_space(mesh.vertices)
    return ((points[mesh.triangles[:, 0]] - points[0]) * triangle_areas(mesh)).sum() / 3


def face_areas(mesh, points):
    """(faces, 3) vectors along each face's normal, from a point per corner."""
    points = in_space(points)
    points = points - points[mesh.face_starts[:-1]].repeat(np.diff(mesh.face_starts), axis=0)
    return (
        np.add.reduceat(np.cross(points, points[next_corners(mesh.face_starts)]), mesh.face_starts[:-1]) / 2
    )


def region(mesh):
    return shapely.union_all(shapely.polygons(mesh.vertices[:, :2].astype(float)[mesh.triangles]))


def check_faces(mesh, closed=False):
    """The faces are a surface, and the triangles are a triangulation of them."""
    verify_topology(mesh.corners, mesh.face_starts, len(mesh.vertices), closed)
    twin = verify_topology(mesh.triangles, None, len(mesh.vertices), closed)
    sizes = np.diff(mesh.face_starts)
    assert len(mesh.triangles) == (sizes - 2).sum()
    assert len(mesh.materials) == len(sizes)
    sides, edges = _directed_edges(mesh)
    assert np.isin(sides, edges).all()
    is_diagonal = ~np.isin(edges, sides)
    assert (twin[is_diagonal] >= 0).all() and is_diagonal[twin[is_diagonal]].all()


def check_sheet(mesh):
    check_faces(mesh)
    assert (triangle_areas(mesh) @ mesh.normal > 0).all()
    assert (face_areas(mesh, mesh.vertices[mesh.corners]) @ mesh.normal > 0).all()


def check_solid(mesh, expected_volume, rel=1e-5):
    """The mesh is a manifold, in an STL file too, and has this volume."""
    check_faces(mesh, closed=True)
    verify_as_stl(mesh.vertices, mesh.triangles)
    assert volume(mesh) == pytest.approx(expected_volume, rel=rel, abs=0)


def check_uvs(mesh, rel=1e-5):
    """Every face is unmirrored and undistorted, at one scale. Returns that scale."""
    onward = next_corners(mesh.face_starts)
    lengths, uv_lengths = edge_lengths(mesh), np.linalg.norm(mesh.uvs[onward] - mesh.uvs, axis=1)
    scale = uv_lengths.sum() / lengths.sum()
    np.testing.assert_allclose(uv_lengths / scale, lengths, atol=rel * lengths.max(), rtol=rel)
    assert (face_areas(mesh, mesh.uvs)[:, 2] > -1e-15).all()
    return scale


def check_seams(mesh):
    """An edge is a seam exactly where the UVs on its two sides may differ: nowhere else do they."""
    onward = next_corners(mesh.face_starts)
    sides, twin = _directed_edges(mesh)[0], verify_topology(mesh.corners, mesh.face_starts, closed=True)
    torn = (np.abs(mesh.uvs - mesh.uvs[onward[twin]]) > 1e-9 * np.abs(mesh.uvs).max()).any(axis=1)
    seams = mesh.seams[:, 0] << 32 | mesh.seams[:, 1]
    assert np.isin(seams, sides).all()
    assert np.isin(sides[torn], np.concatenate([seams, _opposite(seams)])).all()


def widest_facing_angles(mesh):
    """In degrees, the largest sum of the two angles that face an inner edge of one material."""
    points = in_space(mesh.vertices)
    points = points - np.outer(points @ mesh.normal, mesh.normal)  # stored points lie a hair off the plane
    tails, heads, apexes = (np.roll(mesh.triangles, -k, axis=1).ravel() for k in range(3))
    u, v = points[tails] - points[apexes], points[heads] - points[apexes]
    angles = np.degrees(np.arctan2(np.linalg.norm(np.cross(u, v), axis=1), (u * v).sum(axis=1)))
    material = mesh.materials.repeat(3) if len(mesh.materials) == len(mesh.triangles) else 0
    keys = material << 56 | np.minimum(tails, heads) << 28 | np.maximum(tails, heads)
    return np.bincount(np.unique(keys, return_inverse=True)[1], angles).max()


def face_sizes(mesh):
    return Counter(np.diff(mesh.face_starts).tolist())


def _directed_edges(mesh):
    """Those of the faces, and those of the triangles."""
    tails, heads = mesh.triangles.ravel(), mesh.triangles[:, [1, 2, 0]].ravel()
    return mesh.corners << 32 | mesh.corners[next_corners(mesh.face_starts)], tails << 32 | heads


def _opposite(edges):
    return edges >> 32 | (edges & 2**32 - 1) << 32
