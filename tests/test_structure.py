"""Which folder may import which."""

import ast
import sys

from tests.processes import ROOT

ADDON = ROOT / "addon"

# A name may import only from the rows below its own, so there is no cycle and nothing imports ui/.
LAYERS = [
    {"__init__", "__main__"},
    {"ui", "cli", "api"},
    {"caps", "combining", "importing"},
    {"filling"},
    {"live"},
    {"sources"},
    {"scene"},
    {"formats"},
    {"core"},
]
CORE_LAYERS = [
    {"__init__"},
    {"api", "measures"},
    {"pipeline"},
    {"meshing"},
    {"batching", "join", "planes", "reshape", "refine", "marks", "bevel", "faces", "finish"},
    {"arrangement", "cdt"},
    {"search"},
    {"model"},
    {"base"},
]
READERS = {"svg", "dxf", "geojson", "png"}


def imports():
    """Each import in the add-on: its module, and what it imports, as paths. Ours begin with "addon"."""
    for file in ADDON.rglob("*.py"):
        module = file.relative_to(ROOT).with_suffix("").parts
        if module[1] == "presets":
            continue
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


def test_no_stage_imports_another_so_the_pipeline_alone_orders_them():
    assert upward_imports(("addon", "core"), CORE_LAYERS) == []


def test_the_core_has_at_most_six_loose_files():
    assert len(list((ADDON / "core").glob("*.py"))) <= 6


def test_the_core_imports_only_numpy_and_the_standard_library():
    outside = {
        imported[0] for module, imported in imports() if module[1] == "core" and imported[:2] != module[:2]
    }
    assert outside - sys.stdlib_module_names == {"numpy"}


def test_readers_need_neither_blender_nor_each_other():
    for module, imported in imports():
        if module[1] == "formats":
            assert imported[0] not in {"bpy", "bmesh", "mathutils"}, module
            if module[2] in READERS and imported[:2] == module[:2]:
                assert imported[2] not in READERS - {module[2]}, module


def test_nothing_but_the_core_triangulates():
    for module, imported in imports():
        assert imported[0] not in {"shapely", "scipy", "triangle", "mapbox_earcut"}, module
        assert imported[:2] != ("mathutils", "geometry"), module
