"""Small files for the tests of live imports, and what an import looks like."""

import bpy
import numpy as np
from PIL import Image

from addon.formats.table import format_of
from addon.live.settings import is_import
from tests.formats.dxf.plans import add_box, new, saved
from tests.formats.geojson.maps import collection, feature, plot, polygon, write_map
from tests.formats.image.sprites import block, leaf
from tests.targets import in_world

RED = '<rect id="red" width="2" height="2" fill="#ff0000"/>'
BLUE = '<circle id="blue" cx="4" cy="1" r="1" fill="#0000ff"/>'
GREEN = '<rect id="green" x="6" width="2" height="1" fill="#00ff00"/>'
FADE = (
    '<linearGradient id="g"><stop stop-color="#ff0"/><stop offset="1" stop-color="#0ff"/></linearGradient>'
    '<rect id="fade" y="3" width="5" height="1" fill="url(#g)"/>'
)


def svg(folder, *shapes, name="logo.svg"):
    (path := folder / name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(shapes)}</svg>')
    return path


def logo(folder):
    return svg(folder, RED, BLUE, FADE)


def plan(folder):
    document, space = new()
    add_box(space, 0, 0, 4, 3, layer="Walls", color=1)
    add_box(space, 5, 0, 2, 3, layer="Doors", color=3)
    return saved(document, folder)


def town(folder, east=0):
    houses = [feature(polygon(plot(east + 30 * n)), name=f"House {n}", height=5 + n) for n in range(3)]
    return write_map(folder / f"town{east}.geojson", collection(*houses))


def sprite(folder):
    Image.fromarray(leaf(48)).save(folder / "sprite.png")
    return folder / "sprite.png"


def photo(folder):
    values = block((8, 32), (8, 40), ground=(255, 255, 255, 255))
    values[8:32, 40:72] = (20, 40, 200, 255)
    Image.fromarray(values[..., :3]).save(folder / "photo.jpg", quality=95)
    return folder / "photo.jpg"


def imported(path, **properties):
    """The new objects. They are live unless `live=False` is given."""
    operator = getattr(bpy.ops.import_scene, f"earclip_{format_of(path).name}")
    assert operator(filepath=str(path), **{"live": True} | properties) == {"FINISHED"}
    bpy.context.view_layer.update()
    return sorted(bpy.context.selected_objects, key=lambda obj: obj.name)


def parts(like=None):
    """The objects of all live imports, or of the one that has this part."""
    found = [obj for obj in bpy.data.objects if is_import(obj)]
    return [obj for obj in found if not like or obj.earclip.import_id == like.earclip.import_id]


def reload(obj, **properties):
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = obj
    assert bpy.ops.object.earclip_reload(**properties) == {"FINISHED"}
    assert not any(each.earclip.problem for each in parts())


def shader(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def paint(material):
    """What a material shows: the file of its image, or else its colour."""
    if material is None:
        return None
    images = [node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]
    return images[0].packed_file.data if images else shader(material).inputs["Base Color"].default_value[:]


def faces(obj):
    paints = [paint(slot.material) for slot in obj.material_slots] or [None]
    return [(face.vertices[:], paints[face.material_index], face.use_smooth) for face in obj.data.polygons]


def assert_same(live, ordinary):
    """The objects have the same places, faces, paints, UVs and normals, whatever their order."""
    assert len(live) == len(ordinary)
    order = [
        sorted(each, key=lambda obj: in_world(obj).mean(axis=0).round(3).tolist())
        for each in (live, ordinary)
    ]
    for one, other in zip(*order, strict=True):
        assert not one.earclip.problem
        assert np.allclose(in_world(one), in_world(other), atol=1e-5)
        assert faces(one) == faces(other)
        assert np.allclose(_corners(one), _corners(other), atol=2e-3)


def _corners(obj):
    turn = obj.matrix_world.to_3x3().inverted().transposed()
    normals = [(turn @ corner.vector).normalized() for corner in obj.data.corner_normals]
    return np.column_stack([normals, *([corner.uv for corner in each.data] for each in obj.data.uv_layers)])
