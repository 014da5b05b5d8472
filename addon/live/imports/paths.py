"""The path of an import's file. Blender keeps only its own relative paths true, so these need the same care.

Each import notes the .blend file that its relative path starts from. That is not the open one after
appending, or after undoing past Save As. Only `find` looks at the disk.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...core.model.errors import OutlineError
from ..settings import is_from_library
from .sharing import all_parts, is_part

_has_seen_opening = False  # it has not, if Earclip was enabled only after the .blend file was opened


def note_path(settings: Any, path: Path) -> None:
    """Notes the file that was read, relative to the .blend file if the preferences ask for that."""
    full = os.path.normpath(path.absolute())
    settings.full_path, settings.blend_path = os.fsencode(full), os.fsencode(bpy.data.filepath)
    settings.filepath = _stored(full, bpy.data.filepath)


def last_read(settings: Any) -> str:
    """Returns the absolute path of the file that an import last read."""
    return str(settings.full_path.decode(errors="surrogateescape"))


def find(obj: Any) -> Path:
    """Returns the path of an import's file or, if the .blend file has moved without it, where it was."""
    rebase([obj], bpy.data.filepath)
    if not (given := obj.earclip.filepath):
        raise OutlineError("its File is empty; choose one to reload", name=obj.name)
    path, last = Path(os.path.normpath(bpy.path.abspath(given))), Path(last_read(obj.earclip))
    is_same_file = given.startswith("//") and path.name == last.name
    return last if is_same_file and not os.access(path, os.F_OK) and os.access(last, os.F_OK) else path


def rebase(objects: Iterable[Any], blend: str) -> None:
    """Makes the relative paths of the imports among these objects start from this .blend file."""
    if not _has_seen_opening:
        after_load()
    for settings in _of_this_file(objects):
        path, old = settings.filepath, settings.blend_path.decode(errors="surrogateescape")
        if old != blend:
            settings.blend_path = os.fsencode(blend)
            if path.startswith("//") or (path and not old):
                settings.filepath = _stored(bpy.path.abspath(path, start=str(Path(old).parent)), blend)


def after_load() -> None:
    """Takes relative paths to start from the opened file, which may have been moved with its drawings."""
    global _has_seen_opening
    _has_seen_opening = True
    for settings in _of_this_file(all_parts()) if bpy.data.filepath else ():
        settings.blend_path = os.fsencode(bpy.data.filepath)


def forget() -> None:
    """Forgets the file, before another is loaded."""
    global _has_seen_opening
    _has_seen_opening = False


def before_save(blend: str, *_: Any) -> None:
    """Makes relative paths start from where the .blend file is about to be."""
    rebase(all_parts(), blend)


def after_save(*_: Any) -> None:
    """Makes them start from the open file again, if only a copy was saved or the saving failed."""
    rebase(all_parts(), bpy.data.filepath)


def _of_this_file(objects: Iterable[Any]) -> list[Any]:
    return [obj.earclip for obj in objects if is_part(obj) and not is_from_library(obj)]


def _stored(path: str, blend: str) -> str:
    preferences: Any = bpy.context.preferences
    if blend and preferences.filepaths.use_relative_paths:
        with suppress(ValueError):  # it is on another drive
            return "//" + os.path.relpath(path, Path(blend).parent)
    return os.path.normpath(path)
