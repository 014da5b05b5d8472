"""Cut-outs: the visible pixels of an image, enclosed by rings of few points."""
