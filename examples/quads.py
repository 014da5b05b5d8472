"""A title of quads alone: its edges above, and below the same mesh subdivided, in polished steel."""

from __future__ import annotations

from typing import Any

import bpy

import studio
from earclip.api import fill

VIEW = {"tilt": 20.0}


def build() -> list[Any]:
    bpy.ops.object.text_add()
    text: Any = bpy.context.object
    text.data.body, text.data.align_x, text.data.resolution_u = "Sage 8", "CENTER", 32
    text.data.materials.append(studio.metal((0.8, 0.82, 0.85)))
    (title,) = fill(
        [text], faces="ALL_QUADS", thickness=0.08, bevel=0.014, bevel_segments=2, hide_source=True
    )

    cage, edges = (studio.add_object(title.data.copy(), (0, 0.95, 0)) for _ in range(2))
    studio.paint(cage, studio.WHITE)
    studio.paint(edges, studio.BLUE)
    wires = edges.modifiers.new("Wireframe", "WIREFRAME")
    wires.thickness, wires.use_even_offset = 0.002, False

    smooth: Any = title.modifiers.new("Subdivision", "SUBSURF")
    smooth.levels = smooth.render_levels = 3
    return [title, cage, edges]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
