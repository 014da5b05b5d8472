"""The path of an import's file. Blender keeps only its own relative paths true, so these need the same care.

Only `find` looks at the disk.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from .sharing import all_parts


def note_path(settings: Any, path: Path) -> None:
    """Notes the file that was read, relative to the .blend file if the preferences ask for that."""
    settings.full_path = os.path.normpath(path.absolute())
    settings.filepath = _stored(settings.full_path, bpy.data.filepath)


def find(obj: Any) -> Path:
    """Returns the path of an import's file or, if the .blend file has moved without it, where it was."""
    settings, override = obj.earclip, obj.override_library
    library = override.reference.library if override else obj.library
    path = Path(os.path.normpath(bpy.path.abspath(settings.filepath, library=library)))
    last = Path(settings.full_path)
    is_same_file = settings.filepath.startswith("//") and path.name == last.name
    return last if is_same_file and not os.access(path, os.F_OK) and os.access(last, os.F_OK) else path


def before_save(blend: str, *_: Any) -> None:
    """Makes relative paths start from where the .blend file is about to be."""
    _rebase(bpy.data.filepath, blend)


def after_save(blend: str, *_: Any) -> None:
    """Makes them start from the open file again, if only a copy was saved or the saving failed."""
    _rebase(blend, bpy.data.filepath)


def _rebase(old: str, new: str) -> None:
    for obj in all_parts() if old != new else ():
        path = obj.earclip.filepath
        if not (obj.library or obj.override_library) and (path.startswith("//") or (path and not old)):
            obj.earclip.filepath = _stored(bpy.path.abspath(path, start=str(Path(old).parent)), new)


def _stored(path: str, blend: str) -> str:
    preferences: Any = bpy.context.preferences
    if blend and preferences.filepaths.use_relative_paths:
        with suppress(ValueError):  # it is on another drive
            return "//" + os.path.relpath(path, Path(blend).parent)
    return os.path.normpath(path)
