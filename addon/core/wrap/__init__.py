"""The wrapping stage: a flat mesh onto the surface of a target.

`frame` lays a figure flat. A `chart` lays the target's `surface` out under it, by `unfold`, `around` or
`project`, and `overhang` cuts off what hangs over. The other stages then build the mesh as ever. `follow`
or `loop_cuts` splits its faces, as `pieces`, and `bend` maps them to space. To `merge` them with the target,
`hole` cuts that open along their rim.
"""

from .onto import charted, flat_faces, wrapped
from .options import WrapOptions

__all__ = ["WrapOptions", "charted", "flat_faces", "wrapped"]
