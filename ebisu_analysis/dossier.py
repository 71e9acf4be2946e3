"""All that is known of one ship, source by source and never merged."""

from collections.abc import Mapping

from sqlalchemy import Connection

from ebisu_analysis import conflicts, entries, fleet_check, history, leads, notebook
from ebisu_core.queries import changes, confirmations, hulls
from ebisu_core.queries.paging import Paging
from ebisu_core.queries.reports import EVIDENCE
from ebisu_core.queries.rows import Row, distinct, grouped, pick
from ebisu_core.queries.versions import Versions, is_baddie
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS

MOST_CHANGES = 50

#: What is shown of each entry side by side, and its label.
SIDE_BY_SIDE = {
    name: name.replace("_", " ")
    for name in (*FIELDS, "first_seen", "last_seen")
    if name not in PERIOD_FIELDS
} | {"imo": "IMO", "mmsi": "MMSI", "length_m": "length (m)", "engine_power_kw": "power (kW)"}


def of(connection: Connection, given: str, weights: Mapping[str, float]) -> Row | None:
    """The dossier for an IMO number or a `vessel_id`. None if no version has ever had it."""
    versions = Versions.on(connection)
    reference = hulls.reference(connection, versions, given)
    ships = hulls.gather(connection, versions, [reference])
    if not (found := ships[reference]):
        return None
    known = entries.ordered(entries.by_vessel(found, versions).values())
    alike = leads.find(connection, versions, {0: leads.Marks.of(found)}, listed=True)[0]
    label = hulls.label(found)
    own = changes.Filter(vessel_ids=distinct(found, "vessel_id"))
    logged = changes.newest(connection, own, Paging(size=MOST_CHANGES))
    return {
        "reference": reference,
        "imo": reference if hulls.is_imo(reference) else None,
        **pick(label, "name", "flag", "call_sign"),
        "first_seen": min(entry["first_seen"] for entry in known),
        "last_seen": max(entry["last_seen"] for entry in known),
        "listed": fleet_check.verdict(list(filter(is_baddie, known)), alike, versions, True),
        "checked_against": versions.checked_against,
        **history.risk_of(found, weights),
        "entries": [entry | {"differing": _differing(entry, label)} for entry in known],
        "confirmations": confirmations.of_ships(connection, ships)[reference],
        **{name: _periods(found, name) for name in PERIOD_FIELDS},
        "timeline": history.timeline(found),
        "changes": logged.items,
        "change_count": logged.total,
        "conflicts": conflicts.of_ship(connection, versions, found),
        "leads": alike,
        **notebook.written(connection, reference).get(reference, notebook.BLANK),
        "caveats": versions.caveats(),
    }


def _differing(entry: Row, label: Row) -> list[str]:
    """The marks in which an entry departs from the report that the ship is named by."""
    compared = {"name": "name_key", "flag": "flag", "call_sign": "call_sign"}
    return [n for n, key in compared.items() if entry[key] and label[key] not in (None, entry[key])]


def _periods(found: list[Row], name: str) -> list[Row]:
    """Each period that a source has stated, with the last report to state it. Latest first."""
    stated = (
        period | pick(report, *EVIDENCE, "is_current", "status")
        for report in sorted(found, key=lambda r: (r["is_current"], r["since"], r["in_force"]))
        for period in report[name] or ()
    )
    periods = [same[-1] for same in grouped(stated, "source", *PERIOD_FIELDS[name]).values()]
    return sorted(periods, key=lambda p: (p["is_current"], p["to"] or "9999"), reverse=True)
