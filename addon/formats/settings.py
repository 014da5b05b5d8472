"""The import settings. Each is defined once, and is a flag of the command and a property of the importers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from ..core.model.option_specs import Choice, Kind, OptionSpec, Value
from .colors import Color, parse_color
from .drawing import MapOrigin, Pixels
from .geojson.syntax import parse_condition, parse_height_sources, parse_place
from .image.limits import FEWEST_POINTS, MOST_POINTS, SPRITE_POINTS
from .placement import BOUNDS, DEFAULT_SIZE, LARGEST_SIZE, ORIGINS, SMALLEST_SIZE, Placement
from .units import INPUT_UNITS, METRES

STROKES = (
    Choice("DRAW", "Draw", "Each is a band, as a browser draws it"),
    Choice("SKIP", "Skip", "They are left out"),
    Choice("CUT", "Cut", "Take them as a laser cutter does, and fill what they enclose"),
)

PARTS = (
    Choice("ONE", "One", "One object for the file"),
    Choice("COLOR", "By Color", "An object per color"),
    Choice("LAYER", "By Layer", "An object per layer or top group"),
    Choice("SHAPE", "By Shape", "An object per shape or feature"),
)


def _setting(kind: Kind, default: Value, label: str, description: str, **more: Any) -> Any:
    return field(default=default, metadata={"kind": kind, "label": label, "description": description} | more)


def _has_colors(values: Any) -> bool:
    """Returns whether a file gives colours, which a picture does only if they are traced."""
    return hasattr(values, "strokes") or values.colors > 0


@dataclass(frozen=True, kw_only=True)
class ImportSettings:
    """Holds checked values. A setting that a line of `table.FORMATS` names is for those formats alone."""

    size: float = _setting(
        Kind.LENGTH,
        DEFAULT_SIZE,
        "Size",
        "The length of the longest side",
        low=SMALLEST_SIZE,
        high=LARGEST_SIZE,
        step=0.01,
        matters=lambda values: not values.keep_size,
    )
    keep_size: bool = _setting(Kind.SWITCH, False, "Keep Size", "Use the file's true size")
    input_unit: str = _setting(
        Kind.CHOICE,
        "AUTO",
        "Input Unit",
        "What the file's numbers stand for, whatever it says",
        choices=INPUT_UNITS,
        matters=lambda values: values.keep_size or getattr(values, "height_from", ""),
    )
    origin: str = _setting(
        Kind.CHOICE, "CENTER", "Origin", "The point that is put at the origin", choices=ORIGINS
    )
    bounds: str = _setting(Kind.CHOICE, "DRAWING", "Bounds", "What size and origin refer to", choices=BOUNDS)
    strokes: str = _setting(Kind.CHOICE, "DRAW", "Strokes", "What becomes of stroked lines", choices=STROKES)
    mirror: bool = _setting(Kind.SWITCH, False, "Mirror", "Swap left and right, as a stamp needs")
    layer: tuple[str, ...] = _setting(
        Kind.NAMES,
        (),
        "Layers",
        "Read only these layers, even if they are off or guides; * and ? match any text",
    )
    skip_layer: tuple[str, ...] = _setting(
        Kind.NAMES, (), "Skip Layers", "Leave out these layers; * and ? match any text"
    )
    where: tuple[str, ...] = _setting(
        Kind.NAMES, (), "Where", "Read only the features that have one of these: building, highway=service"
    )
    height_from: str = _setting(
        Kind.NAME,
        "",
        "Height From",
        "The properties that give a feature's top in metres, of which the first that it has counts: "
        "height,building:levels*3",
    )
    base_from: str = _setting(
        Kind.NAME,
        "",
        "Start From",
        "The properties that give the height at which a feature starts: min_height",
    )
    line_width: float = _setting(
        Kind.LENGTH,
        0.0,
        "Line Width",
        "Make bands this wide of a map's lines, and still fill its polygons",
        step=0.01,
    )
    map_origin: str = _setting(
        Kind.NAME, "", "Map Origin", "The place that is put at (0, 0): LON,LAT, or X,Y for a projected file"
    )

    parts: str = _setting(
        Kind.CHOICE, "ONE", "Parts", "What becomes an object, each closed if it is solid", choices=PARTS
    )
    step: float = _setting(
        Kind.LENGTH,
        0.0,
        "Step",
        "Make each color this much thicker than the one first painted before it",
        matters=_has_colors,
    )
    colors: int = _setting(
        Kind.COUNT,
        0,
        "Colors",
        "The most colors, such as a printer's four: traced from a picture, or left of a drawing by merging "
        "the nearest. 0 keeps all, and shows a picture as a texture",
        high=256,
        label_at_zero="Colors (All)",
        matters=lambda values: hasattr(values, "step") or values.parts == "COLOR",  # as a DXF has no others
    )
    cut_color: tuple[str, ...] = _setting(
        Kind.NAMES,
        (),
        "Cut Colors",
        "Paint these colors as empty, such as a white background: white, ffcc00",
        matters=_has_colors,
    )
    threshold: float = _setting(
        Kind.SHARE,
        0.0,
        "Threshold",
        "The shape is the pixels whose alpha or, without alpha, whose contrast with the background "
        "is above this, from 0 to 1; 0 is automatic",
        high=1.0,
    )
    max_points: int = _setting(
        Kind.COUNT,
        0,
        "Max Points",
        "The most points in an outline that covers the shape, or in the borders of its colors; "
        f"0 is {SPRITE_POINTS} for a flat sprite, and otherwise follows the shape",
        high=MOST_POINTS,
        label_at_zero="Points (Auto)",
    )

    def __post_init__(self) -> None:
        for spec in SETTING_SPECS:
            object.__setattr__(self, spec.name, spec.checked(getattr(self, spec.name)))
        self.cut_colors()
        parse_place(self.map_origin)
        for text in self.where:
            parse_condition(text)
        for name in ("height_from", "base_from"):
            parse_height_sources(getattr(self, name), name)
        if 0 < self.max_points < FEWEST_POINTS:
            raise ValueError(f"max_points must be {FEWEST_POINTS} or more, not {self.max_points}")

    def cut_colors(self) -> list[Color]:
        return [parse_color(text) for text in self.cut_color]

    @property
    def metres_per_input_unit(self) -> float | None:
        """Returns the length that one of the file's numbers stands for, or None if the file is to say."""
        return METRES.get(self.input_unit.lower())

    @property
    def placement(self) -> Placement:
        return Placement(None if self.keep_size else self.size, self.origin, self.bounds)


SETTING_SPECS = tuple(
    OptionSpec(name=setting.name, default=setting.default, **setting.metadata)  # type: ignore[arg-type]
    for setting in fields(ImportSettings)
)


@dataclass(frozen=True)
class Host:
    """Holds what a reader needs from the job and the scene that its drawing goes into."""

    metres_per_unit: float = 1.0
    map_origins: tuple[MapOrigin, ...] = ()  # of earlier maps, to line up with
    decode_image: Callable[[bytes], Pixels] | None = None  # Blender's decoder
    makes_solid: bool = False  # or a flat sheet, on which a picture's alpha can show
    strokes_lines: bool = False  # or fills what they enclose
