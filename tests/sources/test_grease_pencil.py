import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from addon.core.model.options import Options
from addon.live.digest import recipe_digest
from addon.sources import read_objects
from tests.live.scenes import key
from tests.scenes import area, area_by_material, link, normals, positions, square

LEGACY = bpy.app.version < (4, 3)
HAS_FILL_IDS = bpy.app.version >= (5, 1)
LINE, RED, BLUE = range(3)


@pytest.fixture
def pencil():
    drawings = getattr(
        bpy.data, "grease_pencils" if LEGACY or bpy.app.version >= (5, 0) else "grease_pencils_v3"
    )
    obj = link("Pencil", drawings.new("Pencil"))
    for name in ("Line", "Red", "Blue"):
        material = bpy.data.materials.new(name)
        bpy.data.materials.create_gpencil_data(material)
        if not HAS_FILL_IDS:
            material.grease_pencil.show_fill = name != "Line"
        obj.data.materials.append(material)
    return obj


def draw(obj, *strokes, frame=1, layer=None, cyclic=False, fill_ids=None):
    """Each stroke is flat points and a material. They are stood up in XZ, where Grease Pencil draws."""
    layer = layer or obj.data.layers.new("Layer")
    page = layer.frames.new(frame)
    for index, (points, material) in enumerate(strokes):
        if LEGACY:
            stroke = page.strokes.new()
            stroke.points.add(len(points))
            stroke.use_cyclic = cyclic
        else:
            page.drawing.add_strokes([len(points)])
            stroke = page.drawing.strokes[index]
            stroke.cyclic = cyclic
        for point, (x, y, _) in zip(stroke.points, points, strict=True):
            setattr(point, "co" if LEGACY else "position", (x, 0, y))
        stroke.material_index = material
        if HAS_FILL_IDS and material != LINE:
            stroke.fill_id = fill_ids[index] if fill_ids else index + 1
    return layer


def areas_at(frames, obj, live):
    following = fill([obj], live=True) if live else None
    areas = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        areas.append(area((following or fill([obj]))[0]))
    return areas


def test_filled_strokes_close_and_unite_whichever_way_they_run(pencil):
    draw(pencil, (square(), RED), (square(x=1)[::-1], BLUE))
    (result,) = fill([pencil])
    assert area_by_material(result) == {"Red": 2, "Blue": 4}
    assert normals(result) == {(0, -1, 0)}


def test_a_fill_inside_another_is_no_hole(pencil):
    draw(pencil, (square(4), RED))
    draw(pencil, (square(2)[::-1], BLUE))
    assert area_by_material(fill([pencil])[0]) == {"Red": 12, "Blue": 4}


@pytest.mark.skipif(not HAS_FILL_IDS, reason="strokes share a fill from Blender 5.1")
def test_strokes_of_one_fill_cut_holes(pencil):
    draw(pencil, (square(2), RED), (square(4), RED), (square(1), RED), fill_ids=[7, 7, 7])
    assert area(fill([pencil])[0]) == 13


def test_a_holdout_cuts_a_hole(pencil):
    pencil.data.materials[BLUE].grease_pencil.use_fill_holdout = True
    draw(pencil, (square(4), RED), (square(2), BLUE), (square(1, x=2), BLUE))
    assert area(fill([pencil])[0]) == 11.5
    draw(pencil, (square(1), RED))  # it erases only what is under it
    assert area(fill([pencil])[0]) == 12.5


@pytest.mark.skipif(not HAS_FILL_IDS, reason="strokes share a fill from Blender 5.1")
@pytest.mark.parametrize(("other", "expected"), [(square(2, 1, 1), 12), (square(2, 2), 16), (square(4), 0)])
def test_strokes_of_one_fill_are_even_odd_where_they_touch_or_cross(pencil, other, expected):
    draw(pencil, (square(4), RED), (other, RED), (square(1, 9), RED), fill_ids=[7, 7, 8])
    assert area(fill([pencil])[0]) == expected + 1


def test_both_lobes_of_a_figure_of_eight_unite_with_the_fill_beneath(pencil):
    draw(pencil, (square(4), RED), (square(2)[[0, 2, 1, 3]], BLUE), (square(1)[:2], BLUE))
    assert area_by_material(fill([pencil])[0]) == {"Red": 14, "Blue": 2}


def test_the_even_odd_option_still_makes_a_hole_of_a_fill_in_another(pencil):
    draw(pencil, (square(4), RED), (square(2), RED))
    assert area(fill([pencil], fill_rule="EVEN_ODD")[0]) == 12


