"""Reads a 3MF file back: strictly with lib3mf, and its parts as PrusaSlicer finds them."""

import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

import lib3mf
import manifold3d
import numpy as np


class Part(NamedTuple):
    name: str
    extruder: int
    colors: list[str]  # of each triangle
    points: np.ndarray
    triangles: np.ndarray

    @property
    def solid(self):
        solid = manifold3d.Manifold(manifold3d.Mesh(self.points, self.triangles.astype(np.uint32)))
        assert solid.status() == manifold3d.Error.NoError
        return solid

    @property
    def box(self):
        return [*self.points.min(axis=0), *self.points.max(axis=0)]


def read_3mf(path):
    """Gives the parts of each object, by its name."""
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert (reader.GetWarningCount(), model.GetUnit()) == (0, lib3mf.ModelUnit.MilliMeter)
    with zipfile.ZipFile(path) as archive:
        config = ElementTree.fromstring(archive.read("Metadata/Slic3r_PE_model.config"))
    objects, meshes = {}, model.GetMeshObjects()
    for entry in config:
        assert meshes.MoveNext()
        mesh = meshes.GetCurrentMeshObject()
        points = np.array([each.Coordinates[:] for each in mesh.GetVertices()], np.float32)
        triangles = np.array([each.Indices[:] for each in mesh.GetTriangleIndices()])
        colors = [_color(model, each) for each in mesh.GetAllTriangleProperties()]
        parts = objects[mesh.GetName()] = []
        for volume in entry.iter("volume"):
            run = slice(int(volume.get("firstid")), int(volume.get("lastid")) + 1)
            told = {each.get("key"): each.get("value") for each in volume}
            first, last = triangles[run].min(), triangles[run].max()
            own = points[first : last + 1], triangles[run] - first
            parts.append(Part(told["name"], int(told["extruder"]), colors[run], *own))
        assert sum(len(part.points) for part in parts) == len(points)  # so no two share one
    return objects


def _color(model, properties):
    color = model.GetColorGroupByID(properties.ResourceID).GetColor(properties.PropertyIDs[0])
    return f"{color.Red:02X}{color.Green:02X}{color.Blue:02X}"
