from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.offset = 0.15
op.fill_holes = True
op.join = "ROUND"
op.thickness = 0.1
