"""Derives every finding that is a frame: from nothing, or from what they were before a change."""

from collections.abc import Callable, Mapping

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.pairing import occurs_in
from ebisu_core.queries.findings import conflicts, identities, neighbours, shared_imos, suspects
from ebisu_core.store.touched import Touched

Frames = Mapping[str, pl.DataFrame]
_Derive = Callable[[pl.DataFrame], pl.DataFrame]

#: These have the rows of one key, such as a name, from all the spans with that key.
_BY_KEY: dict[str, _Derive] = {
    identities.NAME: identities.of,
    shared_imos.NAME: shared_imos.of,
    suspects.DISPUTED: suspects.disputed,
}
NAMES = (*_BY_KEY, shared_imos.SAMPLE, suspects.JOINED, suspects.TWINS, conflicts.NAME)


def whole(connection: Connection) -> Frames:
    alike = (neighbours.by_value(connection, column) for column in ("name_key", "imo"))
    spans = neighbours.read(connection, *alike, neighbours.by_hull(connection))
    found = {name: of(spans) for name, of in _BY_KEY.items()}
    twins = suspects.twins(connection)
    return found | {
        shared_imos.SAMPLE: shared_imos.sample(found[shared_imos.NAME]),
        suspects.JOINED: neighbours.joined(connection),
        suspects.TWINS: twins,
        conflicts.NAME: conflicts.derive(connection, found[suspects.DISPUTED], twins),
    }


def updated(connection: Connection, before: Frames, touched: Touched) -> Frames:
    # Only a vessel that is or was joined to another can change hulls without being touched.
    joined = neighbours.joined(connection)
    moved = pl.concat([before[suspects.JOINED], joined]).unique(keep="none")["vessel_id"]
    changed = pl.concat([touched.vessel_ids, moved])
    # A hull that a vessel has left is found again through those that stay.
    left = before[suspects.DISPUTED].filter(occurs_in("vessel_id", changed).any().over("hull_id"))
    vessel_ids = pl.concat([changed, left["vessel_id"]])

    alike = (neighbours.by_value(connection, c, touched.report_ids) for c in ("name_key", "imo"))
    spans = neighbours.read(connection, *alike, neighbours.by_hull(connection, vessel_ids))
    own = spans.filter(occurs_in("report_id", touched.report_ids))
    entered = spans.filter(occurs_in("vessel_id", vessel_ids))
    hull_ids = pl.concat([left["hull_id"], entered["hull_id"]])
    keys = zip(_BY_KEY.items(), (own["name_key"], own["imo"], hull_ids), strict=True)
    found = {name: _redone(before[name], of, spans, some) for (name, of), some in keys}

    disputed = found[suspects.DISPUTED]
    of_source = pl.col("vessel_id").is_between(touched.block.start, touched.block.stop, "left")
    outdated = pl.concat([hull_ids, disputed.filter(of_source)["hull_id"]])
    twins = suspects.update_twins(
        connection, before[suspects.TWINS], touched.vessel_ids, touched.report_ids
    )
    judged = conflicts.update(connection, before[conflicts.NAME], outdated, disputed, twins)
    return found | {
        shared_imos.SAMPLE: shared_imos.sample(found[shared_imos.NAME]),
        suspects.JOINED: joined,
        suspects.TWINS: twins,
        conflicts.NAME: judged,
    }


def _redone(old: pl.DataFrame, of: _Derive, spans: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    """With the rows of these keys derived again. Each finding is in the order of its columns."""
    kept = old.filter(~occurs_in(keys.name, keys.cast(old.schema[keys.name])))
    return pl.concat([kept, of(spans.filter(occurs_in(keys.name, keys)))]).sort(pl.all())
