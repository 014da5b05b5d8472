import math
import random

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Matrix, Vector

from addon import api
from addon.core.errors import OutlineError
from tests.live.scenes import (
    SQUARE,
    animated_polygon,
    area,
    area_vectors,
    assert_covers,
    empties,
    hide,
    key,
    link,
    shape_at,
    triangles,
)

QUAD = [(0, 0), (3, 0), (2, 2), (0, 1)]


def normal(obj, frame=None):
    total = area_vectors(obj, frame).sum(axis=0)
    return total / np.linalg.norm(total)


def test_has_its_mesh_at_once():
    mesh = api.polygon(empties(SQUARE)).data
    assert sorted(vertex.co[:2] for vertex in mesh.vertices) == sorted(SQUARE)
    assert not mesh.validate()


def test_follows_a_moved_control():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    controls[2].location = (3, 3, 0)
    assert area(polygon) == pytest.approx(8)


def test_follows_hidden_keyframed_controls_in_any_order():
    polygon = animated_polygon()
    for frame in (4, 1, 3, 2, 4, 3):
        assert_covers(polygon, shape_at(frame), frame)
        assert (area_vectors(polygon)[:, 2] > 0).all()


def test_hidden_controls_start_at_the_present_frame():
    assert_covers(animated_polygon(), shape_at(1))


def test_follows_parents_and_constraints():
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    parent, target = link("Parent"), link("Target")
    controls[0].parent = parent
    controls[2].constraints.new("COPY_LOCATION").target = target
    hide(parent, target, *controls)
    parent.location, target.location = (-1, -1, 0), (2, 3, 0)
    assert_covers(polygon, shapely.Polygon([(-2, -2), (1, -1), (2, 3), (-1, 1)]))


def test_follows_controls_in_an_excluded_collection():
    polygon = animated_polygon()
    rig = bpy.data.collections.new("Rig")
    bpy.context.scene.collection.children.link(rig)
    for control in polygon.earclip.controls:
        rig.objects.link(control.object)
        bpy.context.scene.collection.objects.unlink(control.object)
    bpy.context.view_layer.layer_collection.children["Rig"].exclude = True
    assert_covers(polygon, shape_at(3), 3)


@pytest.mark.parametrize("switch", ["hide_viewport", "exclude"])
def test_catches_up_when_shown_again(switch):
    polygon = animated_polygon()
    shelf = bpy.data.collections.new("Shelf")
    bpy.context.scene.collection.children.link(shelf)
    shelf.objects.link(polygon)
    bpy.context.scene.collection.objects.unlink(polygon)
    owner = bpy.context.view_layer.layer_collection.children["Shelf"] if switch == "exclude" else polygon
    setattr(owner, switch, True)
    bpy.context.scene.frame_set(3)
    setattr(owner, switch, False)
    assert_covers(polygon, shape_at(3))


def test_stays_on_its_controls_when_it_is_moved():
    polygon = api.polygon(empties(SQUARE))
    polygon.location, polygon.scale, polygon.rotation_euler = (5, 1, 2), (2, 3, 1), (0, 0, 1)
    assert_covers(polygon, shapely.Polygon(SQUARE))


def test_controls_may_be_its_children(capfd):
    controls = empties(SQUARE)
    polygon = api.polygon(controls)
    for control in controls:
        control.parent = polygon
    polygon.location.x = 5
    assert_covers(polygon, shapely.box(4, -1, 6, 1))
    assert "cycle" not in "".join(capfd.readouterr())


def test_controls_far_from_flat_keep_their_places():
    points = [(-2, -2, 1), (2, -2, -1), (2, 2, 1), (-2, 2, -1)]
    assert set(map(tuple, triangles(api.polygon(empties(points))).reshape(-1, 3))) == set(points)


def test_starts_from_nothing():
    controls = empties([(0, 0)] * 4)
    polygon = api.polygon(controls)
    for control, point in zip(controls, SQUARE, strict=True):
        key(control, "location", {1: (0, 0, 0), 2: (*point, 0)})
    assert area(polygon, 2) == pytest.approx(4)
    assert area(polygon, 1) == 0
    assert not polygon.data.vertices
    assert not polygon.earclip.problem


def test_may_be_scaled_to_zero():
    polygon = api.polygon(empties(SQUARE))
    key(polygon, "scale", {1: (0, 0, 0), 2: (1, 1, 1)})
    assert [area(polygon, 1), polygon.earclip.problem, area(polygon, 2)] == [0, "", pytest.approx(4)]


@pytest.mark.parametrize(
    ("points", "front"),
    [
        (SQUARE, (0, 0, 1)),
        ([(x, 0, y) for x, y in SQUARE], (0, -1, 0)),
        ([(0, x, y) for x, y in SQUARE], (1, 0, 0)),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_first_faces_as_a_still_fill_does(points, front, step):
    assert normal(api.polygon(empties(points[::step]))) == pytest.approx(front)


@pytest.mark.parametrize("by_parent", [True, False])
@pytest.mark.parametrize("step", [1, -1])
def test_keeps_its_side_as_it_turns(by_parent, step):
    controls, rig = empties(QUAD[::step]), link("Rig")
    polygon = api.polygon(controls)
    angles = {frame: math.radians(15 * frame) for frame in range(25)}
    key(rig, "rotation_euler", {frame: (angle, 0, 0) for frame, angle in angles.items()})
    for control in controls:
        start = control.location.copy()
        if by_parent:
            control.parent = rig
        else:
            key(control, "location", {f: Matrix.Rotation(a, 3, "X") @ start for f, a in angles.items()})
    # Without a parent, exactly half a turn is also a mirror image: only the frames around it can tell.
    shuffled = random.Random(0).sample([frame for frame in angles if by_parent or frame != 12], 24)
    for frame in (*angles, *shuffled):
        expected = Matrix.Rotation(angles[frame], 3, "X") @ Vector((0, 0, 1))
        assert normal(polygon, frame) == pytest.approx(expected[:], abs=1e-5), frame


def test_keeps_its_side_when_dragged_inside_out():
    controls = empties([(0, 0), (2, 0), (1, 1)])
    polygon = api.polygon(controls)
    for place in ((1, -1, 0), (1, 0, 0), (1, -3, 0.1)):
        controls[2].location = place
        assert (area_vectors(polygon)[:, 2] > 0).all()


def test_takes_options():
    polygon = api.polygon(empties(SQUARE), thickness=0.5, flip_normals=True, faces="QUADS")
    assert len(polygon.data.polygons) == 6
    assert set(triangles(polygon)[:, :, 2].ravel()) == {0, -0.5}


@pytest.mark.parametrize(
    ("spoil", "options", "error", "message"),
    [
        (lambda controls: controls.pop() and controls.pop(), {}, OutlineError, "3 or more controls, not 2"),
        (lambda controls: controls.append("Cube"), {}, OutlineError, r"controls\[4\] is 'Cube'"),
        (
            lambda controls: setattr(controls[1], "location", (math.nan, 0, 0)),
            {},
            OutlineError,
            "Control 1.*NaN",
        ),
        (len, {"thickness": -1}, ValueError, "thickness"),
        (len, {"max_edge": 1e-7}, ValueError, "max_edge"),
        (len, {"live": False}, ValueError, "live"),
    ],
)
def test_bad_input_leaves_nothing(spoil, options, error, message):
    controls = empties(SQUARE)
    spoil(controls)
    with pytest.raises(error, match=message):
        api.polygon(controls, **options)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (4, 0)
