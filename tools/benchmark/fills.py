"""The tables of plain fills. Every mesh of Earclip's is checked."""

from __future__ import annotations

import subprocess
import timeit
from functools import partial

import mapbox_earcut
import numpy as np
import shapely

from addon.core import triangulate
from tests import judge
from tools.peers import Triangles
from tools.workloads import WORKLOADS, workload

from .measure import PEER_TIMEOUT, Bench, Rows, Shapes, Timing, timed

_MOST_POINTS_FOR_GEOS = 500_000  # it takes too long on more


def beside_other_fills(bench: Bench) -> Rows:
    yield "Work", "Points", "Earclip, s", "Peak MB", "÷ Delaunay", "÷ default", "÷ earcut"
    sets = {work: bench.shapes(work, 100_000) for work in ("land", "counties", "icons", "glyphs", *WORKLOADS)}
    washer = judge.Shape("washer", workload("annulus", 32))
    sets |= {f"{count:,} objects": [washer] * bench.size(count) for count in (1_000, 10_000)}
    for work, shapes in sets.items():
        if shapes:
            ours = bench.fill(shapes)
            assert not (faults := _faults(shapes, ours.meshes)), (work, faults[0])
            ratios = [_beside(peer, bench, shapes, ours) for peer in ("Delaunay", "default", "earcut")]
            points = sum(len(ring) for shape in shapes for ring in shape.rings)
            yield work, f"{points:,}", f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", *ratios


def growth(bench: Bench) -> Rows:
    yield "Work", "A million points, s", "Growth", "Peak MB"
    for work in WORKLOADS:
        large = bench.shapes(work, 1_000_000)
        few, many = bench.fill_in_turns(bench.shapes(work, 100_000), large)
        assert not (faults := _faults(large, many.meshes)), (work, faults[0])
        yield work, f"{many.seconds:.1f}", f"{many.seconds / few.seconds:.1f}", f"{many.megabytes:.0f}"


def core(bench: Bench) -> Rows:
    yield "In the core", "Takes"
    small = timeit.repeat(partial(triangulate, workload("coast", 50)), number=1, repeat=bench.size(200))
    yield "A concave ring of 50 points", f"{np.median(small) * 1e3:.1f} ms"
    coast = [ring.astype(np.float32) for ring in workload("coast", bench.size(100_000))]
    plain, simplified = (
        min(timeit.repeat(partial(triangulate, coast, simplify=tolerance), number=1))
        for tolerance in (0, 0.01)
    )
    yield "The coast with `simplify=0.01`", f"{simplified / plain:.2f} of the plain fill"


def _faults(shapes: Shapes, meshes: list[Triangles]) -> list[str]:
    faults = []
    for shape, mesh in zip(shapes, meshes, strict=True):
        is_huge = sum(map(len, shape.rings)) > _MOST_POINTS_FOR_GEOS
        verdict = judge.verdict_without_geos if is_huge else judge.verdict
        faults.append(verdict(shape, *mesh) or (judge.non_delaunay_edges(*mesh) and "quality"))
    return [fault for fault in faults if fault]


def _beside(peer: str, bench: Bench, shapes: Shapes, ours: Timing) -> str:
    """Returns Earclip's time over the peer's, with the peer's memory and its count of wrong shapes."""
    try:
        theirs = _earcut(shapes) if peer == "earcut" else bench.fill(shapes, peer)
    except subprocess.TimeoutExpired:
        return f"over {PEER_TIMEOUT} s"
    wrong = sum(fault.startswith("cover") for fault in _faults(shapes, theirs.meshes))
    notes = [f"{theirs.megabytes:.0f} MB"] * bool(theirs.megabytes) + [f"{wrong:,} wrong"] * bool(wrong)
    return f"{ours.seconds / theirs.seconds:.2f}" + (f" ({', '.join(notes)})" if notes else "")


def _earcut(shapes: Shapes) -> Timing:
    total, meshes = 0.0, []
    for shape in shapes:
        points, triangles, offset = [np.zeros((0, 2))], [np.zeros(0, np.int64)], 0
        for polygon in shapely.get_parts(shape.region):
            rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]
            xy, ends = np.vstack(rings), np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
            corners, seconds = timed(mapbox_earcut.triangulate_float64, xy, ends)
            points.append(xy)
            triangles.append(corners.astype(np.int64) + offset)
            total, offset = total + seconds, offset + len(xy)
        meshes.append((np.vstack(points), np.concatenate(triangles)))
    return Timing(total, 0, meshes)
