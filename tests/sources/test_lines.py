"""Open lines and loose points reach the options that use them, from every kind of source."""

import bpy
import numpy as np
import pytest

from addon.api import fill
from addon.core.model.options import Options
from addon.live.digest import recipe_digest
from addon.sources import read_objects
from tests.scenes import add_spline, area, curve_object, edit, mesh_object, select, square

LINE = np.array([(-1, 0, 0), (0, 0, 0), (1, 0, 0)])


def ring_and_line():
    obj = curve_object(square(4), dimensions="2D")
    add_spline(obj.data, LINE, closed=False)
    return obj


def deformed(obj):
    obj.modifiers.new("Idle", "SIMPLE_DEFORM").angle = 0
    return obj


def filled(obj):
    obj.data.fill_mode = "BOTH"
    return obj


def with_nurbs_line():
    obj = curve_object(square(4), dimensions="2D")
    line = add_spline(obj.data, LINE, "NURBS", closed=False)
    line.order_u, line.resolution_u, line.use_endpoint_u = 2, 1, True
    return obj


def mesh(faces):
    rim = [] if faces else [(0, 1), (1, 2), (2, 3), (3, 0)]
    return mesh_object([*square(4), *LINE], edges=[*rim, (4, 5), (5, 6)], faces=faces)


def curves():
    select(ring_and_line())
    bpy.ops.object.convert(target="CURVES")
    return bpy.context.object


SOURCES = {
    "curve": ring_and_line,
    "deformed curve": lambda: deformed(ring_and_line()),
    "filled curve": lambda: filled(ring_and_line()),
    "filled and deformed curve": lambda: filled(deformed(ring_and_line())),
    "NURBS": with_nurbs_line,
    "filled NURBS": lambda: filled(with_nurbs_line()),
    "wire mesh": lambda: mesh([]),
    "mesh with a face": lambda: mesh([(0, 1, 2, 3)]),
    "deformed mesh": lambda: deformed(mesh([(0, 1, 2, 3)])),
    "Curves": curves,
}


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("kind", SOURCES)
def test_a_stroke_follows_rings_and_open_lines(kind, live):
    (result,) = fill(SOURCES[kind](), stroke=0.1, live=live)
    bpy.context.view_layer.update()
    assert not result.earclip.problem
    assert area(result) == pytest.approx(0.1 * (16 + 2))


def test_a_stroke_follows_the_selected_edges_within_faces():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, size=4)
    edit(bpy.context.object, edges=lambda middle: min(abs(middle[:2])) < 0.01)
    bpy.ops.mesh.earclip_fill(stroke=0.1)
    assert area(bpy.context.object) == pytest.approx(0.1 * 8 - 0.01)


@pytest.mark.parametrize("faces", [[], [(0, 1, 2, 3), (4, 5, 6, 7)]])
def test_a_loose_point_counts_only_where_it_is_used(faces):
    corners = [*square(), *square(x=5, z=1)]
    edges = [(first + k, first + (k + 1) % 4) for first in (0, 4) for k in range(4)]
    objects = [mesh_object(corners + more, edges, faces) for more in ([], [(50, 50, 0)])]

    def digests(options):
        return {recipe_digest(source.outline, options) for source in read_objects(objects, options)}

    assert [len(digests(each)) for each in (Options(), Options(keep_lines=True), Options(stroke=1))] == [
        1,
        2,
        2,
    ]
