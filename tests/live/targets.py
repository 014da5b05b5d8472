"""A label on a mug, for the tests of live fills that lie on a target."""

import bpy
import numpy as np
from mathutils.kdtree import KDTree

from addon import api
from addon.core.model.options import OPTION_SPECS
from addon.live.settings import is_live
from addon.scene.attributes import vectors
from tests.live.scenes import curve
from tests.scenes import datablocks

PATCH = [(-0.5, -0.25), (0.5, -0.25), (0.5, 0.25), (-0.5, 0.25)]


def mug(radius=2, name="Mug"):
    bpy.ops.mesh.primitive_cylinder_add(vertices=48, radius=radius, depth=3)
    bpy.context.object.name = name
    return bpy.context.object


def in_front(source, angle=0.0):
    """Stands the source outside the mug, facing away from it, so far round from -Y."""
    source.location = 3 * np.sin(angle), -3 * np.cos(angle), 0
    source.rotation_euler = np.pi / 2, 0, angle
    return source


def labelled(**options):
    """Gives a source, a mug, and the live fill of the one on the other."""
    source, target = in_front(curve(PATCH)), mug()
    (result,) = api.fill([source], onto=target, live=True, **{"thickness": 0.1} | options)
    update(result)
    return source, target, result


def update(result):
    bpy.context.view_layer.update()
    assert is_live(result) and result.earclip.problem == ""


def points(obj):
    """(v, 3) in world space, as the viewport shows them."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    matrix = np.array(evaluated.matrix_world)
    return vectors(evaluated.data, "position") @ matrix[:3, :3].T + matrix[:3, 3]


def reach(obj):
    """The greatest distance from the world's Z axis."""
    return np.hypot(*points(obj)[:, :2].T).max()


def distance(one, other):
    """The farthest that a point of either set is from the other set."""
    farthest = 0
    for some, rest in ((one, other), (other, one)):
        tree = KDTree(len(rest))
        for index, point in enumerate(rest):
            tree.insert(point, index)
        tree.balance()
        farthest = max(farthest, *(tree.find(point)[2] for point in some))
    return farthest


def assert_as_still(result):
    """The live fill is what a plain one of its settings would be now."""
    update(result)
    settings, found, before = result.earclip, points(result), datablocks()
    options = {spec.name: getattr(settings, spec.name) for spec in OPTION_SPECS}
    sources = [link.object for link in (settings.source, *settings.operands)]
    (still,) = api.fill(sources, onto=settings.onto, combine=settings.combine, **options)
    assert distance(found, points(still)) < 1e-4
    bpy.data.batch_remove([still, still.data])
    assert datablocks()["objects"] == before["objects"]
