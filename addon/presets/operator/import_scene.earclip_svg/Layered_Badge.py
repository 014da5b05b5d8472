from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.parts = "COLOR"
op.step = 0.015
op.thickness = 0.05
