"""Random regions, and comparisons of a flat mesh with what GEOS makes of them."""

import numpy as np
import shapely
from hypothesis import strategies as st

from addon.core.model.errors import NoAreaError
from tests import judge
from tests.core.checks import rotation
from tests.core.meshes import box, check_sheet, fill, in_space, tilted

point = st.tuples(st.integers(1, 7), st.integers(1, 7))
grid_rings = st.lists(st.lists(point, min_size=3, max_size=7), min_size=1, max_size=3)
grid_boxes = st.lists(
    st.builds(lambda at, wide, high: box(*at, at[0] + wide, at[1] + high), point, *[st.integers(1, 4)] * 2),
    min_size=1,
    max_size=5,
)
rules = st.sampled_from(["EVEN_ODD", "NONZERO"])
turns = st.none() | st.integers(0, 2**16)  # the XY plane, or the seed of a tilted one

_SHIFT = np.array([30.0, -20.0, 10.0])


def filled(rings, rule="EVEN_ODD"):
    return judge.Shape("", [np.array(ring, float) for ring in rings], rule).region


def placed(lines, turn, level=0.0):
    """(n, 2) lines in space: at a level above the XY plane, or above a tilted one far from the origin."""
    lines = [in_space(np.array(line, float)) + np.array([0, 0, level]) for line in lines]
    return lines if turn is None else [tilted(line, turn, _SHIFT) for line in lines]


def unplaced(points, turn):
    points = in_space(points)
    return points if turn is None else (points - _SHIFT) @ rotation(turn).T


def covered(mesh, turn=None, material=None):
    """What a flat mesh of triangles covers, or its faces of one material. No two may overlap."""
    check_sheet(mesh)
    triangles = mesh.triangles if material is None else mesh.triangles[mesh.materials == material]
    pieces = shapely.polygons(unplaced(mesh.vertices, turn)[:, :2][triangles])
    union = shapely.union_all(shapely.make_valid(pieces))
    assert shapely.area(pieces).sum() <= union.area * (1 + 1e-6) + 1e-9
    return union


def covered_by_fill(shape, turn=None, **options):
    try:
        return covered(fill(shape, **options), turn)
    except NoAreaError:
        return shapely.Polygon()


def check_between(least, found, most, noise=1e-4):
    assert least.difference(found).area <= noise
    assert found.difference(most).area <= noise


def check_same(found, expected, noise=1e-3):
    assert found.symmetric_difference(expected).area <= noise


def holes_in(region):
    return sum(len(part.interiors) for part in shapely.get_parts(region))


def grown(region, distance):
    """A round buffer by uniting those of the single edges, which GEOS does not simplify first."""
    lines = region.boundary if region.area else region
    xy, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    edges = shapely.linestrings(np.stack([xy[:-1], xy[1:]], axis=1)[line[1:] == line[:-1]])
    band = shapely.union_all(shapely.buffer(edges, abs(distance), quad_segs=16))
    return region.union(band) if distance > 0 else region.difference(band)
