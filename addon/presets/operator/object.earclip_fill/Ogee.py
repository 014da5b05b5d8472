from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.1
op.bevel = 0.035
op.bevel_height = 0.03
op.bevel_profile = "CUSTOM"
op.bevel_points = (
    "0,0 0.117,0.013 0.228,0.051 0.326,0.113 0.407,0.195 0.466,0.292 0.5,0.4 0.534,0.508 0.593,0.605 "
    "0.674,0.687 0.772,0.749 0.883,0.787 1,0.8 1,1"
)
