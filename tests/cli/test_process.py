"""The command as a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

from addon.core.options import OPTION_SPECS
from tests.svg.drawings import SAMPLES

WITHOUT_BPY = (
    "-c",
    "import runpy, sys; sys.modules['bpy'] = None; runpy.run_module('addon', None, '__main__')",
)


def python(*arguments):
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=root, capture_output=True, text=True)


def test_stdout_holds_only_the_report_and_the_exit_code_is_clean(tmp_path):
    finished = python("-m", "addon", SAMPLES, "-o", tmp_path, "--json")
    assert finished.returncode == 0
    assert [report["ok"] for report in json.loads(finished.stdout)] == [True] * 3


def test_help_needs_no_blender():
    finished = python(*WITHOUT_BPY, "--help")
    assert finished.returncode == 0
    assert all(f"--{spec.name.replace('_', '-')}" in finished.stdout for spec in OPTION_SPECS)
    assert "earclip logo.svg -o logo.glb" in finished.stdout


def test_without_blender_it_says_how_to_get_bpy(tmp_path):
    finished = python(*WITHOUT_BPY, SAMPLES, "-o", tmp_path)
    assert finished.returncode == 2
    assert "pip install bpy" in finished.stderr
    assert "Traceback" not in finished.stderr
