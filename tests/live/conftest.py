import pytest

from addon.core import pipeline
from addon.live import rebuild


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that live meshes send through the core."""
    sizes = []
    fill_outlines = pipeline.fill_outlines

    def counting(outlines, *arguments):
        sizes.append(len(outlines))
        return fill_outlines(outlines, *arguments)

    monkeypatch.setattr(pipeline, "fill_outlines", counting)
    return sizes


@pytest.fixture
def rebuilds(monkeypatch):
    """The name of each object whose mesh is replaced."""
    names = []
    write = rebuild.write

    def noting(recipe, *arguments):
        names.append(recipe.obj.name)
        write(recipe, *arguments)

    monkeypatch.setattr(rebuild, "write", noting)
    return names


@pytest.fixture(autouse=True)
def no_handler_raises(capfd):
    """Blender prints a handler's exception and carries on."""
    yield
    assert "Traceback" not in capfd.readouterr().err
