import math
import random

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Matrix, Vector

from addon import api
from addon.core.model.errors import OutlineError
from addon.live.controls import closed_spline
from tests.live.scenes import (
    SQUARE,
    animated_polygon,
    area,
    area_vectors,
    assert_covers,
    empties,
    hide,
    key,
    shape_at,
    triangles,
)
from tests.scenes import link, positions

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


UNEVEN = [(0, 0), (4, 0), (4.1, 0.1), (4, 3), (0, 0.2)]


@pytest.mark.parametrize("smooth", [1, 2, 16])
def test_a_smooth_curve_runs_through_the_controls_without_a_loop(smooth):
    polygon = api.polygon(empties(UNEVEN), smooth=smooth, faces="NGONS")
    (face,) = polygon.data.polygons
    ring = positions(polygon.data)[list(face.vertices), :2]
    ring = np.roll(ring, -np.abs(ring).sum(axis=1).argmin(), axis=0)
    assert ring[::smooth] == pytest.approx(np.array(UNEVEN))
    assert len(ring) == smooth * len(UNEVEN)


def test_a_smooth_curve_has_no_corner_but_at_a_doubled_control():
    def sharp_turns(points):
        steps = np.diff(closed_spline(np.array(points, float), 200) @ (1, 1j, 0))
        steps = steps[np.abs(steps) > 1e-12]
        return np.count_nonzero(np.abs(np.angle(steps / np.roll(steps, 1))) > 0.2)

    corners = [(x, y, 0) for x, y in QUAD]
    assert (sharp_turns(corners), sharp_turns([corners[0], *corners])) == (0, 1)


def test_a_smooth_polygon_follows_on_a_tilted_plane_and_can_be_keyframed():
    ring = [(math.cos(angle), math.sin(angle), 0) for angle in np.arange(12) * math.tau / 12]
    controls, rig = empties(ring), link("Rig")
    polygon = api.polygon(controls, smooth=8)
    for control in controls:
        control.parent = rig
    rig.rotation_euler, rig.scale = (1, 0.5, 0), (2, 2, 2)
    key(polygon.earclip, "smooth", {1: 8, 2: 0})
    assert [area(polygon, frame) for frame in (1, 2)] == pytest.approx([4 * math.pi, 12], rel=0.005)


@pytest.mark.parametrize("smooth", [-1, 1.5, True, "4", 10**9])
def test_a_bad_smooth_is_refused(smooth):
    with pytest.raises(ValueError, match="smooth must be a whole number"):
        api.polygon(empties(SQUARE), smooth=smooth)
    assert not bpy.data.meshes


def parented(controls):
    parent = link("Parent")
    parent.parent = link("Grandparent")
    parent.location, parent.parent.rotation_euler, parent.parent.scale = (1, 2, 3), (1, 0, 1), (1, 2, 3)
    for control in controls:
        control.parent, control.matrix_parent_inverse = parent, Matrix.Rotation(1, 4, "Y")


def keyed(controls):
    key(controls[2], "location", {1: (2, 2, 0), 9: (5, 5, 0)})
    controls[0].delta_location.x = -1


def keyed_and_hidden(controls):
    keyed(controls)
    hide(*controls)


def on_a_keyed_parent(controls):
    parented(controls)
    key(controls[0].parent, "rotation_euler", {1: (0, 0, 0), 9: (1, 1, 1)})


def constrained(controls):
    controls[2].constraints.new("COPY_LOCATION").target = empties([(3, 3)])[0]


@pytest.mark.parametrize(
    ("rig", "evaluates"),
    [
        (len, False),
        (parented, False),
        (keyed, False),
        (on_a_keyed_parent, False),
        (keyed_and_hidden, True),
        (constrained, True),
    ],
)
def test_a_new_polygon_is_right_at_once_and_evaluates_the_scene_only_if_it_must(rig, evaluates):
    controls, updates = empties(SQUARE), []
    rig(controls)
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: updates.append(1))
    at_once = positions(api.polygon(controls).data)
    assert bool(updates) == evaluates
    bpy.context.view_layer.update()
    assert at_once == pytest.approx(np.array([c.matrix_world.translation for c in controls]), abs=1e-5)
