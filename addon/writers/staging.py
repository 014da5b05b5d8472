"""Replaces files whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .names import printable


@contextmanager
def staged(outputs: Sequence[Path]) -> Iterator[list[Path]]:
    """Yields a path to write for each output of one folder. If the block ends well, the files move there.

    So does whatever else was written beside them, such as the .mtl of an .obj.
    """
    if any(output.is_dir() for output in outputs):
        raise OSError("a folder has that name")
    folder = outputs[0].parent
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".earclip-", dir=folder) as scratch:
        paths = [Path(scratch, _plain(output)).absolute() for output in outputs]
        yield paths
        for companion in set(paths[0].parent.iterdir()).difference(paths):
            companion.replace(folder / companion.name)
        for path, output in zip(paths, outputs, strict=True):
            path.replace(output)


def _plain(output: Path) -> str:
    """Returns a name that Blender's exporters can take. To them a backslash is the end of a folder."""
    return printable(output.stem).replace("\\", "?") + output.suffix.lower()
