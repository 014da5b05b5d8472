"""An independent verdict on a triangulation, from GEOS (needs numpy and shapely).

    for shape in load("cases"):
        fault = verdict(shape, vertices, triangles)   # None when the mesh is right

A mesh *covers* a shape when its triangles tile the filled region. It is *clean* when, as well,
every triangle is counter-clockwise with an area above zero and neighbours share whole edges.
Its *points* are right when its rim keeps every input point of the boundary and none is loose.
Only crossings excuse rounding: without them the mesh must be exact.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

CASES = Path(__file__).parent / "cases"
CORPUS = Path(__file__).parents[2] / "shared" / "corpus"  # other people's outlines; may be absent
Points = NDArray[np.float64]


@dataclass
class Shape:
    """Closed rings in any order and direction, and the rule that says what they enclose."""

    name: str
    rings: list[Points]
    fill_rule: str = "EVEN_ODD"

    @cached_property
    def lines(self) -> list[shapely.LineString]:
        return [shapely.LineString(np.vstack([r, r[:1]])) for r in self.rings if len(r) >= 3]

    @cached_property
    def noded(self) -> shapely.Geometry:
        return shapely.union_all(self.lines)

    @cached_property
    def crossed_edges(self) -> NDArray[np.object_]:
        """The pieces of edge that end in a new point, and so move when it is rounded."""
        xy, line_of = shapely.get_coordinates(shapely.get_parts(self.noded), return_index=True)
        new = ~_among(xy, np.vstack(self.rings))
        crossed = (line_of[:-1] == line_of[1:]) & (new[:-1] | new[1:])
        return np.asarray(shapely.linestrings(np.stack([xy[:-1], xy[1:]], axis=1)[crossed]))

    @cached_property
    def region(self) -> shapely.Geometry:
        rings = [ring for ring in self.rings if len(ring) >= 3]
        cells = shapely.get_parts(shapely.polygonize([self.noded]))
        probes = shapely.point_on_surface(cells)
        xy = shapely.get_coordinates(probes)
        ring_of, cell_of = shapely.STRtree(probes).query(np.array(self.lines, dtype=object))
        winding = np.zeros(len(cells), dtype=int)
        for ring, cell in zip(ring_of, cell_of, strict=True):
            winding[cell] += _winding_number(rings[ring], xy[cell])
        filled = winding % 2 == 1 if self.fill_rule == "EVEN_ODD" else winding != 0
        region = shapely.union_all(cells[filled])
        shapely.prepare(region)
        return region

    @cached_property
    def tolerance(self) -> float:
        """How far a boundary may move: two float32 steps if edges cross, else float64 noise."""
        largest = float(max(np.abs(ring).max() for ring in self.rings))
        return largest * 2.0 ** (-22 if len(self.crossed_edges) else -44)


def load(name: str) -> list[Shape]:
    """The project's own "cases" under both fill rules, or a set of the corpus (none if it is absent)."""
    if name == "cases":
        return [
            Shape(f"{path.stem}/{rule}", _rings_in(path), rule)
            for path in sorted(CASES.glob("*.json"))
            for rule in ("EVEN_ODD", "NONZERO")
        ]
    if not (CORPUS / f"{name}.npz").exists():
        return []
    with np.load(CORPUS / f"{name}.npz") as data:
        rings = np.split(data["points"].astype(np.float64), data["ring_starts"][1:-1])
        starts, rule = data["shape_starts"], str(data["fill_rule"])
        return [
            Shape(str(label), rings[first:last], rule)
            for label, first, last in zip(data["names"], starts, starts[1:], strict=False)
        ]


def verdict(shape: Shape, vertices: ArrayLike, triangles: ArrayLike) -> str | None:
    """The first fault found, starting "cover:", "clean:" or "points:", or None."""
    points = np.asarray(vertices, dtype=np.float64)
    faces = np.asarray(triangles, dtype=np.int64).reshape(-1, 3)
    region = shape.region
    slack = shape.tolerance * max(region.length, shape.tolerance)
    if len(faces) == 0:
        return "cover: no triangles" if region.area > slack else None
    if faces.min() < 0 or faces.max() >= len(points) or not np.isfinite(points).all():
        return "cover: bad index or coordinate"

    points = points[:, :2]
    corners = points[faces]
    areas = _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    if abs(np.abs(areas).sum() - region.area) > slack:
        return f"cover: area {np.abs(areas).sum():.9g}, expected {region.area:.9g}"
    outside = ~shapely.intersects_xy(region, corners.mean(axis=1))
    if np.abs(areas[outside]).sum() > slack:
        return f"cover: {outside.sum()} triangles outside"

    turns = _exact_turns(corners, areas)
    if (turns <= 0).any():
        return f"clean: {(turns == 0).sum()} flat and {(turns < 0).sum()} clockwise triangles"
    tails, heads = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    edges = tails * len(points) + heads
    if len(np.unique(edges)) < len(edges):
        return "clean: two triangles on one side of an edge"
    rim = ~np.isin(heads * len(points) + tails, edges)
    middles = shapely.points((points[tails[rim]] + points[heads[rim]]) / 2)
    outline = shape.noded if region.is_empty else region.boundary  # GEOS loses the finest slivers
    shapely.prepare(outline)
    cracks = ~shapely.dwithin(outline, middles, shape.tolerance)
    lengths = np.linalg.norm(points[tails[rim]] - points[heads[rim]], axis=1)
    if lengths[cracks].sum() > 16 * shape.tolerance:
        return f"clean: {cracks.sum()} open edges inside (a crack or T-junction)"

    lost = _lost_points(shape, points[tails[rim]])
    if len(lost):
        return f"points: {len(lost)} missing from the rim, first {lost[0].tolist()}"
    loose = len(points) - len(np.unique(faces))
    return f"points: {loose} loose" if loose else None


