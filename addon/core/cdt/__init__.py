"""The constrained Delaunay triangulation (CDT) of Regions.

Flipping from a careless start to Delaunay can take a quadratic number of flips. So `coarsen` thins the
outline out first, `mountains` clips what remains, and `restore` brings the corners back round by round, each
needing only a few flips nearby. `triangulate` runs these in order.
"""

from .triangulate import triangulate_regions

__all__ = ["triangulate_regions"]
