"""Cut-outs: the shape of an image as rings, which `trace.py` gives."""
