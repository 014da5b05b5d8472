"""Objects to fill, and measures of the results."""

import bpy
import bmesh
import numpy as np

from addon.core.base.vectors import in_3d


def square(side=2.0, x=0.0, y=0.0, z=0.0):
    return np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * side / 2 + (x, y, z)


def link(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_spline(curve, points, kind="POLY", closed=True):
    points = in_3d(np.asarray(points, float))
    spline = curve.splines.new(kind)
    if kind == "BEZIER":
        spline.bezier_points.add(len(points) - 1)
        for knot, point in zip(spline.bezier_points, points, strict=True):
            knot.co = point
            knot.handle_left_type = knot.handle_right_type = "AUTO"
    else:
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.column_stack([points, np.ones(len(points))]).ravel())
    spline.use_cyclic_u = closed
    return spline


def curve_object(*rings, name="Outline", kind="POLY", closed=True, dimensions="3D"):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = dimensions
    for ring in rings:
        add_spline(curve, ring, kind, closed)
    return link(name, curve)


def text_object(body):
    obj = link("Text", bpy.data.curves.new("Text", "FONT"))
    obj.data.body = body
    return obj


def mesh_object(vertices, edges=(), faces=(), name="Mesh"):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(vertices).tolist(), edges, faces)
    return link(name, mesh)


def grid(cells=5, without=()):
    """Unit squares from the origin, facing up, but for the (column, row) cells in `without`."""
    size = cells + 1
    corners = [
        row * size + column for row in range(cells) for column in range(cells) if (column, row) not in without
    ]
    faces = [(first, first + 1, first + size + 1, first + size) for first in corners]
    return mesh_object([(x, y, 0) for y in range(size) for x in range(size)], faces=faces, name="Grid")


def add_materials(obj, *names):
    for name in names:
        obj.data.materials.append(bpy.data.materials.new(name))


def select(*objects, active=-1):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[active] if objects else None


def edit(obj, faces=None, edges=None):
    """Enter Edit Mode with the faces, or else the edges, selected whose middle passes the test."""
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_mode(type="FACE" if faces else "EDGE")
    bpy.ops.mesh.select_all(action="DESELECT")
    edited = bmesh.from_edit_mesh(obj.data)
    for element in edited.faces if faces else edited.edges:
        if (faces or edges)(np.mean([vert.co for vert in element.verts], axis=0)):
            element.select = True
    bmesh.update_edit_mesh(obj.data)


def positions(mesh):
    return np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3)


def area(obj):
    return sum(face.area for face in obj.data.polygons)


def area_by_material(obj):
    areas = {}
    for face in obj.data.polygons:
        name = obj.material_slots[face.material_index].name
        areas[name] = areas.get(name, 0) + face.area
    return areas


def normals(obj):
    """The distinct directions that the faces point in."""
    return {tuple(np.round(face.normal, 3).tolist()) for face in obj.data.polygons}


def solid_volume(obj):
    """Fails unless every edge joins two faces of one winding."""
    solid = bmesh.new()
    solid.from_mesh(obj.data)
    assert all(edge.is_contiguous for edge in solid.edges)
    assert all(vert.link_faces for vert in solid.verts)
    return solid.calc_volume(signed=True)


def datablocks():
    kinds = ("objects", "meshes", "curves", "shape_keys", "actions", "materials", "collections")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
