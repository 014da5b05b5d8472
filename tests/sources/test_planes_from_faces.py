"""Which loops of a mesh share a plane, for fills and for caps."""

import bpy
import numpy as np
import pytest

from addon.api import fill
from tests.core.checks import rotation
from tests.scenes import area, edit, grid, mesh_object, positions, solid_volume

SIDES = 24
DISC = SIDES / 2 * np.sin(2 * np.pi / SIDES)
SEEDS = range(8)


def placed(obj, seed):
    """Seed 0 leaves the mesh upright. Returns where its Z axis went."""
    turn = rotation(seed) if seed else np.eye(3)
    turn = turn * np.sign(np.linalg.det(turn))
    obj.data.vertices.foreach_set("co", (positions(obj.data) @ turn + (seed > 4) * 100).ravel())
    obj.data.update()
    return turn[2]


def lathed(*profiles, lift=lambda x, y, z: z):
    """A shell per profile, of (radius, height) or (radius, height, x). One that rises faces outward."""
    turn = np.exp(2j * np.pi * np.arange(SIDES) / SIDES)
    quads = np.array([(k, (k + 1) % SIDES, SIDES + (k + 1) % SIDES, SIDES + k) for k in range(SIDES)])
    rows, faces = [], []
    for profile in profiles:
        for step, (radius, height, *shift) in enumerate(profile):
            if step:
                faces += (quads + SIDES * (len(rows) - 1)).tolist()
            x, y = radius * turn.real + sum(shift), radius * turn.imag
            rows.append(np.column_stack([x, y, lift(x, y, height + 0 * x)]))
    return mesh_object(np.vstack(rows), faces=faces)


def dome(low, high, radius=1):
    return [(np.sqrt(radius**2 - height**2), height) for height in (low, high)]


def frustum(profile):
    (one, low), (other, high) = profile
    return DISC * (high - low) * (one**2 + one * other + other**2) / 3


def capped(obj, edges=lambda middle: True, **options):
    """The new faces' area vectors."""
    old = len(obj.data.polygons)
    edit(obj, edges=edges)
    bpy.ops.mesh.earclip_fill(in_place=True, **options)
    bpy.ops.object.mode_set(mode="OBJECT")
    return np.array([face.area * face.normal for face in obj.data.polygons[old:]])


def seen_area(obj, direction):
    return sum(face.area * abs(np.dot(face.normal, direction)) for face in obj.data.polygons)


