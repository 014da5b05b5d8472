"""Borders within a budget of points: the picture is traced ever more coarsely until they fit."""

from __future__ import annotations

import math

import numpy as np

from ...core.base.arrays import Floats, Ints
from ...core.base.shortcuts import Shortcuts
from .borders import LabelImage, Polylines, count_cracks, rings_by_label
from .contours import PixelRings
from .edges import Segmentation
from .follow import followed_borders

_CRACKS_PER_POINT = 12  # with more, the borders cannot be expected to fit, and are not traced
_TOLERANCES = 0.0, 0.15, 0.3, 0.6  # pixels by which borders may move to fit; more would make them angular
_GROWTH = 1.3  # of the blocks, from one try to the next
_SAMPLES = 4  # pixels along a block's side that are counted


def follow_within(segmentation: Segmentation, budget: int, is_noisy: bool) -> dict[int, PixelRings]:
    """Returns rings round each label, with at most `budget` points in all, or none if that is too few."""
    labels, side = segmentation.labels, max(segmentation.labels.shape)
    block = max(1.0, side / (8 * math.sqrt(budget))) if is_noisy else 1.0
    if is_noisy:
        segmentation = _coarsened(labels, block)
    while segmentation.labels.any():
        excess = count_cracks(segmentation.labels) / (_CRACKS_PER_POINT * budget)
        if excess <= 1 or (segmentation.labels is labels and excess <= side / 256):
            borders, lines = followed_borders(segmentation)
            scale = 0.25 if is_noisy else 1 if block > 1 else max(1, side / 256)
            for tolerance in _TOLERANCES:
                rings = rings_by_label(borders, _simplified(lines, tolerance * scale))
                if sum(len(each.xy) for each in rings.values()) <= budget:
                    y, x = np.divide(labels.shape, segmentation.labels.shape)
                    return {
                        label: PixelRings(xy.real * x + 1j * xy.imag * y, starts)
                        for label, (xy, starts) in rings.items()
                    }
        if block >= side:
            break
        block *= max(_GROWTH, math.sqrt(excess))
        segmentation = _coarsened(labels, block)
    return {}


def _simplified(lines: Polylines, tolerance: float) -> Polylines:
    if not tolerance:
        return lines
    shortcuts = Shortcuts(lines.xy, lines.is_last())
    shortcuts.fit(np.full(len(lines.xy), tolerance))
    return lines.keep(shortcuts.is_kept)


def _coarsened(labels: LabelImage, block: float) -> Segmentation:
    """Returns the picture in blocks of so many pixels, each with the label that is commonest round it."""
    height, width = (max(1, round(side / block)) for side in labels.shape)
    rows, columns = (
        ((np.arange(_SAMPLES * new) + 0.5) * old / (_SAMPLES * new)).astype(np.int64)
        for old, new in zip(labels.shape, (height, width), strict=True)
    )
    sampled = labels[rows][:, columns]
    weights = np.empty((int(labels.max()) + 1, height, width), np.uint16)
    for label, each in enumerate(weights):
        counts = (sampled == label).view(np.uint8).reshape(height, _SAMPLES, -1).sum(axis=1, dtype=np.uint16)
        padded = np.pad(sum(counts[:, at::_SAMPLES] for at in range(_SAMPLES)), 1, "edge")
        across = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]  # a blur, which leaves no specks
        each[:] = across[:-2] + 2 * across[1:-1] + across[2:]
    coarse, flat = weights.argmax(axis=0).astype(np.uint8), weights.reshape(len(weights), -1)

    def shares(pixels: Ints, pair: Ints) -> Floats:
        left, right = np.where(pair < 0, 0, coarse.ravel()[pair])
        own, other = flat[left, pixels] + 1e-9, flat[right, pixels] + 1e-9
        share: Floats = np.where(pixels < 0, left == 0, own / (own + other))
        return np.where((pair < 0).any(axis=0), (np.arange(len(pixels)) < len(pixels) / 2)[:, None], share)

    return Segmentation(coarse, shares)
