"""Tests run in real Blender, with the add-on registered and an empty file. The core's need no Blender."""

import atexit
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import addon
from tests.processes import ROOT, run_python

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CORE_TESTS = Path(__file__).parent / "core"


def pytest_sessionfinish(exitstatus):
    """Leave with pytest's own status. Freeing bpy crashes Blender 4 if any cache still holds its types."""

    @atexit.register
    def leave():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(exitstatus)


@pytest.fixture(scope="session")
def registered():
    addon.register()
    yield
    addon.unregister()  # Blender 4 crashes at exit while a class is still registered


@pytest.fixture(autouse=True)
def empty_file(request):
    if not request.path.is_relative_to(CORE_TESTS):
        request.getfixturevalue("registered")
        import bpy

        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


@pytest.fixture
def run_script(tmp_path):
    """Run Python with these arguments in `tmp_path`, where the package imports as `earclip`. Gives stdout."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "earclip").symlink_to(ROOT / "addon", target_is_directory=True)

    def run(*arguments):
        return run_python(*arguments, folder=tmp_path, PYTHONPATH=tmp_path / "site")

    return run


@pytest.fixture(scope="session")
def extension_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run_python(ROOT / "tools" / "build.py", "--output", folder, folder=folder)
    (built,) = folder.glob("earclip-*.zip")
    return built
