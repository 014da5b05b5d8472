"""Models as Blender's data, and what they need to know of the scene. Start at `model`.

Meshes     mesh, attributes, normals, marks, copies
Objects    objects, hierarchy, names. `selection` reads them back, for an export
Materials  materials, cutouts, images
Targets    target, target_layers, merging, inheriting, sides
Interface  properties, profile_widget, profile_updates, progress, units
"""
