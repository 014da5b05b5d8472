"""The table of writers, and the STL writer, which takes a model and needs no scene."""

import numpy as np
import pytest

from addon.core.model.options import Options
from addon.core.model.outline import Outline
from addon.core.pipeline import fill_outlines
from addon.formats.model import Model, ModelObject, lay_out
from addon.writers import stl, three_mf
from addon.writers.table import WRITERS, writer_for
from tests.core.meshes import SQUARE
from tests.processes import ROOT, run_python
from tests.writers.test_exports import ROOFS, SOLIDS, pixels, read_solid, volume


def model_of(rings, **options):
    outline = Outline(np.concatenate(rings, dtype=np.float32), np.cumsum([0, *map(len, rings)]))
    (fill,) = fill_outlines([outline], Options(**options))
    return Model([ModelObject(fill, [])], name="code")


def written(models, folder):
    stl.write(folder / "a.stl", models, 1.0)
    return read_solid(folder / "a.stl")


def test_blender_writes_the_formats_that_have_no_writer():
    writers = {extension: writer_for(extension, print) for extension in WRITERS}
    assert writers == {
        "glb": print,
        "fbx": print,
        "obj": print,
        "stl": stl.write,
        "3mf": three_mf.write,
        "blend": print,
    }


def test_the_writers_load_without_blender():
    script = "import sys, addon.writers.table as t; t.writer_for('stl', print); print('bpy' in sys.modules)"
    assert run_python("-c", script, folder=ROOT).strip() == "False"


@pytest.mark.parametrize("options", [*SOLIDS.values(), *ROOFS.values()], ids=[*SOLIDS, *ROOFS])
@pytest.mark.parametrize("faces", ["QUADS", "NGONS"])
def test_larger_faces_give_the_same_solid(faces, options, tmp_path):
    solids = [
        written([model_of(pixels(0), **options | {"faces": each})], tmp_path) for each in ("TRIANGLES", faces)
    ]
    assert volume(solids[1]) == pytest.approx(volume(solids[0]), rel=1e-3)


def test_drawings_are_laid_in_rows_and_maps_stay(tmp_path):
    models = [model_of([SQUARE], thickness=1) for _ in range(4)]
    models[1].map_origin = {"latitude": 1.0}
    lay_out(models)
    assert models.pop(1).objects[0].transform is None
    assert [model.objects[0].transform[:2, 3].tolist() for model in models] == [[0, 0], [1.25, 0], [0, -1.25]]
    corners = written(models, tmp_path)
    assert (volume(corners), np.ptp(corners, axis=(0, 1)).tolist()) == (pytest.approx(3), [2.25, 2.25, 1])
