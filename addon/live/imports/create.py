"""Making a live import."""

from __future__ import annotations

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ...core.base.arrays import Floats
from ...core.base.progress import Progress, no_progress
from ...core.model.target import Target
from ...drawings.importing import Importer, naming
from ...formats.model import Model
from ...formats.table import Format
from ...formats.units import unlikely_size_notes
from ...scene.names import plain_name
from ...scene.objects import remove_objects
from ...scene.properties import options_of
from .. import registry, wiring
from ..settings import FORMAT_VERSION, is_import
from . import sharing, stored
from .models import KeptFile, PlacedModel, drawing_of, model_of
from .parts import MOST_PARTS
from .reading import keep_file, read_file
from .rebuild import offer_model, rebuild_imports
from .recipes import read_recipe


@dataclass(kw_only=True)
class FileModel(Model):
    """Holds a model with the file that it is of."""

    file: KeptFile
    path: Path
    as_filled: PlacedModel  # has the same objects, also after a merge has replaced those of this model


class LiveImporter(Importer):
    """Fills files as any importer does, and keeps their bytes with their models."""

    def fill(
        self, path: Path, format: Format, progress: Progress = no_progress, onto: Target | None = None
    ) -> Model:
        settings = format.settings(self.settings)
        with naming(path):
            file = read_file(path, format, self.host)
            drawing = drawing_of(file, self.options, settings)
            model = model_of(file, self.options, settings, onto, progress)
        self.line_up_with(drawing)
        model.name, model.notes = path.stem, model.notes + unlikely_size_notes(drawing, settings)
        if len(model.objects) > MOST_PARTS:
            model.warnings.append(f"it is not live, as it is more than the limit of {MOST_PARTS:,} objects")
            return model
        values = {each.name: getattr(model, each.name) for each in fields(Model)}
        return FileModel(**values, file=file, path=path, as_filled=model)


def add(model: FileModel, values: Mapping[str, Any], collection: Any, onto: Any = None) -> list[Any]:
    """Returns the objects of a new live import that has these settings. After an error, none is left."""
    filled = model.as_filled
    name = plain_name(filled.name_of(filled.objects[0]))
    obj: Any = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    settings = obj.earclip
    try:
        settings.kind, settings.import_id, settings.onto = "FILE", uuid.uuid4().hex, onto
        settings.carries, settings.metres_per_unit = True, model.file.host.metres_per_unit
        sharing.assign(obj, {name: values[name] for name in sharing.SPECS if name in values})
        sharing.note_shared(obj)
        keep_file([obj], model.file, model.path, filled)
        _place(obj, filled.objects[0].transform, onto, values["hide_target"])
        collection.objects.link(obj)
        wiring.connect(obj, [onto] if onto else [], follows_shape=True)
        depsgraph = bpy.context.evaluated_depsgraph_get() if onto else None
        recipe = read_recipe(obj, [obj], depsgraph)
        if not (recipe.options.merges and is_import(onto)):  # whose mesh is not the one that it was filled on
            offer_model(recipe, filled)
        made = dict(rebuild_imports([obj], depsgraph))
        if error := made[obj]:
            error.name = model.path.name
            raise error
    except BaseException:
        texts = settings.drawing, settings.known_parts
        remove_objects([each for each in bpy.data.objects if _is_part_of(each, settings.import_id)])
        for text in texts:
            stored.release(text)
        raise
    for each in made:
        each.earclip.version = FORMAT_VERSION
        registry.add(each)
    wiring.lock_interface(bpy.context.scene)
    return list(made)


def _place(obj: Any, transform: Floats | None, onto: Any, hides_target: bool) -> None:
    """Puts a new import where an ordinary one would stand, and makes it go where any target goes."""
    site = Matrix() if transform is None else Matrix(transform.tolist())
    if not onto:
        obj.matrix_world = site
        return
    obj.parent, obj.matrix_parent_inverse = onto, onto.matrix_world.inverted_safe()
    obj.matrix_basis = site
    if options_of(obj.earclip).merges:
        obj.matrix_basis = onto.matrix_world
        obj.earclip.frame = obj.matrix_basis.inverted_safe() @ site
    # A target that is carried would go on with its animation, and slide about under the drawing.
    obj.earclip.hide_target = hides_target and not wiring.is_animated(onto)


def _is_part_of(obj: Any, import_id: str) -> bool:
    return bool(obj.is_property_set("earclip") and obj.earclip.import_id == import_id)
