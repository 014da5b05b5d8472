"""Several objects into one mesh, through the API and the operators."""

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Euler, Matrix

from addon.api import OutlineError, fill
from tests.live.scenes import assert_covers, triangles
from tests.scenes import (
    add_materials,
    area,
    area_by_material,
    curve_object,
    datablocks,
    grid,
    link,
    normals,
    positions,
    select,
    solid_volume,
    square,
    text_object,
)

OPERATIONS = {"UNION": shapely.union, "DIFFERENCE": shapely.difference, "INTERSECT": shapely.intersection}
WALL = Matrix.Translation((300, -200, 50)) @ Euler((0.4, 1.1, 2.3)).to_matrix().to_4x4()


def piece(name, side=2.0, at=(0, 0, 0), material=None):
    obj = curve_object(square(side), name=name)
    obj.location = at
    if material:
        add_materials(obj, material)
    return obj


def seen(obj):
    """What the object's own fill covers in the world's XY plane."""
    return shapely.union_all(shapely.polygons(triangles(fill(obj)[0])[:, :, :2]), grid_size=1e-7)


def on_the_wall(*objects):
    for obj in objects:
        obj.matrix_basis = WALL @ obj.matrix_basis


@pytest.mark.parametrize("combine", OPERATIONS)
@pytest.mark.parametrize("seed", range(4))
def test_sources_of_any_kind_combine_where_they_stand_in_the_world(combine, seed):
    random = np.random.default_rng(seed)
    sources = [curve_object(square(5), square(0.4)), text_object("B"), grid(2)]
    sources[1].data.size, sources[1].data.resolution_u = 3, 2
    sources = sources[seed % 3 :] + sources[: seed % 3]
    for obj in sources:
        obj.location, obj.rotation_euler.z = (*random.uniform(-0.3, 0.3, 2), 0), random.uniform(0, 0.5)
        obj.scale = *random.uniform(0.7, 1.3, 2), 1
    if combine == "DIFFERENCE":
        sources[0].scale.x *= -3
    sources[2].parent = link("Parent")
    sources[2].parent.location.x, sources[2].hide_viewport = 0.2, True
    (result,) = fill(sources, combine=combine)
    first, second, third = map(seen, sources)
    assert_covers(result, OPERATIONS[combine](OPERATIONS[combine](first, second), third))
    assert (result.name, result.matrix_basis) == (f"{sources[0].name}_fill", sources[0].matrix_basis)
    assert normals(result) == {(0, 0, 1)}


def test_a_hidden_source_counts_where_its_constraint_puts_it():
    plate, cutter = piece("Plate", 4), piece("Cutter", at=(9, 9, 0))
    cutter.constraints.new("COPY_LOCATION").target = piece("Target", at=(2, 0, 0))
    cutter.hide_viewport = True
    before = datablocks()["objects"]
    assert area(fill([plate, cutter], combine="DIFFERENCE")[0]) == 14
    assert datablocks()["objects"] == sorted([*before, "Plate_fill"])


def test_each_source_keeps_its_own_fill_rule():
    text = text_object("HH")
    text.data.space_character = 0.3  # they overlap, and unite
    frame = curve_object(square(9), square(7))
    assert area(fill([frame, text], combine="UNION")[0]) == pytest.approx(32 + seen(text).area, rel=1e-5)


def test_materials_come_along_and_share_their_slots():
    red, blue, bare = piece("A", material="Red"), piece("B", at=(3, 0, 0), material="Blue"), piece("C", 1)
    also_red = piece("D", at=(0, 1, 0))
    also_red.data.materials.append(bpy.data.materials["Red"])
    bare.location.x = 9
    (result,) = fill([red, blue, bare, also_red], combine="UNION")
    assert area_by_material(result) == {"Red": 6, "Blue": 4, "": 1}
    assert len(result.material_slots) == 3
    blue.location.x = 1
    assert fill([red, blue], combine="DIFFERENCE")[0].material_slots.keys() == ["Red"]


@pytest.mark.parametrize("tilted", [False, True])
def test_lines_in_separate_objects_join_into_one_outline(tilted):
    sides = [curve_object([(-1, -1), (1, -1)], closed=False) for _ in range(4)]
    for quarter, side in enumerate(sides):
        side.rotation_euler.z = quarter * np.pi / 2

    if tilted:
        on_the_wall(*sides)
    assert area(fill(sides, combine="UNION")[0]) == pytest.approx(4, rel=1e-4)
    walls = fill(sides, combine="UNION", stroke=0.2, thickness=1)[0]
    assert solid_volume(walls) == pytest.approx(1.6, rel=1e-3)


@pytest.mark.parametrize("tilted", [False, True])
def test_a_stack_is_one_solid_with_level_tops(tilted):
    plate = curve_object(square(10), square(1, x=4))
    raised = [piece("Raised", at=(x, 0.1, 0.5)) for x in (-2.3, -0.9, 0.7)]
    if tilted:
        on_the_wall(plate, *raised)
    (result,) = fill([plate, *raised], combine="STACK", thickness=0.5)
    assert solid_volume(result) == pytest.approx(99 * 0.5 + 10 * 0.5, rel=1e-3)
    assert len(np.unique(positions(result.data)[:, 2])) == 3


