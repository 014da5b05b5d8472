"""The arguments that take a result apart into pieces. They are not in `Options`, which are for one piece."""

from __future__ import annotations

from typing import NamedTuple

from .matters import is_merged
from .option_specs import Choice, Group, Kind, OptionSpec

SPLIT = OptionSpec(
    name="split",
    kind=Kind.CHOICE,
    group=Group.OUTLINE,
    default="NONE",
    label="Split",
    description="Fill each letter, word, line or island by itself, so that it can move by itself",
    choices=(
        Choice("NONE", "None", "Fill the outline as a whole"),
        Choice("LETTER", "Letters", "A piece for each letter of a text, with its dots and accents"),
        Choice("WORD", "Words", "A piece for each word of a text"),
        Choice("LINE", "Lines", "A piece for each line of a text"),
        Choice("ISLAND", "Islands", "A piece for each connected area of any outline"),
    ),
)
AS_OBJECTS = OptionSpec(
    name="as_objects",
    kind=Kind.SWITCH,
    group=Group.OUTLINE,
    default=True,
    label="As Objects",
    description="Make an object of each piece; or else one mesh, with the attributes piece and pivot",
    matters=lambda values: values.split != "NONE" and not is_merged(values),
)


class Split(NamedTuple):
    """Says what a result is taken apart into, and whether those pieces become objects."""

    by: str = "NONE"
    as_objects: bool = True

    @classmethod
    def checked(cls, by: object, as_objects: object) -> Split:
        """Returns the split for these arguments, or raises `ValueError`."""
        return cls(str(SPLIT.checked(by)), bool(AS_OBJECTS.checked(as_objects)))

    @property
    def is_on(self) -> bool:
        return self.by != "NONE"

    @property
    def makes_objects(self) -> bool:
        return self.is_on and self.as_objects


NO_SPLIT = Split()
