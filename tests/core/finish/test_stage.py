"""The finishing stage by itself, on caps of a few triangles: walls, UVs, creases and groups."""

from collections import Counter

import numpy as np
import pytest

from addon.core.cdt import triangulate_regions
from addon.core.finish import FinishOptions, finished
from addon.core.finish.nodes import BACK, find_nodes
from addon.core.finish.walls import build_walls, wall_faces
from addon.core.meshing.faces import faces_of
from addon.core.model.caps import Cap, Caps, SolidPart
from addon.core.model.options import Options
from tests.core.figures import figure_of
from tests.core.meshes import box, check_faces, circle, faces

SIDE_BY_SIDE = [box(0, 0, 1, 1), box(1, 0, 2, 1)]


def finish(rings, heights, wall_rise=None, lines=(), **options):
    """The mesh of level terraces, a label to a height, and its vertices as (x, y, height)."""
    figure = figure_of(rings, heights, lines)
    options = Options(**{"faces": "QUADS", **options}).read(FinishOptions)
    triangles = triangulate_regions(figure.regions)
    flat = Cap(triangles, faces=faces_of(Cap(triangles), options.faces))
    front = flat._replace(heights=np.array(heights, float)[triangles.labels].repeat(3))
    caps = Caps(front, flat, wall_rise=wall_rise) if any(heights) else Caps(flat, None)
    built = finished([caps], figure, figure.regions.vertices, options)
    points = np.column_stack([built.feet.points[:, :2], built.coordinates()[:, 2]])
    return built.mesh, [tuple(point) for point in points.round(6).tolist()]


def edges_at(points, edges):
    return {tuple(sorted((points[one], points[other]))) for one, other in edges}


def vertical(edges):
    return {(*low[:2], low[2], high[2]) for low, high in edges if low[:2] == high[:2]}


def nodes_at(rings, heights, x, y):
    """The height of each node above a vertex, with the height of the one that it stands on."""
    mesh = triangulate_regions(figure_of(rings, heights).regions)
    nodes = find_nodes(mesh, mesh.neighbours(), np.array(heights, float)[mesh.labels].repeat(3))
    own = (mesh.vertices.points[nodes.vertex, :2] == (x, y)).all(axis=1)
    below = np.where(nodes.parent == BACK, 0, nodes.height[nodes.parent])
    return sorted(zip(nodes.height[own].tolist(), below[own].tolist(), strict=True))


@pytest.mark.parametrize(
    ("heights", "expected"),
    [
        ([1, 1, 1, 1], [(1, 0)]),
        ([1, 2, 3, 4], [(1, 0), (2, 1), (3, 2), (4, 3)]),
        ([1, 2, 1, 2], [(1, 0), (2, 1), (2, 1)]),
        ([1, 3, 2, 4], [(1, 0), (2, 1), (3, 2), (4, 2)]),
    ],
    ids=str,
)
def test_the_nodes_where_four_terraces_meet_form_a_merge_tree(heights, expected):
    quadrants = [box(1, 1, 2, 2), box(0, 1, 1, 2), box(0, 0, 1, 1), box(1, 0, 2, 1)]
    assert nodes_at(quadrants, heights, 1, 1) == expected


def test_squares_that_touch_at_a_corner_have_a_node_each():
    assert nodes_at([box(0, 0, 1, 1), box(1, 1, 2, 2)], [1], 1, 1) == [(1, 0), (1, 0)]


@pytest.mark.parametrize(
    ("as_quads", "expected"), [(False, [[0, 2, 3], [0, 3, 4], [0, 4, 1]]), (True, [[0, 2, 3], [0, 3, 4, 1]])]
)
def test_a_wall_takes_in_each_vertex_on_its_vertical_edges(as_quads, expected):
    below, height = np.array([0, 0, 2, 2, 3]), np.array([0, 2, 0, 1, 2.0])
    walls = build_walls(np.array([1, 4]), np.array([0, 2]), below, height)
    corners, sizes = wall_faces(walls, as_quads)
    assert [face.tolist() for face in np.split(walls.vertex[corners], sizes.cumsum()[:-1])] == expected


