"""A gilt frame with an arched top, whose ogee moulding is a drawn profile that falls to a sunken panel."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

import studio
from earclip.api import fill

VIEW = {"tilt": 32.0, "turn": -14.0}
GILT: studio.Color = (0.42, 0.24, 0.06)
VELVET: studio.Color = (0.07, 0.002, 0.006)


def bead(start: float, end: float, level: float, height: float) -> Any:
    """Points along a half round that stands on a level."""
    angles = np.linspace(0, np.pi, 11)
    return np.c_[start + (end - start) * (1 - np.cos(angles)) / 2, level + height * np.sin(angles)]


def ogee(start: float, end: float, high: float, low: float) -> Any:
    """Points along an S that falls from one level to another."""
    share = np.linspace(0, 1, 17)
    return np.c_[start + (end - start) * share, low + (high - low) * (1 + np.cos(np.pi * share)) / 2]


def outline() -> Any:
    angles = np.radians(np.linspace(42, 138, 49))
    arch = np.c_[np.cos(angles), np.sin(angles) - np.sin(angles[0])] * 1.25 + (0, 0.8)
    points = [(-1.5, -0.9), (1.5, -0.9), (1.5, 0.8), *arch, (-1.5, 0.8)]
    mesh = bpy.data.meshes.new("Frame")
    mesh.from_pydata([(x, y, 0) for x, y in points], [], [range(len(points))])
    return studio.add_object(mesh)


def build() -> list[Any]:
    profile = [*bead(0, 0.22, 0.78, 0.22), *ogee(0.3, 0.8, 0.78, 0.22), *bead(0.85, 1, 0.22, 0.14), (1, 0)]
    (frame,) = fill(
        [outline()],
        thickness=0.26,
        bevel=0.42,
        bevel_height=0.21,
        bevel_points=profile,
        part_materials=True,
        hide_source=True,
    )
    studio.paint(frame, VELVET)
    for slot in frame.material_slots[1:]:  # the bevel, the wall and the back
        slot.material = studio.metal(GILT)
    return [frame]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"], turn=VIEW["turn"])
