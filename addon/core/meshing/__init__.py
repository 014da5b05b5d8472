"""The meshing stage: Regions into triangles, as fine as the options ask."""
