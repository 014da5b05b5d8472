"""Keeps ezdxf away from the user's files."""

from __future__ import annotations

import os
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

_NO_FONTS = '{"version": 2, "font-faces": []}'  # no text is read


def import_ezdxf() -> None:
    """Imports ezdxf with a temporary folder as its home and as the current folder.

    On import it reads `ezdxf.ini` from both. Unless it finds a list of fonts, it also scans the system for
    them and writes that list.
    """
    before = {name: os.environ.get(name) for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME")}
    with TemporaryDirectory() as folder, chdir(folder):
        Path("ezdxf").mkdir()
        Path("ezdxf", "font_manager_cache.json").write_text(_NO_FONTS)
        os.environ.update(dict.fromkeys(before, folder))
        try:
            import_module("ezdxf")
        finally:
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value
