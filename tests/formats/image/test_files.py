"""PNG files as people save them, and those that are refused."""

import io
import struct
import zlib

import bpy
import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.formats.image.sprites import (
    block,
    footprint,
    imported,
    imported_file,
    leaf,
    texture_of,
    write_image,
)
from tests.scenes import datablocks, positions

SHAPE = leaf(48)[..., 3] > 127


def png(width, height, depth, color_type, rows, *extra):
    """A file with what Pillow does not write. `rows` are the bytes to compress."""
    header = b"IHDR" + struct.pack(">IIBBxxx", width, height, depth, color_type)
    chunks = header, *extra, b"IDAT" + zlib.compress(rows), b"IEND"
    framed = ((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def colored(inside, outside, dtype=np.uint8):
    return np.where(SHAPE[..., None], inside, outside).astype(dtype).squeeze()


def sixteen_bits(color_type, inside, outside, *extra):
    rows = b"".join(b"\0" + row.tobytes() for row in colored(inside, outside, ">u2"))
    return lambda path: path.write_bytes(png(48, 48, 16, color_type, rows, *extra))


def palette(colors, **how):
    image = Image.fromarray(SHAPE.astype(np.uint8))
    image.putpalette(colors)
    return lambda path: image.save(path, "PNG", **how)


WRITERS = {
    "grey and alpha": lambda path: write_image(path, colored([90, 255], [90, 0])),
    "palette": palette([9, 9, 9, 0, 200, 0], transparency=0),
    "palette of one bit": palette([9, 9, 9, 0, 200, 0], transparency=0, bits=1),
    "colour key": lambda path: write_image(
        path, colored([0, 9, 0], [255, 0, 255]), transparency=(255, 0, 255)
    ),
    "16 bits": sixteen_bits(6, [0, 40000, 0, 65535], [0, 0, 0, 0]),
    "16 bits, faint": sixteen_bits(6, [0, 40000, 0, 1], [0, 0, 0, 0]),
    "16 bits, grey and alpha": sixteen_bits(4, [30000, 65535], [0, 0]),
    "16 bits, colour key": sixteen_bits(2, [65535, 0, 0], [0, 0, 0], b"tRNS" + bytes(6)),
    "scan": lambda path: write_image(path, colored([0, 0, 0], [255, 255, 255])),
    "scan with an idle alpha": lambda path: write_image(path, colored([0, 0, 0, 255], [255] * 4)),
    "scan in grey": lambda path: write_image(path, colored([20], [240])),
    "scan of one bit": lambda path: write_image(path, ~SHAPE),
    "scan with a palette": palette([255, 255, 255, 0, 0, 90]),
    "light on dark": lambda path: write_image(path, colored([250], [10])),
    "on magenta": lambda path: write_image(path, colored([200, 0, 90], [255, 0, 255])),
    "on magenta, of 16 bits": sixteen_bits(2, [50000, 0, 20000], [65535, 0, 65535]),
    "scan of 16 bits": sixteen_bits(0, [20000], [60000]),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_files_as_people_save_them_give_the_same_mesh(tmp_path, kind):
    clean = imported(tmp_path, colored([0, 200, 0, 255], [0, 0, 0, 0]), max_points=60)
    WRITERS[kind](tmp_path / "Blätter 1.PNG")
    saved = imported_file(tmp_path / "Blätter 1.PNG", max_points=60)
    assert saved.name == "Blätter 1"
    np.testing.assert_array_equal(positions(saved.data), positions(clean.data))


SOUND = png(2, 2, 8, 0, bytes([0, 0, 255, 0, 255, 255]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"RIFF....WEBP", "not a PNG or JPEG file"),
        (SOUND[:-20], "cut short"),
        (SOUND[:45] + b"?" + SOUND[46:], "checksum"),
        (png(2, 2, 7, 0, bytes(6)), "cannot be decoded"),
        (png(64, 64, 8, 6, b"\0" + b"\xff" * 256), "cannot be decoded"),
        (png(9000, 9000, 8, 0, b""), "9,000 x 9,000 pixels, and the limit is"),
        (png(40_000, 1, 8, 0, b""), "32,768 on a side"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause_and_leaves_nothing(tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    before = datablocks()
    with pytest.raises(RuntimeError, match=rf"bad\.png.*{cause}"):
        imported_file(tmp_path / "bad.png")
    assert datablocks() == before
    assert not bpy.data.images


def test_the_true_size_is_96_pixels_to_the_inch(tmp_path):
    obj = imported(tmp_path, block((0, 24), (0, 48)), keep_size=True)
    assert tuple(obj.dimensions) == pytest.approx((0.0127, 0.00635, 0), rel=1e-5)


def resolution(across, down, unit=1):
    return b"pHYs" + struct.pack(">IIB", across, down, unit)


def exif(orientation, order=">"):
    start = b"MM" if order == ">" else b"II"
    return b"eXIf" + start + struct.pack(f"{order}HIHHHIH6x", 42, 8, 1, 0x112, 3, 1, orientation)


@pytest.mark.parametrize(
    ("chunks", "settings", "inches"),
    [
        ([resolution(11811, 11811)], {}, (48 / 300, 24 / 300)),
        ([resolution(2835, 2834)], {}, (48 / 72, 24 / 72)),
        ([resolution(1000, 1000)], {}, (48 / 25.4, 24 / 25.4)),
        ([resolution(8031, 3858)], {}, (48 / 204, 24 / 98)),
        ([resolution(8031, 3858), exif(6)], {}, (24 / 98, 48 / 204)),
        ([resolution(2, 1, unit=0)], {}, (0.5, 0.5)),
        ([resolution(0, 0)], {}, (0.5, 0.25)),
        ([resolution(1, 2**31)], {}, (0.5, 0.25)),
        ([exif(8, "<")], {}, (0.25, 0.5)),
        ([exif(9)], {}, (0.5, 0.25)),
        ([exif(6)[:20]], {}, (0.5, 0.25)),
        ([resolution(8031, 3858)], {"input_unit": "IN"}, (48, 24)),
    ],
)
def test_the_true_size_is_what_the_file_states_unless_overruled(tmp_path, chunks, settings, inches):
    rows = b"".join(b"\0" + row.tobytes() for row in block((0, 24), (0, 48)))
    (tmp_path / "a.png").write_bytes(png(80, 40, 8, 6, rows, *chunks))
    obj = imported_file(tmp_path / "a.png", keep_size=True, **settings)
    assert np.array(obj.dimensions[:2]) / 0.0254 == pytest.approx(inches, rel=1e-5)
    assert footprint(obj, np.empty((40, 80))).area == pytest.approx(24 * 48, rel=1e-5)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_mesh_and_texture_are_turned_as_a_viewer_shows_the_file(tmp_path, orientation):
    tags = Image.Exif()
    tags[0x112] = orientation
    path = write_image(tmp_path / "turned.png", block((5, 15), (10, 50)), exif=tags)
    shown = np.array(ImageOps.exif_transpose(Image.open(path)))
    turned, plain = imported_file(path, bounds="PAGE"), imported(tmp_path, shown, bounds="PAGE")
    np.testing.assert_array_equal(positions(turned.data), positions(plain.data))
    assert footprint(turned, shown).equals(footprint(plain, shown))
    texture = Image.open(io.BytesIO(texture_of(turned).image.packed_file.data))
    np.testing.assert_array_equal(texture, shown)
    assert texture.getexif().get(0x112, 1) == 1
