"""Rings into patches, each with the plane that it lies on."""
