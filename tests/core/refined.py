"""What the tests ask of a mesh with a least angle or kept lines. It shares no code with the stages."""

import numpy as np
import shapely

from tests.core.meshes import in_space, outline
from tests.core.topology import next_corners, verify_topology


def drawing(rings, lines=(), **fields):
    """An outline of closed rings and open lines. A line of one point is a loose point."""
    closed = [True] * len(rings) + [False] * len(lines)
    return outline([np.asarray(each, float) for each in (*rings, *lines)], closed=closed, **fields)


def corner_angles(mesh):
    """(c,) in degrees, at the corners of convex faces."""
    points, onward = in_space(mesh.vertices)[mesh.corners], next_corners(mesh.face_starts)
    ahead, back = points[onward] - points, points[onward.argsort()] - points
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(ahead, back), axis=1), (ahead * back).sum(axis=1)))


def least_angles(mesh):
    """(faces,) in degrees."""
    return np.minimum.reduceat(corner_angles(mesh), mesh.face_starts[:-1])


def face_edges(mesh):
    """(e, 2) the vertices of the faces' edges, each edge once, and (e,) how many faces it has."""
    pairs = np.sort(np.stack([mesh.corners, mesh.corners[next_corners(mesh.face_starts)]], axis=1))
    return np.unique(pairs, axis=0, return_counts=True)


def length_along(mesh, line, points=None, within=1e-5):
    """The length of the faces' edges that lie on a line in XY. `points` stand in for the vertices."""
    points = np.asarray(mesh.vertices if points is None else points, float)
    ends = points[face_edges(mesh)[0]][..., :2]
    on = shapely.dwithin(line, shapely.points([ends[:, 0], ends[:, 1], ends.mean(axis=1)]), within).all(
        axis=0
    )
    return np.linalg.norm(ends[on, 1] - ends[on, 0], axis=1).sum()


def unforced_thin_triangles(mesh, plain, min_angle, ulps=8):
    """(k, 3, 2) the triangles under the angle that neither a sharper corner nor float32 accounts for.

    `plain` is the same fill without added points. A corner accounts for a triangle that has a vertex on
    each of its two legs and is at least half as plump as it.
    """
    corners, angles = mesh.vertices[mesh.triangles].astype(float), least_angles(mesh)
    corners, angles = corners[angles < min_angle], angles[angles < min_angle]
    step = np.abs(corners).max(axis=(1, 2), initial=0) * 2.0**-23
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1, initial=0)
    is_forced = 2 * shapely.area(shapely.polygons(corners)) / longest <= ulps * step
    for legs, angle in _sharp_corners(plain, min_angle):
        touches = [
            shapely.dwithin(leg, shapely.points(corners), 4 * step[:, None]).any(axis=1) for leg in legs
        ]
        is_forced |= touches[0] & touches[1] & (angles >= angle / 2)
    return corners[~is_forced]


def _sharp_corners(mesh, min_angle):
    """The two legs and the angle of each corner of the rim that is sharper than `min_angle`."""
    twin, onward = verify_topology(mesh.corners), next_corners(mesh.face_starts)
    back, angles, points = onward.argsort(), corner_angles(mesh), mesh.vertices[mesh.corners].astype(float)
    for first in np.flatnonzero(twin < 0):
        last, angle = first, angles[first]
        while twin[back[last]] >= 0 and angle < min_angle:
            last = twin[back[last]]
            angle += angles[last]
        if angle < min_angle:
            yield shapely.linestrings(points[[[first, onward[first]], [last, back[last]]]]), angle
