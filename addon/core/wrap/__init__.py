"""The wrapping stage: a flat mesh onto the surface of a target.

`onto` has its two halves. First `frame` lays a figure flat. From the `landing` point, a `chart` lays the
target's `surface` out under it, by `unfold`, `around` or `project`. `overhang` cuts off what hangs over, and
`footprint` finds what the rest covers. The other stages then build the mesh on a plane.

Then `follow` or `loop_cuts` splits its `faces`, `bend` maps them to space, and `deliver` maps the result
into the outline's space. To `merge` it with the target, `hole` cuts that open along its rim, `collisions`
checks it, and `assemble` joins the two.
"""

from .onto import charted, flat_faces, wrapped
from .options import WrapOptions

__all__ = ["WrapOptions", "charted", "flat_faces", "wrapped"]
