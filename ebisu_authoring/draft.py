"""A first description of a table, for a person to check: column map, key and conventions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ebisu_authoring.guesses import KINDS, Guess, guess
from ebisu_authoring.profiles import Profile, profiles
from ebisu_core.config.schema import Guards
from ebisu_core.contract.files import File
from ebisu_core.errors import ConfigError, Refused, suggest
from ebisu_core.intake.tables import Sheet, read_sheets
from ebisu_core.text import fold
from ebisu_core.vessels import dates, measures, vocabulary
from ebisu_core.vessels.fields import NUMBER_KINDS, Kind
from ebisu_core.vessels.identity import Identifier

_USUAL_KEY = [("registry_id",), ("imo",), ("flag", "call_sign")]
#: Tried in turn while rows are left with no identifier.
_FURTHER_KEY = [("mmsi",), ("flag", "registration")]
#: These stand alone only in a list with no flags, which is a list of one flag.
_NATIONAL_KEY = [("registration",), ("call_sign",)]
_CODES = ("code", "imo", "mmsi", "call_sign")
_ADVICE_IF_MISSING = {
    "name": "Map it, or no other source can confirm these vessels.",
    "flag": "If all share one, state it as a constant.",
}


class Evidence(NamedTuple):
    """What a file's cells say of its date order or its decimal mark."""

    proven: set[str]
    #: A cell that can be read both ways.
    ambiguous: str | None


@dataclass(frozen=True)
class Draft:
    sheet: Sheet

    @cached_property
    def columns(self) -> list[Profile]:
        return profiles(self.sheet.frame)

    @cached_property
    def guesses(self) -> dict[str, Guess]:
        return guess(self.columns)

    @cached_property
    def key(self) -> list[Identifier]:
        key = [identifier for identifier in _USUAL_KEY if self._has(identifier)]
        further = _FURTHER_KEY if "flag" in self.guesses else _FURTHER_KEY + _NATIONAL_KEY
        for identifier in filter(self._has, further):
            if self._share_unidentified([*key, identifier]) < self._share_unidentified(key):
                key.append(identifier)
        if "name" in self.guesses and self._share_unidentified(key) > Guards().max_rejected:
            key.append(("name",))
        return key

    @property
    def why_unusable(self) -> str | None:
        """Why no source can be drafted, if so."""
        if self.sheet.frame.is_empty():
            return "the table has no rows"
        if self._first_row_is_data():
            return "the first row looks like data: a plugin must declare the file's `header`"
        return None if self.key else "no column seems to identify a vessel"

    @property
    def conventions(self) -> dict[str, str]:
        """The `date_order` and `decimal_mark` that this file proves, and the next may not."""
        evidence = self._evidence.items()
        return {name: min(proven) for name, (proven, _) in evidence if len(proven) == 1}

    @property
    def candidate_keys(self) -> list[Profile]:
        others = [g.column for slot, g in self.guesses.items() if KINDS[slot] not in _CODES]
        return [c for c in self.columns if c not in others and c.is_candidate_key]

    @property
    def unmapped(self) -> list[Profile]:
        used = [part for g in self.guesses.values() for part in (g.column, g.unit, g.scheme)]
        return [column for column in self.columns if column not in used]

    def notes(self) -> Iterator[str]:
        """What a person must check, beyond the column map."""
        for name, (_, ambiguous) in self._evidence.items():
            if ambiguous and name not in self.conventions:
                yield f"{ambiguous!r} can be read both ways. Set `{name}`, or the file is refused."
        for slot, advice in _ADVICE_IF_MISSING.items():
            if slot not in self.guesses:
                yield f"No column was taken for the {slot}. {advice}"
        for slot in ("status", "to"):
            named = (c for c in self.unmapped if vocabulary.names(slot, c.header) and c.filled)
            if slot not in self.guesses and (column := next(named, None)):
                yield (
                    f"{column.header!r} may say which vessels are in force, but could not be "
                    "mapped for sure. Until it is, a lapsed vessel may count as in force."
                )
        for slot, unit in (("length_m", "metres"), ("engine_power_kw", "kilowatts")):
            if (guessed := self.guesses.get(slot)) and not guessed.unit:
                known = {*measures.UNITS[KINDS[slot]], *measures.SCHEMES}
                said = re.findall(r"[(\[](.+?)[)\]]", guessed.column.header)
                if said and not known.intersection(map(fold, said)):
                    yield f"{guessed.column.header!r} is read as {unit}. If it is not, set `unit`."
        if ("name",) in self.key:
            yield "Many rows have only a name, so the key ends with it. Such matches are weak."

    @cached_property
    def _evidence(self) -> dict[str, Evidence]:
        days = self._texts(["date"]).to_list()
        orders, ambiguous_day = dates.date_order(days), next(filter(dates.is_ambiguous, days), None)
        if ambiguous_day and not orders:
            orders = dates.date_order(text for column in self.columns for text in column.sample)
        marks, ambiguous_number = measures.decimal_evidence(self._texts(NUMBER_KINDS))
        return {
            "date_order": Evidence({*orders}, ambiguous_day),
            "decimal_mark": Evidence({*marks}, ambiguous_number),
        }

    def _has(self, identifier: Identifier) -> bool:
        return self.guesses.keys() >= set(identifier)

    def _share_unidentified(self, key: Sequence[Identifier]) -> float:
        """The share of rows that have none of these identifiers."""
        if not key:
            return 1.0
        has = (pl.all_horizontal(pl.col(identifier).is_not_null()) for identifier in key)
        return float(self._identifiers.select((~pl.any_horizontal(has)).mean()).item())

    @cached_property
    def _identifiers(self) -> pl.DataFrame:
        slots = {slot for identifier in _USUAL_KEY + _FURTHER_KEY for slot in identifier}
        return pl.DataFrame(
            {s: g.column.read(KINDS[s]) for s, g in self.guesses.items() if s in slots}
        )

    def _texts(self, kinds: Sequence[Kind]) -> pl.Series:
        texts = (g.column.distinct for slot, g in self.guesses.items() if KINDS[slot] in kinds)
        return pl.concat([pl.Series(dtype=pl.String), *texts])

    def _first_row_is_data(self) -> bool:
        headers = [re.sub(r" \(\d+\)$", "", column.header) for column in self.columns]
        named = sum(
            any(vocabulary.rank(s, h) is not None for s in vocabulary.SLOTS) for h in headers
        )
        like_cells = sum(
            not any(map(str.isalpha, header)) or header in column.distinct
            for header, column in zip(headers, self.columns, strict=True)
        )
        return named < 2 and like_cells * 3 >= len(headers)


def drafts(file: File, encoding: str | None) -> list[Draft]:
    try:
        return [Draft(sheet) for sheet in read_sheets(file.data, encoding=encoding)]
    except Refused as refusal:
        raise Refused(
            f"{refusal}. If the file is as its publisher meant it, it needs a plugin with a "
            "`parse` hook: start with `ebisu new-plugin NAME`, without --from."
        ) from None


def choose(found: Sequence[Draft], sheet: str | None) -> Draft:
    """The named sheet, or else the one that says most about vessels."""
    if sheet is None:
        return max(found, key=lambda draft: (len(draft.guesses), len(draft.sheet.frame)))
    by_name = {draft.sheet.name: draft for draft in found if draft.sheet.name}
    if sheet not in by_name:
        advice = suggest(sheet, by_name) if by_name else "The file is a single table."
        raise ConfigError(f"there is no sheet {sheet!r}. {advice}")
    return by_name[sheet]
