"""Points along borders into lines and curves with sharp corners, which `curves.py` gives."""
