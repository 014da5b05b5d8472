"""Pieces on a target: each has its origin on the surface, and its Z along the normal there."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..core.base.arrays import starts_of
from ..core.base.vectors import norms
from ..core.model.checks import listed
from ..core.model.outline import Outline
from ..core.model.target import Target
from ..core.pipeline.standing import places_on_target
from .piece import Pieces, orthonormal_place


def placed_on_target(pieces: Pieces, target: Target) -> Pieces:
    """Returns the pieces with their places on the target, and without those that miss it.

    One whose origin hangs over the target's edge stands on the nearest of its points that does not.
    """
    each, options, pieces = pieces.each, pieces.options, pieces._replace(onto=target)
    if not each:
        return pieces
    tried = [np.vstack([piece.place[:3, 3], piece.outline.points]) for piece in each]
    whole = replace(Outline.joined([piece.outline for piece in each]), onto=target)
    found = places_on_target(whole, np.array([points[0] for points in tried]), np.vstack(tried), options)
    if found is None or not found.lands.any():
        return pieces  # their fill says what is wrong
    cuts = starts_of(np.array([len(points) for points in tried]))[1:-1]
    stood, missing = [], []
    rows = zip(each, tried, np.split(found.lands, cuts), np.split(found.places, cuts), strict=True)
    for number, (piece, points, lands, lying) in enumerate(rows, start=1):
        if not lands.any():
            missing.append(piece.text or str(number))
            continue
        nearest = lying[np.where(lands, norms(points - points[0]), np.inf).argmin()]
        right, up, normal = piece.place[:3, :3].T @ nearest[:3]
        normal *= -1 if options.flip_normals else 1  # its back is then the side that is away from the target
        across = np.cross(right, up)  # square to the surface, even if the source is scaled unevenly
        side = np.sign(across @ normal)  # -1 where it is seen from behind, and then stays upright
        stood.append(piece._replace(place=orthonormal_place(right * side, across * side, nearest[3])))
    warning = f'pieces that miss "{target.name}" are left out: {listed(missing)}' if missing else ""
    return pieces._replace(
        each=stood, onto=found.target, warnings=pieces.warnings + (warning,) * bool(missing)
    )