def wavy_sheet(seed, holes):
    random = np.random.default_rng(seed)
    sheet = grid(20, without=holes)
    points, (wave, phase) = positions(sheet.data), random.uniform((-0.55, 0), (0.55, 7), (2, 2)).T
    points[:, 2] = 1.2 * np.sin(points[:, :2] @ wave + phase[0])
    sheet.data.vertices.foreach_set("co", points.ravel())
    return sheet


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("by_selection", [False, True])
def test_holes_in_a_wavy_sheet_stay_holes(seed, by_selection):
    holes = [(3, 4), (4, 5), (9, 9), (9, 10), (10, 9), (15, 2), (17, 16), (1, 18)]
    sheet = wavy_sheet(seed, holes)
    up = placed(sheet, seed)
    if by_selection:
        edit(sheet, faces=lambda middle: True)
        bpy.ops.mesh.region_to_loop()
        bpy.ops.mesh.earclip_fill()
    else:
        fill(sheet)
    vectors = np.array([face.area * face.normal for face in bpy.context.object.data.polygons])
    assert abs(vectors.sum(axis=0) @ up) == pytest.approx(400 - len(holes), rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hole_in_a_curved_sheet_with_a_rim_of_four_points(seed):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    sheet = mesh_object(
        [*corners, *(0.2 * corners + (0, 0, 0.15))],
        faces=[(k, (k + 1) % 4, 4 + (k + 1) % 4, 4 + k) for k in range(4)],
    )
    up = placed(sheet, seed)
    assert seen_area(fill(sheet)[0], up) == pytest.approx(4 - 0.4**2, rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_wavy_sheets_over_each_other_do_not_cancel(seed):
    sheets = lathed(
        [(1, 0), (0.3, 0)], [(0.95, 0.01), (0.4, 0.01)], lift=lambda x, y, z: z + 0.05 * np.sin(5 * x)
    )
    up = placed(sheets, seed)
    assert seen_area(fill(sheets)[0], up) == pytest.approx(DISC * (1 - 0.3**2 + 0.95**2 - 0.4**2), rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("unevenness", [0, 0.004])
@pytest.mark.parametrize("heights", [(0.1, 0.15), (0.6, 0.8), (0.85, 0.9), (0.98, 0.99)])
def test_a_slice_of_a_dome_gets_two_caps(heights, unevenness, seed):
    profile = dome(*heights)
    slice_ = lathed(profile, lift=lambda x, y, z: z + 0.005 * x * (z > heights[0]) + unevenness * x * y)
    up = placed(slice_, seed)
    discs = DISC * sum(radius**2 for radius, _ in profile)
    if heights[0] < 0.9:  # a lower dome is a sheet with a hole
        assert seen_area(fill(slice_)[0], up) == pytest.approx(discs, rel=1e-3)
    assert np.abs(capped(slice_) @ up).sum() == pytest.approx(discs, rel=1e-3)
    assert solid_volume(slice_) > 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("unevenness", [0, 0.01])
def test_a_slice_of_a_hollow_dome_gets_two_washers(unevenness, seed):
    outer, inner = dome(0.6, 0.7), dome(0.6, 0.7, 0.95)
    slice_ = lathed(outer, inner[::-1], lift=lambda x, y, z: z + unevenness * x * y)
    up = placed(slice_, seed)
    washers = DISC * sum(one[0] ** 2 - other[0] ** 2 for one, other in zip(outer, inner, strict=True))
    assert np.abs(capped(slice_) @ up).sum() == pytest.approx(washers, rel=1e-3)
    assert solid_volume(slice_) > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_half_a_torus_gets_one_washer(seed):
    trough = lathed([(1, 0), (1.2, -0.3), (1.8, -0.3), (2, 0)], lift=lambda x, y, z: z + 0.02 * np.sin(3 * x))
    up = placed(trough, seed)
    assert np.abs(capped(trough) @ up).sum() == pytest.approx(DISC * 3, rel=1e-3)


def rod(radius, x=0.0, low=0.0, high=1.0):
    return [(radius, low, x), (radius, high, x)]


OVERLAPS = {
    "crossing": [rod(1), rod(1, 0.7), rod(0.5, -0.9)],
    "copies": [rod(1), rod(1)],
    "one within another": [rod(1), rod(0.4, 0.1, high=2)],
    "end to end": [rod(1), rod(1, low=1, high=2)],
    "either side of a plane": [rod(1), rod(1, 5, low=1, high=2)],
    "pipes": [rod(1), rod(0.3)[::-1], rod(0.9, 0.25), rod(0.3, 0.25)[::-1]],
    "crossing within a third": [rod(2), rod(0.5, 0.2), rod(0.5, -0.2)],
    "rod in a pipe": [rod(2), rod(1.5)[::-1], rod(1)],
    "rods in a pipe": [rod(2), rod(1.5)[::-1], rod(0.5, 0.2), rod(0.5, -0.2)],
}


@pytest.mark.parametrize("seed", [0, 1, 2, 5, 6])
@pytest.mark.parametrize("options", [{}, {"faces": "NGONS"}, {"max_edge": 0.2}])
@pytest.mark.parametrize("scene", OVERLAPS)
def test_overlapping_shells_are_each_closed(scene, options, seed):
    shells = lathed(*OVERLAPS[scene])
    placed(shells, seed)
    capped(shells, **options)
    volume = sum(DISC * radius**2 * (high - low) for (radius, low, _), (_, high, _) in OVERLAPS[scene])
    assert solid_volume(shells) == pytest.approx(volume, rel=1e-3)


@pytest.mark.parametrize("ends", [1, 2])
def test_a_bore_that_faces_the_wrong_way_is_still_a_bore(ends, capfd):
    caps = capped(lathed(rod(1), rod(0.5)), edges=lambda middle: ends == 2 or middle[2] > 0.9)
    assert np.abs(caps[:, 2]).sum() == pytest.approx(ends * DISC * 0.75)
    assert "Recalculate Normals" in "".join(capfd.readouterr())


@pytest.mark.parametrize("seed", [0, 1, 5])
def test_a_rod_through_the_walls_of_two_troughs_is_no_bore(seed):
    troughs = [[(0.5, 1), (0.5, 0.7), (2, 0.7), (2, 1)], [(2, 0), (2, 0.3), (0.5, 0.3), (0.5, 0)]]
    shells = lathed(*troughs, rod(1))
    placed(shells, seed)
    caps = capped(shells)
    assert np.linalg.norm(caps, axis=1).sum() == pytest.approx(2 * DISC * (4 - 0.25 + 1), rel=1e-3)
    assert solid_volume(shells) > 0


def test_the_fill_rule_decides_where_flat_sheets_overlap():
    sheets = lathed([(1, 0), (0.5, 0)], [(0.8, 0), (0.2, 0)])
    placed(sheets, 1)
    assert area(fill(sheets, fill_rule="NONZERO")[0]) == pytest.approx(DISC * (1 - 0.2**2), rel=1e-4)
