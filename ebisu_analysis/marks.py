"""Marks: all that a hull has been known by, or that a user says of one, in match forms."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ebisu_analysis.versions import Versions
from ebisu_core.hulls import names
from ebisu_core.hulls.names import Form, NameIndex
from ebisu_core.queries.hulls import is_imo
from ebisu_core.store.tables import BLOCK
from ebisu_core.vessels import identifiers
from ebisu_core.vessels.parties import Party, named_in

NAME, FORMER_NAME, OWNER = "name", "former name", "owner"
REGISTRATION, REGISTERS_NUMBER = "registration", "register's number"

#: What each identifying field is called in an answer.
CODES = {
    "imo": "IMO",
    "mmsi": "MMSI",
    "call_sign": "call sign",
    "registration": REGISTRATION,
    "external_marking": REGISTRATION,
    "registry_id": REGISTERS_NUMBER,
}
#: One list's registration is another's number for the vessel, so these are matched as one kind.
NUMBER = "number"

#: A placeholder for an IMO number can give one hull thousands of names. Past this many, they are
#: looked up in an index.
_FEW_NAMES = 50


class Mark(NamedTuple):
    what: str
    value: str
    #: Who says so, and where. A user's marks have neither.
    source: str | None = None
    report_id: int | None = None
    #: Who issued a register's number.
    register: str | None = None


class Code(NamedTuple):
    kind: str
    form: str


@dataclass
class Marks:
    """What is worked out from the fields is kept, so fill them before comparing any."""

    #: Its own IMO number. Any that is only mentioned is among the codes.
    imo: str | None = None
    names: dict[Form, Mark] = field(default_factory=dict)
    codes: dict[Code, Mark] = field(default_factory=dict)
    owners: dict[str, Mark] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    #: The lists that have it now give no flag, so by now it may have any.
    has_lost_flag: bool = False
    lengths: set[float] = field(default_factory=set)
    years: set[int] = field(default_factory=set)

    @cached_property
    def name_keys(self) -> set[str]:
        return {form.key for form in self.names}

    @cached_property
    def kinds(self) -> set[str]:
        return {code.kind for code in self.codes}

    @cached_property
    def series(self) -> set[str]:
        """The patterns of its registrations: only two of one series contradict each other."""
        forms = (code.form for code, mark in self.codes.items() if mark.what == REGISTRATION)
        return {re.sub("[0-9]+", "9", re.sub("[A-Z]+", "A", form)) for form in forms} - {"9"}

    @cached_property
    def parties(self) -> dict[str, list[tuple[Party, Mark]]]:
        """Those that its owners' cells name, under their keys."""
        found: dict[str, list[tuple[Party, Mark]]] = {}
        for cell, mark in self.owners.items():
            for party in named_in(cell):
                found.setdefault(party.key, []).append((party, mark))
        return found

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self.names)

    @property
    def has_many_names(self) -> bool:
        return len(self.names) > _FEW_NAMES

    def names_near(self, form: Form) -> Iterable[Form]:
        """Its names that are worth comparing with this one."""
        if not self.has_many_names:
            return self.names
        return sorted(self._index.mistyped_as(form).union(dict(self._index.like(form))))

    def add_name(self, forms: list[Form], mark: Mark) -> None:
        """The forms of one cell. Of several names in it, only the first can be the present one."""
        for place, form in enumerate(forms):
            what = mark.what if place < 2 else FORMER_NAME
            if what == NAME or form not in self.names:
                self.names[form] = Mark(what, form.name, mark.source, mark.report_id)

    def add_code(self, form: str, mark: Mark) -> None:
        kind = NUMBER if mark.what in (REGISTRATION, REGISTERS_NUMBER) else mark.what
        self.codes.setdefault(Code(kind, form), mark)


class _Said(NamedTuple):
    """What a span that is no repeat says of who its vessel is."""

    report_id: int
    is_past: bool
    name: str | None
    flag: str | None
    owner: str | None
    operator: str | None
    #: These two are JSON.
    previous_names: str | None
    previous_flags: str | None


def of_each(spans: pl.DataFrame, versions: Versions) -> dict[str, Marks]:
    """From a frame of `spans.of_hulls`."""
    sources = {version["source_id"]: name for name, version in versions.by_source.items()}
    found = dict(_without_numbers(spans.filter(is_repeat=False), sources))
    measures = (pl.col(name).drop_nulls().unique() for name in ("length_m", "year_built"))
    for hull_id, lengths, years in spans.group_by("hull_id").agg(measures).iter_rows():
        found[hull_id].lengths.update(filter(None, lengths))
        found[hull_id].years.update(filter(None, years))
    for hull_id, report_id, what, register, value, form in _codes(spans).iter_rows():
        source = sources[report_id // BLOCK]
        found[hull_id].add_code(form, Mark(what, value, source, report_id, register or source))
    return found


def _without_numbers(
    spans: pl.DataFrame, sources: Mapping[int, str]
) -> Iterator[tuple[str, Marks]]:
    lists = {*spans["previous_names"], *spans["previous_flags"]}
    items: dict[str | None, list[str]] = {text: json.loads(text or "[]") for text in lists}
    former = (name for text in spans["previous_names"].unique() for name in items[text])
    forms = names.forms(filter(None, [*spans["name"], *former]))
    for hull_id, own in spans.select("hull_id", *_Said._fields).rows_by_key("hull_id").items():
        marks, present_flags = Marks(hull_id if is_imo(hull_id) else None), []
        for said in map(_Said._make, own):
            where = sources[said.report_id // BLOCK], said.report_id
            if not said.is_past:
                present_flags.append(said.flag)
            if name := said.name:
                what = FORMER_NAME if said.is_past else NAME
                marks.add_name(forms[name], Mark(what, name, *where))
            for name in items[said.previous_names]:
                marks.add_name(forms[name], Mark(FORMER_NAME, name, *where))
            for party in (said.owner, said.operator):
                if party and party not in marks.owners:
                    marks.owners[party] = Mark(OWNER, party, *where)
            marks.flags.update(filter(None, [said.flag, *items[said.previous_flags]]))
        marks.has_lost_flag = bool(present_flags) and not any(present_flags)
        yield hull_id, marks


def _codes(spans: pl.DataFrame) -> pl.DataFrame:
    """Each code of each hull, as the first report to have it gives it."""
    given = identifiers.identifiers(spans[identifiers.COLUMNS])
    what = pl.col("field").replace_strict(CODES)
    return (
        spans.select("hull_id", "report_id")
        .join(given, on="report_id", maintain_order="left_right")
        .unique(["hull_id", "field", "form"], keep="first", maintain_order=True)
        .select("hull_id", "report_id", what, "register", "value", "form")
    )
