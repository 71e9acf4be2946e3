"""How good each version of each source is: complete, valid, and in agreement with the others."""

from collections.abc import Mapping
from datetime import date
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries import batches
from ebisu_core.queries.confirmations import in_several_sources
from ebisu_core.queries.typed import Day, grouped, rows
from ebisu_core.store import bulk
from ebisu_core.store.tables import BLOCK, end_of

_SPANS = pl.Schema(
    {
        "source_id": pl.Int64,
        "imo": pl.String,
        "identity": pl.String,
        "since": pl.Int64,
        "until": pl.Int64,
    }
)


class _Agreement(TypedDict):
    hulls_compared: int
    agreement: float | None


class Quality(_Agreement):
    source: str
    batch_id: int
    data_date: Day
    file_name: str
    is_current: bool
    vessels: int | None
    new: int | None
    updated: int | None
    removed: int | None
    completeness: float | None
    problems: int | None
    rejected: int | None
    problem_share: float | None


class _Origin(TypedDict):
    source_id: int
    origin: str


def over_time(connection: Connection, source: str | None = None, last: int = 12) -> list[Quality]:
    """A row for each of the `last` batches of each source, oldest first."""
    histories = grouped(batches.standing(connection, source), lambda batch: batch["source"])
    shared = _shared_hulls(connection)
    sources = rows(connection, _Origin, "SELECT source_id, origin FROM original_sources_vessels")
    origins = {row["source_id"]: row["origin"] for row in sources}
    return [
        {
            "source": batch["source"],
            "batch_id": batch["batch_id"],
            "data_date": batch["data_date"],
            "file_name": batch["file_name"],
            "is_current": batch["is_current"],
            "vessels": batch["vessels"],
            "new": batch["new"],
            "updated": batch["updated"],
            "removed": batch["removed"],
            "completeness": batch["completeness"],
            "problems": batch["problems"],
            "rejected": batch["rejected"],
            "problem_share": _share(batch["problems"] or 0, batch["rows"] - batch["not_vessels"]),
            **_agreement(batch, shared, origins),
        }
        for history in histories.values()
        for batch in history[-last:]
    ]


def _shared_hulls(connection: Connection) -> pl.DataFrame:
    """Each span of each identity whose IMO number several sources have, or had."""
    query = f"""SELECT f.report_id / {BLOCK}, f.imo, f.vessel_key_hash, p.since, p.until
        FROM report_fields f JOIN report_spans p ON p.report_id = f.report_id
        WHERE f.imo IN ({in_several_sources(connection, "imo")})"""
    return bulk.query(connection, query, _SPANS).drop_nulls("identity")


def _agreement(batch: batches.Batch, spans: pl.DataFrame, origins: Mapping[int, str]) -> _Agreement:
    """Of its hulls that other origins had on its data date, the share whose identity one had."""

    def standing(source_ids: list[int], moment: int) -> pl.DataFrame:
        lasted = (pl.col("until") > moment).fill_null(True)
        return spans.filter(
            pl.col("source_id").is_in(source_ids), pl.col("since") <= moment, lasted
        )

    others = [key for key, origin in origins.items() if origin != origins[batch["source_id"]]]
    ours = standing([batch["source_id"]], batch["moment"])
    theirs = standing(others, end_of(date.fromisoformat(batch["data_date"])))
    compared, agreeing = (
        ours.join(theirs, on=alike, how="semi")["imo"].n_unique() for alike in ("imo", "identity")
    )
    return {"hulls_compared": compared, "agreement": _share(agreeing, compared)}


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
