"""Texts that are built as copies of their glyphs."""

from dataclasses import replace

import numpy as np
import pytest

from addon.core.base.cache import Cache, caching
from addon.core.model.options import Options
from addon.core.pipeline import fill_outlines, texts
from tests.core.meshes import box, check_solid, circle, fill, in_space, outline, volume

ELL = np.array([(0, 0), (0.5, 0), (0.5, 0.11), (0.13, 0.11), (0.13, 0.7), (0, 0.7)])
GLYPHS = {
    "L": [ELL],
    "O": [circle(0.3, 24, (0.3, 0.3)), circle(0.17, 24, (0.3, 0.3))[::-1]],
    "I": [box(0, 0, 0.12, 0.7)],
    "-": [box(0, 0.3, 0.4, 0.41)],  # with the edges of an I
}
BEVEL = {"thickness": 0.15, "bevel": 0.02}


def text(body, left=0.0):
    rings = [np.add(ring, (left + 0.713 * k, 0)) for k, letter in enumerate(body) for ring in GLYPHS[letter]]
    return outline([in_space(ring) for ring in rings], is_text=True)


@pytest.fixture
def built(monkeypatch):
    """How many glyphs each batch builds."""
    counts, built_meshes = [], texts.built_meshes

    def counting(figure, *arguments):
        counts.append(len(figure))
        return built_meshes(figure, *arguments)

    monkeypatch.setattr(texts, "built_meshes", counting)
    return counts


def test_a_repeated_glyph_is_built_once(built):
    fill(text("LOI-" * 25), **BEVEL)
    assert built == [4]


def test_a_new_letter_builds_only_its_glyph(built):
    with caching(Cache(1 << 24)):
        for body in ("LOLOLOLO", "LOLOLOLOI", "LOLOLOLOIL"):
            fill(text(body), **BEVEL)
    assert built == [2, 1]


def test_a_text_is_the_same_alone_and_in_a_batch(built):
    shapes = [text("LOLO"), text("OLIO"), text("LOLO")]
    batch = fill_outlines(shapes, Options(inflate=1.0))
    assert built[0] < 7  # the two equal texts share their glyphs
    for shape, mesh in zip(shapes, batch, strict=True):
        assert np.array_equal(mesh.vertices, fill(shape, inflate=1.0).vertices)


def test_shapes_that_are_only_nearly_alike_stay_distinct(built):
    rings = [in_space(box(0, 0, 0.12, 0.7)), in_space(box(1, 0, 1.12001, 0.7))]
    mesh = fill(outline(rings, is_text=True), **BEVEL)
    assert built == [2]
    assert mesh.vertices[:, 0].max() == pytest.approx(1.12001, abs=2e-7)


@pytest.mark.parametrize(
    "options",
    [
        BEVEL,
        BEVEL | {"both_sides": True, "faces": "QUADS"},
        BEVEL | {"flip_normals": True, "offset": 0.01},
        {"roof_pitch": 40.0},
        {"thickness": 0.1, "draft": 8.0},
    ],
)
@pytest.mark.parametrize("left", [0, -300.7])
def test_copies_are_the_solid_that_one_build_gives(options, left):
    shape = text("LOI-OIL", left)
    copies, whole = fill(shape, **options), fill(replace(shape, is_text=False), **options)
    check_solid(copies, volume(whole), rel=1e-6 * (10 + abs(left)))
    is_given = copies.source >= 0
    moved = np.abs(copies.vertices[is_given] - shape.points[copies.source[is_given]]).max(initial=0)
    assert moved <= 4 * np.spacing(np.float32(-left))  # so far out, a triangle is only a few steps wide
    assert is_given.sum() == (whole.source >= 0).sum()


@pytest.mark.parametrize("uv", ["WORLD", "FIT"])
@pytest.mark.parametrize("flip_normals", [False, True])
def test_copies_have_the_uvs_that_one_build_gives(uv, flip_normals):
    shape, options = text("LIL-I", -1.3), BEVEL | {"uv": uv, "flip_normals": flip_normals, "faces": "NGONS"}

    def corners(mesh):
        rows = np.hstack([mesh.vertices[mesh.corners], mesh.normals, mesh.uvs])
        return rows[:, None]

    copies, whole = corners(fill(shape, **options)), corners(fill(replace(shape, is_text=False), **options))
    assert np.abs(copies - whole.swapaxes(0, 1)).max(axis=2).min(axis=1).max() < 1e-4


def test_a_draft_with_no_thickness_leaves_a_text_flat():
    shape = text("LOL")
    drafted, flat = fill(shape, draft=10.0), fill(shape)
    assert np.array_equal(drafted.vertices, flat.vertices)
    assert np.array_equal(drafted.triangles, flat.triangles)
