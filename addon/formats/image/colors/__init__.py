"""The flat colours of a picture, and which of them each pixel shows."""
