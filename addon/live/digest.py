"""The digest of a recipe, which files store. If its bytes change, every saved live mesh is rebuilt."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.model.options import OPTION_SPECS, Options
from ..core.model.outline import Outline
from .kinds import Recipe

# Any other option counts only away from its default, so that a new one changes no stored digest.
_ALWAYS = ("fill_rule", "quality", "gap", "simplify", "max_edge", "faces", "thickness", "uv", "flip_normals")


def digest_of(recipe: Recipe) -> str:
    """Returns the digest of a recipe, whether it has one outline or combines several."""
    if not recipe.operands:
        return recipe_digest(recipe.outline, recipe.options)
    digests = [recipe_digest(outline, recipe.options) for outline in recipe.operands.outlines]
    return sha1("".join([recipe.combine, *digests]).encode())


def recipe_digest(outline: Outline | None, options: Options) -> str:
    """Returns the digest of one outline and its options."""
    others = [spec.name for spec in OPTION_SPECS if getattr(options, spec.name) != spec.default]
    names = dict.fromkeys([*_ALWAYS, *others])
    parts = [f"Options({', '.join(f'{name}={getattr(options, name)!r}' for name in names)})".encode()]
    if outline:
        parts += map(_bytes_of, _values_of(outline))
    return sha1(b"".join(parts))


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


def _bytes_of(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, bytes) else repr(value).encode()


def sha1(data: bytes) -> str:
    """Returns the SHA-1 digest in 40 hexadecimal digits."""
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
