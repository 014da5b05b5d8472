"""The length that one of a DXF file's numbers stands for."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...core.model.wording import option_name
from ..settings import Host, ImportSettings
from ..units import METRES, format_metres

_INCH, _SURVEY_FOOT = METRES["in"], 1200 / 3937
_BY_INSUNITS = {
    1: _INCH, 2: 12 * _INCH, 3: 63360 * _INCH, 4: 1e-3, 5: 1e-2, 6: 1.0, 7: 1e3, 8: 1e-6 * _INCH,
    9: 1e-3 * _INCH, 10: 36 * _INCH, 11: 1e-10, 12: 1e-9, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0, 17: 1e9,
    18: 1.495978707e11, 19: 9.4607304725808e15, 20: 3.0856775814913673e16,
    21: _SURVEY_FOOT, 22: _SURVEY_FOOT / 12, 23: 3 * _SURVEY_FOOT, 24: 5280 * _SURVEY_FOOT,
}  # fmt: skip
_BY_MEASUREMENT = {0: _INCH, 1: METRES["mm"]}  # imperial or metric

_WIDEST_GAP = 0.25  # metres: under half of the narrowest door, and more than any slip of the hand


class Scale(NamedTuple):
    metres_per_unit: float | None  # None is one unit of the output
    widest_gap: float  # the limit of the automatic gap, in the file's units
    notes: list[str]


def scale_of(header: Any, settings: ImportSettings, host: Host) -> Scale:
    """Returns the scale by the setting, by $INSUNITS or by $MEASUREMENT, whichever is the first to say."""
    if stated := settings.metres_per_input_unit or _BY_INSUNITS.get(header.get("$INSUNITS")):
        return Scale(stated, _WIDEST_GAP / stated, [])
    implied = _BY_MEASUREMENT.get(header.get("$MEASUREMENT"))
    if not settings.keep_size:  # a wrong guess would not show, so the gap is one that is safe in metres too
        return Scale(implied, _WIDEST_GAP, [])
    metres = implied or host.metres_per_unit
    note = (
        f"it states no units, so each is taken to be {format_metres(metres)}; "
        f"if that is wrong, set {option_name('input_unit')}"
    )
    return Scale(implied, _WIDEST_GAP / metres, [note])
