"""Operators, menus and panels: thin, over the API."""
