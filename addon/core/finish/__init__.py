"""From a triangle mesh and its faces to the finished mesh of each shape: UVs, and a sheet or a solid."""
