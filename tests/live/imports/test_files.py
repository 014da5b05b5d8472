"""Live imports in .blend files, which need no other file and read none."""

import json
import os
import shutil
import sys

import bpy
import pytest

import addon
from tests.live.imports.files import BLUE, RED, imported, logo, parts, photo, plan, reload, sprite, svg, town
from tests.live.scenes import key, reopen, set_up_render
from tests.live.test_work import change, update
from tests.scenes import link
from tests.targets import in_world

MAKERS = (logo, plan, town, sprite, photo)


def save(path, **how):
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **how)


def load(path, how):
    if how == "open":
        bpy.ops.wm.open_mainfile(filepath=str(path))
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(str(path), link=how != "append") as (found, wanted):
            wanted.objects = found.objects
        for obj in wanted.objects:
            bpy.context.scene.collection.objects.link(obj)
            if how == "override":
                obj.override_create(remap_local_usages=True)
    update()
    return [obj for obj in bpy.context.scene.objects if obj in parts()]


@pytest.fixture(scope="module")
def opened():
    """The paths that Python opens. An audit hook cannot be removed, so it is told when to stop."""
    paths, is_on = [], [True]
    sys.addaudithook(lambda event, values: is_on and event == "open" and paths.append(str(values[0])))
    yield paths
    is_on.clear()


@pytest.mark.parametrize("how", ["open", "append", "link", "override"])
def test_only_reload_reads_a_drawings_file(how, opened, tmp_path):
    (folder := tmp_path / "drawings").mkdir()
    for make in MAKERS:
        (obj,) = imported(make(folder), size=1)
        key(obj.earclip, "thickness", {1: 0.0, 2: 0.5})
    bpy.context.scene.frame_set(1)
    save(blend := tmp_path / "scene.blend")
    for path in folder.iterdir():
        path.write_text("spoilt")
        os.utime(path, (0, 0))  # the time of access also tells of what Blender itself reads
    opened.clear()
    objects = load(blend, how)
    scene = set_up_render(tmp_path)
    scene.frame_end = 2
    bpy.ops.render.render(animation=True)
    scene.frame_set(2)
    assert [in_world(obj)[:, 2].max() for obj in objects] == [0.5] * len(MAKERS)
    assert [path for path in opened if str(folder) in path] == []
    assert {path.stat().st_atime for path in folder.iterdir()} == {0}
    assert [path for path in bpy.utils.blend_paths(absolute=True) if str(folder) in path] == []
    if how == "open":
        with pytest.raises(RuntimeError, match=r"logo\.svg"):
            reload(bpy.data.objects["logo"])
        assert str(folder / "logo.svg") in opened


def test_opening_rebuilds_nothing_and_no_file_is_needed(tmp_path, monkeypatch):
    for make in MAKERS:
        imported(path := make(tmp_path), parts="SHAPE")
        path.unlink()
    with monkeypatch.context() as patch:
        patch.delattr("addon.live.imports.recipes.ImportRecipe.model")
        reopen(tmp_path)
        update()
        assert [obj.earclip.problem for obj in parts()] == [""] * len(parts())
    for obj in parts():
        change(obj, thickness=0.25)
    assert {obj.dimensions.z for obj in parts()} == {0.25}


def test_the_path_is_relative_and_follows_the_blend_file(tmp_path):
    def reloaded(folder, *shapes):
        svg(folder, *shapes)
        reload(obj := bpy.data.objects["logo"])
        return len(obj.material_slots), obj.earclip.filepath.replace("\\", "/")

    (project := tmp_path / "project").mkdir()
    imported(svg(project, RED))
    save(project / "scene.blend")
    assert reloaded(project, RED, BLUE) == (2, "//logo.svg")
    save(tmp_path / "copy.blend", copy=True)
    assert reloaded(project, RED) == (1, "//logo.svg")
    load(tmp_path / "copy.blend", "open")
    assert reloaded(project, RED) == (1, "//project/logo.svg")
    load(shutil.copytree(project, tmp_path / "both moved") / "scene.blend", "open")
    assert reloaded(tmp_path / "both moved", RED, BLUE) == (2, "//logo.svg")
    load(shutil.copy(project / "scene.blend", tmp_path), "open")  # it has moved without the drawing
    assert reloaded(project, RED, BLUE) == (2, "//project/logo.svg")


