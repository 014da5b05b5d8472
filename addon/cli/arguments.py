"""The command line. Most flags are made from the tables of fill options and import settings."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..core.model.option_specs import Choice, Group, Kind, OptionSpec, Value
from ..core.model.options import OPTION_SPECS, Options
from ..core.model.wording import Wording, flag_of, worded
from ..formats.placement import DEFAULT_SIZE
from ..formats.settings import SETTING_SPECS, ImportSettings
from ..formats.table import FORMATS
from ..formats.units import METRES
from ..writers.table import WRITERS
from .presets import PRESETS, Preset, preset_named

VERSION = "1.2.0"  # as in pyproject.toml, which a test compares; the zip has no package metadata
DEFAULT_FORMAT = next(iter(WRITERS))
OUTPUT_EXTENSIONS = ", ".join(f".{extension}" for extension in WRITERS)
FILL_FLAGS = tuple(spec for spec in OPTION_SPECS if spec.group is not Group.TARGET)  # it has no target
WORDING = Wording({spec.name: flag_of(spec.name) for spec in (*SETTING_SPECS, *OPTION_SPECS)})
_AS_SAVED: dict[str, Any] = {"keep_size": True, "origin": "KEEP"}  # the defaults of a .blend file
_EXAMPLES = """\
examples:
  %(prog)s logo.svg -o logo.glb --thickness 0.05
  %(prog)s icons/ -o meshes/ --format fbx --size 0.2 --origin bottom
  %(prog)s icons/ -o meshes/ --bounds page --json > report.json
  %(prog)s badge.svg -o badge.3mf --unit mm --size 40 --thickness 1 --base 2 --colors 3
  %(prog)s logo.svg -o tray.stl --thickness 0.1 --draft 5 --bevel 0.02 --bevel-points "0,1 1,1 1,0"
  %(prog)s signs.blend --collection Letters -o letters.obj --faces quads

