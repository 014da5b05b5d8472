from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.08
op.bevel = 0.025
op.bevel_profile = "CUSTOM"
op.bevel_points = "0,0.85 0.15,1 0.65,1 0.8,0.85 0.8,0"
