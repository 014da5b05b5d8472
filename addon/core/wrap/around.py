"""The chart of a label: X runs level round the target's Z axis, and Y runs up its side.

Both are lengths along the surface, measured on the two sections through the landing point.
"""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, dense_ids, distinct, owners, ranges, where
from ..base.halfedges import following, half_edges_of, heads_of
from ..base.keys import pack
from .chart import Chart, are_upright, box_round, reach_into
from .faults import MISSES, OVERLAPS
from .frame import Frame
from .landing import Landing, landing_of
from .pieces import Cuts, Pieces, split
from .project import sheets_of
from .surface import Surface, faces_within, surface_of, with_neighbours

_NO_SIDE = "{target} has no side that goes round its own Z axis; apply its rotation, or use another wrap"
_UPRIGHT = 0.1  # the least of a face's normal that points away from the axis, or towards it
_MOST_TURNS = 16  # of a strip that winds up the target
_TOO_LONG = 1.01  # a label this much longer than a turn still closes: a 16-gon is 0.6% short of its circle
_SEAM = 4e-5  # of a turn: the gap between the ends of a closed label, which keeps them distinct in float32
_ZIGZAG = 1e-4  # of the size: how far a straight line may be pushed aside where it crosses a tapered face
_MOST_SLICES = 200


