"""The triangles of flat Regions, refined for `max_edge` and `min_angle`."""

from __future__ import annotations

from ..cdt import triangulate_regions
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from .faces.ngons import with_convex_cuts, with_cuts_constrained
from .faces.squaring import squared
from .options import MeshOptions
from .refine.angles import grade, refine_angles
from .refine.around import triangulate_around
from .refine.bisect import bisect_long_edges
from .refine.collar import with_collar
from .refine.lattice import lattice
from .refine.points import insert_points, with_points_anchored
from .sizes import Sizes


def flat_mesh(regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions) -> TriMesh:
    """Returns triangles that fill the regions and have a vertex at each loose point.

    The regions' own edges must be short enough for the sizes.
    """
    if options.faces == "NGONS":
        return _for_ngons(regions, loose, sizes, options)
    min_angle, most = options.min_angle, options.most_refined_points
    if not sizes:
        mesh = triangulate_regions(regions, options.quality == "DELAUNAY" or bool(min_angle or loose))
        mesh = insert_points(mesh, loose)
        return refine_angles(mesh, min_angle, None, most) if min_angle else mesh
    mesh = insert_points(triangulate_around(regions, lattice(regions, loose, sizes)), loose)
    mesh = bisect_long_edges(grade(with_collar(mesh, sizes), sizes, most) if sizes.squares else mesh, sizes)
    if min_angle:
        mesh = bisect_long_edges(refine_angles(mesh, min_angle, sizes, most), sizes)
    return bisect_long_edges(squared(mesh, loose, sizes.longest, min_angle), sizes) if sizes.squares else mesh


def _for_ngons(regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions) -> TriMesh:
    """Returns triangles with every vertex on a constrained edge, since an n-gon has no inner vertices."""
    mesh = triangulate_regions(regions, options.quality == "DELAUNAY" or bool(sizes or loose))
    if loose:
        mesh = with_points_anchored(insert_points(mesh, loose))
    if options.crease:
        mesh = with_convex_cuts(mesh)
    return bisect_long_edges(with_cuts_constrained(mesh), sizes, only_constrained=True) if sizes else mesh