exit codes: 0 all done, 1 some input failed, 2 wrong usage"""


class Arguments(argparse.Namespace):
    """Holds what the command was asked to do."""

    inputs: list[Path]
    input_format: list[str] | None  # the names of the formats whose files a folder gives
    output: str  # as typed: a closing slash marks a folder
    format: str | None  # of the output
    object: list[str]  # the names of those to fill in a .blend file
    collection: list[str]
    flags: list[OptionSpec]  # the fill options and import settings that were typed
    options: Options
    settings: Mapping[str, Value]  # the import settings that were given
    blend_settings: ImportSettings
    preset: Preset  # those of its values that no flag overrules; in the above its lengths are not scaled yet
    unit: str | None  # None is metres, but leaves the numbers of a .blend file as they are
    json: bool

    @property
    def metres_per_unit(self) -> float:
        return METRES[self.unit or "m"]


def parse(argv: Sequence[str], prog: str) -> Arguments:
    """Returns the checked arguments. Raises `SystemExit` after `--help` or wrong usage, as argparse does."""
    parser = _parser(prog)
    given = parser.parse_intermixed_args(argv, Arguments())
    given.flags = [spec for spec in (*SETTING_SPECS, *OPTION_SPECS) if spec.name in given]
    typed = {spec.name: getattr(given, spec.name) for spec in given.flags}
    typed |= typed.pop("size", {"keep_size": True} if typed.get("input_unit", "AUTO") != "AUTO" else {})
    given.preset = given.preset.without(typed)
    values = {**given.preset.values, **typed}
    given.settings = _among(SETTING_SPECS, values)
    try:
        with worded(WORDING):
            given.options = Options(**_among(OPTION_SPECS, values))
            given.blend_settings = ImportSettings(**_AS_SAVED | given.settings)
    except ValueError as error:
        parser.error(str(error))
    return given


def _among(specs: Sequence[OptionSpec], values: Mapping[str, Value]) -> dict[str, Any]:
    return {spec.name: values[spec.name] for spec in specs if spec.name in values}


def _format_names(text: str) -> list[str]:
    """Returns the names of the formats in a list such as "png,jpg". An extension stands for its format."""
    names = {word.lstrip("."): each.name for each in FORMATS for word in (each.name, *each.extensions)}
    try:
        return [names[word.strip()] for word in text.lower().split(",")]
    except KeyError as error:
        known = ", ".join(format.name for format in FORMATS)
        raise argparse.ArgumentTypeError(f"invalid choice: {error} (choose from {known})") from None


def _parser(prog: str) -> argparse.ArgumentParser:
    labels = ", ".join(format.label for format in FORMATS)
    parser = argparse.ArgumentParser(
        prog=prog,
        usage="%(prog)s INPUT... -o OUTPUT [options]",
        description=f"Fill {labels} files, or the outlines in .blend files, and export them as meshes.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    # As in Python 3.14, "-73.98,40.75" and "-1e-3" are values and not flags.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help=f"A file ({labels} or .blend), or a folder")
    add(
        "-o",
        "--output",
        required=True,
        help=f"One file for all inputs ({OUTPUT_EXTENSIONS}), or a folder that gets a file for each",
    )
    choose = partial(add, type=str.lower)
    choose("--format", choices=WRITERS, help=f"The format in an output folder (default: {DEFAULT_FORMAT})")
    add(
        "--input-format",
        type=_format_names,
        action="extend",
        metavar=",".join(format.name for format in FORMATS),
        help=f"The files that an input folder gives, of one format or several (default: {FORMATS[0].name})",
    )
    choose(
        "--unit",
        choices=("m", "cm", "mm", "in"),
        help="What one unit of the output and of the given lengths stands for (default: m)",
    )
    add("--json", action="store_true", help="Print a report per input, as JSON")
    add(
        "--preset",
        type=_preset,
        default=Preset(),
        metavar="NAME",
        help="Start from a preset, scaled to --size; other flags overrule it. "
        f"One that you have saved, its file, or: {', '.join(PRESETS)}",
    )
    add("--version", action="version", version=f"earclip {VERSION}")

    add = parser.add_argument_group(".blend files (default: every visible outline in the scene)").add_argument
    for kind, what in (("object", "this object"), ("collection", "the outlines in this collection")):
        add(f"--{kind}", action="append", default=[], metavar="NAME", help=f"Fill {what}; may be repeated")

    group = parser.add_argument_group("import settings")
    true_size = ", ".join(
        [*(format.label for format in FORMATS if format.defaults.get("keep_size")), ".blend"]
    )
    group.add_argument(
        "--size",
        type=_size,
        default=argparse.SUPPRESS,
        metavar="LENGTH",
        help=f'The longest side, or "keep" (default: {DEFAULT_SIZE:g}, but keep for {true_size})',
    )
    for spec in SETTING_SPECS:
        if spec.name not in ("size", "keep_size"):
            owners = ", ".join(format.label for format in FORMATS if spec.name in format.own_settings)
            _add_flag(group, spec, f"{owners}: " if owners else "")

    group = parser.add_argument_group("fill options")
    for spec in FILL_FLAGS:
        _add_flag(group, spec)
    return parser


def _add_flag(group: Any, spec: OptionSpec, prefix: str = "") -> None:
    text = prefix + spec.description.replace("%", "%%")
    how: dict[str, Any]
    if spec.choices:
        text += f" (default: {_typed(str(spec.default))})"
        how = _one_of(spec.choices)
    elif spec.kind is Kind.SWITCH:
        how = {"action": argparse.BooleanOptionalAction}  # --no-mirror overrules a preset
    elif spec.kind is Kind.NAMES:
        text += "; may be repeated"
        how = {"action": "append", "metavar": spec.name.rpartition("_")[2].upper()}
    else:
        convert = {Kind.COUNT: int, Kind.NAME: str, Kind.POINTS: str}.get(spec.kind, float)
        how = {"type": convert, "metavar": spec.kind.value.upper()}
    group.add_argument(flag_of(spec.name), default=argparse.SUPPRESS, help=text, **how)


def _typed(name: str) -> str:
    """Returns a name as it is typed on the command line: even-odd for EVEN_ODD."""
    return name.lower().replace("_", "-")


def _one_of(choices: Sequence[Choice]) -> dict[str, Any]:
    """Returns the argparse settings that take a choice in any spelling: even-odd, EVEN_ODD or evenodd."""
    names = [_typed(choice.value) for choice in choices]

    def value_of(text: str) -> str:
        for name, choice in zip(names, choices, strict=True):
            if _typed(text).replace("-", "") == name.replace("-", ""):
                return choice.value
        raise argparse.ArgumentTypeError(f"must be one of {', '.join(names)}, not {text!r}")

    return {"type": value_of, "metavar": "{" + ",".join(names) + "}"}


def _size(text: str) -> dict[str, Value]:
    """Returns the import settings that `--size` stands for."""
    try:
        return {"keep_size": True} if text.lower() == "keep" else {"keep_size": False, "size": float(text)}
    except ValueError:
        raise argparse.ArgumentTypeError(f'must be a length or "keep", not {text!r}') from None


def _preset(name: str) -> Preset:
    try:
        return preset_named(name)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
