from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.08
op.bevel = 0.02
op.bevel_profile = "CUSTOM"
op.bevel_points = "0,1 1,1 1,0"
