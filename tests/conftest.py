"""Tests run in real Blender, with the add-on registered and an empty file."""

from pathlib import Path

import bpy
import pytest
from hypothesis import settings

import addon

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CORE_TESTS = Path(__file__).parent / "core"


@pytest.fixture(scope="session", autouse=True)
def registered():
    addon.register()
    yield
    addon.unregister()  # Blender 4 crashes at exit while a class is still registered


@pytest.fixture(autouse=True)
def empty_file(request):
    if not request.path.is_relative_to(CORE_TESTS):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
