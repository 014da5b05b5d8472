"""Earclip: fill planar outlines with clean meshes."""
