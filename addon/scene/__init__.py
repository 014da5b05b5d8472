"""Writing to Blender: meshes, objects, materials and properties."""
