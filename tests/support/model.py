"""Ebisu's rules in plain Python, from scratch and with no thought for speed."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    registry_id: str | None
    imo: str | None
    name: str
    flag: str
    call_sign: str | None


@dataclass
class Record:
    day: str
    rows: tuple[Row, ...]
    partial: bool
    batch_id: int | None = None
    withdrawn: bool = False


IDENTIFIERS = (
    lambda row: row.registry_id,
    lambda row: row.imo,
    lambda row: row.call_sign and (row.flag, row.call_sign),
)


def key(row):
    for place, identifier in enumerate(IDENTIFIERS):
        if value := identifier(row):
            return place, value, row.name if place == 2 else None
    return None


def conflict(old, new):
    for field in ("registry_id", "imo"):
        if getattr(old, field) and getattr(new, field):
            return getattr(old, field) != getattr(new, field)
    return False


def pair(old, new):
    """Moves what pairs out of `old` (rows by vessel) and `new` (a list of rows)."""
    pairs = {}
    for identifier in (key, *IDENTIFIERS):
        for value in set(filter(None, map(identifier, new))):
            vessels = [vessel for vessel, row in old.items() if identifier(row) == value]
            rows = [row for row in new if identifier(row) == value]
            if len(vessels) == len(rows) == 1 and not conflict(old[vessels[0]], rows[0]):
                pairs[vessels[0]] = rows[0]
                del old[vessels[0]]
                new.remove(rows[0])
    return pairs


def runs(records):
    """Each batch with its repeats. `records` is in the order of arrival."""
    found = []
    for record in sorted((r for r in records if not r.withdrawn), key=lambda r: r.day):
        if found and (found[-1][0].rows, found[-1][0].partial) == (record.rows, record.partial):
            found[-1].append(record)
        else:
            found.append([record])
    return found


def replay(records):
    """The vessels as each day's last batch left them, and the changes."""
    present, departed, versions, changes = {}, {}, {}, []
    for number, (record, *_) in enumerate(runs(records)):
        old, new = dict(present), [row for row in record.rows if key(row)]
        named = set(map(key, new))
        if record.partial:
            # Only a vessel that shares an identifier with the delta is in question.
            old = {
                vessel: row
                for vessel, row in old.items()
                if any(i(row) and i(row) == i(other) for i in IDENTIFIERS for other in new)
            }
        stayed = pair(old, new)
        arrived = pair(dict(departed), new)
        logged = [("NEW", row, True) for row in arrived.values()] + [("NEW", r, False) for r in new]
        logged += [("UPDATED", row, False) for v, row in stayed.items() if row != present[v]]
        for vessel, row in old.items():
            if not record.partial or key(row) in named:
                departed[vessel] = present.pop(vessel)
                logged.append(("REMOVED", row, False))
        departed = {vessel: row for vessel, row in departed.items() if vessel not in arrived}
        present |= stayed | arrived | {(number, row): row for row in new}
        versions[record.day] = dict(present)
        if number:
            changes += [(record.day, kind, r.name, r.imo, r.flag, back) for kind, r, back in logged]
    return versions, changes


def confirmations(current):
    """The sources of each identity, from each source's current rows."""
    everywhere = [row for rows in current.values() for row in rows]
    found = defaultdict(set)
    for source, rows in current.items():
        for row in rows:
            imos = {other.imo for other in everywhere if other.imo and other[2:] == row[2:]}
            imo = row.imo or (imos.pop() if row.call_sign and len(imos) == 1 else None)
            if imo or row.call_sign:
                found[imo, row.name, row.flag, None if imo else row.call_sign].add(source)
    return [(*identity[:3], sorted(sources)) for identity, sources in found.items()]
