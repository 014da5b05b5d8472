"""What can be split, and into which pieces."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.model.split import Split
from ..core.model.wording import option_name
from ..sources.letters import read_letters
from .islands import island_pieces
from .piece import Pieces
from .text import text_pieces

MOST_OBJECTS = 5000  # Blender takes seconds for each update of a scene with many more


def check_split(split: Split, combine: str) -> None:
    """Raises `ValueError` if what is combined cannot be split in this way."""
    if not split.is_on:
        return
    name = option_name("split")
    if combine == "STACK":
        raise ValueError(f"{name} keeps the pieces apart, but a stack is one solid; turn one of them off")
    if combine != "NONE" and split.by != "ISLAND":
        raise ValueError(f"what is combined has no letters, words or lines; {name} it into islands")


def pieces_of(obj: Any, outline: Outline, by: str, options: Options, depsgraph: Any = None) -> Pieces:
    """Returns the pieces of an object's outline, or raises `OutlineError`. A handler passes its depsgraph."""
    if obj.type != "FONT" and by != "ISLAND":
        raise OutlineError("only a text has letters, words and lines; split it into islands")
    if by != "ISLAND":
        has_points = len(outline.points)
        return Pieces(
            text_pieces(outline, read_letters(obj, outline, depsgraph), by) if has_points else [], options
        )
    letters = None
    if obj.type == "FONT" and len(outline.points):
        with suppress(OutlineError):  # islands can do without letters that modifiers have mixed up
            letters = read_letters(obj, outline, depsgraph)
    return island_pieces(outline, letters, options)


def check_count(pieces: Pieces) -> None:
    """Refuses more pieces than can be objects."""
    if len(pieces.each) > MOST_OBJECTS:
        raise OutlineError(
            f"it has {len(pieces.each):,} pieces, and the limit is {MOST_OBJECTS:,} objects; "
            f"turn off {option_name('as_objects')} to get them as one mesh"
        )
