"""Keeps the stored findings equal to what a reader would derive, inside the writer's transaction.

The work follows what changed. A rebuild derives everything again, and so `verify` checks it.
A change to the columns of a finding needs a migration that empties the table.
"""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection, text

from ebisu_core.history import sets
from ebisu_core.queries.findings import (
    conflicts,
    identities,
    neighbours,
    shared_imos,
    suspects,
    totals,
)
from ebisu_core.store import finding_table, membership
from ebisu_core.store.dialects import dialect_of

#: Up to this many vessels in all, and this many outside the largest source, a reader derives a
#: finding in a fraction of a second, and imports spend nothing on them.
MOST_VESSELS, MOST_OTHERS = 150_000, 20_000
#: For more reports than this, deriving everything is quicker than looking each one up.
_MOST_TOUCHED = 100_000

_FRAMES = (
    *(identities.NAME, shared_imos.NAME, shared_imos.SAMPLE),
    *(suspects.JOINED, suspects.DISPUTED, suspects.TWINS, conflicts.NAME),
)

Frames = Mapping[str, pl.DataFrame]


class _Touched(NamedTuple):
    vessel_ids: pl.Series
    #: Every report that those vessels have, or had before the replay.
    report_ids: pl.Series
    #: The ids of the source, whose new data date may put any of its vessels in or out of force.
    block: range


def after_replay(connection: Connection, block: range, moment: int, *spans: pl.DataFrame) -> int:
    """As `membership.update`, and after it. Gives the number of findings that it has changed."""
    dialect_of(connection).lock(connection, membership.LOCK)
    if not _are_stored(connection):
        if _is_large(connection):
            _save(connection, {}, _derived(connection))
        return 0
    before = _load(connection)
    if moment and len((touched := _touched(block, moment, *spans)).report_ids) <= _MOST_TOUCHED:
        return _save(connection, before, _updated(connection, before, touched))
    return _save(connection, before, _derived(connection))


def after_ruling(connection: Connection) -> None:
    """After `membership.after_ruling`, which has taken the lock."""
    if _are_stored(connection):
        before, none = _load(connection), pl.Series(dtype=pl.Int64)
        _save(connection, before, _updated(connection, before, _Touched(none, none, range(0))))


def _touched(block: range, moment: int, *spans: pl.DataFrame) -> _Touched:
    def ids(column: str, condition: pl.Expr) -> pl.Series:
        return pl.concat(some.filter(condition)[column] for some in spans).drop_nulls().unique()

    vessel_ids = ids("vessel_id", pl.max_horizontal("since", "until") >= moment)
    return _Touched(vessel_ids, ids("report_id", _among("vessel_id", vessel_ids)), block)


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


def _derived(connection: Connection) -> Frames:
    alike = (neighbours.by_value(connection, column) for column in ("name_key", "imo"))
    spans = neighbours.read(connection, *alike, neighbours.by_hull(connection))
    disputed, twins = suspects.disputed(spans), suspects.twins(connection)
    return {
        identities.NAME: identities.of(spans),
        shared_imos.NAME: shared_imos.of(spans),
        suspects.JOINED: neighbours.joined(connection),
        suspects.DISPUTED: disputed,
        suspects.TWINS: twins,
        conflicts.NAME: conflicts.derive(connection, disputed, twins),
    }


def _updated(connection: Connection, before: Frames, touched: _Touched) -> Frames:
    # Only a vessel that is or was joined to another can change hulls without being touched.
    joined = neighbours.joined(connection)
    moved = pl.concat([before[suspects.JOINED], joined]).unique(keep="none")["vessel_id"]
    changed = pl.concat([touched.vessel_ids, moved])
    # A hull that a vessel has left is found again through those that stay.
    left = before[suspects.DISPUTED].filter(_among("vessel_id", changed).any().over("hull_id"))
    vessel_ids = pl.concat([changed, left["vessel_id"]])

    alike = (neighbours.by_value(connection, c, touched.report_ids) for c in ("name_key", "imo"))
    spans = neighbours.read(connection, *alike, neighbours.by_hull(connection, vessel_ids))
    own = spans.filter(_among("report_id", touched.report_ids))
    hull_ids = pl.concat(
        [left["hull_id"], spans.filter(_among("vessel_id", vessel_ids))["hull_id"]]
    )

    def redone(
        name: str, of: Callable[[pl.DataFrame], pl.DataFrame], keys: pl.Series
    ) -> pl.DataFrame:
        old, key = before[name], keys.name
        kept = old.filter(~_among(key, keys.cast(old.schema[key])))
        return pl.concat([kept, of(spans.filter(_among(key, keys)))])

    disputed = suspects.in_order(redone(suspects.DISPUTED, suspects.disputed, hull_ids))
    of_source = pl.col("vessel_id").is_between(touched.block.start, touched.block.stop, "left")
    outdated = pl.concat([hull_ids, disputed.filter(of_source)["hull_id"]])
    twins = suspects.update_twins(
        connection, before[suspects.TWINS], touched.vessel_ids, touched.report_ids
    )
    return {
        identities.NAME: identities.in_order(
            redone(identities.NAME, identities.of, own["name_key"])
        ),
        shared_imos.NAME: shared_imos.in_order(
            redone(shared_imos.NAME, shared_imos.of, own["imo"])
        ),
        suspects.JOINED: joined,
        suspects.DISPUTED: disputed,
        suspects.TWINS: twins,
        conflicts.NAME: conflicts.update(
            connection, before[conflicts.NAME], outdated, disputed, twins
        ),
    }


def _among(column: str, values: pl.Series) -> pl.Expr:
    return pl.col(column).is_in(values.implode())


def _load(connection: Connection) -> Frames:
    found = {name: neighbours.stored(connection, name) for name in _FRAMES}
    return {name: frame for name, frame in found.items() if frame is not None}


def _save(connection: Connection, before: Frames, after: Frames) -> int:
    after = {**after, shared_imos.SAMPLE: shared_imos.sample(after[shared_imos.NAME])}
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
