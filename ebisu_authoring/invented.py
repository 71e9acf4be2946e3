"""A sample with a file's headers and none of its rows, which may name people or be licensed."""

import csv
import io
import json
from pathlib import Path

from ebisu_authoring.draft import Draft
from ebisu_authoring.profiles import Profile

#: A column for each field, and for each part of an authorisation.
_VESSELS = Path(__file__).with_name("templates") / "vessels.csv"
_UNITS = {"length_m": "m", "engine_power_kw": "kW"}
_SCHEMES = {"length_m": "LOA", "gross_tonnage": "GT"}


def invented_sample(draft: Draft, encoding: str | None) -> bytes:
    """A CSV file. The columns that no field is guessed for stay empty."""
    constants = {header: cells[0] for header, cells in draft.only.items()} | {
        part.header: usual[slot]
        for slot, guess in draft.guesses.items()
        for part, usual in ((guess.unit, _UNITS), (guess.scheme, _SCHEMES))
        if isinstance(part, Profile)
    }
    text = io.StringIO()
    writer = csv.DictWriter(text, [column.header for column in draft.columns], lineterminator="\n")
    writer.writeheader()
    writer.writerows(
        constants
        | {
            guess.column.header: _cell(vessel[slot], guess.pick)
            for slot, guess in draft.guesses.items()
        }
        for vessel in csv.DictReader(_VESSELS.read_text("utf-8").splitlines())
    )
    return text.getvalue().encode(encoding or "utf-8")


def _cell(text: str, pick: str | None) -> str:
    if not (text and pick):
        return text
    value: object = text
    for key in reversed(pick.split(".")):
        value = {key: value}
    return json.dumps(value)
