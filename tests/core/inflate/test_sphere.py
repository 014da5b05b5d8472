"""A disc becomes a sphere."""

import numpy as np
import pytest

from addon.core.api import triangulate
from tests.core.meshes import circle


@pytest.mark.parametrize("count", [32, 48, 256, 2000])
@pytest.mark.parametrize("options", [{}, {"faces": "QUADS"}, {"faces": "NGONS"}, {"max_edge": 0.15}])
def test_a_disc_becomes_a_sphere(count, options):
    ball = triangulate([circle(1, count).astype(np.float32)], inflate=1, both_sides=True, **options)
    radii = np.linalg.norm(ball.vertices, axis=1)
    assert np.abs(radii - 1).max() < 0.01
    assert np.linalg.det(ball.vertices[ball.triangles]).sum() / 6 == pytest.approx(4 / 3 * np.pi, rel=0.015)
    outward = (ball.vertices / radii[:, None])[ball.corners]
    assert (outward * ball.normals).sum(axis=1).min() > np.cos(np.radians(3))
