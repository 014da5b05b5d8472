from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.faces, op.thickness, op.max_edge, op.uv = "TRIANGLES", 0.0, 0.0, "FIT"
