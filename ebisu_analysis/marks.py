"""Marks: all that a hull has been known by, or that a user says of one, in match forms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis.versions import Versions
from ebisu_core.hulls import names
from ebisu_core.hulls.names import Form
from ebisu_core.queries.hulls import is_imo
from ebisu_core.queries.typed import rows_for
from ebisu_core.vessels import identifiers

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

    def add_name(self, forms: list[Form], mark: Mark) -> None:
        """The forms of one cell. Of several names in it, only the first can be the present one."""
        for place, form in enumerate(forms):
            what = mark.what if place < 2 else FORMER_NAME
            if what == NAME or form not in self.names:
                self.names[form] = mark._replace(what=what, value=form.name)

    def add_code(self, form: str, mark: Mark) -> None:
        kind = NUMBER if mark.what in (REGISTRATION, REGISTERS_NUMBER) else mark.what
        self.codes.setdefault(Code(kind, form), mark)


class _Said(TypedDict):
    hull_id: str
    source: str
    report_id: int
    since: int
    until: int | None
    name: str | None
    previous_names: list[str] | None
    flag: str | None
    previous_flags: list[str] | None
    owner: str | None
    operator: str | None
    length_m: float | None
    year_built: int | None
    imo: str | None
    mmsi: str | None
    call_sign: str | None
    registration: str | None
    external_marking: str | None
    registry_id: str | None
    extras: str | None
    schemes: str | None


def of_hulls(
    connection: Connection, versions: Versions, hull_ids: Iterable[str]
) -> dict[str, Marks]:
    """What any source has ever said of each of these hulls. Unknown ones are left out."""
    columns = (
        f"CAST({name} AS text) AS {name}" if name in ("extras", "schemes") else name
        for name in _Said.__annotations__
    )
    query = f"SELECT {', '.join(columns)} FROM vessel_history WHERE hull_id IN :keys"
    said = sorted(rows_for(connection, _Said, query, hull_ids), key=lambda r: r["report_id"])
    forms = names.forms(n for r in said for n in (r["name"], *(r["previous_names"] or ())) if n)
    codes = _codes(said)
    found = {r["hull_id"]: Marks(r["hull_id"] if is_imo(r["hull_id"]) else None) for r in said}
    present_flags: dict[str, list[str | None]] = defaultdict(list)
    for report in said:
        marks, place = found[report["hull_id"]], (report["source"], report["report_id"])
        moment = versions.by_source[report["source"]]["moment"]
        is_past = report["until"] is not None and report["until"] <= moment
        if not is_past:
            present_flags[report["hull_id"]].append(report["flag"])
        if name := report["name"]:
            marks.add_name(forms[name], Mark(FORMER_NAME if is_past else NAME, name, *place))
        for name in report["previous_names"] or ():
            marks.add_name(forms[name], Mark(FORMER_NAME, name, *place))
        for code_field, register, value, form in codes[report["report_id"]]:
            marks.add_code(form, Mark(CODES[code_field], value, *place, register or place[0]))
        for party in filter(None, (report["owner"], report["operator"])):
            marks.owners.setdefault(party, Mark(OWNER, party, *place))
        marks.flags.update(filter(None, [report["flag"], *(report["previous_flags"] or ())]))
        marks.lengths.update(filter(None, [report["length_m"]]))
        marks.years.update(filter(None, [report["year_built"]]))
    for hull_id, flags in present_flags.items():
        found[hull_id].has_lost_flag = not any(flags)
    return found


def _codes(said: list[_Said]) -> dict[int, list[tuple[str, str | None, str, str]]]:
    schema = dict.fromkeys(identifiers.COLUMNS, pl.String) | {"report_id": pl.Int64}
    found = identifiers.identifiers(pl.DataFrame(said, schema))
    columns = found.select("field", "register", "value", "form").iter_rows()
    by_report = defaultdict(list)
    for report_id, code in zip(found["report_id"], columns, strict=True):
        by_report[report_id].append(code)
    return by_report
