"""Small images for the tests, and how a mesh lies on its image."""

import json
import struct

import bpy
import numpy as np
import shapely
from PIL import Image

from addon.core import triangulate
from addon.formats.drawing import Pixels
from addon.formats.image.trace import trace
from addon.formats.settings import ImportSettings


def leaf(side=128):
    """(rows from the top, columns, 4): toothed lobes with a soft edge, a hole, and a seed beside them."""
    y, x = np.mgrid[1 : -1 : side * 1j, -1 : 1 : side * 1j]
    angle = np.arctan2(x, y)
    depth = 0.6 + 0.25 * np.cos(5 * angle) + 0.02 * np.sin(45 * angle) - np.hypot(x, y)
    depth = np.minimum(depth, np.hypot(x, y - 0.05) - 0.2)
    depth = np.maximum(depth, 0.1 - np.hypot(x - 0.8, y + 0.8))
    channels = (x + 1) / 2, (y + 1) / 2, np.zeros_like(x), (depth * side / 3).clip(0, 1)
    return (np.dstack(channels) * 255).round().astype(np.uint8)


def block(rows, columns, size=(40, 80), color=(200, 30, 30, 255), ground=(0, 0, 0, 0)):
    """A rectangle over two ranges of pixels."""
    rgba = np.full((*size, 4), ground, np.uint8)
    rgba[slice(*rows), slice(*columns)] = color
    return rgba


def qr_code(modules=25, margin=4):
    """Which modules are ink: random ones, and a finder with its gap in three corners."""
    ink = np.random.default_rng(modules).random((modules, modules)) < 0.5
    ring = np.maximum(*abs(np.mgrid[-3:5, -3:5]))
    for corner in (ink, ink[::-1], ink[:, ::-1]):
        corner[:8, :8] = np.isin(ring, (0, 1, 3))
    return np.pad(ink, margin)


def painted(coverage, ink=(0, 0, 0, 255), ground=(255, 255, 255, 255)):
    """The RGBA values of pixels that have these shares of ink."""
    share = np.asarray(coverage, float)[..., None]
    return (share * ink + (1 - share) * ground).round().astype(np.uint8)


def disc(side, radius):
    """How much of each pixel a disc in the middle covers."""
    y, x = np.mgrid[:side, :side] + 0.5 - side / 2
    return (radius + 0.5 - np.hypot(x, y)).clip(0, 1)


def traced(values, makes_solid=True, **settings):
    """The cut-out of RGBA values, and what it fills, in pixels from the bottom left corner."""
    cutout = trace(Pixels(values[::-1] / np.float32(255), False), ImportSettings(**settings), makes_solid)
    mesh = triangulate(np.split(cutout.shapes[0].points, cutout.shapes[0].starts[1:-1]), fill_rule="NONZERO")
    return cutout, shapely.union_all(shapely.polygons(mesh.vertices[mesh.triangles]))


def squares(mask, side=1):
    """The set pixels of a mask whose rows run from the top."""
    y, x = np.nonzero(mask[::-1])
    return shapely.union_all(shapely.box(x * side, y * side, (x + 1) * side, (y + 1) * side))


def write_image(path, values, **how):
    Image.fromarray(values).save(path, "PNG", **how)
    return path


def imported_file(path, **properties):
    bpy.ops.import_scene.earclip_png(filepath=str(path), **properties)
    (obj,) = bpy.context.selected_objects
    return obj


def imported(folder, values, **properties):
    return imported_file(write_image(folder / "sprite.png", values), **properties)


def uvs_of(obj):
    return np.array([corner.uv for corner in obj.data.uv_layers[0].data])


def footprint(obj, values):
    """What the mesh's UVs cover, in pixels from the image's bottom left corner."""
    points = uvs_of(obj) * values.shape[1::-1]
    return shapely.union_all(shapely.make_valid(shapely.polygons(points.reshape(-1, 3, 2))))


def covers(region, mask):
    """Whether the region holds all of every set pixel of a mask whose rows run from the top."""
    y, x = np.nonzero(mask[::-1])
    region = region.buffer(1e-3)
    shapely.prepare(region)
    return bool(shapely.covers(region, shapely.box(x, y, x + 1, y + 1)).all())


def texture_of(obj):
    (material,) = [each for each in obj.data.materials if each.name != "Base"]
    (node,) = [node for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]
    return node


def read_glb(path):
    """The glTF document, and the file of each image."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    views = [document["bufferViews"][image["bufferView"]] for image in document["images"]]
    return document, [binary[view.get("byteOffset", 0) :][: view["byteLength"]] for view in views]
