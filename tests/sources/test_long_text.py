"""A text that is too long to fill is refused before Blender evaluates it."""

import bpy
import pytest

from addon.api import OutlineError, fill
from addon.core.model.options import Options
from addon.sources import read_objects
from addon.sources.long_text import _estimated_points, check_text_size
from tests.scenes import area, curve_object, datablocks, select, square, text_object


def long_text(body):
    """Without faces, so that a test that fails does not wait minutes for Blender's own fill."""
    obj = text_object(body)
    obj.name, obj.data.fill_mode = "Novel", "NONE"
    return obj


@pytest.fixture
def evaluated():
    """The names of what Blender evaluates during the test."""
    names = []

    def note(_scene, depsgraph):
        names.extend(update.id.name for update in depsgraph.updates)

    bpy.app.handlers.depsgraph_update_post.append(note)
    yield names
    bpy.app.handlers.depsgraph_update_post.remove(note)


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("letters", "options", "cause"),
    [
        (30_000, {"bevel": 0.01}, "its bevel or roof would make about"),
        (30_000, {"thickness": 0.1}, "its thickness would make about"),
        (90_000, {}, "more than the limit of 6,000,000 points"),
    ],
)
def test_it_is_refused_by_name_and_nothing_is_evaluated_or_left(evaluated, letters, options, cause, live):
    obj = long_text("abcdefghij" * (letters // 10))
    before, fonts = datablocks(), len(bpy.data.fonts)
    with pytest.raises(OutlineError, match=f"Novel.*{cause}"):
        fill(obj, live=live, **options)
    assert "Novel" not in evaluated
    assert (datablocks(), len(bpy.data.fonts)) == (before, fonts)
    obj.data.body = "a"
    bpy.context.view_layer.update()
    assert "Novel" in evaluated


def test_skip_errors_fills_the_others(evaluated):
    objects = [long_text("abcdefghij" * 9000), curve_object(square())]
    with pytest.warns(UserWarning, match='"Novel": skipped'):
        skipped, result = fill(objects, skip_errors=True)
    objects[0].data.body = "a"  # or Blender evaluates it all before the next test
    assert skipped is None
    assert area(result) == pytest.approx(4)
    assert "Novel" not in evaluated


def test_the_operator_refuses_it_without_sampling_it(monkeypatch):
    monkeypatch.delattr("addon.sources.curve.splines_outline")
    obj = long_text("abcdefghij" * 100)
    obj.data.resolution_u = 64
    select(obj)
    with pytest.raises(RuntimeError, match=r"Novel.*would make about"):
        bpy.ops.object.earclip_fill(bevel=0.01, bevel_segments=8, both_sides=True)


@pytest.mark.parametrize("body", ["i@" * 500, "The quick brown fox.\n" * 50, "g" * 100 + " " * 900])
def test_the_estimate_is_close_whatever_the_text_repeats(body):
    obj = long_text(body)
    (source,) = read_objects([obj], Options())
    assert _estimated_points(obj.data) == pytest.approx(len(source.outline.points), rel=0.03)


def test_the_estimate_follows_the_style_of_the_letters():
    obj = long_text("e" * 1000)
    obj.data.body_format.foreach_set("use_small_caps", [True] * 1000)
    (source,) = read_objects([obj], Options())
    assert _estimated_points(obj.data) == len(source.outline.points) < 20_000


def test_a_text_that_may_fit_is_let_through():
    check_text_size(long_text("abcdefghij" * 600), Options(bevel=0.01))
    obj = long_text("abcdefghij" * 3000)
    check_text_size(obj, Options())
    check_text_size(obj, Options(bevel=0.01, simplify=0.01))
    obj.data.overflow = "TRUNCATE"
    check_text_size(obj, Options(bevel=0.01))
    obj.data.overflow = "NONE"
    obj.modifiers.new("Few", "BUILD")
    check_text_size(obj, Options(bevel=0.01))
