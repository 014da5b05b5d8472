"""Checks of a bevel or a roof against distances that GEOS measures."""

import numpy as np
import shapely

from tests.core.meshes import check_faces, face_areas
from tests.core.regions import unplaced
from tests.core.topology import verify_as_stl


def round_profile(thickness, width, segments=4):
    """The front's height at a distance from the rim, under a round bevel."""
    angles = np.linspace(0, np.pi / 2, segments + 1)
    distances, heights = width * (1 - np.cos(angles)), thickness - width * (1 - np.sin(angles))
    return lambda distance: np.interp(distance, distances, heights)


def roof_profile(thickness, pitch):
    return lambda distance: thickness + distance * np.tan(np.radians(pitch))


def shadows(corners):
    """The signed area of each of (t, 3, 3) triangles, seen along Z."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2


def check_unfolded(mesh, region, turn=None, noise=1e-4):
    """The mesh is manifold as STL and covers the region once from each side. Returns its front."""
    check_faces(mesh, closed=True)
    verify_as_stl(mesh.vertices, mesh.triangles)
    corners = unplaced(mesh.vertices, turn)[mesh.triangles]
    seen = shadows(corners)
    assert abs(seen[seen > 0].sum() - region.area) <= noise * region.length, "the front folds"
    assert abs(seen[seen < 0].sum() + region.area) <= noise * region.length, "the back folds"
    assert corners[..., 2].min() > -noise or corners[..., 2].max() < noise, "the front dips under the back"
    return corners[seen > noise]


def check_heights(front, region, profile, reach, noise=1e-3):
    """Each triangle's middle is as high as its distance says. A mitre goes `reach` times as far."""
    middles = front.mean(axis=1)
    distance = shapely.distance(shapely.points(middles[:, :2]), region.boundary)
    assert (middles[:, 2] <= profile(distance * 1.01 + noise) + noise).all(), "too high"
    assert (middles[:, 2] >= profile(distance / reach - noise) - noise).all(), "too low"


def check_normals(mesh):
    """Each corner's normal has length 1, and looks out of its face."""
    assert np.abs(np.linalg.norm(mesh.normals, axis=1) - 1).max() < 1e-5
    areas = face_areas(mesh, mesh.vertices[mesh.corners]).repeat(np.diff(mesh.face_starts), axis=0)
    sizes = np.linalg.norm(areas, axis=1)
    assert ((areas * mesh.normals).sum(axis=1) > 0)[sizes > 1e-4 * sizes.max()].all()
