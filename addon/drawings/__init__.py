"""Drawings into models."""
