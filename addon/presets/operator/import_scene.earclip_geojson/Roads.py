from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.where = "highway?"
op.line_width = 6.0
op.join = "ROUND"
op.thickness = 0.2
