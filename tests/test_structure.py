"""Which folder may import which."""

import ast
import sys
from pathlib import Path

from tests.processes import ROOT, run_python

ADDON = ROOT / "addon"

# A name may import only from the rows below its own, so there is no cycle and nothing imports ui/.
LAYERS = [
    {"__init__", "__main__"},
    {"ui", "cli", "api"},
    {"caps"},
    {"filling"},
    {"live"},
    {"pieces"},
    {"sources"},
    {"scene", "drawings", "writers", "presets"},
    {"formats"},
    {"core"},
]
STAGES = {"join", "planes", "reshape", "glyphs", "heights", "meshing", "inflate", "finish", "wrap"}
CORE_LAYERS = [
    {"__init__"},
    {"api", "measures"},
    {"pipeline"},
    {"batching", *STAGES},
    {"polygons"},
    {"arrangement", "cdt", "skeleton", "pen"},
    {"search"},
    {"model"},
    {"base"},
]
READERS = {"svg", "dxf", "geojson", "image"}


def imports():
    """Each import in the add-on: its module, and what it imports, as paths. Ours begin with "addon"."""
    for file in ADDON.rglob("*.py"):
        module = file.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, tuple(alias.name.split("."))) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = (*(module[: -node.level] if node.level else ()), *(node.module or "").split("."))
                yield from ((module, (*filter(None, package), alias.name)) for alias in node.names)


def upward_imports(package, layers):
    depth, row = len(package), {name: row for row, names in enumerate(layers) for name in names}
    return [
        (module, imported)
        for module, imported in imports()
        if module[:depth] == imported[:depth] == package
        and module[depth] != imported[depth]
        and row[module[depth]] >= row[imported[depth]]
    ]


def test_folders_import_only_downward():
    assert upward_imports(("addon",), LAYERS) == []


def test_the_core_imports_only_downward():
    assert upward_imports(("addon", "core"), CORE_LAYERS) == []


def stage_of(path):
    return path[2] if path[:2] == ("addon", "core") and path[2:] and path[2] in STAGES else None


def test_only_the_pipeline_calls_a_stage():
    callers = {module for module, imported in imports() if stage_of(imported) not in (None, stage_of(module))}
    assert {module[:3] for module in callers} == {("addon", "core", "pipeline")}


def test_no_stage_is_given_all_the_options():
    assert [module for module, imported in imports() if stage_of(module) and imported[-1] == "Options"] == []


def test_nothing_starts_a_thread():
    for module, imported in imports():
        assert imported[0] not in {"concurrent", "multiprocessing", "_thread"}, module
        assert imported[0] != "threading" or module[1] != "core", module


def test_the_tests_follow_the_folders_of_the_source():
    tested = {file.parent.relative_to(ROOT / "tests") for file in (ROOT / "tests").rglob("test_*.py")}
    assert [folder for folder in tested if not (ADDON / folder).is_dir()] == []
    assert {Path("core", stage) for stage in STAGES} <= tested


def test_the_tests_of_the_core_run_without_blender(tmp_path):
    (tmp_path / "bpy.py").write_text("raise ImportError('no Blender here')")
    some = "courtyard or qr_code_is_manifold"  # every file is imported, and a few tests are run
    assert "passed" in run_python("-m", "pytest", "tests/core", "-k", some, folder=ROOT, PYTHONPATH=tmp_path)


def test_the_core_has_at_most_six_loose_files():
    assert len(list((ADDON / "core").glob("*.py"))) <= 6


def test_the_core_imports_only_numpy_and_the_standard_library():
    outside = {
        imported[0] for module, imported in imports() if module[1] == "core" and imported[:2] != module[:2]
    }
    assert outside - sys.stdlib_module_names == {"numpy"}


def test_readers_drawings_and_writers_need_no_blender_and_no_reader_another():
    for module, imported in imports():
        if module[1] in {"formats", "drawings", "writers"}:
            assert imported[0] not in {"bpy", "bmesh", "mathutils"}, module
            if module[2] in READERS and imported[:2] == module[:2]:
                assert imported[2] not in READERS - {module[2]}, module


def test_nothing_but_the_core_triangulates():
    for module, imported in imports():
        assert imported[0] not in {"shapely", "scipy", "triangle", "mapbox_earcut"}, module
        assert imported[:2] != ("mathutils", "geometry"), module
