"""Warnings for flags that can have no effect: those of another format, and those that others leave idle."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ..core.model.option_specs import Job, OptionSpec
from ..core.model.options import OPTION_SPECS
from ..core.model.wording import flag_of
from ..formats.table import FORMATS, Format, format_of
from .arguments import Arguments
from .plan import Input

_BLEND_SETTINGS = ("size", "keep_size", "origin", "mirror")


class _Watched:
    """Holds values as attributes, and notes which of them are read."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self.names_read: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name not in self._values:
            raise AttributeError(name)
        self.names_read.append(name)
        return self._values[name]


def idle_flag_warnings(arguments: Arguments, inputs: list[Input]) -> list[str]:
    """Returns a warning for each typed flag that applies to none of the inputs."""
    found = [format_of(source.path) for source in inputs if format_of(source.path) or not source.error]
    formats = [format for format in (*FORMATS, None) if format in found]
    flags = [spec for spec in arguments.flags if spec.name != "size"]  # --size always applies
    reasons = {spec.name: _why_idle(spec, formats, arguments) for spec in flags if formats}
    if arguments.input_format and not any(map(os.path.isdir, arguments.inputs)):
        reasons["input_format"] = "it chooses the files of a folder, and no input is one"
    return [f"{flag_of(name)} has no effect: {reason}" for name, reason in reasons.items() if reason]


def _why_idle(spec: OptionSpec, formats: list[Format | None], arguments: Arguments) -> str:
    """Returns why a flag applies to none of these formats, or "" if it applies. None stands for .blend."""
    takers = [format for format in formats if spec.name in _names_for(format)]
    if not takers:
        labels = [
            format.label if format else ".blend"
            for format in (*FORMATS, None)
            if spec.name in _names_for(format)
        ]
        return f"it is for {_listed(labels)} files, and no input is one"
    deciding: dict[str, None] = {}
    for format in takers:
        settings = format.settings(arguments.settings) if format else arguments.blend_settings
        every = vars(arguments.options) | vars(settings)
        values = _Watched({name: every[name] for name in _names_for(format)})
        if spec.matters(values):
            return ""
        deciding |= dict.fromkeys(flag_of(name.replace("keep_size", "size")) for name in values.names_read)
    return f"it depends on {_listed([flag for flag in deciding if flag != flag_of(spec.name)])}"


def _names_for(format: Format | None) -> list[str]:
    """Returns the names of the import settings and the options that a format takes."""
    settings, job = (
        ([spec.name for spec in format.specs], format.job) if format else (_BLEND_SETTINGS, Job.OBJECT)
    )
    return [*settings, *(spec.name for spec in OPTION_SPECS if job not in spec.not_for)]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
