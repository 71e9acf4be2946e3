"""Keeps the stored findings equal to what a reader would derive, inside the writer's transaction.

The work follows what changed. A rebuild derives everything again, and so `verify` checks it.
A change to the columns of a finding needs a migration that empties the table.
"""

import json

from sqlalchemy import Connection, text

from ebisu_core.history import sets
from ebisu_core.queries.findings import derivation, identities, neighbours, totals
from ebisu_core.queries.findings.derivation import Frames
from ebisu_core.store import finding_table, membership
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.touched import Touched

#: Up to this many vessels in all, and this many outside the largest source, a reader derives a
#: finding in a fraction of a second, and imports spend nothing on them.
MOST_VESSELS, MOST_OTHERS = 150_000, 20_000
#: For more reports than this, deriving everything is quicker than looking each one up.
_MOST_TOUCHED = 50_000


def after_replay(connection: Connection, touched: Touched | None, *, postpones: bool) -> int:
    """After the hulls, and with None after a rebuild. Gives how many findings it has changed.

    A caller that `postpones` will `settle` later. So findings that would have to be derived whole
    are dropped instead, and until then readers derive what they need.
    """
    dialect_of(connection).lock(connection, membership.LOCK)
    are_stored = _are_stored(connection)
    if are_stored and touched and len(touched.report_ids) <= _MOST_TOUCHED:
        before = _load(connection)
        return _save(connection, before, derivation.updated(connection, before, touched))
    if postpones:
        finding_table.clear(connection)
    elif are_stored:
        return _save(connection, _load(connection), derivation.whole(connection))
    else:
        settle(connection)
    return 0


def settle(connection: Connection) -> None:
    """Stores the findings of a large database that has none."""
    dialect_of(connection).lock(connection, membership.LOCK)
    if not _are_stored(connection) and _is_large(connection):
        _save(connection, {}, derivation.whole(connection))


def after_ruling(connection: Connection) -> None:
    """After `membership.after_ruling`, which has taken the lock."""
    if _are_stored(connection):
        before = _load(connection)
        _save(connection, before, derivation.updated(connection, before, Touched.by_ruling()))


def _are_stored(connection: Connection) -> bool:
    return bool(finding_table.read(connection, totals.NAME))


def _is_large(connection: Connection) -> bool:
    # A past report costs a reader about a quarter of what a current one does.
    query = """SELECT sum(CASE WHEN b.is_current THEN b.vessels ELSE 0 END)
            + sum(b.updated + b.removed + b.raw_changed) / 4
        FROM batch_summaries b JOIN original_sources_vessels s USING (source_id)
        WHERE s.entity = 'vessel' GROUP BY source_id"""
    sizes: list[int] = sorted(connection.scalars(text(query)))
    return sum(sizes) > MOST_VESSELS or sum(sizes[:-1]) > MOST_OTHERS


def _load(connection: Connection) -> Frames:
    found = {name: neighbours.stored(connection, name) for name in derivation.NAMES}
    return {name: frame for name, frame in found.items() if frame is not None}


def _save(connection: Connection, before: Frames, after: Frames) -> int:
    changed = {
        name: sets.pack(frame)
        for name, frame in after.items()
        if name not in before or not frame.equals(before[name])
    }
    counts = dict(after[identities.NAME]["source_ids"].value_counts().rows())
    counted = json.dumps(totals.of(connection, counts)).encode()
    if counted != finding_table.read(connection, totals.NAME):
        changed[totals.NAME] = counted
    for name, content in changed.items():
        finding_table.write(connection, name, content)
    return len(changed)
