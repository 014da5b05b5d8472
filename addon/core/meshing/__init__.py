"""The meshing stage: Regions into triangles as fine as the options ask, and triangles into faces.

`sizes` turns `max_edge` into lengths. `flat` triangulates level regions, with points from `refine`. `sloped`
does so for what is level round a bevel, and cuts its bands along their `edge_rings`. Once the triangles are
lifted, `faces` merges them. `all_quads` has a route of its own: it makes a coarse mesh and divides that.
"""

from __future__ import annotations

from ..model.caps import Bands, Caps, Triangles
from ..model.labels import Labels
from ..model.regions import Regions
from ..model.vertices import Vertices
from .all_quads import in_quads, in_quads_alone
from .faces import faces_of
from .flat import flat_mesh
from .options import MeshOptions
from .refine.divide import divide_edges
from .sizes import sizes_of
from .sloped import sloped_meshes

__all__ = ["MeshOptions", "in_quads", "in_quads_alone", "triangulated", "with_faces"]


def triangulated(
    regions: Regions, edges: Regions | Bands, loose: Vertices, labels: Labels, options: MeshOptions
) -> Triangles:
    """Returns triangles on the regions that have a height field's edges, and a vertex at each loose point."""
    sizes = sizes_of(regions, labels, options) if options.max_edge else None
    if isinstance(edges, Bands):
        return sloped_meshes(edges, regions, loose, sizes and sizes.on_slopes(), options)
    front = flat_mesh(divide_edges(edges, sizes) if sizes else edges, loose, sizes, options)
    return Triangles(front, wall_rise=sizes.rise if sizes else None)


def with_faces(caps: Caps, triangles: Triangles, kind: str) -> Caps:
    """Returns the lifted caps with faces of this kind, and with any triangles of the back's own."""
    front, back, along = caps.front._replace(faces=faces_of(caps.front, kind)), caps.back, caps.along
    if back is not None and triangles.back is not None:
        back, along = back._replace(mesh=triangles.back), triangles.along
    if back is not None:
        back = back._replace(faces=front.faces if along is None else faces_of(back, kind))
    return caps._replace(front=front, back=back, along=along, wall_rise=triangles.wall_rise)
