"""Steiner points, for a mesh that is finer than its outline.

For `max_edge`, `divide` splits the Regions' edges evenly, `lattice` lays even triangles inside, `band`
joins them to the rims, and `bisect` halves the edges that are still long. For `min_angle`, `angles`
refines a `steiner` mesh. For `keep_lines`, `lines` and `points` lay in what is to be kept.
"""
