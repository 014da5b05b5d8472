r"""Whether two loops of a mesh belong on one plane, judged from the faces beside them.

A shell is a connected set of faces. In section, with o for a loop:

    o~~~~~o  o~~~~~o       o      o       o  o    o  o
                          /        \      |  |    |  |
                         o          o     |  |    |  |
    a sheet: its faces   cuts: the faces  cuts with their faces on
    run along the loops  lie between the  one side: one cap with a
    and fill between     two, so two caps hole
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ring_successors, where
from ..base.keys import pack
from ..base.vectors import dots, newell_normals, norms, unit
from ..model.beside import NO_SHELL, FacesBeside
from ..model.limits import MAX_BULGE
from ..model.rings import Rings
from .bonds import Bond, RingPairs, heights_of, nested, share_within
from .fit import Fits

# The sine of the angle at which faces must leave a loop's plane to make it a cut. A low dome with a hole
# is filled like a sheet, but a cap that spanned both its loops would close nothing.
_STEEP = 0.25
_NOT_LEVEL = 0.01  # the same sine for faces that leave the plane at all: about half a degree, above rounding
_ALL_ROUND = 0.8  # the share of a loop's length that must do so, which allows a few odd faces
_SHEET = 0.5  # cosine of the mean slope at which a sheet may leave its rim: past 60 degrees it is a tube
_FLANK = 0.3  # cosine of the steepest flank on which a hole, once projected, is more than a slit


class MeshLoops(NamedTuple):
    """Holds what the faces beside each ring say of it."""

    shell: Ints  # (rings,) NO_SHELL for a wire
    normal: Floats  # (rings, 3) unit, of either sign
    area: Floats  # (rings,)
    side: Floats  # (rings, 3) for a cut, its normal on the side of its faces; else zero
    slight_side: Floats  # (rings, 3) the same, however gently the faces leave
    spread: Floats  # (rings,) from -1, for faces that lie flat inside the ring, to 1 for flat outside
    winding: Floats  # (rings, 3) the normal that its faces run round; zero where that is not known


def measure_loops(rings: Rings, beside: FacesBeside) -> MeshLoops:
    """Returns how the faces leave each ring. `beside` has a row for each of the rings' points."""
    firsts, ring = rings.starts[:-1], owners(rings.counts)
    edges = rings.points[ring_successors(rings.starts)] - rings.points
    weight = norms(edges) * (beside.shell != NO_SHELL)
    weight /= np.maximum(np.add.reduceat(weight, firsts), 1e-300)[ring]
    areas = newell_normals(rings.points, rings.starts) / 2
    normal = unit(areas)
    slope = dots(beside.inward, normal[ring])

    def mean(values: Floats | Bools) -> Floats:
        return np.add.reduceat(weight * values, firsts)

    def side(least: float) -> Floats:
        sign = 1.0 * (mean(slope > least) >= _ALL_ROUND) - (mean(slope < -least) >= _ALL_ROUND)
        return np.asarray(normal * sign[:, None])

    spread = mean(dots(beside.inward, unit(np.cross(edges, normal[ring]))))
    with_faces = np.sign(mean(dots(np.cross(beside.inward, beside.normal), unit(edges))))
    shell = np.maximum.reduceat(beside.shell, firsts)
    winding = normal * with_faces[:, None]
    return MeshLoops(shell, normal, dots(areas, normal), side(_STEEP), side(_NOT_LEVEL), spread, winding)


