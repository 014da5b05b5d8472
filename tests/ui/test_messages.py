"""Messages in the panel's words."""

import ast
import re
from types import SimpleNamespace

import bpy
import pytest

from addon import api
from addon.core.model.options import OPTION_SPECS
from addon.core.model.wording import how_to_set, worded
from addon.scene.units import panel_wording
from addon.ui.base import report_errors
from tests.processes import ROOT
from tests.scenes import curve_object, square


def message(closed=True, **options):
    with pytest.raises(ValueError, match=r"\w") as raised:
        api.fill([curve_object(square(), closed=closed)], **options)
    return str(raised.value)


def in_a_window(system="METRIC", unit="METERS", scale=1.0):
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length = system, scale
    if system != "NONE":
        units.length_unit = unit
    return worded(panel_wording(bpy.context.scene))


@pytest.mark.parametrize(
    ("units", "width"),
    [
        (("METRIC", "METERS", 1), "2 m"),
        (("METRIC", "ADAPTIVE", 1), "2 m"),
        (("METRIC", "CENTIMETERS", 1), "200 cm"),
        (("METRIC", "MILLIMETERS", 0.001), "2 mm"),
        (("IMPERIAL", "INCHES", 1), "78.8 in"),
        (("NONE", "", 5), "2"),
    ],
)
def test_a_window_gets_labels_and_the_scenes_unit(units, width):
    with in_a_window(*units):
        assert re.search(f"or raise Gap from .* to {width}$", message(closed=False))
    assert re.search("or raise gap from [0-9.]+ to 2$", message(closed=False))


def test_a_bad_value_and_a_limit_name_the_option_as_the_caller_knows_it():
    assert message(max_edge=-1).startswith("max_edge must be")
    assert "a max_edge of 0.0001 would" in message(max_edge=1e-4)
    assert how_to_set("strokes", "cut") == "use --strokes cut"
    with in_a_window(unit="MILLIMETERS"):
        assert message(max_edge=-1).startswith("Max Edge must be")
        assert re.search(r"a Max Edge of 0\.1 mm would .*; raise Max Edge$", message(max_edge=1e-4))
        assert how_to_set("strokes", "cut") == "set Strokes to Cut"


def test_a_long_error_is_broken_into_lines_only_in_a_window():
    error, reports = "the outline is open; " * 12 + "raise Gap", []
    operator = SimpleNamespace(report=lambda _level, text: reports.append(text.splitlines()))
    report_errors(operator, [error])
    with in_a_window():
        report_errors(operator, [error])
    in_a_script, shown = reports
    assert in_a_script == [error] == ["".join(shown)]
    assert max(len(line.strip()) for line in shown) <= 110


def test_no_message_spells_out_an_argument_name():
    names = re.compile("|".join(spec.name for spec in OPTION_SPECS if "_" in spec.name))
    found = []
    for path in (ROOT / "addon").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [
            str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
        ]
        found += [text for text in texts if " " in text and names.search(text) and "cli" not in path.parts]
    assert found == []
