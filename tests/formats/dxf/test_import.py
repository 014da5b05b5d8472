"""DXF files in the command and in File > Import."""

import bpy
import pytest

from tests.cli.conftest import earclip  # noqa: F401
from tests.formats.dxf.plans import add_box, add_lines, corners, new, saved
from tests.processes import ROOT, run_python
from tests.scenes import solid_volume

USE_THE_BUNDLED_WHEELS = """
import sys
import bpy

bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
assert "ezdxf" not in sys.modules
sys.path.sort(key=lambda folder: "extensions" not in folder)  # before the copies that pip installed
bpy.ops.import_scene.earclip_dxf(filepath="plan.dxf")
assert "extensions" in sys.modules["ezdxf"].__file__ and not sys.modules["ezdxf"].options.use_c_ext
print("area", round(sum(face.area for face in bpy.context.object.data.polygons), 3))
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.earclip")
"""


READ_FROM_AN_EMPTY_HOME = """
import os, pathlib, sys

here = os.getcwd()
os.environ.update(HOME=here, USERPROFILE=here, XDG_CONFIG_HOME=here)
os.environ.pop("XDG_CACHE_HOME", None)
before = dict(os.environ)
sys.path.insert(0, sys.argv[1])
from addon.formats.dxf.document import load

assert len(load(pathlib.Path("plan.dxf")).modelspace()) == 5
assert (dict(os.environ), os.getcwd()) == (before, here)
"""


@pytest.fixture
def plan(tmp_path):
    document, space = new(units=4)
    add_lines(space, corners(0, 0, 8000, 5000), layer="Walls")
    add_box(space, 1000, 1000, 1000, layer="Stairs")
    return saved(document, tmp_path)


def test_the_operator_makes_walls_of_a_layer(plan):
    bpy.ops.import_scene.earclip_dxf(filepath=str(plan), layer="walls", stroke=0.2, thickness=2.5)
    assert tuple(bpy.context.object.dimensions) == pytest.approx((8.2, 5.2, 2.5))
    assert solid_volume(bpy.context.object) == pytest.approx(26 * 0.2 * 2.5, rel=1e-5)
    assert bpy.types.IO_FH_earclip_dxf.bl_file_extensions == ".dxf"


def test_the_operator_follows_the_unit_scale_and_names_objects_after_layers(plan):
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.import_scene.earclip_dxf(filepath=str(plan), parts="LAYER")
    sizes = {obj.name: round(obj.dimensions.x, 2) for obj in bpy.context.scene.objects}
    assert sizes == {"Walls": 800, "Stairs": 100}


def test_the_command_goes_on_past_a_bad_file(earclip, plan, tmp_path):  # noqa: F811
    (tmp_path / "bad.DXF").write_text("0\nSECTION\n2\nENTITIES\n")
    flags = "--input-format dxf --layer Walls --layer Stairs --unit mm --thickness 3 --format stl -o out"
    code, (bad, good), _ = earclip(".", *flags.split())
    assert (code, good["ok"]) == (1, True)
    assert "cut short" in bad["error"]
    bpy.ops.wm.stl_import(filepath=str(tmp_path / "out" / "plan.stl"))
    assert solid_volume(bpy.context.object) == pytest.approx(39e6 * 3)


def test_the_extension_reads_with_its_own_wheels_and_loads_them_late(extension_zip, plan, tmp_path):
    assert "area 39.0" in run_python("-c", USE_THE_BUNDLED_WHEELS, extension_zip, folder=tmp_path)


def test_ezdxf_reads_no_settings_and_writes_nothing_home(plan, tmp_path):
    (tmp_path / "ezdxf").mkdir()
    for folder in tmp_path, tmp_path / "ezdxf":
        (folder / "ezdxf.ini").write_text("this would stop its parser")
    (tmp_path / "blender").mkdir(exist_ok=True)  # as `run_python` does
    before = set(tmp_path.rglob("*"))
    run_python("-c", READ_FROM_AN_EMPTY_HOME, ROOT, folder=tmp_path)
    assert set(tmp_path.rglob("*")) == before


def test_a_plan_that_is_dropped_on_the_3d_view_is_imported(plan):
    shouted = plan.rename(plan.with_name("PLAN.DXF"))
    window = bpy.context.window_manager.windows[0]
    view = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=view, region=view.regions[-1]):
        bpy.ops.wm.drop_import_file(directory=f"{plan.parent}/", files=[{"name": shouted.name}])
    assert bpy.data.objects["PLAN"].data.polygons
