"""The file formats that can be written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from ..formats.model import Model

Writer = Callable[[Path, Sequence[Model], float], None]
"""Writes models into one file, given the metres in one of their units. `OSError` says why it cannot."""

# For each extension, the module here that has its `write`, or None where Blender's exporter writes it.
WRITERS = {
    "glb": None,  # the first is the default
    "fbx": None,
    "obj": None,
    "stl": "stl",
    "3mf": "three_mf",
    "blend": None,
}


def writer_for(extension: str, by_blender: Writer) -> Writer:
    """Returns the writer of a format, which is `by_blender` if it has none of its own."""
    module = WRITERS[extension]
    return import_module(f".{module}", __package__).write if module else by_blender
