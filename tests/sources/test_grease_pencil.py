import bpy
import numpy as np
import pytest

from addon.api import OutlineError, fill
from tests.scenes import area, area_by_material, linked, normals, positions, square

LEGACY = bpy.app.version < (4, 3)
HAS_FILL_IDS = bpy.app.version >= (5, 1)
LINE, RED, BLUE = range(3)


@pytest.fixture
def pencil():
    drawings = getattr(
        bpy.data, "grease_pencils" if LEGACY or bpy.app.version >= (5, 0) else "grease_pencils_v3"
    )
    obj = linked("Pencil", drawings.new("Pencil"))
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
    with pytest.warns(UserWarning, match="hold out only part"):
        assert area(fill([pencil])[0]) == 12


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
    layer.parent = linked("Parent", None)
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
