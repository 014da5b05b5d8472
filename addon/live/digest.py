"""Digests of what a live mesh was built from, and of the mesh that came out.

`Mesh.earclip.digest` holds three of them end to end: of the recipe, the vertices and the topology.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..scene.attributes import column, vectors
from .settings import FORMAT_1_OPTIONS, newer_options

_LENGTH = 40
NO_RECIPE = "0" * _LENGTH  # equals no recipe's digest, so the mesh is rebuilt
_FORMAT_1_FIELDS = (
    "points",
    "starts",
    "closed",
    "materials",
    "fronts",
    "fill_rule",
    "always_project",
    "paint",
)


class Digests(NamedTuple):
    """Each is "" where the mesh has no note of it. The first release noted no topology."""

    recipe: str
    vertices: str
    topology: str


def noted_digests(mesh: Any) -> Digests:
    text = mesh.earclip.digest
    return Digests(text[:_LENGTH], text[_LENGTH : 2 * _LENGTH], text[2 * _LENGTH :])


def mesh_digests(mesh: Any, recipe: str) -> tuple[Digests, Floats]:
    """The digests of the mesh as it is now, and its (n, 3) vertices."""
    positions = vectors(mesh, "position")
    parts = [b"%d %d " % (len(positions), len(mesh.edges))]
    if mesh.polygons:
        parts.append(column(mesh.polygons, "loop_start", np.int32).tobytes())
        parts.append(column(mesh.attributes[".corner_vert"].data, "value", np.int32).tobytes())
    return Digests(recipe, _sha1(positions.tobytes()), _sha1(b"".join(parts))), positions


def recipe_digest(outline: Outline | None, options: Options) -> str:
    """What format 1 lacks counts only where it is used, so that an older file opens without a rebuild."""
    values = {name: getattr(options, name) for name in FORMAT_1_OPTIONS} | newer_options(options)
    parts = [f"Options({', '.join(f'{name}={value!r}' for name, value in values.items())})".encode()]
    if outline:
        for name in _FORMAT_1_FIELDS:
            parts += _bytes_of(getattr(outline, name))
        for field in fields(outline):
            if (
                field.name not in _FORMAT_1_FIELDS
                and (value := getattr(outline, field.name)) is not field.default
            ):
                parts += [field.name.encode(), *_bytes_of(value)]
    return _sha1(b"".join(parts))


def combined_digest(combine: str, outlines: Sequence[Outline], options: Options) -> str:
    return _sha1("".join([combine, *(recipe_digest(outline, options) for outline in outlines)]).encode())


def _bytes_of(value: Any) -> Iterator[bytes]:
    """The repr of an array would leave out its middle, so containers are opened."""
    if isinstance(value, np.ndarray):
        yield value.tobytes()
    elif value is not None and (isinstance(value, list | tuple) or is_dataclass(value)):
        for part in vars(value).values() if is_dataclass(value) else value:
            yield from _bytes_of(part)
    else:
        yield repr(value).encode()


def _sha1(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
