"""The bundled presets, and the defaults from which every preset starts.

A preset is a script that assigns the properties it knows of. Without a reset, one that was saved by an
older release would leave the newer options as they happen to be.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy

from ..core.model.options import COMBINE, OPTION_SPECS
from ..formats.settings import SETTING_SPECS

_ADDON = Path(__file__).parents[1]
_SHARED = _ADDON / "presets" / "operator" / "object.earclip_fill"
_ALSO_OFFERED_IN = ("MESH_OT_earclip_fill", "OBJECT_OT_earclip_wrap", "IMPORT_SCENE_OT_earclip_")
_INPUTS = tuple(spec.name for spec in (COMBINE, *SETTING_SPECS))
# Those that some bundled preset sets.
_SHAPING_INPUTS = ("parts", "step", "mirror", "where", "height_from", "base_from", "line_width", "max_points")

_others_reset: list[Any] = []  # the menu has one such hook, and another add-on may have had it first


def _reset(context: Any, filepath: str) -> None:
    """Resets an Earclip operator's options. Blender calls this before it runs any operator's preset."""
    for reset in _others_reset:
        reset(*(context, filepath)[: reset.__code__.co_argcount])
    settings = getattr(context.active_operator, "properties", context.active_operator)
    if not settings or "_OT_earclip_" not in settings.bl_rna.identifier:
        return
    # A bundled preset is about the mesh: it leaves what is read, its size, its combining and its wrap.
    inputs = _SHAPING_INPUTS if Path(filepath).is_relative_to(_ADDON) else ("wrap", *_INPUTS)
    for name in (*(spec.name for spec in OPTION_SPECS if spec.name != "wrap"), *inputs):
        if hasattr(settings, name):
            settings.property_unset(name)


def _draw_shared(menu: Any, context: Any) -> None:
    """Offers the object fill's presets in the other operators too, as Blender keeps them per operator."""
    if context.active_operator.bl_idname.startswith(_ALSO_OFFERED_IN):
        menu.layout.separator()
        menu.path_menu(
            [str(_SHARED)], "script.execute_preset", filter_ext=lambda extension: extension == ".py"
        )


def register() -> None:
    menu: Any = bpy.types.WM_MT_operator_presets
    _others_reset[:] = filter(None, [getattr(menu, "reset_cb", None)])
    menu.reset_cb = _reset
    menu.append(_draw_shared)
    bpy.utils.register_preset_path(str(_ADDON))  # type: ignore[attr-defined]


def unregister() -> None:
    bpy.utils.unregister_preset_path(str(_ADDON))  # type: ignore[attr-defined]
    menu: Any = bpy.types.WM_MT_operator_presets
    menu.remove(_draw_shared)
    if menu.reset_cb is _reset:
        menu.reset_cb = _others_reset.pop() if _others_reset else None
