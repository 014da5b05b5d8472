import json

import pytest

from addon.cli import run


@pytest.fixture
def earclip(tmp_path, monkeypatch, capfd):
    """Runs the command in an empty folder, and gives its exit code, JSON reports and stderr."""
    monkeypatch.chdir(tmp_path)

    def run_with_json(*arguments):
        capfd.readouterr()
        code = run([*map(str, arguments), "--json"])
        printed = capfd.readouterr()
        return code, json.loads(printed.out or "null"), printed.err

    return run_with_json
