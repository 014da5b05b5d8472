from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.fill_holes = True
op.stroke = 0.07
op.join = "ROUND"
op.thickness = 0.2
op.bevel = 0.028
op.bevel_height = 0.175
op.bevel_profile = "COVE"
