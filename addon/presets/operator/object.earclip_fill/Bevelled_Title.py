from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.thickness = 0.15
op.bevel = 0.025
