"""The height field of a bevel or a roof that has a bare plate round it, which stays level at 0."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import Ints, dense_ids, where
from ...base.halfedges import following, half_edges_of
from ...base.keys import pack
from ...cdt import triangulate_regions
from ...model.caps import Bands, Caps, Slopes
from ...model.labels import PLATE, Labels, Support
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..options import HeightOptions
from .field import Bevel


class BevelOnPlate:
    """Holds the bevel of all that is not the bare plate, and triangles that cover the plate too."""

    def __init__(self, regions: Regions, labels: Labels, options: HeightOptions) -> None:
        left, right = (np.where(side == PLATE, EMPTY, side) for side in (regions.left, regions.right))
        # The plate's thickness must not count as that of a terrace, so its row takes the next one's.
        thickness = labels.thickness[np.arange(len(labels.thickness)) + (labels.support == Support.IS_PLATE)]
        relief = replace(regions, left=left, right=right).filled()
        self._bevel = bevel = Bevel(relief, labels._replace(thickness=thickness), options)
        bands, mesh = bevel.edges, _with_bare_plate(bevel.edges.mesh, regions)
        if mesh is None:  # several times slower, and rare
            mesh = triangulate_regions(bevel.overlaid(regions))
            bands = bevel.bands(mesh.take(where(mesh.labels != PLATE)))
        self._relief, is_relief = bands.mesh, mesh.labels != PLATE
        is_slope, on_contour = np.zeros_like(is_relief), np.zeros(len(mesh.corners), np.bool_)
        is_slope[is_relief], on_contour[is_relief.repeat(3)] = bands.is_slope, bands.on_contour
        self.edges = Bands(mesh, is_slope, on_contour, has_flat_back=False)

    def lift(self, mesh: TriMesh) -> Caps:
        triangles, count = where(mesh.labels != PLATE), len(mesh.labels)
        lifted = self._bevel.lift(self._relief if mesh is self.edges.mesh else mesh.take(triangles))
        front, corners = lifted.front, half_edges_of(triangles)
        assert front.heights is not None and front.slopes is not None
        heights, slopes = np.zeros(3 * count), Slopes.level(count)
        for whole, own in zip((heights, *slopes), (front.heights, *front.slopes), strict=True):
            whole[triangles if len(whole) == count else corners] = own
        return lifted._replace(front=front._replace(mesh=mesh, heights=heights, slopes=slopes))


def _with_bare_plate(relief: TriMesh, regions: Regions) -> TriMesh | None:
    """Returns the relief's triangles, in their order, with those of the bare plate fitted round them.

    It is None if the two would not fit, as when the bevel has split a rim that has no bare plate beyond it.
    """
    rims = where(relief.neighbours() < 0)
    edges = where(regions.right == EMPTY)
    ends = np.append(relief.corners[rims], relief.corners[following(rims)])
    given = regions.vertices.take(np.append(regions.tails[edges], regions.heads[edges]))
    place, sample = _places(both := relief.vertices.take(ends).extended(given))
    (tails, heads), (given_tails, given_heads) = (
        each.reshape(2, -1) for each in np.split(place, [len(ends)])
    )
    is_plates = regions.left[edges] == PLATE
    outer = pack(given_tails, given_heads)[~is_plates]
    inner = where(~np.isin(pack(tails, heads), outer))
    if len(rims) - len(inner) != len(outer):
        return None
    if not len(inner):
        return None if is_plates.any() else relief

    # Each place keeps the relief's vertex, if it has one there.
    vertex = np.full(len(sample), -1)
    vertex[place[: len(ends)]] = ends
    added = where(vertex < 0)
    vertex[added] = len(relief.vertices) + np.arange(len(added))
    vertices = relief.vertices.extended(both.take(sample[added]))
    tails, heads = (
        np.append(heads[inner], given_tails[is_plates]),
        np.append(tails[inner], given_heads[is_plates]),
    )
    sides = np.append(~relief.twin[rims[inner]] ^ 1, relief.new_sides(int(is_plates.sum())))
    order = both.patch[sample[tails]].argsort(kind="stable")
    places = replace(both.take(sample), source=vertex)  # which leads back from the plate's triangles
    labels = np.full((2, len(order)), [[PLATE], [EMPTY]])
    bare = triangulate_regions(Regions.of(places, tails[order], heads[order], *labels))
    twin, on_edge = bare.twin + len(relief.twin), where(bare.twin < 0)
    twin[on_edge] = ~sides[order[~bare.twin[on_edge] >> 1]]
    corners = np.append(relief.corners, bare.vertices.source[bare.corners])
    whole = TriMesh(vertices, corners, np.append(relief.twin, twin), np.append(relief.labels, bare.labels))
    return whole.sorted_by_patch()


def _places(vertices: Vertices) -> tuple[Ints, Ints]:
    """Returns a number for each vertex that is equal for those in one place, and one vertex of each."""
    column = dense_ids(pack(vertices.patch, dense_ids(vertices.xy.real)[0]))[0]
    return dense_ids(pack(column, dense_ids(vertices.xy.imag)[0]))
