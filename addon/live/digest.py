"""Digests of what a live mesh was built from, and of the mesh that came out.

`Mesh.earclip.digest` holds three of them end to end: of the recipe, the vertices and the topology.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.options import OPTION_SPECS, Options
from ..core.model.outline import Outline
from ..scene.attributes import column, vectors

_LENGTH = 40
NO_RECIPE = "0" * _LENGTH  # equals no recipe's digest, so the mesh is rebuilt
# Any other option counts only away from its default, so that a new one changes no stored digest.
_ALWAYS = ("fill_rule", "quality", "gap", "simplify", "max_edge", "faces", "thickness", "uv", "flip_normals")


class Digests(NamedTuple):
    """Each is "" where the mesh has no note of it."""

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
    """Returns the digest that files store. If its bytes change, every saved live mesh is rebuilt."""
    others = [spec.name for spec in OPTION_SPECS if getattr(options, spec.name) != spec.default]
    names = dict.fromkeys([*_ALWAYS, *others])
    parts = [f"Options({', '.join(f'{name}={getattr(options, name)!r}' for name in names)})".encode()]
    if outline:
        parts += map(_bytes_of, _values_of(outline))
    return _sha1(b"".join(parts))


def _values_of(outline: Outline) -> Iterator[Any]:
    """Yields what is digested of an outline. The order and the labels are part of the stored format."""
    yield from (outline.points, outline.starts, outline.closed, outline.materials, outline.fronts)
    yield from (outline.fill_rule, outline.always_project, None)
    if (beside := outline.beside) is not None:
        yield from (b"beside", beside.shell, beside.normal, beside.inward, beside.capping)
    if outline.noise:
        yield from (b"noise", outline.noise)
    if outline.uvs is not None:
        yield from (b"uvs", outline.uvs)


def combined_digest(combine: str, outlines: Sequence[Outline], options: Options) -> str:
    return _sha1("".join([combine, *(recipe_digest(outline, options) for outline in outlines)]).encode())


def _bytes_of(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, bytes) else repr(value).encode()


def _sha1(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