def test_a_first_source_that_is_scaled_flat_still_gives_its_space():
    plate, cutter = piece("Plate", 4), piece("Cutter")
    plate.scale = (2, 1, 0)
    assert_covers(fill([plate, cutter], combine="DIFFERENCE")[0], seen(plate) - seen(cutter))


def test_an_empty_source_adds_nothing():
    assert area(fill([text_object(""), grid(0), piece("A")], combine="UNION")[0]) == 4


FAULTS = {
    "parallel": lambda other: setattr(other, "rotation_euler", (0.5, 0, 0)),
    "nothing|no area": lambda other: setattr(other, "scale", (3, 3, 3)),
    "NaN": lambda other: setattr(other.data.splines[0].points[1], "co", (np.nan, 0, 0, 1)),
    "transform is NaN": lambda other: setattr(other, "location", (np.nan, 0, 0)),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_names_its_object_and_changes_nothing(cause):
    plate, cutter = piece("Plate", 4), piece("Cutter")
    FAULTS[cause](cutter)
    before = datablocks()
    with pytest.raises(OutlineError, match=cause) as caught:
        fill([plate, cutter], combine="DIFFERENCE", hide_source=True)
    assert '"Cutter"' in str(caught.value)
    assert "NaN" in cause or '"Plate"' in str(caught.value)
    assert datablocks() == before
    assert plate.visible_get()


def test_an_unknown_way_to_combine_is_refused():
    with pytest.raises(ValueError, match="combine must be one of"):
        fill([piece("A")], combine="XOR")


def test_skip_errors_leaves_out_only_what_is_broken_by_itself():
    plate, cutter, broken, empty = piece("Plate", 4), piece("Cutter"), piece("Broken"), link("Empty")
    FAULTS["NaN"](broken)
    with pytest.warns(UserWarning, match='"(Empty|Broken)": skipped') as told:
        (result,) = fill([plate, empty, broken, cutter], combine="DIFFERENCE", skip_errors=True)
    assert (area(result), len(told)) == (12, 2)
    with pytest.warns(UserWarning, match="Broken"):  # or the first cutter would be cut
        assert fill([broken, plate, cutter], combine="DIFFERENCE", skip_errors=True) == [None]
    FAULTS["parallel"](cutter)
    with pytest.warns(UserWarning, match="parallel"):
        assert fill([plate, cutter], combine="UNION", skip_errors=True) == [None]


def test_skip_errors_tells_of_a_gap_between_pieces_once():
    corners = square()
    pieces = [curve_object(corners[k : k + 2], closed=False) for k in range(3)]
    with pytest.warns(UserWarning, match="open") as told:
        assert fill(pieces, combine="UNION", skip_errors=True) == [None]
    assert len(told) == 1


def test_a_ring_that_its_copy_cancels_is_named():
    doubled = curve_object(square(4), square(), square(), name="Doubled")
    with pytest.warns(UserWarning, match='"Doubled".*drawn twice'):
        fill([piece("Plate"), doubled], combine="UNION")


@pytest.mark.parametrize("active", [0, 1])
def test_the_operator_cuts_from_the_active_object(active):
    sources = [piece("Large", 4), piece("Small", at=(2, 0, 0))]
    select(*sources, active=active)
    bpy.ops.object.earclip_fill(combine="DIFFERENCE", hide_source=True)
    assert bpy.context.selected_objects == [bpy.context.object]
    assert area(bpy.context.object) == (14, 2)[active]
    assert not any(obj.visible_get() for obj in sources)


def test_the_operator_reports_a_combination_that_fails_even_while_it_skips_errors():
    select(link("Empty"), piece("Large", 4), piece("Small"))
    with pytest.raises(RuntimeError, match=r"Small.*Large"):
        bpy.ops.object.earclip_fill(combine="DIFFERENCE", skip_errors=True)


@pytest.mark.parametrize("live", [False, True])
def test_the_selections_of_meshes_in_edit_mode_combine(live):
    large, small = grid(4), grid(2)
    small.location.x = 1
    for obj in (large, small):
        for items in (obj.data.vertices, obj.data.edges, obj.data.polygons):
            items.foreach_set("select", [True] * len(items))
    select(small, large)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.earclip_fill(combine="DIFFERENCE", live=live)
    result = bpy.context.object
    small.location.x = 3
    bpy.context.view_layer.update()
    assert area(result) == (14 if live else 12)
    if live:
        bpy.ops.object.earclip_bake()
    assert not any("earclip" in each.name for obj in (large, small) for each in obj.data.attributes)


@pytest.mark.parametrize("place", [Matrix(), WALL], ids=["floor", "wall"])
def test_tiles_that_abut_leave_no_hairline_between_them(place):
    parent, tiles = link("Parent"), [piece("Tile", 0.7, (0.7 * k, 0.1 * k, 0)) for k in range(8)]
    parent.matrix_world = place
    for tile in tiles:
        tile.parent = parent
    (union,) = fill(tiles, combine="UNION", faces="NGONS")
    assert len(union.data.polygons) == 1
    assert area(union) == pytest.approx(8 * 0.49, rel=1e-3)
    with pytest.raises(OutlineError, match="no area"):
        fill(tiles[2:4], combine="INTERSECT")
