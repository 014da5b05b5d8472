"""What a part of an import is to be built from at the depsgraph's frame, and the model that this gives."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.base.progress import Progress, no_progress
from ...core.model.errors import OutlineError, ShrunkError, TooFineError
from ...core.model.options import OPTION_SPECS, Options
from ...formats.drawing import Drawing
from ...formats.settings import Host, ImportSettings
from ...formats.table import FORMATS, Format
from ...scene.images import decode_image
from ...scene.properties import option_values
from .. import targets, wiring
from ..edits import sha1
from ..kinds import LEAST_INFLATE
from ..settings import PROPERTY, has_target
from . import stored
from .aligning import Alignment
from .models import KeptFile, PlacedModel, drawing_of, model_of
from .sharing import animated_values, shared_values


@dataclass(eq=False)
class ImportRecipe:
    """Holds all that a model is made from."""

    file: KeptFile
    options: Options
    settings: ImportSettings
    onto: targets.Onto | None = None

    @cached_property
    def digest(self) -> str:
        """Returns the digest of all but its place on a target and the defaults, which a release adds to."""
        chosen = [
            (spec.name, value)
            for values, specs in ((self.options, OPTION_SPECS), (self.settings, self.file.format.specs))
            for spec in specs
            if (value := getattr(values, spec.name)) != spec.default
        ]
        return sha1(repr([self.file.digest, chosen, self.onto and self.onto.digest]).encode())

    @property
    def key(self) -> tuple[str, str, bytes]:
        """Returns a value that is equal for recipes that give the same model."""
        place = self.onto.matrices.tobytes() + self.onto.target.to_world.tobytes() if self.onto else b""
        return self.digest, repr([self.file.host, self.file.alignment]), place

    def drawing(self) -> Drawing:
        """Returns the drawing, which must not be changed."""
        return drawing_of(self.file, self.options, self.settings)

    def model(self, progress: Progress = no_progress) -> PlacedModel:
        """Returns the model, which is empty if an offset leaves nothing, or raises `OutlineError`."""
        onto = self.onto.target.under(self.onto.matrices[0]) if self.onto else None
        try:
            return model_of(self.file, self.options, self.settings, onto, progress)
        except ShrunkError as error:
            return PlacedModel(warnings=[error.cause], map_origin=self.drawing().map_origin)
        except TooFineError as error:  # as when its width is keyframed up from 0
            if not self.options.bevel:
                raise
            model = replace(self, options=replace(self.options, bevel=0.0)).model()
            model.warnings.append(f"the bevel is left out: {error.cause}")
            return model


def format_of_import(settings: Any) -> Format:
    """Returns the format of an import's file."""
    for format in FORMATS:
        if format.name == settings.format:
            return format
    raise OutlineError(f'this Earclip cannot read its format, "{settings.format}"')


def host_of_import(settings: Any) -> Host:
    """Returns the scene as it was when the file came in, so that it keeps its size and its place."""
    origins = (json.loads(settings.own_origin),) if settings.own_origin and not settings.map_origin else ()
    return Host(float(f"{settings.metres_per_unit:.7g}"), origins, decode_image)


def kept_file(settings: Any) -> KeptFile:
    """Returns the file that an import keeps."""
    if not (text := settings.drawing) or not text.earclip.digest:
        raise OutlineError("its drawing was removed from the .blend file; reload it")
    format = format_of_import(settings)
    load = partial(stored.load, text, format.megabytes)
    alignment = Alignment(*json.loads(settings.alignment))
    return KeptFile(text.earclip.digest, format, host_of_import(settings), load, alignment)


def drawing_to_world(obj: Any, depsgraph: Any) -> Matrix:
    """Returns the world matrix of the drawing of a part that lies on a target."""
    return obj.evaluated_get(depsgraph).matrix_world @ own_frame(obj, depsgraph)  # type: ignore[no-any-return]


def own_frame(obj: Any, depsgraph: Any) -> Matrix:
    """Returns the matrix from the drawing's space to the part's."""
    frame: Matrix = obj.earclip.frame
    if not has_target(obj.earclip):
        return frame.copy()
    settings = obj.evaluated_get(depsgraph).earclip
    return frame @ Matrix.Translation((*settings.slide, 0)) @ Matrix.Rotation(settings.turn, 4, "Z")


def variant_of(obj: Any, depsgraph: Any) -> tuple[Any, ...]:
    """Returns a value that is equal for those parts of an import that have the same recipe."""
    site = drawing_to_world(obj, depsgraph).freeze() if obj.earclip.onto else None
    return site, *animated_values(obj, depsgraph).items()


def read_recipe(obj: Any, parts: list[Any], depsgraph: Any, file: KeptFile | None = None) -> ImportRecipe:
    """Returns the recipe of one of an import's parts, or raises ValueError. A flat one needs no depsgraph."""
    settings, file = obj.earclip, file or kept_file(obj.earclip)
    values = shared_values(obj) | animated_values(obj, depsgraph)
    is_deflated = values["inflate"] < LEAST_INFLATE and not values["roof_pitch"]
    if is_deflated and any(wiring.may_rise(part, f"{PROPERTY}.inflate") for part in parts):
        values["inflate"] = LEAST_INFLATE
    options = Options(**option_values(SimpleNamespace(**values)), has_target=has_target(settings))
    recipe = ImportRecipe(file, options, file.format.settings(values))
    if options.has_target:
        if not settings.onto:
            raise OutlineError(f'the target, "{settings.onto_name}", was deleted')
        onto = targets.read(settings.onto, options.merges, [obj], depsgraph)
        recipe.onto = onto._replace(matrices=np.array([drawing_to_world(obj, depsgraph)], np.float64))
    return recipe
