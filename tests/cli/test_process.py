"""The command as a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tomllib

import pytest

from addon.cli.arguments import FILL_FLAGS
from tests.formats.svg.drawings import SAMPLES, SQUARE, write_svg
from tests.processes import ROOT
from tools.compare_icons import read_glb

FILES = ROOT / "examples" / "files"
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


def start_batch(folder, count):
    """Each file gets a warning."""
    for number in range(count):
        write_svg(folder / "in" / f"{number}.svg", SQUARE + "<text>Hi</text>")
    command = [sys.executable, "-m", "addon", folder / "in", "-o", folder / "out"]
    (folder / "temp").mkdir()
    environment = os.environ | {"TMPDIR": str(folder / "temp")}
    return subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_an_export_stops_the_batch_and_leaves_only_whole_files(tmp_path, number):
    with start_batch(tmp_path, 300) as process:
        process.stdout.readline()  # the first file's warning
        while process.poll() is None and not any((tmp_path / "out").glob(".earclip-*")):
            pass
        process.send_signal(number)
        process.communicate()
    written = list((tmp_path / "out").iterdir())
    assert (process.returncode, len(written) < 300) == (128 + number, True)
    assert all(len(read_glb(path).corners) == 2 for path in written)
    assert not any((tmp_path / "temp").iterdir())


def test_a_closed_pipe_does_not_stop_a_batch(tmp_path):
    with start_batch(tmp_path, 3) as process:
        process.stdout.close()
    assert (process.returncode, len(list((tmp_path / "out").iterdir()))) == (0, 3)


def test_help_needs_no_blender():
    finished = python(*WITHOUT_BPY, "--help")
    assert finished.returncode == 0
    assert all(f"--{spec.name.replace('_', '-')}" in finished.stdout for spec in FILL_FLAGS)
    assert "earclip logo.svg -o logo.glb" in finished.stdout


@pytest.mark.parametrize(
    ("source", "output", "purpose"),
    [("badge.svg", "a.glb", "to write .glb files"), ("leaf.png", "a.stl", "to read .png files")],
)
def test_without_blender_other_jobs_say_how_to_get_bpy(tmp_path, source, output, purpose):
    finished = python(*WITHOUT_BPY, FILES / source, "-o", tmp_path / output)
    assert (finished.returncode, purpose in finished.stderr) == (2, True)
    assert "pip install bpy" in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize("format", ["stl", "3mf"])
def test_prints_need_no_blender(tmp_path, format):
    sources = [FILES / name for name in ("badge.svg", "banner.dxf", "town.geojson")]
    flags = "--format", format, "--unit", "mm", "--size", 50, "--thickness", 2
    finished = python(*WITHOUT_BPY, *sources, "-o", tmp_path, *flags)
    assert (finished.returncode, finished.stdout) == (0, "3 of 3 filled, 3 written\n")


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert python(*WITHOUT_BPY, "--version").stdout == f"earclip {version}\n"
