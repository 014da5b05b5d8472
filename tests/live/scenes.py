"""Small scenes for the live tests, and what they look like evaluated and rendered."""

import bpy
import numpy as np
import shapely
from PIL import Image

from addon import api
from tests.scenes import add_spline, link

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
# The third corner's path: convex, larger, concave, crossing.
CORNER_AT = {1: (1, 1), 2: (1.8, 1.5), 3: (-0.5, -0.5), 4: (-1.8, 0.2)}
VIEW, PIXELS = 4.0, 48


def empties(points):
    controls = [link(f"Control {number}") for number in range(len(points))]
    for control, point in zip(controls, points, strict=True):
        control.location = (*point, 0)[:3]
    return controls


def curve(points=SQUARE, name="Outline"):
    data = bpy.data.curves.new(name, "CURVE")
    add_spline(data, points)
    return link(name, data)


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def hide(*objects):
    for obj in objects:
        obj.hide_viewport = obj.hide_render = True


def animated_polygon(**options):
    controls = empties(SQUARE)
    key(controls[2], "location", {frame: (*point, 0) for frame, point in CORNER_AT.items()})
    hide(*controls)
    bpy.context.scene.frame_end = max(CORNER_AT)
    return api.polygon(controls, **options)


def animated_fill():
    source = curve()
    key(source.data.splines[0].points[2], "co", {frame: (*point, 0, 1) for frame, point in CORNER_AT.items()})
    (result,) = api.fill([source], live=True)
    hide(source)
    bpy.context.scene.frame_end = max(CORNER_AT)
    return result


def shape_at(frame):
    return shapely.make_valid(shapely.Polygon([*SQUARE[:2], CORNER_AT[frame], SQUARE[3]]))


def triangles(obj, frame=None):
    """(t, 3, 3) in world space, as the viewport shows them."""
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.data
    corners = [
        [evaluated.matrix_world @ mesh.vertices[v].co for v in t.vertices] for t in mesh.loop_triangles
    ]
    return np.array(corners).reshape(-1, 3, 3)


def area_vectors(obj, frame=None):
    a, b, c = triangles(obj, frame).transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def area(obj, frame=None):
    return np.linalg.norm(area_vectors(obj, frame), axis=1).sum()


def assert_covers(obj, shape, frame=None):
    faces = shapely.polygons(triangles(obj, frame)[:, :, :2])
    assert abs(shapely.area(faces).sum() - shape.area) < 1e-4
    assert shapely.union_all(faces).symmetric_difference(shape).area < 1e-4


def reopen(folder):
    path = str(folder / "scene.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    return path


def set_up_render(folder):
    scene = bpy.context.scene
    scene.camera = link("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location.z = 5
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", VIEW
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    scene.render.resolution_x = scene.render.resolution_y = PIXELS
    scene.render.film_transparent = True
    scene.render.filepath = str(folder / "frame")
    return scene


def assert_picture(path, shape):
    """Every pixel is right, but for those that the outline passes through."""
    covered = np.asarray(Image.open(path))[:, :, 3] > 127
    steps = ((np.arange(PIXELS) + 0.5) / PIXELS - 0.5) * VIEW
    centres = shapely.points(*np.meshgrid(steps, -steps))
    clear = shapely.distance(centres, shape.boundary) > VIEW / PIXELS
    assert np.array_equal(covered[clear], shapely.contains(shape, centres)[clear])
