"""The tables of offsets, strokes, bevels, roofs, bases, least angles and quads."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

import bpy
import numpy as np
import shapely

from addon.api import fill
from addon.core import triangulate_many
from tools import peers
from tools.workloads import WORKLOADS

from .measure import Bench, Rows, Shapes, Timing, scene_of, shadows, timed, typical_size

REAL = ("glyphs", "icons")
POINTS = 50_000
OFFSET, STROKE, THICKNESS, NARROW, WIDE = 0.04, 0.05, 0.2, 0.01, 0.04  # shares of the typical shape's size
ANGLE = 25


def offsets(bench: Bench) -> Rows:
    yield "Work", "Earclip, s", "÷ plain fill", "÷ GEOS", "Growth", "Peak MB", "÷ plain fill's"
    for work, shapes in bench.sets([*REAL, "coast", "annulus", "sieve"], POINTS):
        plain, size, regions = bench.fill(shapes), typical_size(shapes), [shape.region for shape in shapes]
        for job, share, source, reach in (
            ("offset", OFFSET, regions, OFFSET),
            ("stroke", STROKE, shapely.boundary(regions), STROKE / 2),
        ):
            options: dict[str, Any] = {job: share * size, "join": "ROUND"}
            ours = bench.fill(shapes, **options)
            buffers, theirs = timed(shapely.buffer, source, reach * size, quad_segs=12)
            assert np.allclose(_areas(ours), shapely.area(buffers), rtol=0.01), (work, job)
            memory = f"{ours.megabytes / max(plain.megabytes, 1):.1f}"
            yield f"{work}, {job}", *_costs(bench, work, options, ours, plain, theirs), memory


def bevels(bench: Bench) -> Rows:
    yield "Work", "Earclip, s", "÷ plain fill", "÷ Bevel modifier", "Growth", "Peak MB"
    for work, shapes in bench.sets([*REAL, "coast", "annulus"], POINTS):
        plain, size = bench.fill(shapes), typical_size(shapes)
        for job, slope in (("bevel", {"bevel": NARROW * size}), ("roof", {"roof_pitch": 45})):
            options: dict[str, Any] = {"thickness": THICKNESS * size, **slope}
            ours, theirs = bench.fill(shapes, **options), 0.0
            assert not any(map(_folds, ours.meshes, (shape.region.area for shape in shapes))), (work, job)
            if job == "bevel" and work in REAL:
                curves = scene_of([shape.rings for shape in shapes])
                solids = fill(
                    curves, fill_rule=shapes[0].fill_rule, thickness=THICKNESS * size, faces="NGONS"
                )
                bpy.context.evaluated_depsgraph_get()
                theirs = timed(peers.bevel_modifier, solids, NARROW * size)[1]
            yield f"{work}, {job}", *_costs(bench, work, options, ours, plain, theirs)


def bases(bench: Bench) -> Rows:
    plates: dict[str, dict[str, Any]] = {
        "Silhouette": {},
        "Rectangle": {"base_shape": "RECTANGLE", "base_margin": OFFSET},
        "Round margin": {"base_margin": OFFSET, "join": "ROUND"},
        "The same, engraved": {"base_margin": OFFSET, "join": "ROUND", "relief": "ENGRAVE"},
        "The same, inlaid": {"base_margin": OFFSET, "join": "ROUND", "relief": "INLAY"},
    }
    yield "÷ the fill without a base", *plates
    for work, every in bench.sets(REAL):
        shapes, size = every[::4], typical_size(every)
        for job, slope in (("plain", {}), ("bevel", {"bevel": NARROW * size})):
            cells = []
            for plate in plates.values():
                options: dict[str, Any] = {
                    "thickness": THICKNESS * size,
                    "join": plate.get("join", "MITER"),
                    **slope,
                }
                plate = plate | {
                    "base": 2 * THICKNESS * size,
                    "base_margin": plate.get("base_margin", 0) * size,
                }
                alone, carried = bench.fill(shapes, **options), bench.fill(shapes, **options | plate)
                cells.append(f"{carried.seconds / alone.seconds:.1f}")
            yield f"{work}, {job}", *cells


def folds(bench: Bench) -> Rows:
    yield "Shapes that fold", "Of", "Earclip", "Curve bevel", "Bevel modifier"
    for work, shapes in bench.sets(REAL):
        counts = np.zeros(3, int)
        for shape in shapes[::10]:
            rims = [np.array(ring.coords[:-1]) for ring in shapely.get_rings(shapely.get_parts(shape.region))]
            (ours, curve, modified), size = scene_of([rims] * 3), typical_size([shape])
            solids = (
                fill([ours], thickness=THICKNESS * size, bevel=WIDE * size)
                + peers.curve_bevel([curve], THICKNESS * size, WIDE * size)
                + peers.bevel_modifier(
                    fill([modified], thickness=THICKNESS * size, faces="NGONS"), WIDE * size
                )
            )
            counts += [_folds(peers.triangles_of(solid), shape.region.area) for solid in solids]
        assert not counts[0], work
        yield work, str(len(shapes[::10])), *map(str, counts)


def angles(bench: Bench) -> Rows:
    yield f"At {ANGLE}°", "Least angle", f"Under {ANGLE}°", "Triangles a point", "Seconds", "÷ plain fill"
    for work, shapes in bench.sets(REAL):
        plain, ours = bench.fill(shapes), bench.fill(shapes, min_angle=ANGLE)
        assert np.allclose(_areas(ours), [shape.region.area for shape in shapes], rtol=1e-4), work
        yield f"{work}, Earclip", *_quality(shapes, ours), f"{ours.seconds / plain.seconds:.1f}"
        if find_spec("triangle"):  # its licence keeps it out of the development tools
            yield f"{work}, Triangle", *_quality(shapes, _by_triangle(shapes)), ""


def angle_growth(bench: Bench) -> Rows:
    yield f"At {ANGLE}°", "300,000 points, s", "Growth", "Triangles", "Peak MB"
    for work in ("coast", "annulus", "sieve"):
        few, many = bench.fill_in_turns(
            bench.shapes(work, 30_000), bench.shapes(work, 300_000), min_angle=ANGLE
        )
        times = f"{many.seconds:.1f}", f"{many.seconds / few.seconds:.1f}"
        yield work, *times, f"{len(many.meshes[0][1]):,}", f"{many.megabytes:.0f}"


def quads(bench: Bench) -> Rows:
    shares = 0.1, 0.05, 0.02
    yield "Share of quads, with `max_edge` at", *(f"{share:.0%} of the size" for share in shares)
    for work, shapes in bench.sets(REAL):
        rings = [[ring.astype(np.float32) for ring in shape.rings] for shape in shapes[::4]]
        size, cells = typical_size(shapes[::4]), []
        for share in shares:
            results = triangulate_many(rings, fill_rule="NONZERO", faces="QUADS", max_edge=share * size)
            cells.append(f"{np.concatenate([np.diff(each.face_starts) == 4 for each in results]).mean():.1%}")
        yield work, *cells


def _costs(
    bench: Bench, work: str, options: dict[str, Any], ours: Timing, plain: Timing, theirs: float
) -> list[str]:
    """Returns the cells for seconds, the ratios to the plain fill and to a peer, growth, and memory."""
    tenth = work in WORKLOADS and bench.fill(bench.shapes(work, POINTS // 10), **options).seconds
    return [
        f"{ours.seconds:.2f}",
        f"{ours.seconds / plain.seconds:.1f}",
        f"{ours.seconds / theirs:.2f}" if theirs else "",
        f"{ours.seconds / tenth:.1f}" if tenth else "",
        f"{ours.megabytes:.0f}",
    ]


def _areas(timing: Timing) -> list[float]:
    return [shapely.area(shadows(mesh)).sum() for mesh in timing.meshes]


def _folds(mesh: peers.Triangles, area: float) -> bool:
    """Returns whether a solid over a region of this area covers 0.1% of its silhouette twice from a side."""
    triangles = shadows(mesh)
    covered = (areas := shapely.area(triangles)).sum() / 2.002
    return bool(covered > area and covered > shapely.union_all(triangles[areas > 0]).area)


def _quality(shapes: Shapes, timing: Timing) -> list[str]:
    """Returns the cells for the least angle, the share under the one asked for, triangles, and seconds."""
    corners = np.vstack([(xy[:, :2].astype(float) @ [1, 1j])[triangles] for xy, triangles in timing.meshes])
    turns = (np.roll(corners, 1, axis=1) - corners) / (np.roll(corners, -1, axis=1) - corners)
    least = np.abs(np.angle(turns, deg=True)).min(axis=1)
    points = sum(len(ring) for shape in shapes for ring in shape.rings)
    thin = (least < ANGLE - 1e-3).mean()
    return [f"{least.min():.2g}°", f"{thin:.3%}", f"{len(least) / points:.2f}", f"{timing.seconds:.2f}"]


def _by_triangle(shapes: Shapes) -> Timing:
    import triangle

    total, meshes = 0.0, []
    for polygon in shapely.get_parts([shape.region for shape in shapes]):
        xy, ring = shapely.get_coordinates(shapely.get_rings(polygon), return_index=True)
        vertices, number = np.unique(xy, axis=0, return_inverse=True)
        graph = {"vertices": vertices, "segments": np.c_[number[:-1], number[1:]][ring[:-1] == ring[1:]]}
        if holes := [shapely.Polygon(hole).point_on_surface() for hole in polygon.interiors]:
            graph["holes"] = shapely.get_coordinates(holes)
        made, seconds = timed(triangle.triangulate, graph, f"pq{ANGLE}")
        total += seconds
        meshes.append((made["vertices"], made["triangles"]))
    return Timing(total, 0, meshes)
