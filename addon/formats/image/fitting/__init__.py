"""Fits lines and curves with sharp corners to the points along borders. `curves.py` is the entry."""
