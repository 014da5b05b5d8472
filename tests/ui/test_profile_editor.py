"""The profile widget: what it shows of the points, and how a drawing reaches operators and live meshes."""

import bpy
import numpy as np
import pytest
import shapely

from addon import api
from addon.cli.presets import preset_named
from addon.core.model.option_specs import Job
from addon.core.model.profile_points import points_of
from addon.scene.profile_widget import read_points, show_points
from addon.scene.properties import options_of
from addon.ui.options import draw_options
from tests.scenes import curve_object, select, solid_volume
from tests.ui.layouts import Recorder
from tests.ui.test_layout import settings_of

RIM = "0,1 1,1 1,0"
TRAY = {"thickness": 0.5, "bevel": 0.25, "bevel_points": RIM}


class Panel(Recorder):
    def template_curveprofile(self, data, name):
        Recorder.__getattr__(self, "template_curveprofile")(data, name)
        vars(self)["widget"] = getattr(data, name)


@pytest.fixture
def shown(monkeypatch):
    """Draws a panel, runs its timers as only a window would, and gives the widget that it then has."""
    timers = []
    monkeypatch.setattr(bpy.app.timers, "register", timers.append)

    def widget_of(owner):
        for _ in range(2):
            draw_options(layout := Panel(), owner, Job.OBJECT)
            while timers:
                timers.pop()()
        return vars(layout).get("widget")

    return widget_of


@pytest.fixture
def widget():
    curve = bpy.data.curves.new("Profile", "CURVE")
    curve.bevel_mode = "PROFILE"
    return curve.bevel_profile


def tray_volume(obj):
    for _ in range(2):  # the rebuilt mesh is evaluated by the next update
        bpy.context.view_layer.update()
    return solid_volume(obj)


def a_tray():
    (tray,) = api.fill([curve_object(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]))], live=True, **TRAY)
    return tray


@pytest.mark.parametrize(("name", "handles"), [("Ogee", 9), ("Raised Rim", 8), ("Picture Frame", 22)])
def test_the_widget_follows_a_preset_with_a_few_handles(widget, name, handles):
    points = points_of(preset_named(name).values["bevel_points"])
    show_points(widget, points)
    lines = [shapely.LineString([(0, 0), *each, (1, each[-1][1])]) for each in (points, read_points(widget))]
    assert shapely.hausdorff_distance(*lines) < 0.015
    assert len(widget.points) <= handles
    assert len(read_points(widget)) <= 2 * len(points)


def test_the_most_points_that_zigzag_still_load(widget):
    show_points(widget, tuple((k / 999, k % 2) for k in range(1000)))
    assert 2 < len(widget.points) <= 60
    assert len(read_points(widget)) <= 1000


@pytest.mark.parametrize("text", ["0,1 1,1 1,0", "0.5,1 1,0.5", "1,0 1,1", "0,1", "1,0", "0.5,0.5"])
def test_the_front_keeps_its_level_in_the_widget_whose_end_is_pinned(widget, text):
    show_points(widget, points_of(text))
    assert widget.points[-1].location[:] == (0, 1)
    assert read_points(widget)[-1] == (1, points_of(text)[-1][1])


@pytest.mark.parametrize("x", [0.9, 0.4997])
def test_an_overhang_or_a_hairline_band_is_made_upright(widget, x):
    show_points(widget, ((0.5, 0), (0.5, 1)))
    widget.points[2].location.x = x
    assert read_points(widget) == ((0, 0), (0.5, 0), (0.5, 1), (1, 1))


def test_only_a_drawn_profile_has_the_widget_and_its_drawing_outlasts_another(shown):
    settings = settings_of(bevel=1)
    assert shown(settings) is None
    settings.bevel_profile = "CUSTOM"
    shown(settings).points.add(0, 0.5)
    assert shown(settings) and options_of(settings).bevel_points == "0,0 1,0.5"
    settings.bevel_profile = "ROUND"
    assert shown(settings) is None and options_of(settings).bevel_profile == "ROUND"
    settings.bevel_profile = "CUSTOM"
    assert options_of(settings).bevel_points == "0,0 1,0.5"
    assert not bpy.data.curves


def test_looking_at_the_points_changes_nothing_and_bad_ones_hide_the_widget(shown):
    text = preset_named("Ogee").values["bevel_points"]
    settings = settings_of(bevel=1, bevel_points=text)
    assert shown(settings) and shown(settings) and settings.bevel_points == text
    settings.bevel_points = "0,2"
    assert shown(settings) is None


@pytest.mark.parametrize(
    ("named", "volume"), [({}, 0.5 - 0.25**2), ({"bevel_profile": "ROUND"}, 0.5 - 0.25 * 5 / 12)]
)
def test_an_operator_follows_its_points_unless_it_names_another_profile(named, volume):
    select(curve_object(np.array([(0, 0), (1, 0), (1, 1), (0, 1)])))
    bpy.ops.object.earclip_fill(bevel_segments=1, **TRAY, **named)
    assert solid_volume(bpy.context.object) == pytest.approx(volume)


def test_a_live_mesh_follows_its_drawing_and_a_copy_has_its_own(shown):
    tray = a_tray()
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    assert shown(copy.earclip) != shown(tray.earclip)
    shown(copy.earclip).points[-2].location.y = 0.5
    shown(copy.earclip)
    assert [tray_volume(each) for each in (tray, copy)] == pytest.approx([0.5 - 0.25**2, 0.5 - 0.25**2 / 2])
    copy.earclip.bevel_points = "1,1"
    assert read_points(shown(copy.earclip)) == ((0, 0), (1, 1))


def test_a_drawing_is_saved_without_its_curve(shown, tmp_path):
    tray = a_tray()
    shown(tray.earclip).points[-2].location.y = 0.5
    shown(tray.earclip)
    name, curves = tray.name, len(bpy.data.curves)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "tray.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tray.blend"))
    assert len(bpy.data.curves) == curves - 1
    assert read_points(shown(bpy.data.objects[name].earclip))[-1] == (1, 0.5)


def test_a_drawing_is_undone_and_redone_though_its_step_was_stored_first(shown):
    name = a_tray().name
    shown(bpy.data.objects[name].earclip)
    bpy.ops.ed.undo_push()
    shown(bpy.data.objects[name].earclip).points[-2].location.y = 0.5
    bpy.ops.ed.undo_push()
    shown(bpy.data.objects[name].earclip)
    for step, depth in ((bpy.ops.ed.undo, 0.25), (bpy.ops.ed.redo, 0.125)):
        step()
        assert tray_volume(bpy.data.objects[name]) == pytest.approx(0.5 - 0.25 * depth)


def test_on_a_target_the_wrap_and_the_relief_come_first():
    draw_options(layout := Recorder(), settings_of(onto="Mug"), Job.OBJECT)
    assert layout.properties[:3] == ["wrap", "relief", "thickness"]
