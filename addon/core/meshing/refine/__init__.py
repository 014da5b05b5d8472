"""Steiner points, for a mesh that is finer than its outline.

For `max_edge`, `divide` splits the edges, `lattice` lays even triangles inside, `around` fills the margin
between the two, and `bisect` halves what is still long. Quads also get a `collar`. For `min_angle`, `angles`
refines. It, the collar and the loose `points` insert into a `steiner` mesh, by opening `cavities`.
"""