@pytest.mark.parametrize("live", [False, True])
def test_a_layer_that_fades_out_is_left_out(pencil, live):
    draw(pencil, (square(1), RED))
    fading = draw(pencil, (square(3), RED))
    key(fading, "opacity", {1: 1, 3: 0})
    assert areas_at([2, 3], pencil, live) == [9, 1]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(("stretch", "frames"), [(200, [19, 20]), (50, [4, 5])])
def test_time_stretching(pencil, live, stretch, frames):
    draw(pencil, (square(3), RED), frame=10, layer=draw(pencil, (square(1), RED)))
    bpy.context.scene.render.frame_map_new = stretch
    bpy.context.scene.frame_set(2)
    assert areas_at(frames, pencil, live) == [1, 9]


def test_a_time_offset_modifier(pencil):
    draw(pencil, (square(3), RED), frame=10, layer=draw(pencil, (square(1), RED)))
    if LEGACY:
        pencil.grease_pencil_modifiers.new("Time", "GP_TIME").offset = 5
    else:
        pencil.modifiers.new("Time", "GREASE_PENCIL_TIME").offset = 5
    assert areas_at([3, 6], pencil, live=False) == [1, 9]


def test_a_mask_is_named_in_a_warning(pencil):
    masked, mask = draw(pencil, (square(3), RED)), draw(pencil, (square(1), RED))
    setattr(masked, "use_mask_layer" if LEGACY else "use_masks", True)
    masked.mask_layers.add(mask)
    with pytest.warns(UserWarning, match="masks are ignored"):
        fill([pencil])


@pytest.mark.parametrize("live", [False, True])
def test_a_stroke_follows_the_lines_beside_fills_too(pencil, live):
    draw(pencil, (square(4), RED), (square(2), LINE), cyclic=True)
    draw(pencil, (square(2, x=9)[:2], LINE))
    (result,) = fill([pencil], stroke=0.1, live=live)
    bpy.context.view_layer.update()
    assert area(result) == pytest.approx(0.1 * (16 + 8 + 2))


def test_the_current_frame_of_visible_layers(pencil):
    layer = draw(pencil, (square(1), RED))
    draw(pencil, (square(3), RED), frame=10, layer=layer)
    draw(pencil, (square(9), RED)).hide = True
    for frame, expected in ((5, 1), (12, 9), (1, 1)):
        bpy.context.scene.frame_set(frame)
        assert area(fill([pencil])[0]) == expected


def test_layer_transforms_and_parents(pencil):
    layer = draw(pencil, (square(), RED))
    setattr(layer, "location" if LEGACY else "translation", (5, 0, 0))
    layer.scale = (2, 1, 1)
    (result,) = fill([pencil])
    assert area(result) == 8
    np.testing.assert_allclose(positions(result.data).mean(axis=0), (5, 0, 0), atol=1e-6)
    layer.parent = link("Parent", None)
    layer.parent.location.z = 3
    np.testing.assert_allclose(positions(fill([pencil])[0].data).mean(axis=0), (5, 0, 3), atol=1e-6)


def test_modifiers_count_on_a_hidden_object(pencil):
    draw(pencil, (square(), RED))
    if LEGACY:
        array = pencil.grease_pencil_modifiers.new("Array", "GP_ARRAY")
    else:
        array = pencil.modifiers.new("Array", "GREASE_PENCIL_ARRAY")
    array.count, array.relative_offset = 3, (2, 0, 0)
    pencil.hide_viewport = True
    assert area(fill([pencil])[0]) == pytest.approx(12)


def test_lines_beside_fills_are_left_out_with_a_warning(pencil):
    draw(pencil, (square(), RED), (square(x=5), LINE))
    with pytest.warns(UserWarning, match=r"Pencil.*without a fill.*\(4, 0, -1\)"):
        assert area(fill([pencil])[0]) == 4


def test_a_drawing_of_lines_alone_is_read_like_a_curve(pencil):
    draw(pencil, (square(4), LINE), (square(2), LINE), cyclic=True)
    assert area(fill([pencil])[0]) == 12


def test_an_empty_drawing_is_refused(pencil):
    draw(pencil)
    with pytest.raises(OutlineError, match="Pencil"):
        fill([pencil])


def test_a_line_that_is_left_out_does_not_change_the_digest(pencil):
    def digest():
        (source,) = read_objects([pencil], Options())
        return recipe_digest(source.outline, Options()), len(source.warnings)

    draw(pencil, (square(), RED))
    alone, _ = digest()
    draw(pencil, (square(x=9), LINE))
    assert digest() == (alone, 1)
