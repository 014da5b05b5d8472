import json
import sys
import typing
from contextlib import redirect_stderr, redirect_stdout

import pytest

from addon.cli import run


@pytest.fixture(scope="session", autouse=True)
def clean_exit():
    """The glTF exporter leaves Blender's types in typing's caches, and bpy 4.2 then crashes at exit."""
    yield
    for clear_cache in typing._cleanups:
        clear_cache()


@pytest.fixture
def earclip(tmp_path, monkeypatch, capfd):
    """Runs the command in an empty folder, and gives its exit code, JSON reports and stderr."""
    monkeypatch.chdir(tmp_path)

    def run_with_json(*arguments):
        capfd.readouterr()
        # As in a process of its own, Python's streams have to lead to the standard descriptors.
        with redirect_stdout(sys.__stdout__), redirect_stderr(sys.__stderr__):
            code = run([*map(str, arguments), "--json"])
            sys.stderr.flush()
        printed = capfd.readouterr()
        return code, json.loads(printed.out or "null"), printed.err

    return run_with_json
