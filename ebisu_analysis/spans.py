"""The spans of hulls, and which of them only repeat who a vessel is.

A list that renews its licences every week makes a new report of each vessel every week. Of such a
run, an answer needs only when it began, how it ended, and any new numbers in between.
"""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, text

from ebisu_analysis.versions import Versions
from ebisu_core.slicing import in_parts
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_tables import member_of
from ebisu_core.store.in_force import proven_since
from ebisu_core.store.tables import BLOCK
from ebisu_core.vessels.party_rows import ROLES

Item = TypeVar("Item")


class Span(NamedTuple):
    hull_id: str
    report_id: int
    since: int
    until: int | None
    vessel_id: int
    #: For a span after the day that was asked for, the start of a period that proves that day.
    proven_since: str | None
    name: str | None
    flag: str | None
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
    #: These four are JSON.
    previous_names: str | None
    previous_flags: str | None
    schemes: str | None
    extras: str | None
    #: It lies within a run of alike spans, and counts only for its numbers and measures.
    is_repeat: bool = False


_FIELDS = ", ".join(f"f.{name}" for name in Span._fields[Span._fields.index("name") : -1])
#: What a span shares with one that it repeats. Its parties among the extras are compared too.
_WHO = attrgetter(
    *("vessel_id", "proven_since", "name", "flag", "owner", "operator", "imo", "mmsi"),
    *("call_sign", "registration", "previous_names", "previous_flags"),
)
_NUMBERS = attrgetter(
    "registry_id", "external_marking", "length_m", "year_built", "schemes", "extras"
)
_ROLE = re.compile("|".join(f'"{name}"' for name in ROLES))


def of_hulls(
    connection: Connection, versions: Versions, hull_ids: Iterable[str]
) -> Iterator[tuple[str, list[Span]]]:
    """Each hull that a source has had, with its spans in the order of their reports."""
    if not versions.by_source:
        return
    query = text(f"""
        SELECT m.hull_id, p.report_id, p.since, p.until, p.vessel_id,
            {_proven_since(connection, versions)}, {_FIELDS}, false
        FROM report_fields f JOIN report_spans p ON p.report_id = f.report_id
        {member_of("m", "p", "f")}
        WHERE m.hull_id IN :keys ORDER BY m.hull_id""").bindparams(
        bindparam("keys", expanding=True)
    )
    moments = {version["source_id"]: version["moment"] for version in versions.by_source.values()}
    for part in in_parts(sorted(set(hull_ids)), 1000):
        found = connection.execute(query, {"keys": part}).yield_per(1000)
        for hull_id, own in groupby(map(Span._make, found), attrgetter("hull_id")):
            yield hull_id, sorted(_abridged(own, moments), key=attrgetter("report_id", "since"))


def unbroken(
    items: Iterable[Item], extent: Callable[[Item], tuple[int, int | None]]
) -> Iterator[list[Item]]:
    """Splits one source's spans wherever a version had none of them."""
    run: list[Item] = []
    reach = 0.0
    for item in sorted(items, key=lambda item: extent(item)[0]):
        since, until = extent(item)
        if run and since > reach:
            yield run
            run = []
        run.append(item)
        reach = max(reach, until or inf)
    yield run


def _proven_since(connection: Connection, versions: Versions) -> str:
    if not versions.day:
        return "NULL"
    sql = dialect_of(connection)
    moments = (f"WHEN {v['source_id']} THEN {v['moment']}" for v in versions.by_source.values())
    reported_on = f"""(SELECT {sql.iso_date.format("r.data_date")} FROM source_records r
        WHERE r.source_id = p.report_id / {BLOCK} AND r.moment = p.since)"""
    return f"""CASE WHEN p.since > CASE p.report_id / {BLOCK} {" ".join(moments)} END
        THEN {proven_since(sql, "f", f"'{versions.day}'", reported_on)} END"""


def _abridged(spans: Iterable[Span], moments: Mapping[int, int]) -> Iterator[Span]:
    """Those of the current version, and of the one that was asked for, all stay."""
    alike: dict[Hashable, list[Span]] = {}
    for span in spans:
        moment = moments[span.report_id // BLOCK]
        if span.until is None or span.since <= moment < span.until:
            yield span
        else:
            gist = span.since > moment, _WHO(span), _further_parties(span.extras)
            alike.setdefault(gist, []).append(span)
    for some in alike.values():
        for run in unbroken(some, attrgetter("since", "until")):
            yield from _of_run(run)


def _further_parties(extras: str | None) -> str | None:
    return repr([*map(json.loads(extras).get, ROLES)]) if extras and _ROLE.search(extras) else None


def _of_run(run: list[Span]) -> Iterator[Span]:
    """Those that begin the run are drawn out to those that end it, so that they leave no gap."""
    end = max(span.until or 0 for span in run)
    last_since = next(span.since for span in run if span.until == end)
    seen = set()
    for span in run:
        if span.until == end:
            yield span
        elif span.since == run[0].since:
            yield span._replace(until=max(span.until or 0, last_since))
        elif _NUMBERS(span) not in seen:
            yield Span._make((*span[:-1], True))
        seen.add(_NUMBERS(span))
