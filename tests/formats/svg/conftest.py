import pytest

from tests.formats.svg.drawings import write_svg


@pytest.fixture
def svg(tmp_path):
    """Writes a file from a body and, if given, the root's attributes."""
    return lambda *parts: write_svg(tmp_path / "a.svg", *parts)
