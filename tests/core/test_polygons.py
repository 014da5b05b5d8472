"""Faces as triangles, for an export."""

import numpy as np
import pytest

from addon.core.base.arrays import starts_of
from addon.core.polygons import face_triangles
from tests.core.meshes import circle, in_space, tilted
from tests.core.topology import verify_topology

DART = [(0, 0), (2, 1), (4, 0), (2, 4)]
COMB = [(0, 0), (2, 0), (5, 0), (5, 3), (4, 3), (4, 1), (1, 1), (1, 3), (0, 3)]
FACES = [[(0, 0), (2, 0), (0, 1)], DART, np.roll(DART, 1, axis=0), COMB, circle(1, 12)]
AREAS = [1, 6, 6, 9, 3]


def triangles_of(faces):
    points = np.concatenate(faces).astype(np.float32)
    triangles = face_triangles(points, starts_of(np.array([len(face) for face in faces])))
    verify_topology(triangles, None, len(points))
    a, b, c = points[triangles.T]
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize("place", [in_space, tilted])
@pytest.mark.parametrize("step", [1, -1])
def test_each_face_is_covered_once_and_keeps_its_side(place, step):
    areas = triangles_of([place(np.array(face, float))[::step] for face in FACES])
    origin, right, up = place(np.array([(0.0, 0), (1, 0), (0, 1)]))
    upward = step * areas @ np.cross(right - origin, up - origin)
    assert (upward > 0).all()
    assert np.add.reduceat(upward, [0, 1, 3, 5, 12]) == pytest.approx(AREAS, rel=1e-5)


@pytest.mark.parametrize(
    ("face", "area"),
    [
        ([(0, 0), (2, 0), (2, 0), (2, 2), (0, 2)], 4),
        ([(k, 0) for k in range(5)], 0),
        ([(0, 0), (2, 2), (3, 1), (2, 0), (0, 2)], -1),
    ],
    ids=["repeated point", "no area", "crossed"],
)
def test_a_face_that_meets_itself_keeps_all_its_edges(face, area):
    assert triangles_of([in_space(np.array(face, float))])[:, 2].sum() == pytest.approx(area)
