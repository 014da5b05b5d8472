"""Values on the nodes of a graph, from the steps that they should take along its edges."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import XY, Floats, Ints, dense_ids, starts_of

_NODES_PER_CLUSTER = 40  # about where a round's two halves cost alike
_MOST_CLUSTERS = 900  # whose dense matrix is inverted in a twentieth of a second
_PRECISION = 1e-3  # of the first residual
_MOST_ROUNDS = 1000


def potentials(places: XY, tails: Ints, heads: Ints, weights: Floats, steps: NDArray[Any]) -> NDArray[Any]:
    """Returns the real or complex x for which the sum of weights * |x[heads] - x[tails] - steps|² is least.

    The graph must be connected. This is Poisson's equation, solved by conjugate gradients. Nodes whose
    `places` are close form clusters, on which each round solves it exactly, so that few rounds are needed.
    Unlike in `inflate/multigrid.py`, no node is pinned, so x is known only up to a constant.
    """
    count = len(places)
    rows, columns, both = np.append(tails, heads), np.append(heads, tails), np.tile(weights, 2)
    order = rows.astype(np.min_scalar_type(count)).argsort(kind="stable")
    rows, columns, both = rows[order], columns[order], both[order]
    firsts = starts_of(np.bincount(rows, minlength=count))[:-1]
    diagonal = np.add.reduceat(both, firsts)
    residual = np.add.reduceat(np.append(-steps, steps)[order] * both, firsts)

    cluster = _clusters(places)
    size = int(cluster.max()) + 1
    coarse = -np.bincount(cluster[rows] * size + cluster[columns], both, size * size).reshape(size, size)
    coarse += np.diag(np.bincount(cluster, diagonal)) + diagonal.mean() / size  # which pins the mean
    coarse, by_cluster = np.linalg.inv(coarse), cluster.argsort()
    cluster_firsts = starts_of(np.bincount(cluster))[:-1]

    def preconditioned(vector: NDArray[Any]) -> NDArray[Any]:
        sums = np.add.reduceat(vector[by_cluster], cluster_firsts)
        solved = (coarse @ sums.view(np.float64).reshape(size, -1)).ravel().view(vector.dtype)
        smoothed: NDArray[Any] = vector / diagonal + solved[cluster]
        return smoothed

    values, direction = np.zeros_like(residual), preconditioned(residual)
    energy = first_energy = np.vdot(residual, direction).real
    for _ in range(_MOST_ROUNDS):
        if energy <= _PRECISION**2 * first_energy:
            break
        image = diagonal * direction - np.add.reduceat(both * direction[columns], firsts)
        if (stiffness := np.vdot(direction, image).real) <= 0:  # nothing is left but rounding
            break
        values += energy / stiffness * direction
        residual -= energy / stiffness * image
        onward, before = preconditioned(residual), energy
        energy = np.vdot(residual, onward).real
        direction = onward + energy / before * direction
    return values


def _clusters(places: XY) -> Ints:
    """Returns the square of an even grid that each place lies in."""
    x, y = places.real - places.real.min(), places.imag - places.imag.min()
    wanted = min(len(places) / _NODES_PER_CLUSTER + 1, _MOST_CLUSTERS)
    side = max(np.sqrt(x.max() * y.max() / wanted), max(x.max(), y.max()) / wanted, 1e-300)
    return dense_ids(np.floor(x / side) * (wanted + 2) + np.floor(y / side))[0]
