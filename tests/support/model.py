"""Ebisu's rules in plain Python, from scratch and with no thought for speed."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import attrgetter
from typing import NamedTuple


class Row(NamedTuple):
    registry_id: str | None
    imo: str | None
    name: str
    flag: str
    call_sign: str | None
    #: An extra.
    licence: str | None = None
    start: str | None = None
    end: str | None = None
    #: Filled in a row that says that its vessel is gone.
    gone: str | None = None

    def in_force(self, day):
        return (self.start or day) <= day <= (self.end or day)


@dataclass
class Record:
    day: str
    rows: tuple[Row, ...]
    partial: bool
    batch_id: int | None = None
    withdrawn: bool = False


REGISTRY_ID, IMO = attrgetter("registry_id"), attrgetter("imo")
IDENTIFIERS = (REGISTRY_ID, IMO, lambda row: row.call_sign and (row.flag, row.call_sign))


def key(row):
    for place, identifier in enumerate(IDENTIFIERS):
        if value := identifier(row):
            return place, value, row.name if place == 2 else None
    return None


class Vessel(NamedTuple):
    """The rows that one version has for one vessel."""

    rows: frozenset[Row]
    #: Whether that version gave its key to several IMO numbers.
    is_shared: bool

    def values(self, read):
        return set(filter(None, map(read, self.rows)))

    def group(self):
        return {(*self.values(key), *self.values(IMO))}

    def marks(self):
        return {mark for row in self.rows for mark in (row.imo, row.name, row.call_sign) if mark}


def vessels(rows):
    """Rows with one key are one vessel, unless they have different IMO numbers."""
    groups = defaultdict(set)
    for row in filter(key, rows):
        is_shared = len({other.imo for other in rows if other.imo and key(other) == key(row)}) > 1
        groups[key(row), is_shared and row.imo, is_shared].add(row)
    return [Vessel(frozenset(rows), group[2]) for group, rows in groups.items()]


def is_possible(old, new, after_absence):
    if after_absence and old.marks().isdisjoint(new.marks()):
        return False
    anchors = [(old.values(anchor), new.values(anchor)) for anchor in (REGISTRY_ID, IMO)]
    stated = [before == after for before, after in anchors if before and after]
    return all(stated if new.is_shared else stated[:1])


def pair(old, new, after_absence=False):
    """Moves what pairs out of `old` (vessels by number) and `new` (a list of vessels)."""
    pairs = {}
    steps = [Vessel.group, *(partial(Vessel.values, read=read) for read in (key, *IDENTIFIERS))]
    for place, values in enumerate(steps):
        found = set()
        for value in {value for vessel in new for value in values(vessel)}:
            before = [number for number, vessel in old.items() if value in values(vessel)]
            after = [vessel for vessel in new if value in values(vessel)]
            # An identifier, unlike a key, pairs only if one vessel on each side has it.
            if place < 2 or len(before) == len(after) == 1:
                found.update(product(before, after))
        found = [(n, vessel) for n, vessel in found if is_possible(old[n], vessel, after_absence)]
        for number, vessel in found:
            if sum(n == number or v == vessel for n, v in found) == 1:
                pairs[number] = vessel
                del old[number]
                new.remove(vessel)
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
    """Each batch's day and vessels, and each arrival and removal."""
    present, departed, versions, changes = {}, {}, [], []
    for batch, (record, *_) in enumerate(runs(records)):
        listed = [row for row in record.rows if not row.gone]
        removals = [row for row in record.rows if row.gone and record.partial]
        named = vessels(listed)
        old, new = _in_question(present, listed) if record.partial else dict(present), list(named)
        removed = pair(_in_question(present, removals), vessels(removals))
        stayed = pair(old, new)
        returned = pair(_resembling(departed, new), new, after_absence=True)
        logged = [("NEW", True)] * len(returned) + [("NEW", False)] * len(new)
        old |= {number: present[number] for number in removed.keys() - stayed.keys()}
        for number, vessel in old.items():
            is_named = any(vessel.group() == v.group() or vessel.rows & v.rows for v in named)
            if is_named or number in removed or not record.partial:
                departed[number] = present.pop(number)
                logged.append(("REMOVED", False))
        departed = {number: vessel for number, vessel in departed.items() if number not in returned}
        present |= stayed | returned | {(batch, vessel): vessel for vessel in new}
        versions.append((record.day, dict(present)))
        if batch:
            changes += [(record.day, *change) for change in logged]
    return versions, changes


def _in_question(present, delta):
    """The vessels whose key is on a row that resembles one of the delta's."""
    given = {(read, read(row)) for read in IDENTIFIERS for row in delta if read(row)}
    keys = {
        key(row)
        for vessel in present.values()
        for row in vessel.rows
        if any((read, read(row)) in given for read in IDENTIFIERS)
    }
    return {number: vessel for number, vessel in present.items() if vessel.values(key) & keys}


def _resembling(departed, new):
    return {
        number: vessel
        for number, vessel in departed.items()
        if any(vessel.values(read) & other.values(read) for read in IDENTIFIERS for other in new)
    }


def confirmations(current):
    """The sources of each identity, from each source's current rows."""
    everywhere = [row for rows in current.values() for row in rows]
    found = defaultdict(set)
    for source, rows in current.items():
        for row in rows:
            imos = {other.imo for other in everywhere if other.imo and other[2:5] == row[2:5]}
            imo = row.imo or (imos.pop() if row.call_sign and len(imos) == 1 else None)
            if imo or row.call_sign:
                found[imo, row.name, row.flag, None if imo else row.call_sign].add(source)
    return [(*identity[:3], sorted(sources)) for identity, sources in found.items()]
