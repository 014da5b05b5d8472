from typing import Any

import bpy

op: Any = bpy.context.active_operator
op.where = "building?, building:part?"
op.height_from = "height, building:levels*3"
op.base_from = "min_height, building:min_level*3"
op.thickness = 6.0
op.roof_pitch = 40.0
op.part_materials = True
