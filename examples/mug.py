"""Gold letters all round a mug, from one side of its handle to the other, as one solid to print."""

from __future__ import annotations

import math
from typing import Any

import bpy
import bmesh

import studio
from earclip.api import fill

MILLIMETRES = 40  # in one unit
VIEW = {"tilt": 70.0, "turn": -82.0}
_OUTSIDE = [
    (0.8, 0),
    (0.94, 0.03),
    (0.97, 0.2),
    (0.98, 0.45),
    (0.99, 0.75),
    (1.02, 1.5),
    (1.03, 1.8),
    (1.05, 2.2),
]
_INSIDE = [(1.05, 2.3), (0.94, 2.3), (0.94, 2.2), (0.87, 0.35), (0.8, 0.15), (0.5, 0.15)]


def mug() -> Any:
    """A tapered mug with an inside, whose handle points along +Y. A modifier rounds it."""
    obj = studio.lathe("Mug", _OUTSIDE + _INSIDE, 24)
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    ends: list[Any] = [
        min(mesh.faces, key=lambda face: math.dist(face.calc_center_median()[:], (0, 1, z)))
        for z in (0.6, 1.65)
    ]
    # The lower face is swept round to the upper one, whose corners close the handle.
    ring, last = list(ends[0].verts), list(ends[1].verts)[::-1]
    start = [vertex.co.copy() for vertex in ring]
    for step in range(1, 7):
        angle = math.pi * step / 7
        arcs = [(co.x, 1.125 - co.z) for co in start]
        arcs = [(x, 0.525 + 0.6 * (radius - 0.525)) for x, radius in arcs]
        after = [
            mesh.verts.new((x, 1.05 + 1.3 * r * math.sin(angle), 1.125 - 1.15 * r * math.cos(angle)))
            for x, r in arcs
        ]
        _bridge(mesh, ring, after)
        ring = after
    _bridge(
        mesh,
        ring,
        [min(last, key=lambda v: math.dist((v.co.x, v.co.z), (co.x, 2.25 - co.z))) for co in start],
    )
    bmesh.ops.delete(mesh, geom=ends, context="FACES_ONLY")
    mesh.to_mesh(obj.data)
    obj.data.shade_smooth()
    rounding = obj.modifiers.new("Subdivision", "SUBSURF")
    rounding.levels = rounding.render_levels = 3
    return obj


def _bridge(mesh: Any, ring: list[Any], after: list[Any]) -> None:
    for k in range(4):
        mesh.faces.new((ring[k - 1], ring[k], after[k], after[k - 1]))


def build() -> list[Any]:
    target = mug()
    studio.paint(target, (0.015, 0.05, 0.2))
    bpy.ops.object.text_add(location=(0, -1.2, 1.15), rotation=(math.pi / 2, 0, 0))
    text: Any = bpy.context.object
    text.data.body, text.data.size = "Good morning, world", 0.64
    text.data.align_x = text.data.align_y = "CENTER"
    text.data.offset = 0.008
    text.data.materials.append(studio.metal(studio.GOLD))
    (result,) = fill(
        [text], onto=target, wrap="AROUND", merge=True, thickness=0.035, bevel=0.018, hide_source=True
    )
    studio.hide(target)
    return [result]


if __name__ == "__main__":
    studio.run(build, millimetres=MILLIMETRES, tilt=VIEW["tilt"], turn=VIEW["turn"])