def label_chart(frame: Frame, outline: XY) -> Chart:
    """Returns the chart under an outline, given its flat points."""
    if (landing := landing_of(frame, lambda centres, normals: np.hypot(*normals.T[:2]) > _UPRIGHT)) is None:
        raise frame.error(_NO_SIDE)
    lengths, up = frame.lengths_of(outline), 1 if frame.axes[1, 2] > -0.1 else -1
    box = box_round(lengths, 0.01 * np.ptp(lengths.imag))
    size = np.ptp(box, axis=0).max()
    low, high = np.sort(landing.point[2] + up * np.array([min(box[0, 1], 0), max(box[1, 1], 0)]))[:, None]
    faces = np.append(faces_within(frame, np.eye(3)[2:], low, high), landing.face)
    surface = surface_of(frame, with_neighbours(frame, faces))
    surface = surface.flipped() if landing.is_flipped else surface
    first = landing.triangle_in(surface)
    axis = _axis(surface, first)
    if not (start := complex(*landing.point[:2]) - axis):
        raise frame.error(_NO_SIDE)
    outward = 1 if (complex(*landing.normal[:2]) / start).real > 0 else -1

    def around(points: Floats) -> tuple[XY, Floats]:
        """Returns points as seen from the label's top, with the landing point on +X, and their heights."""
        plan = (points[:, 0] + 1j * points[:, 1] - axis) * (abs(start) / start)
        return plan if up == outward else plan.conj(), up * (points[:, 2] - landing.point[2])

    plan, height = (each[surface.corners] for each in around(surface.points))
    if not len(parent := _side(surface, axis, outward, first)):
        raise frame.error(_NO_SIDE)
    corners = half_edges_of(parent)
    along, rise = (
        _level_lengths(plan[corners], height[corners]),
        _upward_lengths(plan[corners], height[corners]),
    )
    turn = (along[1][-1] - along[1][0]) / 3
    if (width := np.ptp(lengths.real)) > _MOST_TURNS * turn:
        raise frame.error(OVERLAPS)
    squeeze = width / turn / (1 - _SEAM) if 1 - _SEAM < width / turn < _TOO_LONG else 1

    def unrolled(plan: XY, height: Floats) -> tuple[Ints, Ints, XY]:
        """Returns the triangles under the box, each once for every turn, and their corners' turns and places."""
        angle = np.angle(plan)
        wraps = np.rint((angle[::3].repeat(3) - angle) / math.tau).astype(np.int64)
        xy = squeeze * np.interp(angle, *along) + 1j * np.interp(height, *rise)
        reach = np.floor(box[:, 0] / (squeeze * turn) + [-0.5, 1.5]).astype(int)
        found = []
        for more in range(reach[0], reach[1] + 1):
            placed = xy + squeeze * turn * (wraps + more)
            rows = half_edges_of(triangles := where(reach_into(placed, box)))
            found.append((triangles, wraps[rows] + more - reach[0] + 1, placed[rows]))
        triangles, turns, xy = map(np.concatenate, zip(*found, strict=True))
        return triangles, turns, xy

    parent = parent[distinct(unrolled(plan[corners], height[corners])[0])]
    corners = half_edges_of(parent)
    vertex, plan, height, weights = surface.corners[corners], plan[corners], height[corners], None
    if (sliced := _sliced(surface, parent, plan, _ZIGZAG * size)) is not None:
        pieces, points = sliced
        parent, vertex, weights = pieces.face, pieces.corners, pieces.values
        plan, height = (each[vertex] for each in around(points))
    triangles, turns, xy = unrolled(plan, height)
    if not len(kept := half_edges_of(where(are_upright(xy, size)))):
        raise frame.error(MISSES)
    rows, turns, xy = half_edges_of(triangles)[kept], turns[kept], xy[kept]
    return Chart(
        frame,
        surface,
        box_round(outline),
        parent[rows[::3] // 3],
        dense_ids(pack(turns, vertex[rows]))[0],
        frame.flat_of(xy),
        None if weights is None else weights[rows],
        rank=np.abs(np.abs(plan[rows]) - abs(start)),
    )


def _axis(surface: Surface, first: int) -> complex:
    """Returns where the axis is: at the target's origin, unless that is far from the middle of its section."""
    height = surface.points[:, 2][surface.corners]
    height = height - height[3 * first : 3 * first + 3].mean()
    plan = (surface.points[:, 0] + 1j * surface.points[:, 1])[surface.corners]
    rising, falling, (tails, heads) = _section(height, plan)
    if not len(own := where(rising // 3 == first)):
        return 0j
    loop = sheets_of(surface, rising // 3)
    loop = where(loop == loop[own[0]])
    if (surface.twin[np.append(rising[loop], falling[loop])] < 0).any():
        return 0j
    start = tails[own[0]]
    tails, heads = tails[loop] - start, heads[loop] - start
    swept = (tails.conj() * heads).imag
    if not swept.sum():
        return 0j
    middle = ((tails + heads) @ swept) / (3 * swept.sum())
    radius = np.median(np.abs(tails - middle))
    return complex(start + middle) if abs(start + middle) > 0.3 * radius else 0j


def _section(level: Floats, values: XY) -> tuple[Ints, Ints, XY]:
    """Returns the half-edges by which triangles rise through level 0 and fall, and the (2, k) values there."""
    is_above = level > 0
    is_next_above = is_above.reshape(-1, 3)[:, [1, 2, 0]].ravel()
    rising, falling = where(is_next_above > is_above), where(is_next_above < is_above)
    tails = np.stack([rising, falling])
    heads = following(tails)
    share = level[tails] / (level[tails] - level[heads])
    return rising, falling, values[tails] + share * (values[heads] - values[tails])


def _side(surface: Surface, axis: complex, outward: int, first: int) -> Ints:
    """Returns the triangles that face as the first does, to the axis or from it, and that adjoin it."""
    plan = (surface.points[:, 0] + 1j * surface.points[:, 1] - axis)[surface.corners]
    middle = plan[::3] + plan[1::3] + plan[2::3]
    normal = surface.normals[:, 0] - 1j * surface.normals[:, 1]
    is_facing: Bools = outward * (normal * middle).real > _UPRIGHT * np.abs(middle)
    facing = where(is_facing)
    if not is_facing[first]:
        return facing[:0]
    sheet = sheets_of(surface, facing)
    return facing[sheet == sheet[facing.searchsorted(first)]]


def _level_lengths(plan: XY, height: Floats) -> tuple[Floats, Floats]:
    """Returns rising angles over three turns, and the length of the level section up to each."""
    hair = 1e-6 * np.ptp(height)  # the landing point may be on the top or the bottom edge
    points = _section(height - np.clip(0, height.min() + hair, height.max() - hair), plan)[2].ravel()
    points = points[np.angle(points).argsort()]
    angles, onward = np.angle(points), np.roll(points, -1)
    # Across a gap in the section, the length is that of an arc.
    swept = np.diff(angles, append=angles[0] + math.tau)
    arcs = swept * (np.abs(points) + np.abs(onward)) / 2
    steps = np.tile(np.where(swept > 0.75 * math.pi, arcs, np.abs(onward - points)), 3)
    angles = np.concatenate([angles - math.tau, angles, angles + math.tau, [angles[0] + 2 * math.tau]])
    lengths = np.append(0, steps.cumsum())
    return angles, lengths - np.interp(0, angles, lengths)


def _upward_lengths(plan: XY, height: Floats) -> tuple[Floats, Floats]:
    """Returns rising heights, and the length of the upright section up to each."""
    beyond = np.ptp(height) + 1
    for aside in (1e-9, -1e-6, 1e-6):  # the landing point may be on the edge of an open sheet
        points = _section((plan * np.exp(1j * aside)).imag, plan.real + 1j * height)[2].ravel()
        if len(points := points[points.real > 0]):
            break
    points = points[points.imag.argsort()] if len(points) else np.zeros(1, np.complex128)
    points = np.concatenate([points[:1] - 1j * beyond, points, points[-1:] + 1j * beyond])
    lengths = np.append(0, np.abs(np.diff(points)).cumsum())
    return points.imag, lengths - np.interp(0, points.imag, lengths)


def _sliced(surface: Surface, parent: Ints, plan: XY, zigzag: float) -> tuple[Pieces, Floats] | None:
    """Returns the triangles in slices, and their points, if any is so tapered that it would skew a letter.

    A cup's face is a trapezoid and its chart a rectangle, so its two triangles are stretched unlike.
    """
    onward = plan[heads_of(every := np.arange(len(plan)))]
    swept = np.abs(np.angle(onward * plan.conj())).reshape(-1, 3).max(axis=1, initial=0).repeat(3)
    counts = np.ceil(np.abs(np.abs(onward) - np.abs(plan)) * swept / (4 * zigzag)).astype(np.int64)
    if counts.max(initial=0) < 2:
        return None
    weights, corners = np.tile(np.eye(3), (len(parent), 1)), surface.corners[half_edges_of(parent)]
    whole = Pieces(corners, np.arange(0, len(plan) + 1, 3), parent, weights, 0 * every)
    edge, tails, heads = whole.edges(every)
    cuts = np.zeros(len(tails), np.int64)
    np.maximum.at(cuts, edge, np.minimum(counts, _MOST_SLICES) - 1)
    owner = owners(cuts)
    along = ranges(np.ones_like(cuts), cuts) / (cuts[owner] + 1)
    low, high = surface.points[tails[owner]], surface.points[heads[owner]]
    points = np.concatenate([surface.points, low + along[:, None] * (high - low)])
    new = Cuts(owner, along, len(surface.points) + np.arange(len(owner)))
    return split(whole, every, edge, new, points), points
