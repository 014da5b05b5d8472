"""Models into files, without Blender."""
