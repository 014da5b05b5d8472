from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.max_points = 150
op.offset = 0.03
op.join = "ROUND"
op.thickness = 0.04
