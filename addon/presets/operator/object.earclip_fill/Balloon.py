from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.inflate = 1.0
op.both_sides = True
