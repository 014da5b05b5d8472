"""The heights stage."""
