"""A leaf whose veins are edges of its mesh, and are pressed into it through their vertex group."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

import studio
from earclip.api import fill


def half_width(x: Any) -> Any:
    return 0.5 * np.sin(np.pi * (x / 2) ** 0.75)


def drawing() -> Any:
    """A curve with one closed spline for the blade, and an open one for each vein."""
    x = np.linspace(0, 2, 41)
    side = x + 1j * half_width(x) * (1 + 0.07 * (np.arange(41) % 2))
    along = np.linspace(0, 1, 9)
    lines = [np.append(side.conj(), side[-2:0:-1]), x[:-2] + 0j]
    for root in np.arange(0.1, 1.5, 0.25):
        reach = root + 0.4 * along**1.4
        vein = reach + 0.8j * along * half_width(reach[-1])
        lines += [vein, vein.conj()]

    curve: Any = bpy.data.curves.new("Leaf", "CURVE")
    for line in lines:
        points = curve.splines.new("POLY").points
        points.add(len(line) - 1)
        for point, place in zip(points, line, strict=True):
            point.co = place.real, place.imag, 0, 1
    curve.splines[0].use_cyclic_u = True
    return studio.add_object(curve)


def build() -> list[Any]:
    leaf: Any = fill([drawing()], keep_lines=True, min_angle=28, max_edge=0.06, hide_source=True)[0]
    leaf.data.materials.append(studio.wired((0.12, 0.42, 0.05), 0.002))
    press = leaf.modifiers.new("Veins", "DISPLACE")
    press.vertex_group, press.direction, press.strength = "Lines", "Z", -0.04
    return [leaf]


if __name__ == "__main__":
    studio.run(build)
