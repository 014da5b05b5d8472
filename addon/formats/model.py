"""The Model: finished meshes with their names and materials, ready for a scene or a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.model.mesh import Mesh
from .colors import Color
from .drawing import MapOrigin, Texture


@dataclass
class ModelObject:
    """Holds what becomes one object."""

    fill: Mesh
    materials: list[Color | None]  # per material
    name: str = ""  # its own, if it has one
    suffix: str = ""  # else it is named as the file, with this after it
    properties: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Model:
    """Holds a filled drawing."""

    objects: list[ModelObject]
    warnings: list[str]
    notes: list[str]
    gaps_closed: int
    map_origin: MapOrigin | None
    texture: Texture | None
    name: str = ""  # of its file
