"""Leads: likenesses between a listed vessel and another that no IMO number confirms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

from sqlalchemy import Connection

from ebisu_analysis import entries
from ebisu_core.queries import reports
from ebisu_core.queries.rows import Row, distinct, grouped
from ebisu_core.queries.versions import Versions, is_baddie

Key = TypeVar("Key")


@dataclass(frozen=True)
class Marks:
    """All that a vessel has been known by."""

    vessel_ids: frozenset[int]
    imos: frozenset[str]
    names: frozenset[str]
    #: Present names too, each with a spelling.
    all_names: Mapping[str, str]
    call_signs: frozenset[str]
    mmsis: frozenset[str]

    @classmethod
    def of(cls, found: list[Row], clue: Row | None = None) -> Self:
        """From a vessel's reports, and from what a user's file says of it."""
        said = [clue] if clue else []
        present = [report for report in found if report["stands"]] + said or found
        previous = {k: name for r in found for k, name in r["previous_name_keys"].items()}
        return cls(
            frozenset(distinct(found, "vessel_id")),
            frozenset(distinct(found + said, "imo")),
            frozenset(distinct(present, "name_key")),
            previous | {r["name_key"]: r["name"] for r in found + said if r["name_key"]},
            frozenset(distinct(found + said, "call_sign")),
            frozenset(distinct(found + said, "mmsi")),
        )

    @property
    def all(self) -> frozenset[str]:
        return self.call_signs.union(self.all_names, self.mmsis)

    def likeness(self, other: Self) -> dict[str, str]:
        """What the two have in common, unless their IMO numbers settle the matter."""
        if self.vessel_ids & other.vessel_ids or self.imos & other.imos:
            return {}
        radio = {"call sign": self.call_signs & other.call_signs, "MMSI": self.mmsis & other.mmsis}
        shared = {what: min(values) for what, values in radio.items() if values}
        # Two hulls often have one name. One call sign on two hulls is worth a look.
        if self.imos and other.imos and not shared:
            return {}
        if names := self.names & other.names:
            return {"name": other.all_names[min(names)]} | shared
        if former := self.all_names.keys() & other.all_names.keys():
            return {"former name": other.all_names[min(former)]} | shared
        return shared


def find(
    connection: Connection, versions: Versions, sought: Mapping[Key, Marks], *, listed: bool
) -> dict[Key, list[Row]]:
    """For each vessel sought, the entries like it, on the BADDIE lists or on all the others."""
    alike = (r for r in _alike(connection, versions, sought.values()) if is_baddie(r) == listed)
    found = reports.find(connection, versions, "vessel_id", distinct(alike, "vessel_id"))
    known = entries.by_vessel(found, versions)
    marks = {key: Marks.of(history) for key, history in grouped(found, "vessel_id").items()}
    bearers: dict[str, set[int]] = {}
    for vessel_id, own in marks.items():
        for mark in own.all:
            bearers.setdefault(mark, set()).add(vessel_id)

    def leads(own: Marks) -> list[Row]:
        near = sorted({vessel_id for mark in own.all for vessel_id in bearers.get(mark, ())})
        matched = [
            entries.brief(known[vessel_id]) | {"matched_on": list(likeness), "shared": likeness}
            for vessel_id in near
            if (likeness := own.likeness(marks[vessel_id]))
        ]
        return sorted(matched, key=lambda lead: (not lead["in_force"], -strength(lead)))

    return {key: leads(own) for key, own in sought.items()}


def strength(lead: Row) -> int:
    return sum({"former name": 1, "name": 2}.get(what, 3) for what in lead["matched_on"])


def _alike(connection: Connection, versions: Versions, sought: Iterable[Marks]) -> list[Row]:
    every = list(sought)
    names = {name for marks in every for name in marks.all_names}
    wanted: dict[reports.Indexed, Iterable[object]] = {
        "name_key": names,
        "report_id": reports.formerly_named(connection, names),
        "call_sign": {sign for marks in every for sign in marks.call_signs},
        "mmsi": {mmsi for marks in every for mmsi in marks.mmsis},
    }
    return [
        report
        for column, values in wanted.items()
        for report in reports.find(connection, versions, column, values)
    ]
