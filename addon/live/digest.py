"""The digest of a recipe, which tells whether a live mesh is still up to date."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.model.options import OPTION_SPECS, Options
from ..core.model.outline import Outline
from . import edits
from .kinds import Recipe
from .slots import chosen_materials, have_materials

# Any other option counts only away from its default, so that a new one changes no stored digest.
_ALWAYS = ("fill_rule", "quality", "gap", "simplify", "max_edge", "faces", "thickness", "uv", "flip_normals")


def digest_of(recipe: Recipe) -> str:
    """Returns the digest of all in a recipe but its materials and its place on a target."""
    digest = _outlines_digest(recipe)
    if recipe.split.is_on:
        digest = edits.sha1(f"{digest} {recipe.split.by}".encode())
    if recipe.has_children:  # which take their names and their materials from it
        materials = [each and each.name_full for each in chosen_materials(recipe.obj, recipe.materials)]
        digest = edits.sha1(repr((digest, recipe.split.makes_objects, recipe.obj.name, materials)).encode())
    if recipe.frame is not None:
        digest = edits.sha1(digest.encode() + recipe.frame.tobytes())
    if not recipe.onto:
        return digest
    parts = [digest, recipe.onto.digest, *(recipe_digest(each, recipe.options) for each in recipe.further)]
    if recipe.options.merges:  # where faces without a material take the target's
        parts += [slot.name_full if slot else "" for slot in recipe.onto.target.slots]
        parts += map(str, have_materials(recipe.obj, recipe.materials))
    return edits.sha1("\n".join(parts).encode())


def _outlines_digest(recipe: Recipe) -> str:
    """Returns the digest of a recipe, whether it has one outline or combines several."""
    if not recipe.operands:
        return recipe_digest(recipe.outline, recipe.options)
    digests = [recipe_digest(outline, recipe.options) for outline in recipe.operands.outlines]
    return edits.sha1("".join([recipe.combine, *digests]).encode())


def recipe_digest(outline: Outline | None, options: Options) -> str:
    """Returns the digest that files store. If its bytes change, every saved live mesh is rebuilt."""
    others = [spec.name for spec in OPTION_SPECS if getattr(options, spec.name) != spec.default]
    names = dict.fromkeys([*_ALWAYS, *others])
    chunks = [f"Options({', '.join(f'{name}={getattr(options, name)!r}' for name in names)})".encode()]
    for value in _values_of(outline) if outline else ():
        text = value.tobytes() if isinstance(value, np.ndarray) else value
        chunks.append(text if isinstance(text, bytes) else repr(text).encode())
    return edits.sha1(b"".join(chunks))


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