def verdict_without_geos(shape: Shape, vertices: ArrayLike, triangles: ArrayLike) -> str | None:
    """As `verdict`, for even-odd rings that share no edge, and quick at millions of points.

    It checks orientation and edge pairing, the rim's length, and the area covered along 64 scan lines.
    """
    points = np.asarray(vertices, dtype=np.float64)[:, :2]
    faces = np.asarray(triangles, dtype=np.int64).reshape(-1, 3)
    corners = points[faces]
    turns = _exact_turns(corners, _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2)
    if (turns <= 0).any():
        return f"clean: {(turns == 0).sum()} flat and {(turns < 0).sum()} clockwise triangles"
    tails, heads = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    edges = np.sort(tails * len(points) + heads)
    if not np.diff(edges).all():
        return "clean: two triangles on one side of an edge"
    opposite = heads * len(points) + tails
    is_rim = edges[edges.searchsorted(opposite) % len(edges)] != opposite
    rim = points[tails[is_rim]], points[heads[is_rim]]
    drawn = np.vstack(shape.rings), np.vstack([np.roll(ring, -1, axis=0) for ring in shape.rings])
    found, expected = (np.linalg.norm(ends - starts, axis=1).sum() for starts, ends in (rim, drawn))
    if abs(found - expected) > 1e-7 * expected:
        return f"clean: a rim of {found:.9g}, expected {expected:.9g}"

    low, high = drawn[0].min(axis=0), drawn[0].max(axis=0)
    for y in np.random.default_rng(0).uniform(low[1], high[1], 64):
        (x, way), stops = _crossings(*rim, y), np.sort(_crossings(*drawn, y)[0])
        found, expected = x @ way, (stops[1::2] - stops[::2]).sum()
        if abs(found - expected) > 1e-5 * (high - low)[0]:
            return f"cover: {found:.9g} of the line y = {y:.9g}, expected {expected:.9g}"
    return None


def non_delaunay_edges(vertices: ArrayLike, triangles: ArrayLike) -> int:
    """Inner edges whose two opposite angles add up to more than 180.00001 degrees."""
    points = np.asarray(vertices, dtype=np.float64)[:, :2]
    faces = np.asarray(triangles, dtype=np.int64).reshape(-1, 3)
    tails, heads, apexes = (np.roll(faces, -k, axis=1).ravel() for k in range(3))
    u, v = points[tails] - points[apexes], points[heads] - points[apexes]
    angles = np.arctan2(np.abs(_cross(u, v)), (u * v).sum(axis=1))
    keys = np.minimum(tails, heads) * len(points) + np.maximum(tails, heads)
    edge_of = np.unique(keys, return_inverse=True)[1]
    return int((np.bincount(edge_of, angles) > np.radians(180.00001)).sum())


def _crossings(tails: Points, heads: Points, y: float) -> tuple[Points, Points]:
    """The x at which each edge crosses a level line, and 1 or -1 for up or down."""
    crosses = (tails[:, 1] <= y) != (heads[:, 1] <= y)
    tails, steps = tails[crosses], heads[crosses] - tails[crosses]
    return tails[:, 0] + (y - tails[:, 1]) / steps[:, 1] * steps[:, 0], np.sign(steps[:, 1])


def _lost_points(shape: Shape, rim: Points) -> Points:
    """Input points of the boundary that the rim lacks, though no crossed edge is near."""
    wanted = shapely.get_coordinates(shape.region)
    lost = wanted[_among(wanted, np.vstack(shape.rings)) & ~_among(wanted, rim)]
    tree = shapely.STRtree(shape.crossed_edges)
    excused = tree.query(shapely.points(lost), "dwithin", 4 * shape.tolerance)[0]
    unexcused: Points = np.unique(np.delete(lost, excused, axis=0), axis=0)
    return unexcused


def _among(points: Points, others: Points) -> NDArray[np.bool_]:
    return np.isin(points[:, 0] + 1j * points[:, 1], others[:, 0] + 1j * others[:, 1])


def _exact_turns(corners: Points, areas: Points) -> Points:
    turns = np.sign(areas)
    doubtful = np.abs(areas) < 1e-14 * np.ptp(corners, axis=1).prod(axis=1)
    for index in np.flatnonzero(doubtful):
        ax, ay, bx, by, cx, cy = map(Fraction, corners[index].ravel())
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        turns[index] = (area > 0) - (area < 0)
    return turns


def _rings_in(path: Path) -> list[Points]:
    return [np.array(ring, dtype=np.float64) for ring in json.loads(path.read_text())["rings"]]


def _cross(u: Points, v: Points) -> Points:
    return u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]


def _winding_number(ring: Points, probe: Points) -> int:
    a = ring - probe
    b = np.roll(a, -1, axis=0)
    side = _cross(a, b)
    upward = (a[:, 1] <= 0) & (b[:, 1] > 0) & (side > 0)
    downward = (a[:, 1] > 0) & (b[:, 1] <= 0) & (side < 0)
    return int(upward.sum() - downward.sum())
