"""The quads of level regions. A patch that comes out poorly is tried again at other grains."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats, where
from ...base.shortcuts import polar
from ...model.caps import Cap, Caps
from ...model.figure import Points
from ...model.labels import Labels
from ...model.regions import Regions
from ..options import MeshOptions
from .blocks import block_triangles
from .curves import Curves
from .dividing import divided
from .net import NO_CURVE, Net
from .quad_mesh import QuadMesh
from .respace import respaced
from .scales import Grain, Scales, scales_of
from .smoothing import least_sines

# A patch's *fault* is the largest of these four measures, each as a share of its bound.
_MOST_POLES = 0.119  # of the vertices
_MOST_SKEWED = 0.059  # of the quads
_MOST_QUADS = 3.98  # times those that are needed
_MOST_STRAY = 0.04  # of an edge, by which the rims stray from the outline on average
_SKEWED = math.cos(math.radians(49.9))  # the sine of a corner that is this far from a right angle
_HOPELESS = 8  # a fault that no grain mends: `max_edge` is far larger than the outline's parts
_EFFORT = 100_000  # quads over all further attempts at a patch, which take about two seconds
_MOST_RETRIED = 400_000  # quads; two attempts at more would not fit in 1 GB
_PROMISING = 1.4  # a fault that other blocks may mend, with the same detail

_BLOCKS = ((3.7, 1.2), (1.9, 1.4), (2.7, 1.2), (1.4, 1.4), (5.4, 1.0))  # and the stretch that suits each
_FINER = (0.7, 0.5)  # edges, which leave a smaller share of the quads at sharp tips
# What is given up, in turn, where an outline has more detail than quads of `max_edge` can follow.
_CONCESSIONS = (
    Grain(detail=0.1, turn=1.25),
    Grain(detail=0.1, turn=1.25, has_loops=False),
    Grain(detail=0.2, turn=1.5),
    Grain(detail=0.2, turn=1.5, has_loops=False),
    Grain(detail=0.3, turn=1.75),
    Grain(detail=0.3, turn=1.75, has_loops=False),
    Grain(detail=0.5, turn=1.75, has_loops=False),
)


def level_quads(
    regions: Regions, labels: Labels, points: Points, options: MeshOptions
) -> tuple[QuadMesh, Floats]:
    """Returns the quads of the regions, and how far a row may rise up each patch's walls."""
    mesh, fault, scales = _attempt(regions, labels, points, options, Grain())
    quads = np.bincount(mesh.vertices.patch[mesh.quads[:, 0]], minlength=len(fault))
    tries = np.where(fault < _HOPELESS, np.maximum(_EFFORT // quads.clip(1), quads < _MOST_RETRIED), 0)
    for grains, concedes in _series(options):
        is_due = scales.is_fine | (not concedes)
        for grain in grains:
            if not (is_due := is_due & (fault > 1) & (tries > 0)).any():
                break
            tries -= is_due
            own = regions.take(where(is_due[regions.vertices.patch[regions.tails]]))
            own_points = points.take(where(is_due[points.vertices.patch]))
            other, found, _ = _attempt(own, labels, own_points, options, grain)
            # Something is given up only if that mends all, and not for a part of the gain.
            if (is_better := is_due & (found < (1 if concedes else fault))).any():
                mesh, fault = mesh.replaced(other, is_better), np.where(is_better, found, fault)
            is_due &= found < _PROMISING * (1.5 if grain is grains[0] else 1)
    return mesh, scales.rise


def _series(options: MeshOptions) -> Iterator[tuple[list[Grain], bool]]:
    """Yields series of like grains, and whether they give something up."""
    # A solid's walls would show what is given up, and on a target `max_edge` is not the user's choice.
    concessions = _CONCESSIONS if options.max_edge and not (options.makes_solid or options.has_target) else ()
    for base in (Grain(), *concessions):
        yield [base._replace(block=block, stretch=stretch) for block, stretch in _BLOCKS], base != Grain()
        yield [base._replace(block=2.7, stretch=1.2, edge=edge) for edge in _FINER], base != Grain()


def _attempt(
    regions: Regions, labels: Labels, points: Points, options: MeshOptions, grain: Grain
) -> tuple[QuadMesh, Floats, Scales]:
    """Returns quads, the fault of each patch, and the scales that they were made at."""
    curves, loose = Curves(regions), points.vertices.take(where(points.is_inner))
    scales = scales_of(curves, labels, options, grain)
    outline = respaced(curves, scales, points.vertices, options)
    net = divided(Caps(Cap(block_triangles(outline.regions, loose, outline)), None), outline, loose, options)
    mesh, count, patch = net.quad_mesh(), len(curves.zoom), net.patch[net.faces[:, 0]]
    sines = least_sines(mesh.vertices.xy * curves.zoom[mesh.vertices.patch], mesh.quads)
    quads, vertices = np.bincount(patch, minlength=count), np.bincount(net.patch, minlength=count)
    poles = np.bincount(net.patch, net.is_pole(), count)
    measures = poles, np.bincount(patch, sines < _SKEWED, count), quads, _strays(net, curves)
    bounds = (
        _MOST_POLES * vertices,
        _MOST_SKEWED * quads,
        _MOST_QUADS * scales.needed,
        _MOST_STRAY * scales.longest / grain.edge,
    )
    fault = (np.stack(measures) / np.maximum(bounds, 1e-300)).max(axis=0)
    is_spoilt = np.bincount(patch, sines <= 0, count) > 0  # by rounding, in a sliver
    return mesh, np.where(is_spoilt, np.maximum(fault, _PROMISING * 0.99), fault), scales


def _strays(net: Net, curves: Curves) -> Floats:
    """Returns how far each patch's constrained edges lie from their curves, on average."""
    chosen, count = where(net.held.stations[:, 0] != NO_CURVE), len(curves.zoom)
    (tails, heads), (first, last) = net.held_ends()[:, chosen], net.held.stations[chosen].T
    patch = net.patch[tails]
    start, end = net.xy[np.stack([tails, heads])] * (curves.zoom / net.blocks.vertices.zoom())[patch]
    length, along = polar(end - start)
    probes = (curves.xy_at(first + (last - first) // 6 * k) for k in (1, 3, 5))
    areas = sum(np.abs(((xy - start) * along.conj()).imag) for xy in probes) / 3 * length
    return np.bincount(patch, areas, count) / np.maximum(np.bincount(patch, length, count), 1e-300)
