from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.max_edge = 0.05
op.min_angle = 25.0
op.keep_lines = True
op.uv = "WORLD"
