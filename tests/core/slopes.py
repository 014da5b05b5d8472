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


def reflex_corners(region):
    """The (k, 2) reflex corners of the region, and how many times the depth each one's mitre reaches."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    xy = [shapely.get_coordinates(ring) for ring in rings]
    steps = [np.diff(ring @ [1, 1j]) for ring in xy]
    turns = np.concatenate([np.angle(step / np.roll(step, 1)) for step in steps])
    return np.concatenate([ring[:-1] for ring in xy])[turns < 0], 1 / np.cos(turns[turns < 0] / 2)


def check_heights(front, region, profile, reach, noise=1e-3):
    """Each triangle's middle is as high as its distance from the rim says.

    Only from a reflex corner may it lie further, by as much as that corner's mitre, up to `reach` times.
    """
    middles = front.mean(axis=1)
    distance = shapely.distance(shapely.points(middles[:, :2]), region.boundary)
    tips, mitres = reflex_corners(region)
    from_tips = np.abs((middles[:, :2] @ [1, 1j])[:, None] - tips @ [1, 1j]) / np.minimum(mitres, reach)
    least = np.minimum(distance, from_tips.min(axis=1, initial=np.inf))
    assert (middles[:, 2] <= profile(distance * 1.01 + noise) + noise).all(), "too high"
    assert (middles[:, 2] >= profile(least * 0.99 - noise) - noise).all(), "too low"


def check_normals(mesh):
    """Each corner's normal has length 1, and looks out of its face."""
    assert np.abs(np.linalg.norm(mesh.normals, axis=1) - 1).max() < 1e-5
    areas = face_areas(mesh, mesh.vertices[mesh.corners]).repeat(np.diff(mesh.face_starts), axis=0)
    sizes = np.linalg.norm(areas, axis=1)
    assert ((areas * mesh.normals).sum(axis=1) > 0)[sizes > 1e-4 * sizes.max()].all()
