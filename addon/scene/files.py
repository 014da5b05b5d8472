"""The scene as the place that files are imported into."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..core.base.progress import Progress, no_progress, span_of
from ..formats.model import Model
from ..formats.settings import Host
from .images import decode_image
from .model import new_objects
from .units import metres_per_unit

_MAP_ORIGIN = "earclip_origin"


def host_of(scene: Any) -> Host:
    """Returns what a reader needs to know of the scene: its Unit Scale, and the origins of its maps."""
    origins = dict.fromkeys(tuple(obj[_MAP_ORIGIN].items()) for obj in scene.objects if _MAP_ORIGIN in obj)
    return Host(metres_per_unit(scene), tuple(map(dict, origins)), decode_image=decode_image)


def add_files(models: Sequence[Model], collection: Any, progress: Progress = no_progress) -> list[Any]:
    """Returns the objects of filled files, made in this collection. Those of a map keep its origin."""
    objects = []
    for index, model in enumerate(models):
        with new_objects(model, span_of(progress, index / len(models), (index + 1) / len(models))) as made:
            for obj in made:
                if model.map_origin:
                    obj[_MAP_ORIGIN] = dict(model.map_origin)
                collection.objects.link(obj)
        objects += made
    return objects
