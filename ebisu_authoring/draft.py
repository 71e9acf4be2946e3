"""A first description of a table, for a person to check: column map, key and conventions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ebisu_authoring.guesses import KINDS, Guess, guess
from ebisu_authoring.keys import Keys
from ebisu_authoring.profiles import Profile, profiles
from ebisu_core.intake.tables import Sheet
from ebisu_core.text import fold
from ebisu_core.vessels import dates, measures, vocabulary
from ebisu_core.vessels.fields import NUMBER_KINDS, Kind
from ebisu_core.vessels.identity import Identifier

_OTHER_KINDS = re.compile("individual|entity|entidade?|entité|person(a|ne)?|pessoa|company")
_MOST_KINDS = 10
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
    #: Names for the columns of a table that has no header row.
    header: list[str] | None = None

    @cached_property
    def only(self) -> dict[str, list[str]]:
        """In a list of people and companies too, the cells that mark a vessel's row."""
        for column in self._unfiltered:
            kinds = column.distinct.head(_MOST_KINDS + 1)
            vessels = list(filter(vocabulary.is_a_vessel, kinds))
            has_others = any(_OTHER_KINDS.fullmatch(fold(kind)) for kind in kinds)
            if vessels and len(kinds) <= _MOST_KINDS and has_others:
                return {column.header: vessels}
        return {}

    @cached_property
    def columns(self) -> list[Profile]:
        kept = [
            c.cells.is_in(self.only[c.header]) for c in self._unfiltered if c.header in self.only
        ]
        return profiles(self.sheet.frame.filter(*kept)) if kept else self._unfiltered

    @cached_property
    def guesses(self) -> dict[str, Guess]:
        if not self.is_blind or not self.columns:
            return self._guessed
        column = max(
            self.columns, key=lambda column: (not column.counts_rows, len(column.distinct))
        )
        others = {slot: each for slot, each in self._guessed.items() if each.column is not column}
        return {"name": Guess(column, "nothing better: it is the most varied column"), **others}

    @cached_property
    def is_blind(self) -> bool:
        """Whether no column seems to identify a vessel, so that one stands in for the name."""
        return not Keys(self._guessed).key

    @property
    def key(self) -> list[Identifier]:
        return self._keys.key

    @property
    def withheld(self) -> list[tuple[str, str]]:
        """Each header and key of an owner's or operator's record that may be a person's own."""
        nested = (column for column in self.columns if vocabulary.is_about_people(column.header))
        return [
            (column.header, key)
            for column in nested
            for key in column.nested_keys
            if vocabulary.is_personal_number(key.split(".")[-1])
        ]

    @property
    def weakness(self) -> str | None:
        """Why this draft is no more than a start, if so."""
        if self.sheet.frame.is_empty():
            return "the table has no rows"
        if self.header or self.first_row_is_data:
            return "the first row looks like data, so the columns have no names to go by"
        return "no column seems to identify a vessel" if self.is_blind else None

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
        return [c for c in self.columns if c not in used and c.header not in self.only]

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
        if status := self.guesses.get("status"):
            unread = status.column.cells.filter(status.column.read("status").is_null())
            for word in unread.drop_nulls().unique(maintain_order=True).head(_MOST_KINDS):
                yield f"The status {word!r} is unknown, so counts as in force. Add it to `lookups`."
        for header, key in self.withheld:
            yield f"{key!r} in {header!r} may be a person's own, so it is withheld."
        yield from self._notes_on_key()

    def _notes_on_key(self) -> Iterator[str]:
        for column in (column for column in self.unmapped if column.counts_rows):
            yield f"{column.header!r} seems only to number the rows, so it is no key."
        if shared := self._keys.shared:
            identifier, field = shared
            yield (
                f"Some rows share their {' and '.join(identifier)} but not their {field}, so the "
                f"key keeps them apart. If they are one vessel, delete [{', '.join(identifier)}, "
                f"{field}] from it."
            )
        if ("name",) in self.key:
            yield "Many rows have only a name, so the key ends with it. Such matches are weak."

    @cached_property
    def _unfiltered(self) -> list[Profile]:
        return profiles(self.sheet.frame)

    @cached_property
    def _guessed(self) -> dict[str, Guess]:
        return guess([column for column in self.columns if column.header not in self.only])

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.guesses)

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

    def _texts(self, kinds: Sequence[Kind]) -> pl.Series:
        texts = (g.column.distinct for slot, g in self.guesses.items() if KINDS[slot] in kinds)
        return pl.concat([pl.Series(dtype=pl.String), *texts])

    @cached_property
    def first_row_is_data(self) -> bool:
        headers = [re.sub(r" \(\d+\)$", "", column.header) for column in self._unfiltered]
        named = sum(
            any(vocabulary.rank(s, h) is not None for s in vocabulary.SLOTS) for h in headers
        )
        like_cells = sum(
            not any(map(str.isalpha, header)) or header in column.distinct
            for header, column in zip(headers, self._unfiltered, strict=True)
        )
        return bool(headers) and named < 2 and like_cells * 3 >= len(headers)
