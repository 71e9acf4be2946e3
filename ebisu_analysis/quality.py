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
    of_vessels = (b for b in batches.standing(connection, source) if b["entity"] == "vessel")
    histories = grouped(of_vessels, lambda batch: batch["source"])
    shared, origins = _shared_hulls(connection), _origins(connection)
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


def compared(connection: Connection, batch: batches.Batch) -> dict[str, bool]:
    """The IMO numbers behind a batch's agreement, and whether each agrees. The others are first."""
    found = _compared(batch, _shared_hulls(connection), _origins(connection))
    return dict(found.sort("agrees", "imo").iter_rows())


def _origins(connection: Connection) -> dict[int, str]:
    sources = rows(connection, _Origin, "SELECT source_id, origin FROM original_sources_vessels")
    return {row["source_id"]: row["origin"] for row in sources}


def _shared_hulls(connection: Connection) -> pl.DataFrame:
    """Each span of each identity whose IMO number several sources have, or had."""
    query = f"""SELECT f.report_id / {BLOCK}, f.imo, f.vessel_key_hash, p.since, p.until
        FROM report_fields f JOIN report_spans p ON p.report_id = f.report_id
        WHERE f.imo IN ({in_several_sources(connection, "imo")})"""
    return bulk.query(connection, query, _SPANS).drop_nulls("identity")


def _agreement(batch: batches.Batch, spans: pl.DataFrame, origins: Mapping[int, str]) -> _Agreement:
    agrees = _compared(batch, spans, origins)["agrees"]
    return {"hulls_compared": len(agrees), "agreement": _share(int(agrees.sum()), len(agrees))}


def _compared(
    batch: batches.Batch, spans: pl.DataFrame, origins: Mapping[int, str]
) -> pl.DataFrame:
    """Its hulls that other origins had on its data date, and whether one had their identity."""

    def standing(source_ids: list[int], moment: int) -> pl.DataFrame:
        lasted = (pl.col("until") > moment).fill_null(True)
        return spans.filter(
            pl.col("source_id").is_in(source_ids), pl.col("since") <= moment, lasted
        )

    others = [key for key, origin in origins.items() if origin != origins[batch["source_id"]]]
    ours = standing([batch["source_id"]], batch["moment"])
    theirs = standing(others, end_of(date.fromisoformat(batch["data_date"])))
    judged = ours.with_columns(agrees=pl.col("identity").is_in(theirs["identity"].implode()))
    return judged.join(theirs, on="imo", how="semi").group_by("imo").agg(pl.any("agrees"))


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
