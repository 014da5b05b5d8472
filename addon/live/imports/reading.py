"""Reading an import's file, when it comes in and when it is reloaded. Nothing else opens one."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.model.errors import OutlineError
from ...drawings.importing import naming
from ...formats.limits import read_within
from ...formats.model import Model
from ...formats.settings import Host
from ...formats.table import Format, format_of
from ..edits import sha1
from ..settings import is_from_library
from . import paths, sharing, stored
from .aligning import Alignment, alignment
from .models import KeptFile
from .parts import check_count
from .rebuild import offer_model
from .recipes import ImportRecipe, format_of_import, host_of_import, read_recipe


def read_file(path: Path, format: Format, host: Host) -> KeptFile:
    """Returns the file at a path, as an import is to keep it."""
    data = read_within(path, format.megabytes)
    return KeptFile(sha1(data), format, host, lambda: data)


def keep_file(parts: list[Any], file: KeptFile, path: Path, model: Model) -> None:
    """Makes the parts keep a file, in place of the one that they had."""
    before, text = parts[0].earclip.drawing, stored.store(file.load())
    for obj in parts:
        settings = obj.earclip
        settings.drawing, settings.format = text, file.format.name
        settings.alignment = json.dumps(file.alignment)
        if model.map_origin and not settings.map_origin:
            settings.own_origin = json.dumps(dict(model.map_origin))
        paths.note_path(settings, path)
    stored.release(before)


def reload(obj: Any, path: Path | None, depsgraph: Any) -> tuple[Path, Model]:
    """Returns the file that an import has read again, and its model. The next update rebuilds the parts.

    It is the file at `path`, or else the import's own. After an `OutlineError` nothing has changed.
    """
    if is_from_library(obj):
        raise OutlineError("it comes from a library; reload it there, or make it local", name=obj.name)
    sharing.share([obj], depsgraph)
    parts, path = sharing.parts_of(obj), path or paths.find(obj)
    try:
        with naming(path):
            format = format_of(path) or format_of_import(obj.earclip)
            file = read_file(path, format, host_of_import(obj.earclip))
            recipe = read_recipe(obj, parts, depsgraph, file)
            recipe.file = file = file._replace(alignment=_alignment(recipe, obj, parts, depsgraph))
            model = recipe.model()
            check_count(model)
    except ValueError as error:
        raise OutlineError(f'"{path}": {getattr(error, "cause", error)}', name=obj.name) from error
    keep_file(parts, file, path, model)
    offer_model(replace(recipe, file=file._replace(host=host_of_import(obj.earclip))), model)
    for each in parts:
        each.update_tag()
    return path, model


def _alignment(recipe: ImportRecipe, obj: Any, parts: list[Any], depsgraph: Any) -> Alignment:
    """Returns how the recipe's drawing lies to the first that the import had."""
    new, to_first = recipe.drawing(), Alignment(*json.loads(obj.earclip.alignment))
    with suppress(OutlineError):  # the kept drawing may be lost, which is a reason to reload
        if (old := read_recipe(obj, parts, depsgraph)).file.digest != recipe.file.digest:
            return alignment(new, old.drawing()).then(to_first)
    return to_first