def test_an_appended_import_reloads_its_own_file_and_not_a_namesake(tmp_path):
    (other := tmp_path / "other").mkdir()
    imported(svg(other, RED))
    save(other / "logo.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    save(tmp_path / "scene.blend")
    svg(tmp_path, BLUE)
    bpy.ops.wm.append(directory=str(other / "logo.blend" / "Object"), filename="logo")
    update()
    (obj,) = parts()
    assert obj.earclip.filepath.replace("\\", "/") == "//other/logo.svg"
    svg(other, RED, BLUE)
    reload(obj)
    assert len(obj.material_slots) == 2


def test_a_moved_project_reloads_though_earclip_is_enabled_after_opening_it(tmp_path):
    (project := tmp_path / "project").mkdir()
    imported(svg(project, RED))
    save(project / "scene.blend")
    svg(moved := project.rename(tmp_path / "moved"), BLUE)
    addon.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(moved / "scene.blend"))
    finally:
        addon.register()
    reload(obj := parts()[0])
    assert obj.material_slots.keys() == ["SVG 0000FF"]


def test_the_path_stays_true_through_an_undo_past_save_as(tmp_path):
    imported(svg(tmp_path, RED))
    save(tmp_path / "scene.blend")
    bpy.ops.ed.undo_push()
    change(parts()[0], thickness=0.1)
    bpy.ops.ed.undo_push()
    save(tmp_path / "other" / "scene.blend")
    svg(tmp_path / "other", BLUE)
    bpy.ops.ed.undo()
    reload(obj := parts()[0])
    assert obj.material_slots.keys() == ["SVG FF0000"]


def test_an_export_with_custom_properties_has_no_path(tmp_path):
    imported(town(tmp_path), parts="SHAPE")
    bpy.ops.export_scene.gltf(
        filepath=str(tmp_path / "town.gltf"), export_format="GLTF_SEPARATE", export_extras=True
    )
    text = (tmp_path / "town.gltf").read_text()
    assert ".geojson" not in text
    assert sorted(node["extras"]["height"] for node in json.loads(text)["nodes"]) == [5, 6, 7]


def test_an_override_has_settings_of_its_own_and_is_reloaded_in_its_library(tmp_path):
    imported(svg(tmp_path, RED, BLUE))
    save(library := tmp_path / "library" / "logo.blend")
    (obj,) = load(library, "override")
    change(obj, thickness=0.5)
    reopen(tmp_path)
    (obj,) = bpy.context.scene.objects
    assert in_world(obj)[:, 2].max() == 0.5
    with pytest.raises(RuntimeError, match="comes from a library"):
        reload(obj)


def test_a_kept_drawing_that_is_lost_or_damaged_is_mended_by_reload(tmp_path):
    imported(logo(tmp_path))
    bpy.context.object.earclip.drawing.earclip.data = b"spoilt"
    reopen(tmp_path)
    obj = bpy.data.objects["logo"]
    for thickness in (0.5, 1):
        obj.earclip.thickness = thickness
        update()
        assert "reload it" in obj.earclip.problem and obj.dimensions.z == thickness - 0.5
        reload(obj)
        assert obj.dimensions.z == thickness
        bpy.data.texts.remove(obj.earclip.drawing)


def test_a_file_holds_a_drawing_once_and_not_after_its_last_use(tmp_path):
    imported(logo(tmp_path), parts="COLOR")
    bpy.ops.object.duplicate()
    link("Other")
    update()
    assert len(bpy.data.texts) == 2
    bpy.data.batch_remove(parts())
    reopen(tmp_path)
    assert not bpy.data.texts
