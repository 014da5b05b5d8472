"""What is wrong with an outline as a whole, before or after the stages."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from .errors import NoAreaError, OutlineError, format_point
from .limits import MAX_COORDINATE, MAX_POINTS
from .outline import Joined, Outline
from .wording import format_length, option_name

_NAMED = 5  # objects that a message names; the rest are counted


def check_points(points: Floats) -> None:
    """Refuses too many points, and coordinates that are too large or not finite."""
    if len(points) > MAX_POINTS:
        raise OutlineError(
            f"it has {len(points):,} points, and the limit is {MAX_POINTS:,}; fill it in parts"
        )
    if float(np.abs(points).max(initial=0)) <= MAX_COORDINATE:
        return
    sound = (np.abs(points.astype(np.float64)) <= MAX_COORDINATE).all(axis=1)
    first = int(sound.argmin())
    after = f", after the one at {format_point(points[first - 1])}," if first else ""
    fault = f"past {MAX_COORDINATE:g}" if np.isfinite(points[first]).all() else "not finite (NaN or infinity)"
    raise OutlineError(
        f"point {first}{after} is {fault}: {format_point(points[first])}; move or delete it",
        points=points[~sound],
    )


def no_area_error(shape: Joined) -> OutlineError:
    """Returns the error for a shape of which nothing is filled. With warnings it is broken, not empty."""
    points, warnings = shape.outline.points, shape.warnings
    if not len(points):
        return NoAreaError("it has no points, and so no area")
    cause = (
        f"it encloses no area: its rings, from {format_point(points[0])} on, lie along a line or cancel "
        "each other under the fill rule"
    )
    return (OutlineError if warnings else NoAreaError)("; ".join([cause, *warnings]), points=points)


def shrunk_away_error(offset: float) -> OutlineError:
    """Returns the error for an outline that had an area before its offset."""
    return NoAreaError(
        f"an {option_name('offset')} of {format_length(offset)} leaves no area, as it is nowhere wider than "
        f"{format_length(-2 * offset)}; bring it closer to 0"
    )


def check_operands(outlines: Sequence[Outline], names: Sequence[str], combine: str, thickness: float) -> None:
    """Refuses outlines that cannot be combined, whatever their shapes."""
    for index, outline in enumerate(outlines):
        try:
            check_points(outline.points)
        except OutlineError as error:
            error.index = index
            raise
    total = sum(len(outline.points) for outline in outlines)
    if total > MAX_POINTS:
        raise OutlineError(
            f"with {listed(names[1:])} it has {total:,} points, and the limit is {MAX_POINTS:,}; "
            "combine them in parts"
        )
    if not total:
        raise nothing_combined_error(names, combine, ())
    if combine == "STACK" and not thickness:
        raise OutlineError(
            f"a stack of {listed(names)} needs a {option_name('thickness')} above 0, which is how far "
            "each one rises above its own plane"
        )


def nothing_combined_error(names: Sequence[str], combine: str, warnings: tuple[str, ...]) -> OutlineError:
    """Returns the error, which is the first outline's, for a combination without area."""
    others = listed(names[1:])
    cause = {
        "DIFFERENCE": f"the difference has no area: nothing is left of it after taking away {others}",
        "INTERSECT": f"the intersection is empty: it has no area in common with {others}",
    }.get(combine, f"it encloses no area, even with {others}")
    cause = cause if others else "it encloses no area"
    return (OutlineError if warnings else NoAreaError)("; ".join([cause, *warnings]))


def listed(names: Sequence[str]) -> str:
    """Returns names as a message shows them: "A", "B" and "C"."""
    shown = [f'"{name}"' for name in names[:_NAMED]]
    shown += [f"{len(names) - _NAMED:,} more"] * (len(names) > _NAMED)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
