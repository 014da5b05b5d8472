"""Imports that stay editable: objects that keep the bytes of their file, and are rebuilt from those.

    create     makes a live import
    reading    reads its file, then and on Reload. Nothing else here opens one
    aligning   how a reloaded drawing lies to the one before it
    stored     bytes that a .blend file holds once, however many objects use them
    paths      where the file is, as the .blend file is saved elsewhere or moved
    sharing    which objects are the parts of one import, and the settings that they have in common
    recipes    what a part is to be built from at this frame
    models     an import's bytes and settings into a model, with each file parsed once
    rebuild    models into meshes
    parts      which object shows which part of a model, by `matching` those of the model before
    changes    what the user has changed in a part's object, which is then never deleted
    paints     the Blender material for each of a file's colours, with the user's changes to it
    materials  what the user has changed in such a material, and giving it another colour

Every part has all the settings, so none needs another: any may be deleted, or appended to another file.
"""
