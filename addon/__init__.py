"""Earclip: turn any outline into a finished model.

Importing this package does not import bpy, so `earclip.core` works without Blender.
"""

from importlib import import_module
from types import ModuleType

_PARTS = (
    ".live",
    ".ui.fill",
    ".ui.live_operators",
    ".ui.live_lists",
    ".ui.live_navigation",
    ".ui.live_panel",
    ".ui.import_files",
    ".ui.menus",
    ".ui.presets",
    ".cli",
)


def _parts() -> list[ModuleType]:
    return [import_module(name, __name__) for name in _PARTS]


def register() -> None:
    for part in _parts():
        part.register()


def unregister() -> None:
    for part in reversed(_parts()):
        part.unregister()