def test_a_higher_terrace_has_a_wall_down_to_the_lower_and_no_face_inside():
    mesh, points = finish(SIDE_BY_SIDE, [1, 3], part_materials=True)
    check_faces(mesh, closed=True)
    levels = {0: [0, 1], 1: [0, 1, 3], 2: [0, 3]}
    assert sorted(points) == [(x, y, z) for x in levels for y in (0, 1) for z in levels[x]]
    corners = [{points[vertex] for vertex in face} for face in faces(mesh)]
    (between,) = (index for index, own in enumerate(corners) if all(x == 1 for x, _, _ in own))
    assert corners[between] == {(1, 0, 1), (1, 1, 1), (1, 0, 3), (1, 1, 3)}
    assert (mesh.materials[between], mesh.parts[between]) == (1, SolidPart.WALL)
    assert Counter(mesh.parts.tolist()) == {SolidPart.FRONT: 2, SolidPart.BACK: 2, SolidPart.WALL: 9}


def test_a_wall_is_divided_into_equal_rows_no_higher_than_the_rise():
    mesh, points = finish([box(0, 0, 1, 1)], [3], wall_rise=np.array([1.2]))
    assert Counter(z for _, _, z in points) == {0: 4, 1: 4, 2: 4, 3: 4}
    assert np.diff(mesh.face_starts).tolist() == [4] * 14


@pytest.mark.parametrize(("count", "corners"), [(4, 4), (11, 11), (12, 0)])
def test_vertical_edges_are_sharp_at_corners_only_and_one_is_a_seam(count, corners):
    mesh, points = finish([circle(1, count)], [1], uv="FIT")
    sharp, seams = edges_at(points, mesh.sharp_edges), edges_at(points, mesh.seams)
    assert (len(sharp), len(vertical(sharp))) == (2 * count + corners, corners)
    assert (len(seams), len(vertical(seams))) == (2 * count + 1, 1)


@pytest.mark.parametrize(("mode", "origin", "scale"), [("FIT", (2, 1), 4), ("WORLD", (0, 0), 1)])
def test_uvs_lie_on_the_front_mirrored_on_the_back_and_unrolled_round_the_wall(mode, origin, scale):
    mesh, points = finish([box(2, 1, 6, 3)], [1], uv=mode, part_materials=True)
    at, part = np.array(points)[mesh.corners], mesh.parts.repeat(4)
    flat, back = (at[:, :2] - origin) / scale, part == SolidPart.BACK
    assert mesh.uvs[part == SolidPart.FRONT] == pytest.approx(flat[part == SolidPart.FRONT])
    assert mesh.uvs[back] == pytest.approx(flat[back] * (-1, 1) + (mode == "FIT", 0))
    u, v = (mesh.uvs[part == SolidPart.WALL] * scale).T
    assert v == pytest.approx(at[part == SolidPart.WALL, 2])
    assert sorted(set(u.round(6))) in ([0, 4, 6, 10, 12], [0, 2, 6, 8, 12])


def test_a_box_is_creased_along_its_twelve_edges_and_not_its_diagonals():
    mesh, points = finish([box(0, 0, 1, 1)], [1], faces="TRIANGLES", crease=True)
    assert [np.abs(np.subtract(*edge)).sum() for edge in edges_at(points, mesh.creases)] == [1] * 12
    assert mesh.is_creased.all()


def test_a_border_is_creased_and_the_points_of_a_fine_curve_are_not():
    mesh, points = finish([circle(2, 64), box(-1, -1, 1, 1)], [0, 0], crease=True)
    assert len(mesh.creases) == 64 + 4
    assert {points[vertex][:2] for vertex in np.flatnonzero(mesh.is_creased)} == set(
        map(tuple, box(-1, -1, 1, 1))
    )


def test_groups_hold_the_rim_and_a_kept_line_on_both_caps():
    line = np.array([(0, 2), (2, 2)])
    mesh, points = finish([box(0, 0, 4, 4)], [1], lines=[line], keep_lines=True)
    on_line = {points[vertex] for vertex in np.flatnonzero(mesh.on_line)}
    assert on_line == {(0, 2, 0), (2, 2, 0), (0, 2, 1), (2, 2, 1)}
    assert {points[vertex] for vertex in np.flatnonzero(~mesh.on_rim)} == {(2, 2, 0), (2, 2, 1)}
