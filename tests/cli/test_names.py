"""Users' text stays text in every file that the command writes."""

import json
from pathlib import Path

import bpy
import pytest

from tests.cli.scenes import load
from tests.formats.svg.drawings import write_svg
from tests.scenes import add_materials, curve_object, square

NAMES = [
    "Block A\\",
    "two\\\\",
    "gap\\ ",
    "a\\b",
    "x" * 62 + "\\cut here by Blender 4",
    "y" * 254 + "\\cut here by Blender 5",
    "line\nv 9 9 9",
    "# f 1 2 3",
    'Model::"ü" {x} %s',
]
FORMATS = ["obj", "fbx", "glb", "stl", "blend"]


def triangle_counts(objects):
    return [len(obj.data.loop_triangles) for obj in objects.values()]


def write_town(path):
    def house(x, name):
        ring = [[(x + east) / 1e4, north / 1e4] for east, north in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": geometry}

    features = [house(2 * index, name) for index, name in enumerate(NAMES)]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@pytest.mark.parametrize("format", FORMATS)
def test_parts_come_back_whatever_their_names(earclip, format):
    town = write_town(Path("town.geojson"))
    assert earclip(town, "-o", f"out.{format}", "--parts", "shape", "--thickness", 3)[0] == 0
    objects = load(f"out.{format}")
    if format == "stl":
        assert triangle_counts(objects) == [12 * len(NAMES)]
    else:
        assert triangle_counts(objects) == [12] * len(NAMES)
        assert {"a\\b", "two\\\\_"} <= set(objects)


def test_an_import_survives_blenders_own_obj_export(tmp_path):
    bpy.ops.import_scene.earclip_geojson(filepath=str(write_town(tmp_path / "a.geojson")), parts="SHAPE")
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "a.obj"))
    assert triangle_counts(load(tmp_path / "a.obj")) == [2] * len(NAMES)


@pytest.mark.parametrize("format", ["obj", "fbx", "glb"])
def test_objects_keep_their_materials_whatever_their_names(earclip, format):
    names = [*NAMES, "a b", "a_b"]
    for index, name in enumerate(names):
        source = curve_object(square(1, 2 * index), name=name)
        add_materials(source, name)
        source.active_material.diffuse_color = (index / 16, 0, 0, 1)
        if tree := source.active_material.node_tree:
            tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (index / 16, 0, 0, 1)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("in.blend").absolute()))
    assert earclip("in.blend", "-o", f"out.{format}")[0] == 0
    objects = load(f"out.{format}")
    assert triangle_counts(objects) == [2] * len(names)
    shaders = [obj.active_material.node_tree.nodes["Principled BSDF"] for obj in objects.values()]
    reds = sorted(16 * shader.inputs["Base Color"].default_value[0] for shader in shaders)
    assert reds == pytest.approx(range(len(names)), abs=1e-3)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["a\\", "a\\b", "{a} #1", "sub\\/a"])
def test_a_file_may_have_any_name(earclip, name, format):
    source = Path("in", f"{name}.svg")
    source.parent.mkdir(parents=True)
    write_svg(source, '<rect width="5" height="5" fill="red"/>')
    code, (report,), _ = earclip("in", "-o", "out", "--format", format)
    assert (code, report["output"]) == (0, f"out/{name}.{format}")
    folder = Path(report["output"]).parent.rename("read")
    (obj,) = load(Path(folder, Path(report["output"]).name).rename(folder / f"plain.{format}")).values()
    assert len(obj.data.polygons) == 2
    if format != "stl":
        color = obj.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value
        assert color[:3] == pytest.approx((1, 0, 0), abs=1e-3)
