"""A sample with a file's headers and none of its rows, which may name people or be licensed."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from ebisu_core.authoring.draft import Draft
from ebisu_core.authoring.profiles import Profile

#: A column for each field, and for each part of an authorisation.
_VESSELS = Path(__file__).with_name("templates") / "vessels.csv"
_UNITS = {"length_m": "m", "engine_power_kw": "kW"}
_SCHEMES = {"length_m": "LOA", "gross_tonnage": "GT"}


@dataclass(frozen=True)
class InventedSample:
    headers: list[str]
    rows: list[dict[str, str]]

    def as_csv(self, encoding: str | None) -> bytes:
        text = io.StringIO()
        writer = csv.DictWriter(text, self.headers, lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue().encode(encoding or "utf-8")


def invented_sample(draft: Draft) -> InventedSample:
    """The columns that no field is guessed for stay empty."""
    constants = {
        part.header: usual[slot]
        for slot, guess in draft.guesses.items()
        for part, usual in ((guess.unit, _UNITS), (guess.scheme, _SCHEMES))
        if isinstance(part, Profile)
    }
    rows = [
        constants | {guess.column.header: vessel[slot] for slot, guess in draft.guesses.items()}
        for vessel in csv.DictReader(_VESSELS.read_text("utf-8").splitlines())
    ]
    return InventedSample([column.header for column in draft.columns], rows)
