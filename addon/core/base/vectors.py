"""Vector arithmetic on whole arrays, and the measures of a plane that several stages need."""

from __future__ import annotations

import math

import numpy as np

from .arrays import XY, Bools, Floats, Ints, changes, ring_successors, where

_FRONTS = np.array([1.0, -1.0, 1.0])  # Blender's front view looks at the -Y side
# A direction of no simple ratios, so that the points of a grid differ along it.
SLANT = np.array([0.7548776662466927, 0.5698402909980532, 0.4301597090019468])
_GRAZING = math.cos(math.radians(75))  # a normal further than this from its face's own renders black
_TIE_BREAK = np.array([1, 1 + 1e-5, 1 + 2e-5])  # at 45 degrees rounding must not pick the axis


def dots(a: Floats, b: Floats) -> Floats:
    """Returns the dot products of (..., 3) vectors."""
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2])


def norms(vectors: Floats) -> Floats:
    """Returns the lengths of (n, 3) vectors."""
    return np.sqrt(dots(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Returns (n, 3) vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(norms(vectors), 1e-300)[:, None]


def jumps(values: Floats, one: Ints, other: Ints, onward: Ints, least: float) -> Bools:
    """Returns whether (c, k) values at face corners differ by over `least` across each edge, at either end.

    The edges begin at the corners `one` and `other` of their two faces. `onward` (c,) is each next corner.
    """
    ends = (one, onward[other]), (onward[one], other)
    steps = [values.take(mine, axis=0) - values.take(theirs, axis=0) for mine, theirs in ends]
    sizes: Floats = (steps[0] ** 2 + steps[1] ** 2) @ np.ones(values.shape[1], values.dtype)
    return sizes > least**2


def in_3d(points: Floats) -> Floats:
    """Returns (n, 2) or (n, 3) points as (n, 3), with z = 0 where there was none."""
    return points if points.shape[1] == 3 else np.pad(points, ((0, 0), (0, 1)))


def crosses(a: Floats, b: Floats) -> Floats:
    """Returns the cross products of (..., 3) vectors, in half the time that `np.cross` takes."""
    product = np.empty(np.broadcast_shapes(a.shape, b.shape), np.result_type(a, b))
    for k in range(3):
        product[..., k] = a[..., k - 2] * b[..., k - 1] - a[..., k - 1] * b[..., k - 2]
    return product


def barycentric(corners: Floats, points: Floats) -> Floats:
    """Returns the (n, 3) weights of points in (n, 3, 3) triangles, once they are projected onto those.

    A triangle without area gives its first corner.
    """
    first, second, third = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    span = crosses(second, third)
    across = crosses(span, points - first) / np.maximum(dots(span, span), 1e-300)[:, None]
    later = dots(across, third), -dots(across, second)
    return np.stack([1 - later[0] - later[1], *later], axis=1)


def box_of(points: Floats) -> Floats:
    """Returns the lowest and the highest corner of the box round (n, k) points, as (2, k)."""
    return np.array([points.min(axis=0), points.max(axis=0)])


def ring_areas(xy: XY, starts: Ints) -> Floats:
    """Returns the area of each ring, negative if it runs clockwise. No ring may be empty.

    Small rings lose their digits far from the origin, so move such rings there first.
    """
    return np.add.reduceat((xy.conj() * xy[ring_successors(starts)]).imag, starts[:-1]) / 2


def mean_widths(tails: XY, heads: XY, group: Ints, count: int) -> Floats:
    """Returns twice the signed area over the perimeter, for each of `count` groups of edges round an area."""
    perimeters = np.bincount(group, np.abs(heads - tails), count)
    return np.bincount(group, (tails.conj() * heads).imag, count) / np.maximum(perimeters, 1e-300)


def crosses_ray(tails: XY, heads: XY) -> Bools:
    """Returns whether each edge crosses the ray from the origin along +x, for a crossing-number test."""
    is_above = heads.imag > 0
    crosses: Bools = ((tails.imag > 0) != is_above) & (((tails.conj() * heads).imag > 0) == is_above)
    return crosses


def newell_normals(points: Floats, starts: Ints) -> Floats:
    """Returns the (rings, 3) normal that each ring of (n, 3) points runs counter-clockwise round.

    Its length is twice the ring's area. No ring may be empty.
    """
    # Far from the origin, products of the coordinates themselves would drown the area.
    if len(points) == 3 * (len(starts) - 1) and (np.diff(starts) == 3).all():  # several times quicker
        first = points[::3].astype(np.float64)
        return crosses(points[1::3] - first, points[2::3] - first)
    offsets = points.astype(np.float64) - points[starts[:-1]].repeat(np.diff(starts), axis=0)
    swept = crosses(offsets, offsets.take(ring_successors(starts), axis=0))
    return np.add.reduceat(swept, starts[:-1])


def facing_outward(normals: Floats, corners: Floats, face_starts: Ints) -> Floats:
    """Returns the (c, 3) normals, with the face's own for any that looks into the solid or along it.

    That happens on slivers, which rounding their (c, 3) corners has tipped over.
    """
    own = unit(newell_normals(corners, face_starts)).astype(np.float32).repeat(np.diff(face_starts), axis=0)
    astray = where(dots(normals, own) < _GRAZING)
    astray = astray[own[astray].any(axis=1)]
    normals[astray] = own[astray]
    return normals


def principal_axes(offsets: Floats, firsts: Ints | None = None) -> tuple[Floats, Floats]:
    """Returns the sums of squares (groups, 3), rising, and their axes (groups, 3, 3) of (n, 3) offsets.

    The axes are rows: the normal of the least-squares plane through the origin, the short way across, and the
    long way. Groups begin at `firsts`; by default there is one.
    """
    if firsts is None:
        scatter = (offsets.T @ offsets)[None]
    else:
        scatter = np.stack([np.add.reduceat(offsets * offsets[:, [k]], firsts) for k in range(3)], axis=1)
    spread, axes = np.linalg.eigh(scatter)
    return spread, axes.transpose(0, 2, 1)


def front_signs(normals: Floats) -> Floats:
    """Returns 1 for each (n, 3) normal that points to its plane's default front (+Z, -Y or +X), else -1."""
    axis = (np.abs(normals) * _TIE_BREAK).argmax(axis=1)
    signs: Floats = np.sign(normals[np.arange(len(axis)), axis]) * _FRONTS[axis]
    return signs


def unit_zoom(xy: XY, patch: Ints, patches: int) -> Floats:
    """Returns for each patch the power of two that brings it just under 1, so that no product overflows."""
    if patches == 1 and len(xy):
        return np.array([math.ldexp(1.0, -max(math.frexp(np.abs(xy.view(np.float64)).max())[1], -1000))])
    firsts = where(changes(patch))
    zoom = np.ones(patches)
    largest = np.maximum.reduceat(np.abs(xy.view(np.float64)), 2 * firsts)
    zoom[patch[firsts]] = np.ldexp(1.0, -np.maximum(np.frexp(largest)[1], -1000))
    return zoom
