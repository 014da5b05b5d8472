"""A live title whose letters stand up one after another. Retype it, and they keep their keys."""

from __future__ import annotations

import math
from typing import Any

import bpy

import studio
from earclip.api import fill

VIEW = {"tilt": 72.0, "turn": -12.0}
FRAMES, DELAY, RISE = 24, 2, 10  # in all, from one letter to the next, and for each letter
PAUSE = 1500  # milliseconds for which the manual's picture rests at the end


def build() -> list[Any]:
    bpy.ops.object.text_add(rotation=(math.pi / 2, 0, 0))
    text: Any = bpy.context.object
    text.data.body, text.data.align_x = "Premiere", "CENTER"
    text.data.materials.append(studio.metal(studio.GOLD))
    (title,) = fill([text], split="LETTER", thickness=0.1, bevel=0.025, live=True, hide_source=True)

    letters = sorted(title.children, key=lambda letter: letter.name)
    for number, letter in enumerate(letters):
        # Its origin is on the baseline, so it tips up on its foot, a little too far, and settles.
        for frame, degrees in ((1, -90), (RISE * 0.7, 14), (RISE, 0)):
            letter.rotation_euler.x = math.radians(degrees)
            letter.keyframe_insert("rotation_euler", index=0, frame=frame + DELAY * number)
    scene: Any = bpy.context.scene
    scene.frame_end = FRAMES
    scene.frame_set(FRAMES)
    return letters


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"], turn=VIEW["turn"])
