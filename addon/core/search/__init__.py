"""Spatial search: pairs of edges that may meet, and the edges above and below a point."""
