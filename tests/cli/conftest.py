import json
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from addon.cli import run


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
