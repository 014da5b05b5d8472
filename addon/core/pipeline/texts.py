"""The fast path for a text with slopes or a cushion: each distinct glyph is built once, and copied."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.arrays import changes, where
from ..base.cache import active_cache, cached, key_of
from ..base.progress import Progress
from ..batching import checked_counts
from ..finish import uv_frames
from ..glyphs import Glyph, Original, copied, glyph_figure, is_level_text, original_of, typeset
from ..heights import HeightOptions, with_thicknesses
from ..model.errors import OutlineError
from ..model.figure import Figure
from ..model.memory import has_room_for_cushions
from ..model.options import Options
from .batch import ObjectMeshes
from .objects import built_meshes, object_meshes


def with_texts_as_glyphs(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the meshes of a reshaped figure, with its texts made of copies of their glyphs."""
    # With these options the glyphs share a plate, a size of face or a budget, so none can be built alone.
    is_shared = options.base or options.has_target or options.min_angle or options.faces == "ALL_QUADS"
    is_shaped = options.makes_solid and (options.has_slopes or options.inflate)  # a draft needs a thickness
    if is_shared or not is_shaped:
        return object_meshes(figure, options, progress)
    regions, is_text = figure.regions, is_level_text(figure)
    shape = figure.planes.shape[regions.vertices.patch[regions.tails]]
    if options.inflate:
        is_text &= has_room_for_cushions(np.bincount(shape, minlength=len(figure)))
    if is_text[shape].any():
        checked_counts(regions, with_thicknesses(figure.labels, options.read(HeightOptions)), options)
        texts = (
            figure if is_text[shape].all() else replace(figure, regions=regions.take(where(is_text[shape])))
        )
        with suppress(OutlineError):  # the plain route raises it again, with the text's own coordinates
            meshes = _text_meshes(texts, options, progress)
            if len(others := where(~is_text[shape])):
                meshes |= object_meshes(replace(figure, regions=regions.take(others)), options, progress)
            return dict(sorted(meshes.items()))
    return object_meshes(figure, options, progress)


def _text_meshes(figure: Figure, options: Options, progress: Progress) -> ObjectMeshes:
    """Returns the mesh of each shape of a figure, all of whose regions belong to level texts."""
    text, planes = cached(typeset, figure.regions, figure.labels), figure.planes
    originals = _originals(text.glyphs, options, progress)
    patch, frames = planes.shape.searchsorted(text.shape), uv_frames(figure.regions.vertices, options.uv)
    moves = planes.project(text.shifts, patch) - (frames.origin[patch] if frames else 0)
    firsts, meshes = where(changes(patch)).tolist(), {}
    for first, end in zip(firsts, [*firsts[1:], len(patch)], strict=True):
        own, at = slice(first, end), patch[first]
        texture = (frames.scale.item(at), frames.width.item(at)) if frames else (1.0, 0.0)
        meshes[text.shape.item(first), 0] = copied(text, own, originals, moves[own], *texture)
    return meshes


def _originals(glyphs: list[Glyph], options: Options, progress: Progress) -> list[Original]:
    """Returns the mesh of each glyph. Those that are not cached are built in one batch.

    They are built with world UVs, since fitted ones depend on the whole text.
    """
    cache, of_options, fits = active_cache(), key_of(options) or b"", options.uv == "FIT"
    originals = [cache.get(each.key + of_options) for each in glyphs]
    if missing := [index for index, each in enumerate(originals) if each is None]:
        figure, whole = cached(glyph_figure, [glyphs[index] for index in missing])
        meshes = built_meshes(figure, whole, replace(options, uv="WORLD") if fits else options, progress)
        for shape, index in enumerate(missing):
            glyph = glyphs[index]
            originals[index] = original_of(glyph, meshes[shape, 0], glyph.text_width if fits else 1.0)
            cache.put(glyph.key + of_options, originals[index])
    return originals
