r"""The solids of a plate and of the relief that meets it, from the heights that the relief has by itself.

  EMBOSS         ENGRAVE         INLAY
 ___/##\___    ___      ___    ___######___
|__________|  |___\____/___|  |___\####/___|
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from ..base.halfedges import half_edges_of
from ..cdt import triangulate_regions
from ..model.caps import Cap, Caps, Slopes
from ..model.errors import OutlineError
from ..model.labels import PLATE, Labels, Support
from ..model.triangles import TriMesh
from ..model.wording import option_name
from .options import THROUGH, HeightOptions
from .thin import kept_apart, least_heights


def with_plates(lifted: Caps, labels: Labels, options: HeightOptions, is_refined: bool) -> list[Caps]:
    """Returns the solids of a plate and its relief, the plate's first. `lifted` is 0 high on the bare plate.

    The relief is a solid of its own if it is inlaid, or if its labels are of other objects than the plate.
    """
    mesh, base = lifted.front.mesh, options.base
    front = lifted.front if lifted.back else Cap(mesh, np.zeros(len(mesh.corners)))
    row = labels.starts[_shapes(mesh)] + mesh.labels
    has_plate, is_raised = labels.support[row] != Support.NONE, _heights(front).reshape(-1, 3).any(axis=1)
    objects, is_apart = labels.object[row], bool(labels.object.any())
    top = np.full(len(mesh.vertices.planes.shape), base)
    if options.relief == "EMBOSS" and not is_apart:
        is_solid = has_plate | is_raised
        return [_embossed(_only(front, is_solid), has_plate[is_solid], top, is_refined)]

    # What has no height of its own stays on the plate, as paint does.
    painted = replace(mesh, labels=np.where(is_raised, PLATE, mesh.labels))
    if options.relief == "EMBOSS":
        level = _flat_side(painted.take(where(has_plate)), is_refined)[0]
        plate = _flat_backed(Cap(level, np.full(len(level.corners), base), rim_label=PLATE), is_refined)
    else:
        front, is_raised = _no_higher(front, base), is_raised & has_plate
        cut = front._replace(mesh=painted) if options.relief == "INLAY" else front
        plate = _flat_backed(_engraved(cut, has_plate, base), is_refined)
    if options.relief == "ENGRAVE" or not is_raised.any():
        return [plate]
    relief = _only(front, is_raised, objects[is_raised])
    # Objects share their borders, so only one alone can be triangulated anew.
    back, along = _flat_side(relief.mesh, is_refined or is_apart or relief.slopes is None)
    hangs = options.relief == "INLAY"
    return [plate, Caps(relief, Cap(back), top, along, hangs=hangs, is_apart=is_apart)]


def _embossed(front: Cap, has_plate: Bools, top: Floats, is_refined: bool) -> Caps:
    """Returns one solid, whose front stands on the `top` of the plates and whose back hangs from there."""
    under = replace(front.mesh, labels=np.where(has_plate, PLATE, front.mesh.labels))
    back, along = _flat_side(under, is_refined)
    depths = np.where(back.labels == PLATE, top[0], 0.0).repeat(3)
    return Caps(front, Cap(back, depths), top, along)


def _engraved(relief: Cap, has_plate: Bools, base: float) -> Cap:
    """Returns the front of the plates, less the relief. Where that is as deep as a plate, it has a hole."""
    is_left = has_plate & (_heights(relief).reshape(-1, 3).min(axis=1) < base)
    shape = _shapes(relief.mesh)
    if len(lost := np.setdiff1d(shape, shape[is_left])):
        raise OutlineError(
            f"it cuts the whole base away; widen the {option_name('base_margin')}, "
            f"or make the {option_name('base')} thicker than the cut is deep",
            index=int(lost[0]),
        )
    front = _only(relief, is_left)
    mesh, heights, slopes = front.mesh, base - _heights(front), front.slopes
    if slopes is not None:
        heights = kept_apart(mesh, heights, least_heights(mesh.vertices, base))
        slopes = slopes._replace(facing=-slopes.facing)
    return Cap(mesh, heights, slopes, rim_label=PLATE)


def _no_higher(front: Cap, ceiling: float) -> Cap:
    """Returns the front, levelled off at the ceiling. Its slopes must have a contour at that height."""
    is_at = _heights(front) >= THROUGH * ceiling
    heights, slopes = np.where(is_at, ceiling, _heights(front)), front.slopes
    if slopes is not None:
        is_level = is_at.reshape(-1, 3).all(axis=1).repeat(3)
        slopes = slopes._replace(tilt=slopes.tilt * ~is_level, uvs=np.where(is_level, np.nan, slopes.uvs))
    return Cap(front.mesh, heights, slopes)


def _flat_backed(front: Cap, is_refined: bool) -> Caps:
    """Returns a plate that has this front, and its back on the plane."""
    back, along = _flat_side(replace(front.mesh, labels=np.full_like(front.mesh.labels, PLATE)), is_refined)
    return Caps(front, Cap(back), along=along)


def _flat_side(mesh: TriMesh, keeps_triangles: bool) -> tuple[TriMesh, Ints | None]:
    """Returns a flat cap and its `Caps.along`: the mesh itself, or new triangles on its rims and borders."""
    if keeps_triangles:
        return mesh, None
    regions, along = mesh.regions(inner_edges=False)
    return triangulate_regions(regions), along


def _only(cap: Cap, is_wanted: Bools, group: Ints | None = None) -> Cap:
    """Returns the (t,) wanted triangles of a cap, in groups that share no vertex."""
    if group is None and is_wanted.all():
        return cap
    triangles = where(is_wanted)
    slopes: Slopes | None = cap.slopes and cap.slopes.take(triangles)
    return Cap(cap.mesh.take(triangles, group), _heights(cap)[half_edges_of(triangles)], slopes)


def _shapes(mesh: TriMesh) -> Ints:
    """Returns the shape of each triangle."""
    return mesh.vertices.planes.shape[mesh.vertices.patch[mesh.corners[::3]]]


def _heights(cap: Cap) -> Floats:
    assert cap.heights is not None
    return cap.heights
