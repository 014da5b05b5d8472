"""Small GeoJSON files for the tests."""

import json

import bpy
import numpy as np

from addon.formats.placement import Placement
from tests.formats.svg.drawings import filled

TRUE_SIZE = Placement(None, "KEEP")
BERLIN = (13.4, 52.5)
DEGREE = (67_910.23, 111_276.84)  # metres east and north at that latitude on WGS 84


def plot(east=0, north=0, side=20, clockwise=False):
    """A closed square ring in degrees, whose corner lies so many metres from BERLIN."""
    metres = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * side + (east, north)
    return (metres / DEGREE + BERLIN)[:: -1 if clockwise else 1].tolist()


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def geometry(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def polygon(*rings):
    return geometry("Polygon", list(rings))


def feature(shape, **properties):
    return {"type": "Feature", "geometry": shape, "properties": properties or None}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def crs(name):
    return {"type": "name", "properties": {"name": name}}


def write_map(path, document):
    path.write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding="utf-8")
    return path


def read(folder, document, placement=TRUE_SIZE, **options):
    """The model of the document. Takes fill options and import settings."""
    return filled(write_map(folder / "map.geojson", document), placement, **options)


def triangles(model):
    """(t, 3, 3) corners."""
    corners = np.concatenate([fill.vertices[fill.corners.reshape(-1, 3)] for fill in model.fills])
    return np.pad(corners.astype(float), ((0, 0), (0, 0), (0, 3 - corners.shape[2])))


def covered(model):
    """The area that faces up."""
    a, b, c = triangles(model).transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2].clip(0).sum() / 2


def volume(model):
    return np.linalg.det(triangles(model)).sum() / 6


def extent(model):
    """The lowest and the highest corner."""
    return np.array([triangles(model).min(axis=(0, 1)), triangles(model).max(axis=(0, 1))])


def road(*metres, **properties):
    """A line through places that lie so many metres from BERLIN."""
    return feature(geometry("LineString", (np.array(metres) / DEGREE + BERLIN).tolist()), **properties)


def imported(folder, document, **properties):
    """The objects that File > Import makes of the document."""
    bpy.ops.import_scene.earclip_geojson(
        filepath=str(write_map(folder / "map.geojson", document)), **properties
    )
    return bpy.context.selected_objects
