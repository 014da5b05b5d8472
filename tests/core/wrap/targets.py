"""Targets for the tests, and measures of what is put on them that share no code with the stage."""

from dataclasses import replace

import manifold3d
import numpy as np

from addon.core.model.target import Target, TargetMesh
from tests.core.meshes import fill, outline
from tests.core.topology import verify_as_stl, verify_topology

STANDING = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # turns an outline to face -Y


def mesh_of(points, faces):
    starts = np.cumsum([0, *map(len, faces)])
    return TargetMesh(np.array(points, np.float32), np.concatenate(faces).astype(np.int32), starts)


def lathe(profile, sides=64, is_ring=False):
    """(radius, z) points, from the bottom up the outside, turned round Z. Its ends are n-gons or tips."""
    angles, points, rings = np.arange(sides) * 2 * np.pi / sides, [], []
    for radius, z in profile:
        rings.append(len(points) + np.arange(sides) * (radius > 0))
        points += [(radius * np.cos(a), radius * np.sin(a), z) for a in angles[: sides if radius else 1]]
    faces = [
        list(dict.fromkeys([low[k - 1], low[k], high[k], high[k - 1]]))
        for low, high in zip(rings, rings[1:] + rings[:is_ring], strict=False)
        for k in range(sides)
    ]
    ends = [] if is_ring else [rings[0][::-1], rings[-1]]
    return mesh_of(points, faces + [ring for ring in ends if ring[0] != ring[1]])


def cylinder(radius=2, height=4, sides=64):
    return lathe([(radius, -height / 2), (radius, height / 2)], sides)


def ball(radius=2, sides=48):
    angles = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(np.column_stack([np.sin(angles).round(12), -np.cos(angles)]) * radius, sides)


def torus(major=2, minor=0.8, sides=48):
    angles = np.arange(sides // 2) * 4 * np.pi / sides
    return lathe(np.column_stack([major + minor * np.cos(angles), minor * np.sin(angles)]), sides, True)


def cup(radius=2, height=4, wall=0.2, sides=48):
    low, high = -height / 2, height / 2
    return lathe([(radius, low), (radius, high), (radius - wall, high), (radius - wall, low + wall)], sides)


def terrain(height, cells=24, size=8):
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2)
    first = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).ravel()
    points = np.stack([x, y, height(x, y) + 0 * x], axis=-1).reshape(-1, 3)
    return mesh_of(points, first[:, None] + [0, 1, cells + 2, cells + 1])


def from_manifold(solid):
    mesh = solid.to_mesh()
    return mesh_of(mesh.vert_properties[:, :3], mesh.tri_verts.astype(int))


def placed(location=(0, 0, 0), turn=None):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if turn is None else turn, location
    return matrix


IN_FRONT = placed((0, -5, 0), STANDING)
ABOVE = placed((0, 0, 5))


def put(shape, mesh, at=IN_FRONT, to_world=None, **options):
    """The mesh of an outline, or of rings, on a target. Its vertices and normals are in the world."""
    shape = outline(shape) if isinstance(shape, list) else shape
    target = Target("Target", mesh, np.eye(4) if to_world is None else to_world, at)
    result = fill(replace(shape, onto=target), has_target=True, **options)
    normals = result.normals @ np.linalg.inv(at[:3, :3])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    return replace(result, vertices=result.vertices @ at[:3, :3].T + at[:3, 3], normals=normals)


def triangles_of(mesh):
    faces = np.split(mesh.corners, mesh.face_starts[1:-1])
    return np.array([(face[0], face[k], face[k + 1]) for face in faces for k in range(1, len(face) - 1)])


def as_manifold(points, triangles):
    solid = manifold3d.Manifold(manifold3d.Mesh(np.array(points, np.float32), np.array(triangles, np.uint32)))
    assert solid.status() == manifold3d.Error.NoError
    return solid


def solid_of(mesh):
    """A target or a result as manifold3d has it."""
    if isinstance(mesh, TargetMesh):
        return as_manifold(mesh.points, triangles_of(mesh))
    return as_manifold(mesh.vertices, mesh.triangles)


def check_closed(mesh):
    verify_topology(mesh.corners, mesh.face_starts, len(mesh.vertices), closed=True)
    verify_as_stl(mesh.vertices.astype(np.float32), mesh.triangles)


def distances(points, mesh):
    """From each point to the nearest triangle of a target, negative behind it."""
    a, b, c = mesh.points.astype(float)[triangles_of(mesh).T]
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    found = []
    for chunk in np.array_split(points[:, None], len(points) * len(a) // 200_000 + 1):
        height, inside, off = ((chunk - a) * normals).sum(-1), True, np.inf
        for tail, side in ((a, b - a), (b, c - b), (c, a - c)):
            inside = inside & (((chunk - tail) * np.cross(normals, side)).sum(-1) >= 0)
            share = (((chunk - tail) * side).sum(-1) / (side * side).sum(-1)).clip(0, 1)
            off = np.minimum(off, np.linalg.norm(chunk - tail - share[..., None] * side, axis=-1))
        off = np.where(inside, np.abs(height), off)
        nearest = np.arange(len(chunk)), off.argmin(axis=1)
        found.append(off[nearest] * np.sign(height[nearest]))
    return np.concatenate(found)


def samples(mesh, height, count=150):
    """Random points on the triangles that were level at this height in flat space."""
    random = np.random.default_rng(0)
    level = mesh.triangles[np.isclose(mesh.flat[mesh.triangles, 2], height).all(axis=1)]
    corners = mesh.vertices[level[random.integers(len(level), size=count)]]
    return np.einsum("nk,nkd->nd", random.dirichlet(np.ones(3), count), corners)


def self_crossings(mesh):
    """The number of times that an edge passes through a triangle with which it shares no vertex."""
    from shapely import STRtree, box

    points, triangles = mesh.vertices.astype(np.float32).astype(float), mesh.triangles
    edges = np.unique(np.sort(np.stack([triangles, np.roll(triangles, 1, 1)], -1).reshape(-1, 2)), axis=0)
    seen = points @ np.linalg.qr([[3.0, 1, 2], [-1, 4, 1], [2, 1, 5]])[0]
    (low, high), (least, most) = ((seen[each].min(1), seen[each].max(1)) for each in (triangles, edges))
    edge, triangle = STRtree(box(*low.T[:2], *high.T[:2])).query(box(*least.T[:2], *most.T[:2]))
    near = (low[triangle, 2] <= most[edge, 2]) & (least[edge, 2] <= high[triangle, 2])
    edges, triangles = edges[edge[near]], triangles[triangle[near]]
    apart = (edges[:, :, None] != triangles[:, None]).all(axis=(1, 2))
    (p, q), (a, b, c) = points[edges[apart].T], points[triangles[apart].T]

    def side(a, b, c, d):
        return np.sign((np.cross(b - a, c - a) * (d - a)).sum(-1))

    rounds = side(p, q, a, b) + side(p, q, b, c) + side(p, q, c, a)
    return int(((side(a, b, c, p) * side(a, b, c, q) < 0) & (np.abs(rounds) == 3)).sum())
