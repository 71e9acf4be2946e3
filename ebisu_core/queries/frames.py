"""Vessels, changes and confirmations as Polars frames, with the same columns even when empty."""

from datetime import date

import polars as pl
from sqlalchemy import Connection

from ebisu_core import background
from ebisu_core.queries import export, formats
from ebisu_core.queries.confirmations import confirmed
from ebisu_core.queries.typed import where
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import end_of
from ebisu_core.vessels.distinct import per_distinct
from ebisu_core.vessels.fields import FIELDS, LIST_KINDS, PERIOD_FIELDS

_NESTED = {name: pl.List(pl.String) for name, kind in FIELDS.items() if kind in LIST_KINDS} | {
    name: pl.List(pl.Struct(dict.fromkeys([*parts, "doubt"], pl.String)))
    for name, parts in PERIOD_FIELDS.items()
}
_CHANGES = pl.Schema(
    {
        "change_id": pl.Int64,
        "source": pl.String,
        "as_of": pl.String,
        "batch_id": pl.Int64,
        "change_type": pl.String,
        "vessel_id": pl.Int64,
        "name": pl.String,
        "imo": pl.String,
        "flag": pl.String,
        "changed_fields": pl.String,
        "risk_score": pl.Float64,
        "risk_reasons": pl.String,
        "is_returning": pl.Boolean,
        "is_weak": pl.Boolean,
        "related_vessel_id": pl.Int64,
    }
)
_CONFIRMATIONS = pl.Schema(
    {
        "vessel_key_hash": pl.String(),
        "imo": pl.String(),
        "vessel_name": pl.String(),
        "flag": pl.String(),
        "confirmation_count": pl.Int64(),
        "in_force_count": pl.Int64(),
        "confirming_source_names": pl.List(pl.String),
        "confidence_score": pl.Float64(),
        "confidence": pl.String(),
    }
)


def vessels(
    connection: Connection, source: str | None = None, as_of: date | None = None
) -> pl.DataFrame:
    """What `export` writes. `extras` and `schemes` stay JSON text: their keys go by the source."""
    parts = export.as_of(connection, source, moment=end_of(as_of) if as_of else None)
    return pl.concat(background.mapped(_typed, parts))


def _typed(vessels: pl.DataFrame) -> pl.DataFrame:
    def decoded(name: str) -> pl.Series:
        def read(texts: pl.Series) -> pl.DataFrame:
            return texts.str.json_decode(_NESTED[name]).to_frame()

        return per_distinct(vessels[name], read).to_series()

    nested = _NESTED.keys() & formats.json_columns(vessels)
    return vessels.with_columns(pl.col("data_date").str.to_date("%Y-%m-%d"), *map(decoded, nested))


def changes(
    connection: Connection, source: str | None = None, since: date | None = None
) -> pl.DataFrame:
    """Oldest first. `changed_fields` stays JSON text, since its values have no one type."""
    # The view would give the JSON of `c` as PostgreSQL's jsonb, to be decoded row by row.
    query = f"""
        SELECT v.change_id, v.source, {dialect_of(connection).iso_date.format("v.as_of")},
            c.batch_id, v.change_type, v.vessel_id, v.name, v.imo, v.flag, c.changed_fields,
            v.risk_score, c.risk_reasons, v.is_returning, v.is_weak, v.related_vessel_id
        FROM intelligence_change_log v JOIN vessel_changes c ON c.change_id = v.change_id
        {where({"v.source = :source": source, "v.as_of >= :since": since})}
        ORDER BY v.as_of, v.source, v.moment, v.vessel_id"""
    return bulk.query(connection, query, _CHANGES, source=source, since=str(since)).with_columns(
        pl.col("as_of").str.to_date("%Y-%m-%d"),
        pl.col("risk_reasons").str.json_decode(pl.List(pl.String)),
    )


def confirmations(connection: Connection) -> pl.DataFrame:
    """The identities that several independent sources report, the best confirmed first."""
    return pl.DataFrame(confirmed(connection), schema=_CONFIRMATIONS)
