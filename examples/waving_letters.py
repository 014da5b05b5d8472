"""A live title as one mesh, whose letters Geometry Nodes move by the attributes piece and pivot."""

from __future__ import annotations

import math
from typing import Any

import bpy

import studio
from earclip.api import fill

VIEW = {"tilt": 30.0}
FRAMES = 16  # of one wave
LAG, HEIGHT, TURN = 0.7, 0.12, 0.25  # radians of the wave from letter to letter, units, and radians


def wave() -> Any:
    """A node group that lifts each piece and rocks it about its pivot, a little after the one before."""
    groups: Any = bpy.data.node_groups
    group = groups.new("Wave", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind: str, *inputs: Any, **settings: Any) -> Any:
        """Adds a node with these values or links in its inputs, and gives its first output."""
        added = group.nodes.new(kind)
        added.location.x = 200 * len(group.nodes)
        for name, value in settings.items():
            setattr(added, name, value)
        for socket, value in zip((each for each in added.inputs if each.enabled), inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                group.links.new(value, socket)
            elif value is not None:
                socket.default_value = value
        return next(iter(added.outputs), None)

    def calculated(operation: str, *inputs: Any) -> Any:
        return node("ShaderNodeMath", *inputs, operation=operation)

    piece = node("GeometryNodeInputNamedAttribute", "piece", data_type="INT")
    pivot = node("GeometryNodeInputNamedAttribute", "pivot", data_type="FLOAT_VECTOR")
    frame = node("GeometryNodeInputSceneTime").node.outputs["Frame"]
    phase = calculated("MULTIPLY_ADD", piece, -LAG, calculated("MULTIPLY", frame, math.tau / FRAMES))
    angle = calculated("MULTIPLY", calculated("COSINE", phase), -TURN)
    lift = node("ShaderNodeCombineXYZ", 0, calculated("MULTIPLY", calculated("SINE", phase), HEIGHT))
    position = node("GeometryNodeInputPosition")
    turned = node("ShaderNodeVectorRotate", position, pivot, angle, rotation_type="Z_AXIS")
    node("NodeGroupOutput", node("GeometryNodeSetPosition", node("NodeGroupInput"), None, turned, lift))
    return group


def build() -> list[Any]:
    bpy.ops.object.text_add()
    text: Any = bpy.context.object
    text.data.body, text.data.align_x, text.data.space_character = "Making waves", "CENTER", 1.1
    text.data.materials.append(studio.material(studio.BLUE))
    options: dict[str, Any] = {"thickness": 0.12, "bevel": 0.02, "offset": 0.015}
    (title,) = fill([text], split="LETTER", as_objects=False, live=True, hide_source=True, **options)
    modifier: Any = title.modifiers.new("Wave", "NODES")
    modifier.node_group = wave()
    scene: Any = bpy.context.scene
    scene.frame_end = FRAMES
    return [title]


if __name__ == "__main__":
    studio.run(build, tilt=VIEW["tilt"])
