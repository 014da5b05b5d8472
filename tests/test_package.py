"""Earclip as users get it: the extension's zip, the wheel, and the bundled example."""

import importlib.util
import shutil
import tomllib
import zipfile

import bpy
import numpy as np
import pytest
from PIL import Image

from tests.processes import ROOT, run_python
from tests.scenes import solid_volume

USE_THE_EXTENSION = """
import sys
import bpy
from bl_pkg.bl_extension_cli import cli_extension_handler

NAME = "bl_ext.user_default.earclip"
assert cli_extension_handler(["validate", sys.argv[1]]) == 0
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.preferences.addon_disable(module=NAME)
assert not [name for name in dir(bpy.types) if "earclip" in name.lower()]
bpy.ops.preferences.addon_enable(module=NAME)
assert "earclip" not in sys.modules and "addon" not in sys.modules


def filled_area():
    return sum(face.area for face in bpy.context.object.data.polygons)


bpy.ops.curve.primitive_bezier_circle_add(radius=2, enter_editmode=True)
bpy.ops.curve.primitive_bezier_circle_add(radius=1)
bpy.ops.object.mode_set(mode="OBJECT")
bpy.context.object.rotation_euler = (0.7, 0.4, 1.1)
bpy.ops.object.transform_apply()
bpy.ops.object.earclip_fill()
print("washer", filled_area())

bpy.ops.mesh.primitive_grid_add(x_subdivisions=5, y_subdivisions=5, size=5)
grid = bpy.context.object.data
for element in (*grid.vertices, *grid.edges):
    element.select = False
for face in grid.polygons:
    face.select = round(max(map(abs, face.center))) == 1
bpy.context.tool_settings.mesh_select_mode = (False, False, True)
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.mesh.earclip_fill()
print("loop", filled_area())
bpy.ops.preferences.addon_disable(module=NAME)
"""

USE_THE_WHEEL = """
import sys
import earclip
from earclip.core import triangulate

assert "installed" in earclip.__file__
print("triangles", len(triangulate([[(0, 0), (1, 0), (1, 1), (0, 1)]]).triangles))
assert "bpy" not in sys.modules

import bpy
from earclip.api import fill

bpy.ops.curve.primitive_bezier_circle_add()
print("faces", len(fill([bpy.context.object])[0].data.polygons))
"""


def printed(output, label):
    return float(next(line for line in output.splitlines() if line.startswith(label)).split()[1])


def test_the_manifest_and_the_project_agree(extension_zip):
    manifest, project = (
        tomllib.loads((ROOT / name).read_text()) for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert extension_zip.name == f"earclip-{project['project']['version']}.zip"
    names = set(zipfile.ZipFile(extension_zip).namelist())
    assert {"__init__.py", "blender_manifest.toml", "LICENSE"} <= names
    assert {wheel.removeprefix("./") for wheel in manifest["wheels"]} <= names
    credited = {holder.rpartition("(")[2].rstrip(")") for holder in manifest["copyright"] if "(" in holder}
    assert credited == {wheel.removeprefix("./wheels/").split("-")[0] for wheel in manifest["wheels"]}


def test_the_zip_validates_installs_and_fills_after_being_switched_off_and_on(extension_zip, tmp_path):
    output = run_python("-c", USE_THE_EXTENSION, extension_zip, folder=tmp_path)
    assert printed(output, "washer") == pytest.approx(3 * np.pi, rel=0.005)
    assert printed(output, "loop") == pytest.approx(8)
    assert "Traceback" not in output


@pytest.mark.skipif(not importlib.util.find_spec("pip"), reason="needs pip")
def test_pip_installs_the_whole_package(tmp_path):
    project, installed = tmp_path / "project", tmp_path / "installed"
    shutil.copytree(ROOT / "addon", project / "addon")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    run_python("-m", "pip", "install", "--no-deps", "--target", installed, project, folder=tmp_path)

    def modules(package):
        return {path.relative_to(package) for path in package.rglob("*.py")}

    assert modules(installed / "earclip") == modules(project / "addon")
    output = run_python("-c", USE_THE_WHEEL, folder=tmp_path, PYTHONPATH=installed)
    assert (printed(output, "triangles"), printed(output, "faces")) == (2, 46)


def test_the_example_writes_solids_and_their_picture(run_script, tmp_path):
    run_script(ROOT / "examples" / "sign.py", "--percentage", 15)
    red, _, blue = np.array(Image.open(tmp_path / "out" / "sign.png").convert("RGB"), int).T
    assert (red - blue > 80).mean() > 0.05  # the cog
    assert (blue - red > 80).mean() > 0.05  # the word
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out" / "sign.blend"))
    assert all(solid_volume(bpy.data.objects[name]) > 0.05 for name in ("Cog_fill", "Word_fill"))
