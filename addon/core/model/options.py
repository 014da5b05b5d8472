"""The fill options: one name, meaning and default each, for every way of calling Earclip."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, TypeVar

from .limits import MAX_ISLAND_VERTICES, MAX_VERTICES
from .matters import has_walls, is_merged, is_on_target, is_solid, moves_sideways
from .option_specs import LARGEST_LENGTH, Choice, Group, Job, Kind, OptionSpec, Value
from .profile_points import EXAMPLE, points_of
from .wording import option_name

_Tuple = TypeVar("_Tuple", bound=tuple[Any, ...])


def _option(kind: Kind, group: Group, default: Value, label: str, description: str, **more: Any) -> Any:
    described = {"kind": kind, "group": group, "label": label, "description": description}
    return field(default=default, metadata=described | more)


def _solid_option(kind: Kind, default: Value, label: str, description: str, **more: Any) -> Any:
    """Returns an option of the Solid group, none of which applies to a cap in place."""
    return _option(kind, Group.SOLID, default, label, description, not_for=(Job.CAP,), **more)


def _base_option(kind: Kind, default: Value, label: str, description: str, **more: Any) -> Any:
    """Returns an option of the Base group, which matters only with a base unless it says otherwise."""
    more = {"matters": lambda values: values.base} | more
    return _option(kind, Group.BASE, default, label, description, not_for=(Job.CAP,), **more)


def _target_option(kind: Kind, default: Value, label: str, description: str, **more: Any) -> Any:
    """Returns an option of the Target group, which matters only for a result that lies on a target."""
    not_for = (Job.CAP, Job.POLYGON, Job.RADAR)
    return _option(kind, Group.TARGET, default, label, description, not_for=not_for, **more)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Holds checked option values. A bad value is a `ValueError`, an unknown name a `TypeError`."""

    # .blend files store a choice by its position, so new choices go last.
    fill_rule: str = _option(
        Kind.CHOICE,
        Group.OUTLINE,
        "AUTO",
        "Fill Rule",
        "Which parts of nested or overlapping rings are filled",
        choices=(
            Choice("AUTO", "Auto", "Non-zero for text, the source's own rule if it has one, else even-odd"),
            Choice("EVEN_ODD", "Even-Odd", "Each ring switches between filled and empty"),
            Choice("NONZERO", "Non-Zero", "Rings of one direction unite, and opposite ones cut holes"),
        ),
        not_for=(Job.RADAR,),
    )
    gap: float = _option(
        Kind.LENGTH,
        Group.OUTLINE,
        0.0,
        "Gap",
        "The widest gap between open ends that is closed; 0 is 0.1% of the outline's size",
        label_at_zero="Gap (Auto)",
        not_for=(Job.FILE, Job.POLYGON, Job.RADAR),
        matters=lambda values: getattr(values, "strokes", "CUT") == "CUT",  # an SVG file's only loose lines
    )
    simplify: float = _option(
        Kind.LENGTH,
        Group.OUTLINE,
        0.0,
        "Simplify",
        "Drop outline points that move the outline by less than this",
        not_for=(Job.CAP,),
    )
    offset: float = _option(
        Kind.LENGTH,
        Group.OUTLINE,
        0.0,
        "Offset",
        "Grow the filled area by this much, or shrink it if negative",
        low=-LARGEST_LENGTH,
        not_for=(Job.CAP,),
    )
    fill_holes: bool = _option(
        Kind.SWITCH,
        Group.OUTLINE,
        False,
        "Fill Holes",
        "Keep only the outer silhouette",
        not_for=(Job.CAP, Job.RADAR),
    )
    stroke: float = _option(
        Kind.LENGTH,
        Group.OUTLINE,
        0.0,
        "Stroke",
        "Make a band this wide along the lines, open or closed, in place of the fill; 0 is off",
        not_for=(Job.CAP,),
    )
    join: str = _option(
        Kind.CHOICE,
        Group.OUTLINE,
        "MITER",
        "Corners",
        "The shape of corners where the outline is moved sideways",
        choices=(
            Choice("MITER", "Miter", "Sharp corners, squared off past twice the width; strokes end flat"),
            Choice("ROUND", "Round", "Round corners; strokes end round"),
        ),
        matters=moves_sideways,
        not_for=(Job.CAP,),
    )

    faces: str = _option(
        Kind.CHOICE,
        Group.MESH,
        "TRIANGLES",
        "Faces",
        "The kind of faces to make",
        choices=(
            Choice("TRIANGLES", "Triangles", "Triangles only"),
            Choice("QUADS", "Quads", "Well-shaped convex quads, with triangles where none fits"),
            Choice("NGONS", "N-gons", "As few faces as the holes allow"),
            Choice("ALL_QUADS", "All Quads", "Convex quads alone, with a loop along each rim"),
        ),
    )
    quality: str = _option(
        Kind.CHOICE,
        Group.MESH,
        "DELAUNAY",
        "Quality",
        "How well the triangles are shaped",
        choices=(
            Choice("DELAUNAY", "Delaunay", "Flip edges until triangles are as plump as the outline allows"),
            Choice("FAST", "Fast", "Skip the flips and accept thin triangles"),
        ),
        matters=lambda values: not (values.max_edge or values.min_angle or values.faces == "ALL_QUADS"),
    )
    max_edge: float = _option(
        Kind.LENGTH,
        Group.MESH,
        0.0,
        "Max Edge",
        "Add points, inside and on the outline, until no edge is longer; 0 is off",
    )
    min_angle: float = _option(
        Kind.ANGLE,
        Group.MESH,
        0.0,
        "Min Angle",
        "Add points until no triangle has a smaller angle, in degrees, but in sharper corners; 0 is off",
        high=30.0,
        matters=lambda values: values.faces not in ("NGONS", "ALL_QUADS"),
    )
    keep_lines: bool = _option(
        Kind.SWITCH,
        Group.MESH,
        False,
        "Keep Lines",
        "Make edges and vertices of the lines and loose points inside; vertex groups mark them and the rim",
        not_for=(Job.RADAR,),
    )
    crease: bool = _option(
        Kind.SWITCH,
        Group.MESH,
        False,
        "Crease",
        "Crease the rims and corners, so that Subdivision Surface keeps the shape",
    )

    thickness: float = _solid_option(
        Kind.LENGTH,
        0.0,
        "Thickness",
        "Make a closed solid, from the plane to this distance along the normal",
    )
    draft: float = _solid_option(
        Kind.ANGLE,
        0.0,
        "Taper/Draft",
        "Lean the walls inward from the back by this angle in degrees",
        high=60.0,
        matters=has_walls,
    )
    bevel: float = _solid_option(
        Kind.LENGTH,
        0.0,
        "Bevel",
        "The width of a bevel, inward from the rim; it cannot fold, however wide. 0 is off",
    )
    bevel_height: float = _solid_option(
        Kind.LENGTH,
        0.0,
        "Bevel Height",
        "The height of the bevel, which a thinner solid grows to; 0 is the same as its width",
        label_at_zero="Height (Auto)",
        matters=lambda values: values.bevel,
    )
    bevel_profile: str = _solid_option(
        Kind.CHOICE,
        "ROUND",
        "Profile",
        "The bevel's shape in section",
        choices=(
            Choice("ROUND", "Round", "A quarter ellipse that bulges out; with one segment, a chamfer"),
            Choice("COVE", "Cove", "A quarter ellipse that is hollowed out"),
            Choice("STEP", "Step", "Stairs, with a step for each segment"),
            Choice("CUSTOM", "Drawn", "Any line that rises and falls on its way in from the rim"),
        ),
        matters=lambda values: values.bevel,
    )
    bevel_points: str = _solid_option(
        Kind.POINTS,
        "",
        "Points",
        f"A drawn profile, as pairs across,up in shares of the bevel's width and height: {EXAMPLE} is a rim",
        matters=lambda values: values.bevel,
    )
    bevel_segments: int = _solid_option(
        Kind.COUNT,
        4,
        "Segments",
        "The number of faces across the bevel, or of steps",
        low=1,
        high=100,
        matters=lambda values: values.bevel and values.bevel_profile != "CUSTOM",
        soft_high=16,
    )
    roof_pitch: float = _solid_option(
        Kind.ANGLE,
        0.0,
        "Chisel/Roof",
        "Raise the front to ridges at this angle in degrees, as a chisel or a hipped roof; 0 is off",
        high=89.9,
        soft_high=75.0,
    )
    inflate: float = _solid_option(
        Kind.SHARE,
        0.0,
        "Inflate",
        "Swell the front into a smooth cushion; at 1 a disc becomes a half sphere, and 0 is off",
        high=10.0,
        soft_high=2.0,
    )
    both_sides: bool = _solid_option(
        Kind.SWITCH,
        False,
        "Both Sides",
        "Shape the back like the front: its draft, bevel, roof or cushion",
        matters=lambda values: (
            (values.bevel or values.roof_pitch or values.inflate or values.draft)
            and not (values.base or is_on_target(values))
        ),
    )

    base: float = _base_option(
        Kind.LENGTH,
        0.0,
        "Base",
        "The thickness of a plate that carries the result, as one solid with it; 0 is off",
        matters=lambda values: True,
    )
    base_margin: float = _base_option(
        Kind.LENGTH, 0.0, "Margin", "How far the plate reaches past the outline", low=-LARGEST_LENGTH
    )
    base_shape: str = _base_option(
        Kind.CHOICE,
        "OUTLINE",
        "Shape",
        "The shape of the plate",
        choices=(
            Choice("OUTLINE", "Outline", "The silhouette, without its holes"),
            Choice("RECTANGLE", "Rectangle", "The rectangle round the outline"),
        ),
    )
    eyelet: float = _base_option(
        Kind.LENGTH,
        0.0,
        "Eyelet",
        "The diameter of a hole for a ring, in a round tab at the plate's left end; 0 is off",
    )
    relief: str = _base_option(
        Kind.CHOICE,
        "EMBOSS",
        "Relief",
        "How the result meets the plate or, if there is none, the target",
        choices=(
            Choice("EMBOSS", "Emboss", "It stands on it"),
            Choice("ENGRAVE", "Engrave", "It is cut into it, as deep as it is thick"),
            Choice("INLAY", "Inlay", "It fills that cut, flush, as a closed part of its own"),
        ),
        matters=lambda values: values.base or is_on_target(values) or values.relief != "EMBOSS",
    )

    wrap: str = _target_option(
        Kind.CHOICE,
        "UNFOLD",
        "Wrap",
        "How the outline lies on the target",
        choices=(
            Choice("UNFOLD", "Sticker", "Keep its lengths, as well as the surface allows"),
            Choice("AROUND", "Label", "Run level round the target's own Z axis"),
            Choice("PROJECT", "Projection", "Go straight along the outline's normal, as roads over hills"),
        ),
        matters=is_on_target,
    )
    merge: bool = _target_option(
        Kind.SWITCH,
        False,
        "Merge",
        "Make one mesh of the target and the result, as engraving and inlay always do",
        matters=lambda values: is_on_target(values) and (values.relief == "EMBOSS" or values.base),
    )

    uv: str = _option(
        Kind.CHOICE,
        Group.SURFACE,
        "FIT",
        "UVs",
        "How the UV map is scaled",
        choices=(
            Choice("FIT", "Fit", "Each cap fits the 0-1 square with its aspect kept; walls share its scale"),
            Choice("WORLD", "World", "One texture tile per unit"),
            Choice("NONE", "None", "No UV map"),
        ),
    )
    part_materials: bool = _option(
        Kind.SWITCH,
        Group.SURFACE,
        False,
        "Part Materials",
        "Add three material slots after the front's: for the bevel, the wall and the back",
        not_for=(Job.CAP,),
        matters=is_solid,
    )
    flip_normals: bool = _option(
        Kind.SWITCH,
        Group.SURFACE,
        False,
        "Flip Normals",
        "Face the other way; a solid moves to the other side and still faces outward",
    )

    has_target: bool = False  # the outlines have an `onto`; no option, since it follows from that
    keeps_rims: ClassVar[bool] = False  # the points belong to a mesh, so none may move or go; caps set it

    def __post_init__(self) -> None:
        for spec in OPTION_SPECS:
            if (value := getattr(self, spec.name)) is not spec.default:
                object.__setattr__(self, spec.name, spec.checked(value))
        if self.relief != "EMBOSS" and not (self.base or self.has_target):
            raise ValueError(
                f"{option_name('relief')} has nothing to {self.relief.lower()}: "
                f"give a {option_name('base')} above 0, which is the thickness of the plate, "
                "or a target to lie on"
            )
        if self.inflate and self.roof_pitch:
            raise ValueError(
                f"{option_name('inflate')} and {option_name('roof_pitch')} both raise the front; "
                "set one of them to 0"
            )
        if self.base or self.has_target:  # the back lies against it
            object.__setattr__(self, "both_sides", False)
        self._settle_profile()

    def _settle_profile(self) -> None:
        """Makes points stand for a drawn profile, and refuses either where the other is amiss."""
        profile, points = option_name("bevel_profile"), option_name("bevel_points")
        if self.bevel_points:
            if self.bevel_profile not in ("ROUND", "CUSTOM"):
                raise ValueError(f"{points} draw a profile, so {profile} cannot be {self.bevel_profile} too")
            object.__setattr__(self, "bevel_profile", "CUSTOM")
        elif self.bevel and self.bevel_profile == "CUSTOM":
            raise ValueError(f"a drawn {profile} needs {points}, such as {EXAMPLE}")

    @property
    def inflates(self) -> bool:
        return self.inflate > 0

    @property
    def has_slopes(self) -> bool:
        """Returns whether they ask for a bevel, a roof or a draft, which all follow the rim's skeleton."""
        return bool(self.bevel or self.roof_pitch or self.draft)

    @property
    def contour_count(self) -> int:
        """Returns the most loops of vertices that the draft and the bevel add to a side of a solid."""
        segments = self.bevel_segments * (2 if self.bevel_profile == "STEP" else 1)
        across_bevel = len(points_of(self.bevel_points)) or segments
        return (across_bevel if self.bevel else 0) + bool(self.draft)

    @property
    def makes_solid(self) -> bool:
        """Returns whether they ask for a solid, rather than a flat sheet."""
        return bool(self.thickness or self.bevel or self.roof_pitch or self.inflate or self.base)

    @property
    def merges(self) -> bool:
        """Returns whether a result and its target become one mesh."""
        return is_merged(self)

    @property
    def most_refined_points(self) -> int:
        """Returns the limit on the points of one refined cap, which are not known beforehand."""
        return MAX_ISLAND_VERTICES // 2 if self.has_slopes else MAX_VERTICES // (1 + self.makes_solid)

    def read(self, wanted: type[_Tuple]) -> _Tuple:
        """Returns the values that a stage reads, as its named tuple of options."""
        make: Any = wanted
        values: _Tuple = make(*[getattr(self, name) for name in make._fields])
        return values

    def for_job(self, job: Job) -> Options:
        """Returns these options, with those that cannot apply to the job at their defaults."""
        return replace(self, **{spec.name: spec.default for spec in OPTION_SPECS if job in spec.not_for})  # type: ignore[arg-type]


OPTION_SPECS = tuple(
    OptionSpec(name=option.name, default=option.default, **option.metadata)  # type: ignore[arg-type]
    for option in fields(Options)
    if option.metadata
)
