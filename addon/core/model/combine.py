"""The argument that makes one mesh of several outlines. It is not in `Options`, which are for one."""

from __future__ import annotations

from .option_specs import Choice, Group, Kind, OptionSpec

COMBINE = OptionSpec(
    name="combine",
    kind=Kind.CHOICE,
    group=Group.OUTLINE,
    default="NONE",
    label="Combine",
    description="Make one mesh of all the sources, in the space of the first or active one",
    choices=(
        Choice("NONE", "None", "A mesh for each source"),
        Choice("UNION", "Union", "What any of the sources fills"),
        Choice("DIFFERENCE", "Difference", "The first or active source, less the others"),
        Choice("INTERSECT", "Intersect", "What all of the sources fill"),
        Choice(
            "STACK", "Stack", "One solid, in which each source rises to the thickness above its own plane"
        ),
    ),
)
