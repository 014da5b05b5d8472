"""The command as a process of its own."""

import json
import signal
import subprocess
import sys

import pytest

from addon.core.options import OPTION_SPECS
from tests.processes import ROOT
from tests.svg.drawings import SAMPLES, SQUARE, write_svg
from tools.compare_icons import read_glb

WITHOUT_BPY = (
    "-c",
    "import runpy, sys; sys.modules['bpy'] = None; runpy.run_module('addon', None, '__main__')",
)


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)


def test_stdout_holds_only_the_report_and_the_exit_code_is_clean(tmp_path):
    finished = python("-m", "addon", SAMPLES, "-o", tmp_path, "--json")
    assert finished.returncode == 0
    assert [report["ok"] for report in json.loads(finished.stdout)] == [True] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_batch_and_leaves_only_whole_files(tmp_path):
    for number in range(300):
        write_svg(tmp_path / "in" / f"{number}.svg", SQUARE + "<text>Hi</text>")
    command = [sys.executable, "-m", "addon", tmp_path / "in", "-o", tmp_path / "out"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        process.stderr.readline()  # the first file's warning
        process.send_signal(signal.SIGINT)
        process.communicate()
    written = list((tmp_path / "out").iterdir())
    assert (process.returncode, len(written) < 300) == (130, True)
    assert all(len(read_glb(path).corners) == 2 for path in written)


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
