"""The one route through the core, and the only place that orders its stages.

    figures_of:  outlines -> join -> planes -> arrange -> Figure
    meshes_of:   Figure -> reshape -> heights, meshing -> inflate -> caps -> finish -> place -> wrap -> Mesh

`figures` is the first half. In the second, each file does its part and calls the next:

    meshes     reshapes it, and wraps its meshes onto any target
    thickness  stretches the cached solids, if only the thickness is new
    texts      builds each distinct glyph of a text once, and copies it
    objects    takes its shapes apart into objects, and cuts those into batches
    batch      runs heights, meshing, inflate and finish on one batch

`standing` finds where the pieces of a split outline lie on a target.

Between the two halves a caller may change the Figure, as combining does, or say what its labels stand for.
Each stage is given only the options that it reads.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..base.progress import Progress, no_progress, step_of
from ..model.errors import OutlineError
from ..model.mesh import Mesh
from ..model.options import Options
from ..model.outline import Outline
from .figures import combined_figure, figures_of, joined_layer
from .meshes import Meshes, meshes_of

__all__ = ["Meshes", "figures_of", "fill_combined", "fill_outlines", "joined_layer", "meshes_of"]

_FIRST_HALF = 0.2  # about its share of the time, for reports of progress


def fill_outlines(
    outlines: Sequence[Outline], options: Options, progress: Progress = no_progress
) -> list[Mesh | OutlineError]:
    """Returns a mesh or an error for each outline."""
    results: list[Mesh | OutlineError] = []
    for figure in figures_of(outlines, options):
        report = step_of(progress, len(results) / len(outlines), (len(results) + len(figure)) / len(outlines))
        report(_FIRST_HALF)
        for found in meshes_of(figure, options, step_of(report, _FIRST_HALF, 1)):
            if isinstance(found, OutlineError):
                found.index = len(results)
            results.append(found if isinstance(found, OutlineError) else found[0])
    return results


def fill_combined(
    outlines: Sequence[Outline],
    names: Sequence[str],
    combine: str,
    options: Options,
    progress: Progress = no_progress,
) -> Mesh | OutlineError:
    """Returns one mesh of (n, 3) outlines that share a space and their material numbers.

    An error has the index and the name of the outline at fault, or else the first's.
    `Mesh.source` counts the outlines' points end to end.
    """
    try:
        (found,) = meshes_of(combined_figure(outlines, names, combine, options), options, progress)
    except OutlineError as error:
        found = error
    if isinstance(found, OutlineError):
        found.name = names[found.index]
        return found
    return found[0]
