from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.height_from = "height"
op.thickness = 6.0
op.roof_pitch = 40.0
op.part_materials = True
