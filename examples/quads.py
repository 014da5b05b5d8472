"""A title of quads alone: its edges above, and below the same mesh subdivided, in polished gold."""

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
    text.data.space_character, text.data.space_word = 1.06, 0.5
    text.data.materials.append(studio.metal(studio.GOLD))
    (title,) = fill(
        [text], faces="ALL_QUADS", offset=0.012, thickness=0.1, bevel=0.02, bevel_segments=2, hide_source=True
    )

    cage, edges = (studio.add_object(title.data.copy(), (0, 1, 0)) for _ in range(2))
    studio.paint(cage, (0.16, 0.3, 0.5))
    studio.paint(edges, (0, 0, 0))
    wires = edges.modifiers.new("Wireframe", "WIREFRAME")
    wires.thickness, wires.use_even_offset = 0.0028, False

    smooth: Any = title.modifiers.new("Subdivision", "SUBSURF")
    smooth.levels = smooth.render_levels = 2
    return [title, cage, edges]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
