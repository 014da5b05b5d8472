"""PNG files through the command."""

from pathlib import Path

import bpy

from tests.cli.scenes import load
from tests.formats.image.sprites import block, leaf, read_glb, texture_of, write_image


def test_a_glb_holds_the_image_and_blends_it(earclip):
    source = write_image(Path("leaf.png"), leaf())
    code, (report,), _ = earclip(source, "-o", "leaf.glb", "--max-points", 48, "--threshold", 0.1)
    assert (code, report["vertices"]) == (0, 48)
    document, images = read_glb(Path("leaf.glb"))
    (material,) = document["materials"]
    assert material["alphaMode"] == "BLEND"
    assert "baseColorTexture" in material["pbrMetallicRoughness"]
    assert "TEXCOORD_0" in document["meshes"][0]["primitives"][0]["attributes"]
    assert images == [source.read_bytes()]


def test_the_other_formats_bring_the_image_too(earclip):
    source = write_image(Path("leaf.png"), leaf(32))
    data = source.read_bytes()
    for kind in ("obj", "fbx", "blend"):
        assert earclip(source, "-o", f"leaf.{kind}")[0] == 0
    maps = dict(
        line.split(" ", 1) for line in Path("leaf.mtl").read_text().splitlines() if line[:4] == "map_"
    )
    assert Path(maps["map_Kd"]).read_bytes() == Path(maps["map_d"]).read_bytes() == data
    assert maps["map_Kd"] != source.name
    assert data in Path("leaf.fbx").read_bytes()
    source.unlink()
    assert tuple(texture_of(load("leaf.blend")["leaf"]).image.size) == (32, 32)


def test_a_folder_gives_its_images_only_when_asked_and_a_blank_one_stops_no_other(earclip):
    Path("in").mkdir()
    write_image(Path("in/blank.png"), block((0, 0), (0, 0)))
    write_image(Path("in/leaf.PNG"), leaf(32))
    assert "no SVG files" in earclip("in", "-o", "out/")[1][0]["error"]
    code, (blank, sound), _ = earclip("in", "-o", "out/", "--input-format", "png", "--format", "stl")
    assert (code, "blank" in blank["error"], sound["ok"]) == (1, True, True)
    assert [path.name for path in Path("out").iterdir()] == ["leaf.stl"]


def test_a_blend_file_gives_an_image_empty_only_by_name(earclip):
    empty = bpy.data.objects.new("Reference", None)
    empty.empty_display_type = "IMAGE"
    empty.data = bpy.data.images.load(str(write_image(Path("leaf.png"), leaf(32)).absolute()))
    bpy.context.scene.collection.objects.link(empty)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").absolute()))
    assert "no outline" in earclip("scene.blend", "-o", "leaf.glb")[1][0]["error"]
    assert earclip("scene.blend", "-o", "leaf.glb", "--object", "Reference", "--size", 3)[0] == 0
    assert read_glb(Path("leaf.glb"))[0]["materials"][0]["alphaMode"] == "BLEND"
