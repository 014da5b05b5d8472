"""The quads of level regions. A patch that comes out poorly is tried again at other grains."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Bools, Floats, where
from ...model.caps import Cap, Caps
from ...model.figure import Points
from ...model.labels import Labels
from ...model.regions import Regions
from ..options import MeshOptions
from .blocks import block_triangles
from .curves import Curves
from .dividing import divided
from .quad_mesh import QuadMesh
from .respace import respaced
from .scales import Grain, scales_of
from .smoothing import least_sines

_MOST_POLES = 0.115  # of the vertices
_MOST_SKEWED = 0.055  # of the quads
_SKEWED = math.cos(math.radians(49.9))  # the sine of a corner that is this far from a right angle
_MOST_QUADS = 3.95  # times those that are needed
_HOPELESS = 5  # times these bounds; no other grain gains as much

# Jagged borders need other blocks, and sharp tips finer quads.
_FAITHFUL = (Grain(block=2.7), Grain(block=5.4), Grain(block=2.7, edge=0.75), Grain(block=1.85, edge=0.6))
# An outline that has more detail than quads of `max_edge` can follow loses some.
_COARSE = (
    Grain(detail=0.12, turn=1.25),
    Grain(block=2.7, detail=0.2, turn=1.25),
    Grain(detail=0.3, turn=1.75),
    Grain(block=2.7, detail=0.3, turn=1.75),
    Grain(block=5.4, detail=0.3, turn=1.75),
)


def level_quads(
    regions: Regions, labels: Labels, points: Points, options: MeshOptions
) -> tuple[QuadMesh, Floats]:
    """Returns the quads of the regions, and how far a row may rise up each patch's walls."""
    mesh, faults, rise = _attempt(regions, labels, points, options, Grain())
    is_open = (faults > 1).any(axis=0) & (faults.max(axis=0) < _HOPELESS)
    worst = faults.max(axis=0)
    for grain in (*_FAITHFUL, *_COARSE):
        is_due = is_open & (worst > 1) & _may_help(grain, faults, options)
        if not is_due.any():
            continue
        own = regions.take(where(is_due[regions.vertices.patch[regions.tails]]))
        other, found, _ = _attempt(
            own, labels, points.take(where(is_due[points.vertices.patch])), options, grain
        )
        # Detail is given up only if that mends all, and not for a part of the gain.
        is_better = is_due & (found.max(axis=0) < (1 if grain in _COARSE else worst))
        if is_better.any():
            mesh, worst = mesh.replaced(other, is_better), np.where(is_better, found.max(axis=0), worst)
    return mesh, rise


def _may_help(grain: Grain, faults: Floats, options: MeshOptions) -> Bools:
    """Returns the patches for which a grain is worth its time, given the faults of the first attempt."""
    if grain in _COARSE:  # on a target, `max_edge` comes from its curvature and says nothing of the detail
        return np.full(faults.shape[1], bool(options.max_edge) and not options.has_target)
    is_worth: Bools = faults[2] < (1 if grain.edge < 1 else 1.5)
    return is_worth


def _attempt(
    regions: Regions, labels: Labels, points: Points, options: MeshOptions, grain: Grain
) -> tuple[QuadMesh, Floats, Floats]:
    """Returns quads, their (3, patches) poles, skew and number as shares of the bounds, and the walls' rise."""
    curves, loose = Curves(regions), points.vertices.take(where(points.is_inner))
    scales = scales_of(curves, labels, options, grain)
    outline = respaced(curves, scales, points.vertices, options)
    net = divided(Caps(Cap(block_triangles(outline.regions, loose, outline)), None), outline, loose, options)
    count, patch = len(curves.zoom), net.patch[net.faces[:, 0]]
    quads, vertices = np.bincount(patch, minlength=count), np.bincount(net.patch, minlength=count)
    poles = np.bincount(net.patch, net.is_free() & (np.bincount(net.faces.ravel()) != 4), count)
    skewed = np.bincount(patch, least_sines(net.xy, net.faces) < _SKEWED, count)
    bounds = np.stack([_MOST_POLES * vertices, _MOST_SKEWED * quads, _MOST_QUADS * scales.needed])
    return net.quad_mesh(), np.stack([poles, skewed, quads]) / np.maximum(bounds, 1e-300), scales.rise
