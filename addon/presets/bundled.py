"""The presets that come with Earclip, in the order of the menu. Their lengths are for an outline 1 across."""

from __future__ import annotations

from typing import Any

from .preset import Preset

_OGEE = (
    "0,0 0.117,0.013 0.228,0.051 0.326,0.113 0.407,0.195 0.466,0.292 0.5,0.4 0.534,0.508 0.593,0.605 "
    "0.674,0.687 0.772,0.749 0.883,0.787 1,0.8 1,1"
)
_RIM = "0,0.85 0.15,1 0.65,1 0.8,0.85 0.8,0"
_FRAME = (
    "0,0.76 0.009,0.852 0.035,0.93 0.074,0.982 0.12,1 0.166,0.982 0.205,0.93 0.231,0.852 0.24,0.76 "
    "0.3,0.76 0.361,0.752 0.418,0.727 0.47,0.686 0.512,0.633 0.542,0.57 0.56,0.5 0.578,0.43 0.608,0.367 "
    "0.65,0.314 0.702,0.273 0.759,0.248 0.82,0.24 0.86,0.24 0.869,0.305 0.895,0.353 0.93,0.37 0.965,0.353 "
    "0.991,0.305 1,0.24 1,0"
)


def _preset(*, in_metres: bool = False, **values: Any) -> Preset:
    return Preset(values, in_metres=in_metres)


def _drawn(points: str, **values: Any) -> Preset:
    return _preset(bevel_points=points, bevel_profile="CUSTOM", **values)


FOR_TARGETS = {
    "Emboss": _preset(thickness=0.03, merge=True),
    "Engrave": _preset(thickness=0.02, relief="ENGRAVE"),
    "Inlay": _preset(thickness=0.02, relief="INLAY"),
    "Decal": _preset(thickness=0.0),
}
FOR_FILES = {  # each is offered for the formats that have its settings
    "Layered Badge": _preset(parts="COLOR", step=0.015, thickness=0.05),
    "Stamp": _preset(mirror=True, thickness=0.04, base=0.1, base_margin=0.05, base_shape="RECTANGLE"),
    "Town": _preset(
        in_metres=True,
        where="building?, building:part?",
        height_from="height, building:levels*3",
        base_from="min_height, building:min_level*3",
        thickness=6.0,
        roof_pitch=40.0,
        part_materials=True,
    ),
    "Roads": _preset(in_metres=True, where="highway?", line_width=6.0, join="ROUND", thickness=0.2),
    "Cardboard Cut-out": _preset(max_points=150, offset=0.03, join="ROUND", thickness=0.04),
}
FOR_CAPS = {
    "N-gon Caps": _preset(faces="NGONS"),
    "Quad Caps": _preset(faces="ALL_QUADS"),
}
GENERAL = {
    "Bevelled Title": _preset(thickness=0.15, bevel=0.025),
    "Chiselled Letters": _preset(thickness=0.05, roof_pitch=45.0),
    "Balloon": _preset(inflate=1.0, both_sides=True),
    "Puffy Sticker": _preset(thickness=0.01, inflate=0.4),
    "Solid Sign": _preset(faces="NGONS", thickness=0.1),
    "Ogee": _drawn(_OGEE, thickness=0.1, bevel=0.035, bevel_height=0.03),
    "Raised Rim": _drawn(_RIM, thickness=0.08, bevel=0.025),
    "Picture Frame": _drawn(_FRAME, thickness=0.085, bevel=0.12, bevel_height=0.065, part_materials=True),
    "On a Backing": _preset(thickness=0.03, base=0.04, base_margin=0.04, join="ROUND"),
    "Keychain Plate": _preset(thickness=0.04, base=0.07, base_margin=0.12, join="ROUND", eyelet=0.14),
    "Engraved Plate": _preset(
        thickness=0.02, base=0.06, base_margin=0.1, base_shape="RECTANGLE", relief="ENGRAVE"
    ),
    "QR Code": _preset(thickness=0.015, base=0.04, base_margin=0.15, base_shape="RECTANGLE"),
    "Cookie Cutter": _preset(
        fill_holes=True,
        stroke=0.07,
        join="ROUND",
        thickness=0.2,
        bevel=0.028,
        bevel_height=0.175,
        bevel_profile="COVE",
    ),
    "Walls": _preset(in_metres=True, stroke=0.2, thickness=2.5, uv="WORLD"),
    "Outlined Walls": _preset(in_metres=True, thickness=2.5, uv="WORLD"),
    "Cloth": _preset(max_edge=0.05, min_angle=25.0, keep_lines=True, uv="WORLD"),
    "Flat Triangles": _preset(faces="TRIANGLES"),
}
BUNDLED = FOR_TARGETS | FOR_FILES | FOR_CAPS | GENERAL
