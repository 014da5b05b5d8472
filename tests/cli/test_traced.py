"""JPEG files and traced colours through the command."""

import struct
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.cli.scenes import load
from tests.formats.image.logos import BADGE, NAVY, RED, badge, encoded, photograph
from tests.formats.image.sprites import read_glb
from tests.scenes import positions, solid_volume
from tests.writers.packages import read_3mf

PRINT = "--unit", "mm", "--input-unit", "mm", "--thickness", 2


def turned(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(image.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


SAVED = {
    "plain.jpg": lambda image: encoded(image, "JPEG"),
    "UPPER.JPEG": lambda image: encoded(image, "JPEG", progressive=True),
    "cmyk.jpg": lambda image: encoded(image.convert("CMYK"), "JPEG"),
    "grey.jpg": lambda image: encoded(image.convert("L"), "JPEG", quality=90),
    "turned.jpg": turned,
    "with a video after it.jpg": lambda image: encoded(image, "JPEG") + bytes(range(256)),
    "really a png.jpg": lambda image: encoded(image, "PNG"),
    "really a jpeg.png": lambda image: encoded(image, "JPEG"),
    "palette.png": lambda image: encoded(image.quantize(64), "PNG"),
    "16 bits.png": lambda image: encoded(
        Image.fromarray(np.array(image.convert("L")) * np.uint16(257)), "PNG"
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_same_parts(earclip, name):
    Path(name).write_bytes(SAVED[name](badge().convert("RGB")))
    code, (report,), _ = earclip(name, "-o", "out.3mf", *PRINT, "--colors", 4, "--origin", "keep")
    assert (code, report["warnings"]) == (0, [])
    (parts,) = read_3mf("out.3mf").values()
    parts.sort(key=lambda part: part.solid.volume())
    for part, true in zip(parts, sorted(BADGE.values(), key=lambda each: each.area), strict=True):
        assert part.solid.volume() == approx(2 * true.area, rel=0.02)
        assert np.delete(part.box, [2, 5]) == approx(true.bounds, abs=1)


def test_colours_take_a_step_a_cut_and_a_base(earclip):
    badge("jpeg").save("badge.jpg", quality=95)
    flags = "--colors", 3, "--cut-color", RED, "--step", 0.5, "--base", 1
    code, (report,), _ = earclip("badge.jpg", "-o", "out.3mf", *PRINT, *flags)
    assert (code, report["warnings"]) == (0, [])
    (parts,) = read_3mf("out.3mf").values()
    assert [part.box[5] for part in parts] == approx([1, 3, 3.5, 4])
    assert parts[1].solid.volume() == approx(2 * BADGE[NAVY].area, rel=0.01)


def test_each_colour_is_a_closed_object_without_an_image(earclip):
    badge("transparent").save("badge.png")
    earclip("badge.png", "-o", "out.blend", *PRINT, "--colors", 4, "--parts", "color", "--mirror")
    objects = load("out.blend")
    for color, true in BADGE.items():
        assert solid_volume(obj := objects[f"badge {color}"]) == approx(2 * true.area, rel=0.01)
        assert [node.type for node in obj.data.materials[0].node_tree.nodes].count("TEX_IMAGE") == 0


def test_a_step_is_idle_without_traced_colours(earclip):
    badge("transparent").save("badge.png")
    code, _, printed = earclip("badge.png", "-o", "out.blend", "--step", 0.1)
    assert code == 0 and "--step has no effect: it depends on --colors" in printed
    assert not positions(load("out.blend")["badge"].data)[:, 2].any()


def test_a_glb_shows_the_jpeg_itself(earclip):
    badge("jpeg").save("badge.jpg")
    assert earclip("badge.jpg", "-o", "out.glb")[0] == 0
    document, (data,) = read_glb(Path("out.glb"))
    assert document["images"][0]["mimeType"] == "image/jpeg" and data.endswith(
        Path("badge.jpg").read_bytes()[-999:]
    )


def test_damaged_files_name_their_cause_and_the_batch_goes_on(earclip):
    sound = encoded(badge().convert("RGB"), "JPEG")
    size, half = sound.index(b"\xff\xc0") + 5, len(sound) // 2
    causes = {
        "cut short": sound[:half],
        "damaged": sound[:half] + sound[half + 1500 :],
        "30,000 x 30,000 pixels": sound[:size] + struct.pack(">HH", 30_000, 30_000) + sound[size + 4 :],
        "not a PNG or JPEG": encoded(badge(), "GIF"),
        "empty": b"",
    }
    Path("in").mkdir()
    for number, data in enumerate([*causes.values(), encoded(photograph(), "JPEG")]):
        Path(f"in/{number}.jpg").write_bytes(data)
    code, (*bad, good), _ = earclip("in", "-o", "out/", "--input-format", "jpg", "--colors", 3)
    assert code == 1
    for cause, report in zip(causes, bad, strict=True):
        assert cause in report["error"]
    assert good["ok"] and good["vertices"] <= 5000 and "photograph" in good["notes"][0]


def test_parts_by_shape_are_islands_with_materials_named_as_traced(earclip):
    badge().save("badge.png")
    assert earclip("badge.png", "-o", "out.blend", "--colors", 4, "--parts", "shape")[0] == 0
    with bpy.data.libraries.load(str(Path("out.blend").resolve())) as (saved, _):
        assert len(saved.objects) == len(BADGE) + 1  # the bar cuts the disc in two
        assert set(saved.materials) == {f"Traced {color}" for color in BADGE}
