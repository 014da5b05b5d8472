"""Draw docs/images/stages.svg from what the core's stages really give for one small outline."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from addon.core import triangulate
from addon.core.base.arrays import XY, Ints
from addon.core.base.halfedges import heads_of, pair_up
from addon.core.base.sweep import sweep_ranks
from addon.core.cdt.coarsen import coarsen
from addon.core.cdt.mountains import clip_mountains

TARGET = Path(__file__).resolve().parents[1] / "docs" / "images" / "stages.svg"
PANEL, SCALE = 220, 92
INK, FILL, ACCENT = "#24313f", "#cfe3f5", "#e2571e"
LABEL = f'text-anchor="middle" font-family="sans-serif" font-size="17" fill="{INK}"'


def outline() -> list[XY]:
    """A flower, a ring that crosses its edge, and a hole."""
    turn: Any = np.exp(2j * np.pi * np.arange(300) / 300)
    flower = turn * (0.74 + 0.16 * (turn**5).real)
    return [flower, 0.56 + 0.5j + 0.33 * turn[::4], -0.12 - 0.08j + 0.25 * turn[::-5]]


def path(polygons: Any, fill: str, width: float) -> str:
    steps = "".join(
        "M" + " ".join(f"{p.real * SCALE:.1f},{-p.imag * SCALE:.1f}" for p in row) + "Z" for row in polygons
    )
    return f'<path d="{steps}" fill="{fill}" stroke="{INK}" stroke-width="{width}" stroke-linejoin="round"/>'


def dots(points: XY, radius: float, colour: str) -> str:
    return "".join(
        f'<circle cx="{p.real * SCALE:.1f}" cy="{-p.imag * SCALE:.1f}" r="{radius}" fill="{colour}"/>'
        for p in points
    )


def panels() -> dict[str, str]:
    rings = outline()
    result = triangulate([np.column_stack([ring.real, ring.imag]) for ring in rings], fill_rule="NONZERO")
    xy = result.vertices @ np.array([1, 1j])
    patch = np.zeros(len(xy), np.int64)
    rim = pair_up(result.corners, heads_of(result.corners)) < 0
    tails, heads = result.corners[rim], heads_of(result.corners)[rim]
    order = tails.argsort()
    tails, heads = tails[order], heads[order]
    _, edges, coarse_heads = coarsen(xy, patch, tails, heads)

    def lines(starts: Ints, ends: Ints) -> str:
        return path(zip(xy[starts], xy[ends], strict=True), "none", 1.2)

    rank, _ = sweep_ranks(xy, patch)
    coarse = clip_mountains(xy, rank, tails[edges], coarse_heads).reshape(-1, 3)
    return {
        "Rings": path(rings, "none", 1.2),
        "Arrange": lines(tails, heads) + dots(xy[result.source < 0], 3.5, ACCENT),
        "Thin out": lines(tails[edges], coarse_heads) + dots(xy[tails[edges]], 1.7, INK),
        "Clip": path(xy[coarse], FILL, 0.5),
        "Restore and flip": path(xy[result.triangles], FILL, 0.3),
    }


def main() -> None:
    drawn = panels()
    groups = "\n".join(
        f'<g transform="translate({PANEL * (column + 0.5)} 105)">{content}'
        f'<text y="120" {LABEL}>{title}</text></g>'
        for column, (title, content) in enumerate(drawn.items())
    )
    TARGET.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {PANEL * len(drawn)} 240">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{groups}\n</svg>\n'
    )


if __name__ == "__main__":
    main()
