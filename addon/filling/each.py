"""A mesh for each source."""

from __future__ import annotations

import numpy as np

from ..core.model.errors import NoAreaError, OutlineError, format_point
from ..core.model.mesh import Mesh
from ..core.model.outline import Outline
from ..scene.target import TargetObject
from ..sources import Source, read_matrices
from .plan import FillPlan, Objects, filled, read_sources


def fill_each(plan: FillPlan, objects: Objects, target: TargetObject | None) -> None:
    """Puts a mesh for each object into the plan. They are all filled in one batch."""
    read = read_sources(plan, objects)
    sources = {k: each for k, each in enumerate(read) if isinstance(each, Source)}
    if target:
        matrices = read_matrices(objects)
        for index, source in sources.items():
            source.outline.onto = target.under(matrices[index])
    fills = dict(zip(sources, filled([each.outline for each in sources.values()], plan.options), strict=True))
    # Simplified maps shrink their smallest regions to two points, and these must not stop the others.
    passes_collapsed = not plan.skip_errors and any(isinstance(fill, Mesh) for fill in fills.values())
    for index, (obj, each) in enumerate(zip(objects, read, strict=True)):
        fill = each if isinstance(each, OutlineError) else fills[index]
        if isinstance(fill, Mesh):
            plan.add(obj, sources[index], fill)
        elif isinstance(fill, NoAreaError) and plan.live:
            plan.add(obj, sources[index], None)
        elif isinstance(fill, NoAreaError) and passes_collapsed and _is_collapsed(sources[index].outline):
            place = format_point(sources[index].outline.points[0])
            warning = f"its ring at {place} has fewer than three points that differ, so its mesh is empty"
            sources[index].warnings += (warning,)
            plan.add(obj, sources[index], None)
        else:
            fill.name = obj.name
            plan.skip(fill, index)


def _is_collapsed(outline: Outline) -> bool:
    """Returns whether the outline is rings that each have fewer than three distinct points."""
    if outline.closed is not None or not len(outline.points):
        return False
    return all(len(np.unique(ring, axis=0)) < 3 for ring in np.split(outline.points, outline.starts[1:-1]))
