"""Earclip: turn any outline into a finished model.

Importing this package does not import bpy, so `earclip.core` works without Blender.
"""

from importlib import import_module

_MODULES = (
    ".live",
    ".ui.profile_editor",
    ".ui.fill",
    ".ui.wrap",
    ".ui.text",
    ".ui.live_operators",
    ".ui.live_buttons",
    ".ui.import_panel",
    ".ui.live_panel",
    ".ui.import_files",
    ".ui.export_3mf",
    ".ui.menus",
    ".ui.presets",
    ".cli",
)


def register() -> None:
    for name in _MODULES:
        import_module(name, __name__).register()


def unregister() -> None:
    for name in reversed(_MODULES):
        import_module(name, __name__).unregister()