def bonds_for_fill(rings: Rings, fits: Fits, loops: MeshLoops, pairs: RingPairs, bonds: Ints) -> Ints:
    """Returns the `bonds_by_position`, corrected for a fill that stands in for the faces.

    Coplanar loops stay together, so that the fill rule decides where they overlap.
    """
    large, small = pairs
    judged = _have_faces(loops, pairs) & (bonds != Bond.COPLANAR)
    one_shell, height = loops.shell[large] == loops.shell[small], heights_of(fits, pairs)
    # Ripples may leave both loops steeply and still get nowhere.
    climbs = height.distance >= _STEEP * (fits.size[large] - fits.size[small]) / 2
    two_cuts = (dots(loops.side[large], loops.side[small]) < 0) & (climbs | ~one_shell)

    hole_of_sheet = one_shell & (loops.spread[large] <= -_SHEET) & (loops.spread[small] >= _FLANK)
    hole_of_sheet &= np.abs(dots(loops.normal[large], loops.normal[small])) >= _FLANK
    hole_of_sheet &= height.distance <= 2 * MAX_BULGE * fits.size[large]

    # What lies over a sheet is no part of it, but an island in one of its holes is.
    over_sheet = ~one_shell & ~loops.side[large].any(axis=1) & (np.abs(loops.spread[large]) >= _SHEET)
    in_hole = (loops.spread[large] > 0) & (loops.spread[small] < 0)
    islands = where(judged & over_sheet & (bonds != Bond.APART) & in_hole)
    over_sheet[islands] = ~nested(rings, fits, pairs.take(islands))
    return np.select([~judged, two_cuts | over_sheet, hole_of_sheet], [bonds, Bond.APART, Bond.FIRM], bonds)


def bonds_for_caps(rings: Rings, fits: Fits, loops: MeshLoops, pairs: RingPairs, bonds: Ints) -> Ints:
    """Returns the `bonds_by_position`, corrected so that each loop gets a cap or is a hole in one other."""
    large, small = pairs
    judged = _have_faces(loops, pairs)
    one_shell = loops.shell[large] == loops.shell[small]
    sides = np.where(
        one_shell,
        dots(loops.slight_side[large], loops.slight_side[small]),
        dots(loops.side[large], loops.side[small]),
    )
    candidates = where(judged & ((bonds == Bond.COPLANAR) | ((bonds != Bond.APART) & (sides >= 0))))
    outer, inner = np.where(loops.area[large] >= loops.area[small], pairs, pairs[::-1])[:, candidates]
    share = np.array([share_within(rings, fits, *pair) for pair in zip(outer, inner, strict=True)])
    # A hole runs against the loop around it. One that does not is another solid, overlapping this one.
    against = dots(loops.winding[outer], loops.winding[inner]) < 0
    holes = where((share == 1) & (against | _bores(loops, outer, inner, share)))
    candidates, outer, inner = candidates[holes], outer[holes], inner[holes]

    # Where shells overlap, a hole may lie within several loops. It goes to the one that fits it best.
    slack = fits.size[outer] + norms(fits.centre[outer] - fits.centre[inner])
    order = np.lexsort((slack, ~one_shell[candidates], -bonds[candidates], inner, -loops.area[inner]))
    corrected = np.where(judged, Bond.APART, bonds)
    is_hole = np.zeros(len(loops.shell), np.bool_)
    for pair, around, hole in zip(candidates[order], outer[order], inner[order], strict=True):
        if not (is_hole[hole] or is_hole[around]):
            is_hole[hole], corrected[pair] = True, bonds[pair]
    return corrected


def _have_faces(loops: MeshLoops, pairs: RingPairs) -> Bools:
    both: Bools = (loops.shell[pairs.large] != NO_SHELL) & (loops.shell[pairs.small] != NO_SHELL)
    return both


def _bores(loops: MeshLoops, outer: Ints, inner: Ints, share: Floats) -> Bools:
    """Returns whether each inner loop is a hole either way round, as when circles were extruded together.

    It is if neither loop crosses another, the outer is the next one around it, and its shell is a tube
    with all its ends within other loops. `share` (k,) is how much of each inner loop is within the outer.
    """
    within, crossing = share == 1, (share > 0) & (share < 1)
    crossed = np.append(outer[crossing], inner[crossing])
    next_area = np.full(len(loops.area), np.inf)
    np.minimum.at(next_area, inner[within], loops.area[outer[within]])
    shell = loops.shell - NO_SHELL
    ends = np.bincount(shell)
    is_tube = (ends > 1) & (np.bincount(shell, np.isfinite(next_area)) == ends)
    stays_open = ~loops.winding.any(axis=1)  # so it has more ends than are selected
    bores: Bools = is_tube[shell[inner]] | stays_open[inner] | stays_open[outer]
    bores &= loops.area[outer] == next_area[inner]
    # A rod that runs through a pipe's wall all the way round has the pipe's own bore within it.
    bores &= ~np.isin(pack(inner, shell[outer]), pack(outer, shell[inner])[within])
    return bores & ~np.isin(outer, crossed) & ~np.isin(inner, crossed)
