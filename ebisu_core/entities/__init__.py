"""What a source lists: vessels, or anything else. The ledger is given one of these."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from ebisu_core.vessels.fields import ESSENTIAL, FIELDS, Kind

# Whatever brings in Polars is imported where it is used: every command loads this module.
if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.history.pairing import Matching
    from ebisu_core.vessels.changes import Differences, Rules
    from ebisu_core.vessels.identity import Identifier

#: Screening reads the lists of these two words, and would pass over a list under a near one.
_NEAR = {
    **dict.fromkeys(("vessels", "ship", "ships", "boat", "boats", "hull", "hulls"), "vessel"),
    "companies": "company",
}


@dataclass(frozen=True)
class Entity:
    """Anything but a vessel. Its fields mean nothing to the core, and are compared exactly."""

    word: str

    #: The fields whose names have a meaning, and those of them that no file may lack.
    canonical: ClassVar[Mapping[str, Kind]] = {}
    essential: ClassVar[Sequence[str]] = ()
    #: The kinds in which `Pending` or `None` is a value, and no placeholder.
    literal_kinds: ClassVar[Sequence[Kind]] = ("text", "name", "code")
    #: Whether rows with one key add up to one, as a vessel's authorisations do.
    takes_several_rows: ClassVar[bool] = False

    @property
    def singular(self) -> str:
        return self.word.replace("_", " ")

    @property
    def plural(self) -> str:
        if re.search("[^su]s$", self.word):
            return self.singular  # Such as `species`, or a word that was given in the plural.
        stem = re.sub("(?<=[^aeiou])y$", "ie", self.singular)
        return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh")) else "s")

    def count(self, number: int) -> str:
        """`1 company`, `2,236 companies`."""
        return f"{number:,} {self.singular if number == 1 else self.plural}"

    def identify(
        self, fields: pl.DataFrame, identifiers: Sequence[Identifier]
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The validated rows with all else that a report stores, and their keys."""
        from ebisu_core.entities import plain

        return plain.identify(fields, identifiers)

    def parties(self, reports: pl.DataFrame) -> pl.DataFrame:
        """Those whom these reports name, for screening. A company names itself."""
        from ebisu_core.vessels import party_rows

        return party_rows.of_companies(reports if self.word == "company" else reports.clear())

    def matching(self, identifiers: Sequence[Identifier]) -> Matching:
        from ebisu_core.entities import plain

        return plain.matching(identifiers)

    def weak(self, identifiers: Sequence[Identifier]) -> list[Identifier]:
        """Those that many may share, so that pairing needs more."""
        return []

    @property
    def differences(self) -> Differences:
        from ebisu_core.entities import plain

        return plain.differences

    def rules(self, category: str) -> Rules:
        """What says which rules of risk a change meets."""
        return lambda *change: {}


class _Vessel(Entity):
    canonical = FIELDS
    essential = ESSENTIAL
    literal_kinds = ()
    takes_several_rows = True

    def identify(
        self, fields: pl.DataFrame, identifiers: Sequence[Identifier]
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        from ebisu_core.vessels import identity, validation

        fields = identity.with_match_forms(fields)
        keys = identity.keys(fields, identifiers)
        return fields.with_columns(data_completeness_score=validation.completeness()), keys

    def parties(self, reports: pl.DataFrame) -> pl.DataFrame:
        from ebisu_core.vessels import party_rows

        return party_rows.of_vessels(reports)

    def matching(self, identifiers: Sequence[Identifier]) -> Matching:
        from ebisu_core.history.pairing import Matching
        from ebisu_core.vessels import identity

        return Matching(list(map(identity.column, identifiers)), identity.ANCHORS, "imo")

    def weak(self, identifiers: Sequence[Identifier]) -> list[Identifier]:
        from ebisu_core.vessels import identity

        return list(filter(identity.is_weak, identifiers))

    @property
    def differences(self) -> Differences:
        from ebisu_core.vessels import comparison

        return comparison.differences

    def rules(self, category: str) -> Rules:
        from ebisu_core.vessels import change_rules

        return partial(change_rules.met, baddie=category == "BADDIE")


VESSEL = _Vessel("vessel")


def entity_of(word: str) -> Entity:
    return VESSEL if word == VESSEL.word else Entity(word)


def checked_word(word: str) -> str:
    if near := _NEAR.get(word):
        raise ValueError(f"{word!r} would keep this list out of screening: write {near!r}")
    if not re.fullmatch("[a-z][a-z0-9_]*", word):
        raise ValueError(f"{word!r} is not a word in lower case, such as company or player_season")
    return word
