"""The command line. The fill flags are made from the option table, so the two cannot differ."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.options import OPTION_SPECS, Choice, Options
from ..placement import BOUNDS, DEFAULT_SIZE, ORIGINS, Placement
from .plan import EXTENSIONS, FORMATS

_EXAMPLES = """\
examples:
  %(prog)s logo.svg -o logo.glb --thickness 0.05
  %(prog)s icons/ -o meshes/ --format fbx --size 0.2 --origin bottom
  %(prog)s icons/ -o meshes/ --bounds page --json > report.json
  %(prog)s badge.svg -o badge.stl --size 40 --thickness 3
  %(prog)s signs.blend --collection Letters -o letters.obj --faces quads

exit codes: 0 all done, 1 some input failed, 2 wrong usage"""


@dataclass(frozen=True)
class ObjectChoice:
    """Which objects of a .blend file to fill. It is false when it names none."""

    objects: list[str]
    collections: list[str]

    def __bool__(self) -> bool:
        return bool(self.objects or self.collections)


@dataclass(frozen=True)
class Request:
    inputs: list[Path]
    output: str  # as typed: a closing slash marks a folder
    format: str | None
    choice: ObjectChoice
    options: Options
    svg_placement: Placement
    blend_placement: Placement
    json: bool


def parse(argv: Sequence[str], prog: str) -> Request:
    """Raises `SystemExit` after `--help` or wrong usage, as argparse does."""
    parser = _parser(prog)
    given = parser.parse_intermixed_args(argv)
    placed = {name: getattr(given, name) for name in ("size", "origin", "bounds") if name in given}
    try:
        return Request(
            inputs=given.inputs,
            output=given.output,
            format=given.format,
            choice=ObjectChoice(given.object, given.collection),
            options=Options(**{spec.name: getattr(given, spec.name) for spec in OPTION_SPECS}),
            svg_placement=Placement(**placed),
            blend_placement=Placement(**{"size": None, "origin": "KEEP", **placed}),
            json=given.json,
        )
    except ValueError as error:
        parser.error(str(error))


def _parser(prog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=prog,
        usage="%(prog)s INPUT... -o OUTPUT [options]",
        description="Fill SVG files, or the outlines in .blend files, and export them as meshes.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="An SVG file, a folder of them, or a .blend file",
    )
    add(
        "-o",
        "--output",
        required=True,
        help=f"One file for all inputs ({EXTENSIONS}), or a folder that gets a file for each",
    )
    add("--format", type=str.lower, choices=FORMATS, help=f"The format in a folder (default: {FORMATS[0]})")
    add("--json", action="store_true", help="Print a report per input, as JSON")

    add = parser.add_argument_group(".blend files (default: every visible outline in the scene)").add_argument
    for kind, what in (("object", "this object"), ("collection", "the outlines in this collection")):
        add(f"--{kind}", action="append", default=[], metavar="NAME", help=f"Fill {what}; may be repeated")

    add = parser.add_argument_group("size and origin").add_argument
    add(
        "--size",
        type=_size,
        default=argparse.SUPPRESS,
        metavar="LENGTH",
        help=f'The longest side, or "keep" (default: {DEFAULT_SIZE:g} for SVG, keep for .blend)',
    )
    add(
        "--origin",
        default=argparse.SUPPRESS,
        help="The point that is put at the origin (default: center for SVG, keep for .blend)",
        **_one_of(ORIGINS),
    )
    add(
        "--bounds",
        default=argparse.SUPPRESS,
        help="What size and origin refer to in an SVG file (default: drawing)",
        **_one_of(BOUNDS),
    )

    add = parser.add_argument_group("fill options").add_argument
    for spec in OPTION_SPECS:
        flag, text = f"--{_typed(spec.name)}", spec.description.replace("%", "%%")
        if spec.choices:
            text += f" (default: {_typed(str(spec.default))})"
            add(flag, default=spec.default, help=text, **_one_of(spec.choices))
        elif isinstance(spec.default, bool):
            add(flag, action="store_true", help=text)
        else:
            add(flag, type=float, default=spec.default, metavar="LENGTH", help=text)
    return parser


def _typed(name: str) -> str:
    """EVEN_ODD -> even-odd"""
    return name.lower().replace("_", "-")


def _one_of(choices: Sequence[Choice]) -> dict[str, Any]:
    """Takes a choice as the command, the API or SVG spells it: even-odd, EVEN_ODD or evenodd."""
    names = [_typed(choice.value) for choice in choices]

    def value_of(text: str) -> str:
        for name, choice in zip(names, choices, strict=True):
            if _typed(text).replace("-", "") == name.replace("-", ""):
                return choice.value
        raise argparse.ArgumentTypeError(f"must be one of {', '.join(names)}, not {text!r}")

    return {"type": value_of, "metavar": "{" + ",".join(names) + "}"}


def _size(text: str) -> float | None:
    try:
        return None if text.lower() == "keep" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f'must be a length or "keep", not {text!r}') from None
