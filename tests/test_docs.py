"""The manual's Python samples run, and its links lead somewhere."""

import re

import pytest

from addon.core.model.options import OPTION_SPECS
from addon.formats.settings import SETTING_SPECS
from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INSTALL = """
import sys, bpy
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
"""
# The samples rightly leave the add-on registered, which Blender 4 does not survive at exit.
LEAVE = "\nimport os, sys\nprint('reached the end', flush=True)\nos._exit(0)"


def samples(page, for_extension):
    blocks = re.findall(
        r"^```py(?:thon)?\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )
    return "\n".join(block for block in blocks if ("from bl_ext" in block) == for_extension)


def pages_with_samples(for_extension):
    return [pytest.param(page, id=page.name) for page in PAGES if samples(page, for_extension)]


@pytest.mark.parametrize("page", pages_with_samples(for_extension=False))
def test_a_pages_samples_run_in_order(page, run_script):
    assert "reached the end" in run_script("-c", samples(page, for_extension=False) + LEAVE)


@pytest.mark.parametrize("page", pages_with_samples(for_extension=True))
def test_the_samples_for_the_extension_run(page, run_script, extension_zip):
    script = INSTALL + samples(page, for_extension=True) + LEAVE
    assert "reached the end" in run_script("-c", script, extension_zip)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_to_sections_lead_to_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


@pytest.mark.parametrize("spec", SETTING_SPECS, ids=lambda spec: spec.name)
def test_the_reference_has_each_import_setting(spec):
    assert f"`{spec.name}`" in (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("spec", OPTION_SPECS, ids=lambda spec: spec.name)
def test_the_reference_has_each_option_and_choice(spec):
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    (row,) = [line for line in reference.splitlines() if line.startswith(f"| `{spec.name}` |")]
    assert all(f'"{choice.value}"' in row for choice in spec.choices)
